//! The menu's list of this browser's worlds: open, rename, delete, make and join.

use std::cell::RefCell;
use std::rc::Rc;

use cairn_sync::{Link, clean_name};
use cairn_world::{Ground, GroundKind};
use gloo::utils::window;
use js_sys::Date;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, HtmlElement, HtmlInputElement};

use super::dialog::Dialog;
use super::names::edit_in_place;
use super::pictures::show_vista;
use crate::browser::database::StoreError;
use crate::page::library::{Entry, any_ground};
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, memory, pointer, tabs};

const UNNAMED: &str = "Unnamed world";
const GROUNDS: [(&str, GroundKind); 4] = [
    ("new-meadow", GroundKind::Meadow),
    ("new-highlands", GroundKind::Highlands),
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
    /// Each button for a new world, with the very ground that it makes, until the menu first opens.
    unpictured: RefCell<Vec<(HtmlElement, Ground)>>,
}

fn name_of(entry: &Entry) -> Option<String> {
    let noted = memory::noted_name(entry.link.room()).map(|(name, _)| name);
    noted.or(entry.new_name.clone()).or(entry.name.clone()).filter(|name| !name.is_empty())
}

impl WorldsPanel {
    pub fn new(outlet: &Outlet, menu: &Dialog, link: &Link) -> Rc<Self> {
        let (outlet, menu, link) = (outlet.clone(), menu.clone(), link.clone());
        let list = dom::element("worlds");
        let offers = GROUNDS.map(|(id, kind)| (dom::element(id), any_ground(kind)));
        let (entries, unpictured) = (RefCell::default(), RefCell::new(offers.into()));
        let panel = Rc::new(Self { outlet, menu, list, link, entries, unpictured });
        dom::listen(&panel, &panel.list, "click", |it, event| {
            let entry = it.index_of(event).map(|index| it.entries.borrow()[index].clone());
            match (dom::clicked(event, "data-action").as_deref(), entry) {
                (Some("open"), Some(entry)) => dom::go_to_stored(&entry.link),
                (Some("moved"), Some(entry)) => {
                    dom::go_to(memory::moved_to(entry.link.room()).as_ref())
                }
                (Some("delete"), Some(entry)) => it.attempt(it.clone().delete(entry)),
                _ => {}
            }
        });
        dom::listen(&panel, &dom::element("join-form"), "submit", |it, event| {
            event.prevent_default();
            it.join(&dom::by_id::<HtmlInputElement>("join-link").value());
        });
        for (button, ground) in panel.unpictured.borrow().iter().cloned() {
            dom::listen(&panel, &button, "click", move |it, _| {
                it.attempt(async move {
                    Entry::found(ground).await.map(|link| dom::go_to_stored(&link))
                });
            });
        }
        panel
    }

    /// Lists the worlds, once a change to their entries is `done`.
    pub fn show_after(self: &Rc<Self>, done: impl Future<Output = ()> + 'static) {
        for (button, ground) in self.unpictured.take() {
            button.first_element_child().inspect(|image| show_vista(image, ground));
        }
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
            self.add_row(index, entry);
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
            if let Err(StoreError(cause)) = change.await {
                menu.tell(&format!("This browser could not do that: {cause}."));
            }
        });
    }

    fn add_row(&self, index: usize, entry: &Entry) {
        let (row, room) = (dom::append(&self.list, "li", "world", ""), entry.link.room());
        dom::set_attribute(&row, "data-world", &index.to_string());
        let picture = dom::append(&row, "img", "", "");
        dom::set_attribute(&picture, "alt", "");
        dom::set_attribute(&picture, "src", entry.thumbnail.as_deref().unwrap_or("icon.svg"));
        if entry.thumbnail.is_none() {
            show_vista(&picture, entry.link.ground());
        }

        let name: HtmlInputElement = dom::append(&row, "input", "name", "").unchecked_into();
        dom::set_attribute(&name, "aria-label", "Name");
        name.set_placeholder(UNNAMED);
        name.set_default_value(&name_of(entry).unwrap_or_default());
        let (is_open, can_edit, outlet) =
            (self.is_open(entry), !dom::is_mode(pointer::VIEWER), self.outlet.clone());
        name.set_read_only(!(entry.link.can_edit() || is_open && can_edit));
        edit_in_place(&name, move |name| match is_open && can_edit {
            true => outlet.emit(Intent::Rename(name)),
            false => memory::note_name(room, &clean_name(&name)),
        });

        let day = Date::new(&entry.used_unix_ms.into())
            .to_locale_date_string("default", &JsValue::UNDEFINED);
        let when = if is_open { "Open now".into() } else { String::from(day) };
        let is_viewed = !if is_open { can_edit } else { entry.link.can_edit() };
        let has_moved = memory::moved_to(room).is_some();
        let marks = [(is_viewed, ", view only"), (has_moved, ", moved to a new link")];
        let marks: String =
            marks.iter().filter(|(is_so, _)| *is_so).map(|(_, mark)| *mark).collect();
        dom::append(&row, "small", "", &(when + &marks));
        let buttons = dom::append(&row, "div", "buttons", "");
        let actions = [
            ("moved", "Go to the new one", has_moved),
            ("open", "Open", !is_open),
            ("open", "Open to build", is_open && !self.link.can_edit() && entry.link.can_edit()),
            ("delete", "Delete", true),
        ];
        for (action, label, _) in actions.into_iter().filter(|&(.., is_offered)| is_offered) {
            dom::set_attribute(&dom::append(&buttons, "button", "", label), "data-action", action);
        }
    }

    /// An app on a home screen has no address bar to paste a link into.
    fn join(&self, text: &str) {
        match Link::from_url(text.trim()) {
            Ok(Some(link))
                if link.signal().is_some() || text.trim().starts_with(&dom::page_url()) =>
            {
                dom::go_to(Some(&link))
            }
            Ok(Some(_)) if text.trim().starts_with("http") => {
                drop(window().location().assign(text.trim()))
            }
            Ok(_) => self.menu.tell("That is not a room's link: copy all of it from Share"),
            Err(cause) => self.menu.tell(&cause.to_string()),
        }
    }

    async fn delete(self: Rc<Self>, entry: Entry) -> Result<(), StoreError> {
        let question = format!(
            "Delete \"{}\" from this browser?\n\nThis may be the only copy. Unless a friend has it \
             or you have exported it, it is gone for good.",
            name_of(&entry).as_deref().unwrap_or(UNNAMED)
        );
        if !dom::confirm(&question) {
            return Ok(());
        }
        let room = entry.link.room();
        if self.is_open(&entry) {
            self.outlet.emit(Intent::CloseDeletedWorld);
        }
        tabs::announce_deletion(room);
        memory::note_deletion(room);
        Entry::delete(room).await.inspect_err(|_| memory::forget_room(room))?;
        // A tab that has started since the first word may still have found the world in the store.
        tabs::announce_deletion(room);
        memory::note_deletion(room);
        match self.is_open(&entry) {
            true => dom::go_to(None),
            false => self.show().await?,
        }
        Ok(())
    }
}
