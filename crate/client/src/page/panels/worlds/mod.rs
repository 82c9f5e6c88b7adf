//! The menu's list of this browser's worlds: open, rename, delete, and new.

mod upkeep;

use std::cell::{Cell, RefCell};

use cairn_sync::clean_name;
use cairn_world::GroundKind;
use gloo::utils::window;
use js_sys::Date;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlInputElement};

use super::say;
use crate::browser::database::StoreError;
use crate::page::library::Entry;
use crate::page::{App, dom, memory, tabs};

const UNNAMED: &str = "Unnamed world";

#[derive(Default)]
pub struct WorldsPanel {
    /// In the order shown.
    entries: RefCell<Vec<Entry>>,
    /// The open world's name, as its entry has it.
    noted_name: RefCell<Option<String>>,
    thumbnail_due_ms: Cell<u64>,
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
            // The question before a deletion names the world.
            let mut listed = self.panels.worlds.entries.borrow_mut();
            if let Some(listed) = listed.iter_mut().find(|it| it.link.room() == entry.link.room()) {
                listed.new_name = Some(name.clone());
            }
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
            say("menu-message", &message.unwrap_or_default());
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
        // A tab that has started since the first word may still have found the world in the store.
        tabs::announce_deletion(room);
        memory::forget_room(room);
        match self.is_open(&entry) {
            true => dom::go_to(None),
            false => self.show_worlds(),
        }
        Ok(())
    }
}
