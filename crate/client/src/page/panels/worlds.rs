//! The menu's list of this browser's worlds: open, rename, delete, and new.

use std::cell::{Cell, RefCell};

use cairn_sync::clean_name;
use cairn_world::GroundKind;
use gloo::utils::{document, window};
use js_sys::Date;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlInputElement};

use crate::browser::database::StoreError;
use crate::browser::now;
use crate::messages::Report;
use crate::page::library::Entry;
use crate::page::{App, dom, memory, tabs};

const THUMBNAIL_SIZE: [u32; 2] = [192, 120];
/// Reading the view back stalls the GPU, so it is done seldom, and only while the view is still.
const THUMBNAIL_MS_MIN: u64 = 60_000;
const UNNAMED: &str = "Unnamed world";

#[derive(Default)]
pub struct WorldsPanel {
    /// In the order shown.
    entries: RefCell<Vec<Entry>>,
    /// The open world's name, as its entry has it.
    noted_name: RefCell<Option<String>>,
    thumbnail_due_ms: Cell<u64>,
}

fn thumbnail() -> Option<String> {
    let view: HtmlCanvasElement = dom::by_id("view");
    let small: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    small.set_width(THUMBNAIL_SIZE[0]);
    small.set_height(THUMBNAIL_SIZE[1]);
    let [width, height] = THUMBNAIL_SIZE.map(f64::from);
    let [view_width, view_height] = [view.client_width(), view.client_height()].map(f64::from);
    let scale = f64::max(width / view_width, height / view_height);
    let (wide, high) = (view_width * scale, view_height * scale);
    let context: CanvasRenderingContext2d = small.get_context("2d").ok()??.unchecked_into();
    context
        .draw_image_with_html_canvas_element_and_dw_and_dh(
            &view,
            (width - wide) / 2.0,
            (height - high) / 2.0,
            wide,
            high,
        )
        .ok()?;
    small.to_data_url_with_type("image/jpeg").ok()
}

fn name_of(entry: &Entry) -> Option<&str> {
    entry.new_name.as_deref().or(entry.name.as_deref()).filter(|name| !name.is_empty())
}

fn add_row(list: &Element, index: usize, entry: &Entry, is_open: bool) {
    let row = dom::append(list, "li", "world", "");
    dom::set_attribute(&row, "data-world", &index.to_string());
    let picture = dom::append(&row, "img", "", "");
    dom::set_attribute(&picture, "alt", "");
    dom::set_attribute(&picture, "src", entry.thumbnail.as_deref().unwrap_or("icon.svg"));

    let name: HtmlInputElement = dom::append(&row, "input", "", "").unchecked_into();
    dom::set_attribute(&name, "aria-label", "Name");
    name.set_placeholder(UNNAMED);
    name.set_value(name_of(entry).unwrap_or_default());
    name.set_read_only(!entry.link.can_edit());

    let day =
        Date::new(&entry.used_unix_ms.into()).to_locale_date_string("default", &JsValue::UNDEFINED);
    let access = if entry.link.can_edit() { "" } else { ", view only" };
    let when = if is_open { "Open now".into() } else { String::from(day) };
    dom::append(&row, "small", "", &format!("{when}{access}"));
    for (action, label) in [("open", "Open"), ("delete", "Delete")] {
        let button = dom::append(&row, "button", action, label);
        dom::set_attribute(&button, "type", "button");
        dom::set_attribute(&button, "data-action", action);
        button.set_hidden(is_open && action == "open");
    }
}

