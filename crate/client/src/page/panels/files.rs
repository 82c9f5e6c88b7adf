//! Files in and out, by the menu's buttons or by a drop.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::{body, document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, File, HtmlInputElement, Url};

use super::dialog::Dialog;
use crate::messages::{Call, Reply};
use crate::page::outlet::Outlet;
use crate::page::transfer::{self, Exported};
use crate::page::{dom, library};

/// A download has long begun by then.
const URL_LIFE_MS: u32 = 60_000;

pub struct Files {
    outlet: Outlet,
    menu: Dialog,
    chooser: HtmlInputElement,
}

/// A world's name, less whatever a file system could take for a path or a command.
fn file_name(world: &str, extension: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || " -_".contains(c) { c } else { '_' };
    let stem: String = world.chars().map(safe).collect();
    format!("{}.{extension}", Some(stem.trim()).filter(|stem| !stem.is_empty()).unwrap_or("world"))
}

/// A file's name can be longer than a phone's screen is high.
fn shortened(name: &str) -> String {
    name.char_indices().nth(40).map_or(name.into(), |(end, _)| format!("{}…", &name[..end]))
}

/// For the open world, as the title has it.
pub fn named_after_world(extension: &str) -> String {
    file_name(document().title().trim_end_matches(" · Cairn"), extension)
}

pub fn download(name: &str, blob: &Blob) -> Option<()> {
    let url = Url::create_object_url_with_blob(blob).ok()?;
    let anchor = dom::append(&body(), "a", "", "");
    dom::set_attribute(&anchor, "href", &url);
    dom::set_attribute(&anchor, "download", name);
    anchor.click();
    anchor.remove();
    Timeout::new(URL_LIFE_MS, move || drop(Url::revoke_object_url(&url))).forget();
    Some(())
}

/// Downloads a file, and gives what there is to say of it.
pub async fn export(outlet: &Outlet, kind: &str, extension: &str) -> String {
    let export = async {
        let Exported { parts, notes } = transfer::export(outlet, kind).await?;
        let world = match outlet.call(Call::Status).await? {
            Reply::Report(report) => report.sync.name,
            _ => None,
        };
        let name = file_name(&world.unwrap_or_default(), extension);
        let blob = Blob::new_with_u8_array_sequence(&parts).ok();
        blob.and_then(|blob| download(&name, &blob))
            .ok_or("This browser could not make the file.")?;
        Ok(notes.join(" "))
    };
    export.await.unwrap_or_else(|cause: String| cause)
}

/// Downloads the view, without the panels.
pub fn save_picture(outlet: &Outlet) {
    let (view, outlet) = (dom::element("view"), outlet.clone());
    let scale = window().device_pixel_ratio().min(2.0);
    let size = [view.client_width(), view.client_height()].map(|it| (f64::from(it) * scale) as u32);
    let name = named_after_world("png");
    let save = Closure::once_into_js(move |blob: Option<Blob>| {
        outlet.toast(&match blob.and_then(|blob| download(&name, &blob)) {
            Some(()) => format!("Saved as “{name}”"),
            None => "This browser could not make the picture".into(),
        });
    });
    library::copy_of_view(size).inspect(|copy| drop(copy.to_blob(save.unchecked_ref())));
}

impl Files {
    pub fn new(outlet: &Outlet, menu: &Dialog) -> Rc<Self> {
        let chooser = dom::by_id("import-file");
        let files = Rc::new(Self { outlet: outlet.clone(), menu: menu.clone(), chooser });
        for (id, kind, extension) in [
            ("export-world", "cairn", "cairn"),
            ("export-share", "share", "share.cairn"),
            ("export-vox", "vox", "vox"),
        ] {
            dom::listen(&files, &dom::element(id), "click", move |it, _| {
                let it = it.clone();
                spawn_local(
                    async move { it.menu.tell(&export(&it.outlet, kind, extension).await) },
                );
            });
        }
        dom::listen(&files, &dom::element("import"), "click", |it, _| it.chooser.click());
        dom::listen(&files, &files.chooser, "change", |it, _| {
            if let Some(file) = it.chooser.files().and_then(|all| all.get(0)) {
                spawn_local(it.clone().import(file));
            }
            // Or choosing the same file again would be no change.
            it.chooser.set_value("");
        });
        files
    }

    pub async fn import(self: Rc<Self>, file: File) {
        if let Some(link) = super::recovery::link_in(&file).await {
            return dom::go_to(Some(&link));
        }
        match transfer::import_file(&self.outlet, &file).await {
            Ok(Some(link)) => dom::go_to_stored(&link),
            Ok(None) => self.menu.close(),
            Err(cause) => {
                self.menu.tell(&format!("Could not open {}: {cause}.", shortened(&file.name())))
            }
        }
    }
}
