//! Files in and out, by the menu's buttons or by a drop.

use std::rc::Rc;

use cairn_formats::Format;
use gloo::timers::callback::Timeout;
use gloo::utils::{body, document, window};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, File, HtmlCanvasElement, HtmlInputElement, HtmlSelectElement, Url};

use super::dialog::Dialog;
use super::opening::OpeningPanel;
use super::progress::Progress;
use crate::browser::js_bytes;
use crate::messages::{Call, ModelExport, Reply};
use crate::page::outlet::Outlet;
use crate::page::transfer::{self, Exported, Wanted};
use crate::page::{dom, library};

/// A download has long begun by then.
const URL_LIFE_MS: u32 = 60_000;

pub struct Files {
    outlet: Outlet,
    menu: Dialog,
    chooser: HtmlInputElement,
    opening: Rc<OpeningPanel>,
    format: HtmlSelectElement,
    ground: HtmlInputElement,
    progress: Progress,
}

/// A world's name, less whatever a file system could take for a path or a command.
fn stem_of(world: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || " -_".contains(c) { c } else { '_' };
    let stem: String = world.chars().map(safe).collect();
    Some(stem.trim()).filter(|stem| !stem.is_empty()).unwrap_or("world").into()
}

/// That of one of some files, cut short: it can be longer than a phone's screen is high.
pub fn name_of(files: &Array, number: usize) -> String {
    let name = files.get(number as u32).unchecked_into::<File>().name();
    name.char_indices().nth(40).map_or(name.clone(), |(end, _)| format!("{}…", &name[..end]))
}

/// For the open world, as the title has it.
pub fn named_after_world(extension: &str) -> String {
    format!("{}.{extension}", stem_of(document().title().trim_end_matches(" · Cairn")))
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
pub async fn export(outlet: &Outlet, mut wanted: Wanted) -> String {
    let export = async {
        let world = match outlet.call(Call::Status).await? {
            Reply::Report(report) => report.sync.name,
            _ => None,
        };
        let stem = stem_of(&world.unwrap_or_default());
        let extension = match &mut wanted {
            Wanted::Backup => "cairn",
            Wanted::CopyToShare => "share.cairn",
            Wanted::Model(model) => {
                model.stem = Some(stem.clone());
                model.format.extension()
            }
        };
        let Exported { parts, companion, notes } = transfer::export(outlet, wanted).await?;
        let companion = companion.map(|(name, bytes)| (name, Array::of1(&js_bytes(&bytes))));
        for (name, parts) in [(format!("{stem}.{extension}"), parts)].into_iter().chain(companion) {
            let blob = Blob::new_with_u8_array_sequence(&parts).ok();
            blob.and_then(|blob| download(&name, &blob))
                .ok_or("This browser could not make the file.")?;
        }
        Ok(notes.join(" "))
    };
    export.await.unwrap_or_else(|cause: String| cause)
}

/// Downloads the view, without the panels.
pub fn save_picture(outlet: &Outlet) {
    let (view, outlet) = (dom::element("view"), outlet.clone());
    let scale = window().device_pixel_ratio().min(2.0);
    let size = [view.client_width(), view.client_height()].map(|it| (f64::from(it) * scale) as u32);
    if let Some(copy) = library::copy_of_view(size) {
        save_canvas(&copy, "png", move |outcome| outlet.toast(outcome));
    }
}

/// Downloads it as a PNG file, and tells how that went.
pub fn save_canvas(canvas: &HtmlCanvasElement, extension: &str, tell: impl FnOnce(&str) + 'static) {
    let name = named_after_world(extension);
    let save = Closure::once_into_js(move |blob: Option<Blob>| {
        tell(&match blob.and_then(|blob| download(&name, &blob)) {
            Some(()) => format!("Saved as “{name}”"),
            None => "This browser could not make the picture".into(),
        });
    });
    canvas.to_blob(save.unchecked_ref()).ok();
}

impl Files {
    pub fn new(outlet: &Outlet, menu: &Dialog) -> Rc<Self> {
        let files = Rc::new(Self {
            outlet: outlet.clone(),
            menu: menu.clone(),
            chooser: dom::by_id("import-file"),
            opening: OpeningPanel::new(outlet),
            format: dom::by_id("export-format"),
            ground: dom::by_id("export-ground"),
            progress: Progress::new("export", outlet),
        });
        let export_by = |id, wanted: fn(&Self) -> Wanted| {
            dom::listen(&files, &dom::element(id), "click", move |it, _| {
                spawn_local(it.clone().export(wanted(it)));
            });
        };
        export_by("export-world", |_| Wanted::Backup);
        export_by("export-share", |_| Wanted::CopyToShare);
        export_by("export-model", |it| {
            let format = Format::named(&it.format.value()).expect("the page lists only formats");
            Wanted::Model(ModelExport { format, has_ground: it.ground.checked(), stem: None })
        });
        // A browser may bring back the choice of before a reload.
        files.show_format();
        dom::listen(&files, &files.format, "change", |it, _| it.show_format());
        dom::listen(&files, &dom::element("import"), "click", |it, _| it.chooser.click());
        dom::listen(&files, &files.chooser, "change", |it, _| {
            if let Some(chosen) = it.chooser.files().filter(|all| all.length() > 0) {
                spawn_local(it.clone().import(Array::from(&chosen)));
            }
            // Or choosing the same file again would be no change.
            it.chooser.set_value("");
        });
        files
    }

    /// That of the world worker's work, which the menu would hide.
    pub fn show_progress(&self, part: Option<f32>) {
        self.progress.show(part);
    }

    fn show_format(&self) {
        dom::set_text(&dom::element("export-model"), &format!("Export .{}", self.format.value()));
    }

    async fn export(self: Rc<Self>, wanted: Wanted) {
        self.menu.tell("");
        self.menu.tell(&export(&self.outlet, wanted).await);
    }

    /// Takes at least one file. A model may need the others.
    pub async fn import(self: Rc<Self>, files: Array) {
        let first: File = files.get(0).unchecked_into();
        if let Some(link) = super::recovery::link_in(&first).await {
            return dom::go_to(Some(&link));
        }
        let start = transfer::read(&first, 0, 16).await.unwrap_or_default();
        let outcome = if cairn_sync::is_world_file(&start) {
            let link = transfer::import_file(&self.outlet, &first).await;
            link.map(|link| link.iter().for_each(dom::go_to_stored)).map_err(|cause| (0, cause))
        } else {
            self.menu.close();
            self.opening.open(&files).await
        };
        if let Err((number, cause)) = outcome {
            self.menu.tell(&format!("Could not open {}: {cause}", name_of(&files, number)));
        }
    }
}
