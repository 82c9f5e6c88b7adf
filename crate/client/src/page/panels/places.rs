//! The named places.

use std::rc::Rc;

use cairn_room::commands::Command;
use cairn_room::views::Place;
use web_sys::HtmlInputElement;

use super::dialog::Dialog;
use super::list::List;
use super::rows::append_button;
use crate::page::dom;
use crate::page::outlet::Outlet;

pub struct PlacesPanel {
    dialog: Dialog,
    field: HtmlInputElement,
    names: List<String>,
}

impl PlacesPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let (dialog, field) = (Dialog::new("places", outlet), dom::by_id("places-text"));
        let panel = Rc::new(Self { dialog, field, names: List::new("places-list") });
        dom::listen(&panel, &dom::element("places-form"), "submit", |it, event| {
            event.prevent_default();
            it.dialog.submit(&it.field, |name| Command::SavePlace { name });
        });
        dom::listen(&panel.dialog, panel.names.element(), "click", |dialog, event| {
            if let Some(name) = dom::clicked(event, "data-go") {
                dialog.close();
                dialog.run(Command::GoToPlace { name });
            } else if let Some(name) = dom::clicked(event, "data-delete") {
                dialog.run(Command::DeletePlace { name });
            }
        });
        panel
    }

    pub fn open(&self) {
        self.dialog.open();
    }

    pub fn show(&self, places: Vec<Place>) {
        self.names.show(places.into_iter().map(|place| place.name).collect(), |list, name| {
            let row = dom::append(list, "li", "", "");
            dom::append(&row, "bdi", "what", name);
            append_button(&row, "Go", name, name);
            append_button(&row, "Delete", name, name).set_class_name("editors-only");
        });
    }
}
