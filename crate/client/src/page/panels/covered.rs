//! Tells the player that others have built over their work while they were apart.

use std::rc::Rc;

use cairn_room::commands::{Answer, Command};
use cairn_room::views::{self, Covered};
use cairn_sync::PlayerId;
use wasm_bindgen_futures::spawn_local;
use web_sys::Event;

use super::list::List;
use super::rows::{append_button, append_player, clicked_id};
use super::words;
use crate::messages::Call;
use crate::page::dom;
use crate::page::outlet::Outlet;

pub struct CoveredPanel(Rc<List<Covered>>);

impl CoveredPanel {
    pub fn new(outlet: &Outlet) -> Self {
        let (cards, outlet) = (Rc::new(List::new("covered")), outlet.clone());
        dom::listen(&cards, cards.element(), "click", move |it, event| press(it, event, &outlet));
        Self(cards)
    }

    pub fn show(&self, covered: Vec<Covered>) {
        self.0.show(covered, |list, Covered { by, voxels, from, time, .. }| {
            let card = dom::append(list, "div", "card offer", "");
            let text = dom::append(&card, "p", "", "While you were apart, ");
            append_player(&text, by);
            let count = words::counted(*voxels, "voxel");
            let (place, date) = (words::place(*from), words::date(*time));
            let rest = format!(" covered {count} of your work, near {place} ({date}).");
            text.append_with_str_1(&rest).ok();
            let label = format!("what {} covered", by.name);
            append_button(&card, "Look", &by.id, &label);
            append_button(&card, "Bring back", &by.id, &label).set_class_name("primary");
            append_button(&card, "Leave", &by.id, &label);
        });
    }
}

fn press(cards: &List<Covered>, event: &Event, outlet: &Outlet) {
    let player = |attribute| clicked_id(event, attribute).map(PlayerId);
    let id = dom::clicked(event, "data-look");
    if let Some(it) = cards.find(|it| Some(&it.by.id) == id.as_ref()) {
        outlet.attempt(Call::LookAt(views::between(it.from, it.to)));
    } else if let Some(player) = player("data-leave") {
        outlet.attempt(Call::Run(Command::LeaveCovered { player }));
    } else if let Some(player) = player("data-bring-back") {
        let (answer, outlet) = (outlet.run(Command::BringBack { player }), outlet.clone());
        spawn_local(async move {
            if let Some(Answer::Reverted(outcome)) = answer.await {
                outlet.toast(&words::done(outcome, "brought back"));
            }
        });
    }
}
