//! The menu's list of this browser's worlds: open, rename, delete, and new.

use std::cell::RefCell;
use std::rc::Rc;

use cairn_sync::{Link, clean_name};
use cairn_world::GroundKind;
use gloo::utils::window;
use js_sys::Date;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement};

use super::dialog::Dialog;
use crate::browser::database::StoreError;
use crate::messages::Call;
use crate::page::library::Entry;
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, memory, tabs};

const UNNAMED: &str = "Unnamed world";
const GROUNDS: [(&str, GroundKind); 3] = [
    ("new-meadow", GroundKind::Meadow),
    ("new-flat", GroundKind::Flat),
    ("new-void", GroundKind::Void),
];

pub struct WorldsPanel {
    outlet: Outlet,
    menu: Dialog,
    list: HtmlElement,
    /// Of the world that is open.
    link: Link,
    /// In the order shown.
    entries: RefCell<Vec<Entry>>,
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

impl WorldsPanel {
    pub fn new(outlet: &Outlet, menu: &Dialog, link: &Link) -> Rc<Self> {
        let (outlet, menu, link) = (outlet.clone(), menu.clone(), link.clone());
        let list = dom::element("worlds");
        let panel = Rc::new(Self { outlet, menu, list, link, entries: RefCell::default() });
        dom::listen(&panel, &panel.list, "click", |it, event| {
            let entry = it.index_of(event).map(|index| it.entries.borrow()[index].clone());
            match (dom::clicked(event, "data-action").as_deref(), entry) {
                (Some("open"), Some(entry)) => dom::go_to(Some(&entry.link)),
                (Some("delete"), Some(entry)) => it.attempt(it.clone().delete(entry)),
                _ => {}
            }
        });
        dom::listen(&panel, &panel.list, "change", |it, event| _ = it.rename(event));
        for (id, kind) in GROUNDS {
            dom::listen(&panel, &dom::element(id), "click", move |it, _| {
                it.attempt(async move {
                    let entry = Entry::new_room(kind);
                    entry.add(&[]).await.map(|()| dom::go_to(Some(&entry.link)))
                });
            });
        }
        panel
    }

    /// Lists the worlds, once a change to their entries is `done`.
    pub fn show_after(self: &Rc<Self>, done: impl Future<Output = ()> + 'static) {
        let panel = self.clone();
        self.attempt(async move {
            done.await;
            panel.show().await
        });
    }

    async fn show(&self) -> Result<(), StoreError> {
        let entries = Entry::list().await?;
        self.list.set_text_content(None);
        for (index, entry) in entries.iter().enumerate() {
            add_row(&self.list, index, entry, self.is_open(entry));
        }
        self.entries.replace(entries);
        Ok(())
    }

    fn index_of(&self, event: &Event) -> Option<usize> {
        dom::clicked(event, "data-world")?.parse().ok()
    }

    fn is_open(&self, entry: &Entry) -> bool {
        entry.link.room() == self.link.room()
    }

    /// Runs a change to the list, and shows why if it fails.
    fn attempt(&self, change: impl Future<Output = Result<(), StoreError>> + 'static) {
        let menu = self.menu.clone();
        spawn_local(async move {
            let failure = |StoreError(cause)| format!("This browser could not do that: {cause}.");
            menu.tell(&change.await.err().map(failure).unwrap_or_default());
        });
    }

    fn rename(&self, event: &Event) -> Option<()> {
        let name = clean_name(&event.target()?.unchecked_into::<HtmlInputElement>().value());
        let entry = &mut self.entries.borrow_mut()[self.index_of(event)?];
        // The question before a deletion names the world.
        entry.new_name = Some(name.clone());
        match self.is_open(entry) && self.link.can_edit() {
            true => self.outlet.attempt(Call::Rename(name)),
            false => self.attempt(Entry::update(entry.link.room(), |it| it.new_name = Some(name))),
        }
        Some(())
    }

    async fn delete(self: Rc<Self>, entry: Entry) -> Result<(), StoreError> {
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
            self.outlet.emit(Intent::CloseDeletedWorld);
        }
        tabs::announce_deletion(room);
        Entry::delete(room).await?;
        // A tab that has started since the first word may still have found the world in the store.
        tabs::announce_deletion(room);
        memory::forget_room(room);
        match self.is_open(&entry) {
            true => dom::go_to(None),
            false => self.show().await?,
        }
        Ok(())
    }
}
