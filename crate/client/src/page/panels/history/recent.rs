//! The list of recent changes, by player and place.

use std::rc::Rc;

use cairn_room::commands::{Answer, Command};
use cairn_room::views::{self, Activity, Builder};
use wasm_bindgen_futures::spawn_local;

use super::builders::BuilderChoice;
use super::words;
use crate::messages::Call;
use crate::page::dom;
use crate::page::outlet::Outlet;
use crate::page::panels::list::List;
use crate::page::panels::rows::append_player;

pub struct RecentList {
    outlet: Outlet,
    only: BuilderChoice,
    rows: List<Activity>,
}

impl RecentList {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let (only, rows) = (BuilderChoice::new("recent-player"), List::new("recent-list"));
        let list = Rc::new(Self { outlet: outlet.clone(), only, rows });
        dom::listen(&list, list.only.element(), "change", |it, _| {
            spawn_local(it.clone().refresh())
        });
        dom::listen(&list, list.rows.element(), "click", |it, event| {
            let index = dom::clicked(event, "data-row").and_then(|index| index.parse().ok());
            if let Some(row) = index.and_then(|index| it.rows.get(index)) {
                it.outlet.attempt(Call::LookAt(views::between(row.from, row.to)));
            }
        });
        list
    }

    pub fn show_builders(&self, builders: &[Builder]) {
        self.only.show(builders);
    }

    pub async fn refresh(self: Rc<Self>) {
        let call = Call::Glance(Command::RecentChanges { player: self.only.chosen() });
        let Some(Answer::Activities(all)) = self.outlet.ask(call).await else { return };
        self.rows.show(all, |list, activity| {
            let (index, row) = (list.child_element_count(), dom::append(list, "li", "", ""));
            let (what, words) = (dom::append(&row, "div", "", ""), words::activity(activity));
            append_player(&what, &activity.player);
            what.append_with_str_1(&format!(" {words}")).ok();
            dom::append(&what, "small", "", &words::actions(activity));
            let go = dom::append(&row, "button", "", "Go there");
            dom::set_attribute(&go, "data-row", &index.to_string());
            let label = format!("Go there: {} {words}", activity.player.name);
            dom::set_attribute(&go, "aria-label", &label);
        });
    }
}
