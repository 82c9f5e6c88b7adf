//! The named places.

use cairn_room::NamedPlace;

use super::{append_button, dialog};
use crate::page::{App, dom};
use crate::room::RoomCall;

impl App {
    pub(super) fn start_places(&'static self) {
        dom::on(&dom::element("places-form"), "submit", |event| {
            event.prevent_default();
            self.submit("places", RoomCall::SavePlace);
        });
        dom::on(&dom::element("places-list"), "click", |event| {
            if let Some(name) = dom::clicked(event, "data-go") {
                dialog("places").close();
                self.ask("places", RoomCall::GoToPlace(name), drop);
            } else if let Some(name) = dom::clicked(event, "data-delete") {
                self.ask("places", RoomCall::DeletePlace(name), drop);
            }
        });
    }

    pub(super) fn show_places(&self, places: Vec<NamedPlace>) {
        let names = places.into_iter().map(|place| place.name).collect();
        self.panels.company.places.show("places-list", names, |list, name| {
            let row = dom::append(list, "li", "", "");
            dom::append(&row, "bdi", "what", name);
            append_button(&row, "Go", name, name);
            append_button(&row, "Delete", name, name).set_class_name("editors-only");
        });
    }
}
