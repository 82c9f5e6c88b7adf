//! Another program's file on its way in: a banner with its progress, and then with the notes on it,
//! which stay until they are dismissed.
//!
//! The page has the file converted itself, so that the player can go on building meanwhile.

use std::cell::Cell;
use std::rc::Rc;

use cairn_formats::{Conversion, Converted, Refusal};
use js_sys::{Array, Uint8Array};
use web_sys::{HtmlElement, HtmlProgressElement};

use super::files::name_of;
use super::sizing::SizingDialog;
use crate::browser::converter::convert;
use crate::messages::{decode, encode};
use crate::page::outlet::Outlet;
use crate::page::{dom, transfer};

pub struct OpeningPanel {
    outlet: Outlet,
    sizing: Rc<SizingDialog>,
    banner: HtmlElement,
    bar: HtmlProgressElement,
    /// Goes up whenever the file under way is no longer wanted.
    turn: Cell<u32>,
}

impl OpeningPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            sizing: SizingDialog::new(outlet),
            banner: dom::element("opening"),
            bar: dom::by_id("opening-progress"),
            turn: Cell::new(0),
        });
        dom::listen(&panel, &dom::element("opening-close"), "click", |it, _| it.dismiss());
        panel
    }

    /// Holds up the model that is among these files, in place of any that is still being opened.
    pub async fn open(self: &Rc<Self>, files: &Array) -> Result<(), Refusal> {
        self.dismiss();
        let (turn, mut main, mut options) = (self.turn.get(), 0, None);
        loop {
            self.show(&format!("Opening {}", name_of(files, main)), None);
            let this = self.clone();
            let hear = Box::new(move |part: f32| {
                (this.turn.get() == turn).then(|| this.bar.set_value(part.into())).is_some()
            });
            let converted = convert(encode(&Conversion::Open(options)), files, hear).await;
            if self.turn.get() != turn {
                return Ok(());
            }
            self.banner.set_hidden(true);
            match decode::<Result<_, Refusal>>(&converted.map_err(|cause| (main, cause))?)? {
                Converted::Question(number, question, notes) => {
                    main = number;
                    options = self.sizing.ask(&name_of(files, main), question, &notes).await;
                    if options.is_none() {
                        return Ok(());
                    }
                }
                Converted::Model(number, model, notes) => {
                    let model = Uint8Array::from(&model[..]);
                    let held = transfer::import_bytes(&self.outlet, &model, None, None);
                    held.await.map_err(|cause| (number, cause))?;
                    if !notes.is_empty() {
                        self.show(&format!("Notes on {}", name_of(files, number)), Some(&notes));
                    }
                    return Ok(());
                }
                Converted::File(_) => unreachable!("nothing was to be written"),
            }
        }
    }

    fn dismiss(&self) {
        self.turn.update(|turn| turn.wrapping_add(1));
        self.banner.set_hidden(true);
        self.sizing.close();
    }

    /// With notes, or else with a bar that has no value yet.
    fn show(&self, title: &str, notes: Option<&[String]>) {
        dom::set_text(&dom::element("opening-title"), title);
        dom::set_text(&dom::element("opening-close"), notes.map_or("Cancel", |_| "Dismiss"));
        self.bar.remove_attribute("value").ok();
        self.bar.set_hidden(notes.is_some());
        let list = dom::element("opening-notes");
        list.set_text_content(None);
        for note in notes.unwrap_or_default() {
            dom::append(&list, "li", "", &dom::sentence(note));
        }
        self.banner.set_hidden(false);
    }
}