impl App {
    pub(super) fn start_worlds_panel(&'static self) {
        let list = dom::element("worlds");
        let entry_of = |event: &web_sys::Event| {
            let index: usize = dom::clicked(event, "data-world")?.parse().ok()?;
            self.panels.worlds.entries.borrow().get(index).cloned()
        };
        dom::on(&list, "click", move |event| {
            match (dom::clicked(event, "data-action").as_deref(), entry_of(event)) {
                (Some("open"), Some(entry)) => dom::go_to(Some(&entry.link)),
                (Some("delete"), Some(entry)) => self.attempt(self.delete_world(entry)),
                _ => {}
            }
        });
        dom::on(&list, "change", move |event| {
            let (Some(entry), Some(input)) = (entry_of(event), event.target()) else { return };
            let name = clean_name(&input.unchecked_into::<HtmlInputElement>().value());
            match self.is_open(&entry) && self.visit.link.can_edit() {
                true => self.rename_world(name),
                false => self
                    .attempt(Entry::update(entry.link.room(), |entry| entry.new_name = Some(name))),
            }
        });
        for (id, kind) in [
            ("new-meadow", GroundKind::Meadow),
            ("new-flat", GroundKind::Flat),
            ("new-void", GroundKind::Void),
        ] {
            dom::on(&dom::element(id), "click", move |_| {
                self.attempt(async move {
                    let entry = Entry::new_room(kind);
                    entry.add(&[]).await.map(|()| dom::go_to(Some(&entry.link)))
                });
            });
        }
    }

    fn is_open(&self, entry: &Entry) -> bool {
        entry.link.room() == self.visit.link.room()
    }

    /// Runs a change to the list, and shows why if it fails.
    fn attempt(&self, change: impl Future<Output = Result<(), StoreError>> + 'static) {
        spawn_local(async {
            let message = change
                .await
                .err()
                .map(|StoreError(cause)| format!("This browser could not do that: {cause}."));
            dom::set_text(&dom::element("menu-message"), &message.unwrap_or_default());
        });
    }

    pub(super) fn show_worlds(&'static self) {
        self.attempt(async {
            // If that fails, the list can still be shown with an older picture.
            self.note_thumbnail().await.ok();
            let entries = Entry::list().await?;
            let list = dom::element("worlds");
            list.set_text_content(None);
            for (index, entry) in entries.iter().enumerate() {
                add_row(&list, index, entry, self.is_open(entry));
            }
            self.panels.worlds.entries.replace(entries);
            Ok(())
        });
    }

    async fn delete_world(&'static self, entry: Entry) -> Result<(), StoreError> {
        let question = format!(
            "Delete \"{}\" from this browser?\n\nThis may be the only copy. Unless a friend has it \
             or you have exported it, it is gone for good.",
            name_of(&entry).unwrap_or(UNNAMED)
        );
        if !window().confirm_with_message(&question).unwrap_or(false) {
            return Ok(());
        }
        let room = entry.link.room();
        if self.is_open(&entry) {
            self.close_deleted_world();
        }
        tabs::announce_deletion(room);
        Entry::delete(room).await?;
        memory::forget_room(room);
        match self.is_open(&entry) {
            true => dom::go_to(None),
            false => self.show_worlds(),
        }
        Ok(())
    }

    /// Keeps the open world's name and picture in the list up to date. Failures go unreported:
    /// the status line already says when the store is failing.
    pub(in crate::page) fn tend_entry(&'static self, report: &Report) {
        let (panel, name) = (&self.panels.worlds, report.sync.name.clone());
        if panel.noted_name.replace(name.clone()) != name {
            let can_edit = self.visit.link.can_edit();
            let noted = Entry::update(self.visit.link.room(), move |entry| {
                entry.name = name;
                // A name given in another tab's list is older than this one.
                entry.new_name.take_if(|_| can_edit);
            });
            spawn_local(async { drop(noted.await) });
        }
        let is_still = self
            .workers
            .render_stats
            .get()
            .is_some_and(|stats| stats.is_idle && stats.regions_drawn > 0);
        if is_still && report.meshes_pending == 0 && now().ms >= panel.thumbnail_due_ms.get() {
            panel.thumbnail_due_ms.set(now().ms + THUMBNAIL_MS_MIN);
            spawn_local(async { drop(self.note_thumbnail().await) });
        }
    }

    async fn note_thumbnail(&self) -> Result<(), StoreError> {
        let has_drawn = self.workers.render_stats.get().is_some_and(|stats| stats.frames > 0);
        match has_drawn.then(thumbnail).flatten() {
            Some(picture) => {
                Entry::update(self.visit.link.room(), |entry| entry.thumbnail = Some(picture)).await
            }
            None => Ok(()),
        }
    }
}
