//! The named places.

use std::cell::RefCell;
use std::rc::Rc;

use cairn_room::SPAWN;
use cairn_room::commands::Command;
use cairn_room::views::Place;
use cairn_sync::clean_name;
use web_sys::HtmlInputElement;

use super::dialog::Dialog;
use super::list::List;
use super::rows::append_button;
use crate::messages::Call;
use crate::page::outlet::Outlet;
use crate::page::{dom, pointer};

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Deleted,
    Moved,
}

pub struct PlacesPanel {
    dialog: Dialog,
    field: HtmlInputElement,
    places: List<Place>,
    /// Those that were deleted or moved here, as they were, and which of the two.
    lost: RefCell<Vec<(Place, Fate)>>,
}

impl PlacesPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let (dialog, field) = (Dialog::new("places", outlet), dom::by_id("places-text"));
        let panel = Rc::new(Self {
            dialog,
            field,
            places: List::new("places-list"),
            lost: RefCell::default(),
        });
        dom::listen(&panel, &dom::element("places-form"), "submit", |it, event| {
            event.prevent_default();
            it.note_loss(&clean_name(&it.field.value()), Fate::Moved);
            it.dialog.submit(&it.field, |name| Command::SavePlace { name });
        });
        dom::listen(&panel, &dom::element("set-spawn"), "click", |it, _| {
            it.note_loss(SPAWN, Fate::Moved);
            it.dialog.run(Command::SavePlace { name: SPAWN.into() });
        });
        dom::listen(&panel, &dom::element("places-undo"), "click", |it, _| {
            if let Some((place, _)) = it.last_loss() {
                it.lost.borrow_mut().retain(|(other, _)| *other != place);
                it.dialog.ask(Call::PutPlace(place), drop);
            }
            it.show_loss();
        });
        dom::listen(&panel, panel.places.element(), "click", |it, event| {
            if let Some(name) = dom::clicked(event, "data-go") {
                it.dialog.close();
                it.dialog.run(Command::GoToPlace { name });
            } else if let Some(name) = dom::clicked(event, "data-delete") {
                it.note_loss(&name, Fate::Deleted);
                it.dialog.run(Command::DeletePlace { name });
            }
        });
        panel
    }

    pub fn open(&self) {
        // By now a friend may have moved it again.
        self.lost.borrow_mut().retain(|&(_, fate)| fate == Fate::Deleted);
        self.show_loss();
        self.dialog.open();
        // On a phone, a keyboard would cover the list.
        (!pointer::is_touch()).then(|| self.field.focus());
    }

    pub fn show(&self, places: Vec<Place>) {
        self.places.show(places, |list, Place { name, .. }| {
            let row = dom::append(list, "li", "", "");
            dom::append(&row, "bdi", "what", name);
            append_button(&row, "Go", name, name);
            append_button(&row, "Delete", name, name).set_class_name("editors-only");
        });
        self.show_loss();
    }

    fn note_loss(&self, name: &str, fate: Fate) {
        self.lost.borrow_mut().extend(self.places.find(|it| it.name == name).zip(Some(fate)));
    }

    /// The latest that the list bears out: a command may fail, and a name may be taken again.
    fn last_loss(&self) -> Option<(Place, Fate)> {
        let is_so = |(was, fate): &&(Place, Fate)| match self.places.find(|it| it.name == was.name)
        {
            Some(now) => *fate == Fate::Moved && now != *was,
            None => *fate == Fate::Deleted,
        };
        self.lost.borrow().iter().rfind(is_so).cloned()
    }

    fn show_loss(&self) {
        let loss = self.last_loss();
        dom::element("places-deleted").set_hidden(loss.is_none());
        if let Some((Place { name, .. }, fate)) = loss {
            let fate = if fate == Fate::Moved { "moved" } else { "deleted" };
            let text = format!("“\u{2068}{name}\u{2069}” was {fate}.");
            dom::set_text(&dom::element("places-deleted-text"), &text);
        }
    }
}
