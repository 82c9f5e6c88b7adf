//! Files in and out: the menu's buttons, and dropping a file on the page.

use cairn_sync::Link;
use cairn_world::WorldPos;
use gloo::timers::callback::Timeout;
use gloo::utils::{body, document};
use js_sys::{Array, Uint8Array};
use serde_bytes::ByteBuf;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, DragEvent, File, HtmlInputElement, Url};

use super::library::Entry;
use super::panels::{dialog, say};
use super::{App, dom};
use crate::browser::database::StoreError;
use crate::browser::{js_bytes, random};
use crate::messages::{Answer, Call};

/// A download has long begun by then.
const URL_LIFE_MS: u32 = 60_000;

pub fn import_call(bytes: Vec<u8>, at: Option<WorldPos>) -> Call {
    Call::Import { bytes: bytes.into(), at, secret: random() }
}

/// Adds an imported world to this browser's list.
pub async fn add_room(
    link: &str,
    name: Option<String>,
    records: Vec<(ByteBuf, ByteBuf)>,
) -> Result<Link, String> {
    let link = Link::from_url(link).ok().flatten().expect("the world worker made this link");
    let added = Entry { name, ..Entry::new(link.clone(), false) }.add(&records).await;
    added
        .map(|()| link)
        .map_err(|StoreError(cause)| format!("this browser cannot keep the world: {cause}"))
}

/// A world's name, less whatever a file system could take for a path or a command.
fn file_name(extension: &str) -> String {
    let name = dom::by_id::<HtmlInputElement>("world-name").value();
    let stem: String = name
        .chars()
        .map(|c| if c.is_alphanumeric() || " -_".contains(c) { c } else { '_' })
        .collect();
    format!("{}.{extension}", Some(stem.trim()).filter(|stem| !stem.is_empty()).unwrap_or("world"))
}

fn download(name: &str, bytes: &[u8]) -> Option<()> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&js_bytes(bytes))).ok()?;
    let url = Url::create_object_url_with_blob(&blob).ok()?;
    let anchor = dom::append(&body(), "a", "", "");
    dom::set_attribute(&anchor, "href", &url);
    dom::set_attribute(&anchor, "download", name);
    anchor.click();
    anchor.remove();
    Timeout::new(URL_LIFE_MS, move || drop(Url::revoke_object_url(&url))).forget();
    Some(())
}

impl App {
    pub(super) fn start_files(&'static self) {
        for (id, extension, call) in
            [("export-world", "cairn", Call::ExportWorld), ("export-vox", "vox", Call::ExportVox)]
        {
            dom::on(&dom::element(id), "click", move |_| {
                spawn_local(self.export(call.clone(), extension))
            });
        }
        let chooser: HtmlInputElement = dom::by_id("import-file");
        dom::on(&dom::element("import"), "click", |_| dom::element("import-file").click());
        dom::on(&chooser.clone(), "change", move |_| {
            self.import(chooser.files().and_then(|files| files.get(0)));
            // Or choosing the same file again would be no change.
            chooser.set_value("");
        });
        dom::on(&document(), "dragover", |event| event.prevent_default());
        dom::on(&document(), "drop", |event| {
            let file = event
                .unchecked_ref::<DragEvent>()
                .data_transfer()
                .and_then(|data| data.files()?.get(0));
            if file.is_some() {
                event.prevent_default();
            }
            self.import(file);
        });
    }

    /// In the menu if that is open, since it would cover a toast.
    fn tell(&self, text: &str) {
        match dialog("menu").open() {
            true => say("menu-message", text),
            false => self.panels.toast(text),
        }
    }

    async fn export(&'static self, call: Call, extension: &str) {
        match self.call(call).await {
            Ok(Answer::File { bytes, notes }) => {
                self.tell(&match download(&file_name(extension), &bytes) {
                    Some(()) => notes.join(" "),
                    None => "This browser could not make the file.".into(),
                });
            }
            Ok(_) => unreachable!("an export is answered with a file"),
            Err(cause) => self.tell(&cause),
        }
    }

    fn import(&'static self, file: Option<File>) {
        let Some(file) = file else { return };
        spawn_local(async move {
            if let Err(cause) = self.try_import(&file).await {
                self.tell(&format!("Could not open {}: {cause}.", file.name()));
            }
        });
    }

    async fn try_import(&'static self, file: &File) -> Result<(), String> {
        cairn_sync::File::check_size(file.size() as u64).map_err(|error| error.to_string())?;
        let buffer =
            JsFuture::from(file.array_buffer()).await.map_err(|_| "it could not be read")?;
        match self.call(import_call(Uint8Array::new(&buffer).to_vec(), None)).await? {
            Answer::Room { link, name, records } => {
                dom::go_to(Some(&add_room(&link, name, records).await?))
            }
            _ => dialog("menu").close(),
        }
        Ok(())
    }
}
