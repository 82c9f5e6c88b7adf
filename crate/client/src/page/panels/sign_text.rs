//! The dialog in which a sign is written on.

use std::cell::Cell;
use std::rc::Rc;

use cairn_room::commands::Command;
use cairn_world::WorldPos;
use wasm_bindgen::JsCast;
use web_sys::{HtmlTextAreaElement, KeyboardEvent};

use super::dialog::Dialog;
use crate::messages::Call;
use crate::page::dom;
use crate::page::outlet::Outlet;

pub struct SignPanel {
    dialog: Dialog,
    field: HtmlTextAreaElement,
    at: Cell<WorldPos>,
}

impl SignPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let (dialog, field) = (Dialog::new("sign", outlet), dom::by_id("sign-text"));
        let panel = Rc::new(Self { dialog, field, at: Cell::default() });
        dom::listen(&panel, &dom::element("sign-done"), "click", |it, _| it.save());
        // Esc keeps the text, as it does in Minecraft. The close button drops it.
        dom::listen(&panel, panel.dialog.element(), "cancel", |it, event| {
            event.prevent_default();
            it.save();
        });
        dom::listen(&panel, &panel.field, "keydown", |it, event| {
            let key = event.unchecked_ref::<KeyboardEvent>();
            if key.key() == "Enter" && (key.ctrl_key() || key.meta_key()) {
                it.save();
            }
        });
        panel
    }

    pub fn open(&self, at: WorldPos, text: &str) {
        self.at.set(at);
        self.field.set_value(text);
        self.dialog.open();
    }

    /// If it is refused, the text stays there to be mended or copied.
    fn save(&self) {
        let (command, dialog) =
            (Command::SetSign { at: self.at.get(), text: self.field.value() }, self.dialog.clone());
        self.dialog.ask(Call::Run(command), move |is_done| _ = is_done.then(|| dialog.close()));
    }
}
