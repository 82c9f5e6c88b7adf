//! Files in and out: the menu's buttons, and dropping a file on the page.

use gloo::timers::callback::Timeout;
use gloo::utils::{body, document};
use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, DragEvent, File, HtmlInputElement, Url};

use super::panels::{dialog, say};
use super::transfer::{self, Exported};
use super::{App, dom};

/// A download has long begun by then.
const URL_LIFE_MS: u32 = 60_000;

/// A world's name, less whatever a file system could take for a path or a command.
fn file_name(extension: &str) -> String {
    let name = dom::by_id::<HtmlInputElement>("world-name").value();
    let stem: String = name
        .chars()
        .map(|c| if c.is_alphanumeric() || " -_".contains(c) { c } else { '_' })
        .collect();
    format!("{}.{extension}", Some(stem.trim()).filter(|stem| !stem.is_empty()).unwrap_or("world"))
}

fn download(name: &str, parts: &Array) -> Option<()> {
    let blob = Blob::new_with_u8_array_sequence(parts).ok()?;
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
        for (id, extension) in
            [("export-world", "cairn"), ("save-backup", "cairn"), ("export-vox", "vox")]
        {
            dom::on(&dom::element(id), "click", move |_| spawn_local(self.export(extension)));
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

    async fn export(&'static self, extension: &str) {
        self.tell(&match transfer::export(self, extension == "vox").await {
            Ok(Exported { parts, notes }) => match download(&file_name(extension), &parts) {
                Some(()) => notes.join(" "),
                None => "This browser could not make the file.".into(),
            },
            Err(cause) => cause,
        });
    }

    fn import(&'static self, file: Option<File>) {
        let Some(file) = file else { return };
        spawn_local(async move {
            match transfer::import_file(self, &file).await {
                Ok(Some(link)) => dom::go_to(Some(&link)),
                Ok(None) => dialog("menu").close(),
                Err(cause) => self.tell(&format!("Could not open {}: {cause}.", file.name())),
            }
        });
    }
}
