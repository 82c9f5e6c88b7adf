//! The list of recent changes, by player and place.

use cairn_room::history::Activity;
use cairn_world::Bounds;

use super::words;
use crate::page::dom;
use crate::page::panels::list::List;
use crate::room::Person;

#[derive(Default)]
pub struct RecentList(List<(Person, Activity)>);

impl RecentList {
    pub fn show(&self, changes: Vec<(Person, Activity)>) {
        self.0.show("recent-list", changes, |list, (person, activity)| {
            let row = dom::append(list, "li", "", "");
            let (what, words) = (dom::append(&row, "div", "", ""), words::activity(activity));
            dom::set_colour(&dom::append(&what, "bdi", "person", &person.name), person.colour);
            what.append_with_str_1(&format!(" {words}")).ok();
            dom::append(&what, "small", "", &words::actions(activity));
            let go = dom::append(&row, "button", "", "Go there");
            let place = serde_json::to_string(&activity.bounds).expect("plain data serializes");
            dom::set_attribute(&go, "data-bounds", &place);
            dom::set_attribute(&go, "aria-label", &format!("Go there: {} {words}", person.name));
        });
    }

    /// The box of the row whose button was clicked.
    pub fn clicked(event: &web_sys::Event) -> Option<Bounds> {
        serde_json::from_str(&dom::clicked(event, "data-bounds")?).ok()
    }
}
