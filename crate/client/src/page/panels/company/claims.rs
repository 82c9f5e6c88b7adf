//! The claims, and the offer to restore one that has been built in.

use cairn_room::ClaimId;
use cairn_sync::{PlayerId, id_text, parse_id};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, HtmlInputElement};

use super::{List, append_button, append_person, dialog};
use crate::page::panels::tools::size;
use crate::page::{App, dom};
use crate::room::{ClaimView, Person, RoomCall};

#[derive(Default)]
pub struct ClaimsPanel {
    /// Each with those who could be invited to it.
    claims: List<(ClaimView, Vec<Person>)>,
    trespasses: List<ClaimView>,
}

fn clicked(event: &Event, attribute: &str) -> Option<ClaimId> {
    parse_id(&dom::clicked(event, attribute)?).map(ClaimId)
}

fn whereabouts(claim: &ClaimView) -> String {
    let at = claim.bounds.min();
    format!("{} at {}, {}, {}", size(claim.bounds), at.x, at.y, at.z)
}

fn append_people(parent: &HtmlElement, people: &[Person]) {
    for (index, person) in people.iter().enumerate() {
        parent.append_with_str_1(if index > 0 { ", " } else { "" }).ok();
        append_person(parent, person);
    }
}

fn append_claim(list: &HtmlElement, claim: &ClaimView, players: &[Person]) {
    let (row, id, label) =
        (dom::append(list, "li", "", ""), id_text(claim.id.0), whereabouts(claim));
    dom::set_attribute(&row, "data-claim", &id);
    let what = dom::append(&row, "div", "what", "");
    append_person(&what, &claim.owner);
    what.append_with_str_1(if claim.is_ours { " (you)" } else { "" }).ok();
    dom::append(&what, "small", "", &label);
    append_button(&row, "Go", &id, &label);
    if claim.may_release {
        append_button(&row, "Release", &id, &label).set_class_name("editors-only");
    }

    if !claim.is_ours && claim.guests.is_empty() {
        return;
    }
    let heading = match claim.is_ours && players.is_empty() {
        true => "Once a friend has joined, you can let them build here.",
        false => "May also build here: ",
    };
    let guests = dom::append(&row, "div", "guests", heading);
    if !claim.is_ours {
        append_people(&dom::append(&guests, "span", "", ""), &claim.guests);
    }
    for person in players {
        let label = dom::append(&guests, "label", "editors-only", "");
        let tick: HtmlInputElement = dom::append(&label, "input", "", "").unchecked_into();
        tick.set_type("checkbox");
        tick.set_id(&format!("guest-{id}-{}", id_text(person.id.0)));
        tick.set_value(&id_text(person.id.0));
        tick.set_checked(claim.guests.contains(person));
        append_person(&label, person);
    }
}

impl ClaimsPanel {
    pub fn show(&self, claims: Vec<ClaimView>, players: &[Person]) {
        let entered =
            claims.iter().filter(|claim| claim.trespassers.len() + claim.unaware.len() > 0);
        self.trespasses.show("trespasses", entered.cloned().collect(), |list, claim| {
            let (card, label) = (dom::append(list, "div", "card", ""), whereabouts(claim));
            let text = dom::append(&card, "p", "", "");
            let groups =
                [(&claim.trespassers, ""), (&claim.unaware, ", before word of it reached them")];
            for (people, excuse) in groups.into_iter().filter(|(people, _)| !people.is_empty()) {
                append_people(&text, people);
                text.append_with_str_1(&format!(" built in your claim, {label}{excuse}. ")).ok();
            }
            let id = id_text(claim.id.0);
            append_button(&card, "Restore", &id, &label).set_class_name("primary");
            append_button(&card, "Keep", &id, &label);
        });
        let with_players = |claim: ClaimView| {
            let strangers = claim.guests.iter().filter(|guest| !players.contains(guest));
            let players = players.iter().chain(strangers).filter(|_| claim.is_ours);
            let players = players.cloned().collect();
            (claim, players)
        };
        let claims = claims.into_iter().map(with_players).collect();
        self.claims.show("claims-list", claims, |list, (claim, players)| {
            append_claim(list, claim, players)
        });
    }
}

impl App {
    pub(super) fn start_claims(&'static self) {
        dom::on(&dom::element("claim-selection"), "click", |_| {
            self.ask("claims", RoomCall::Claim(None), drop)
        });
        let list = dom::element("claims-list");
        dom::on(&list, "click", |event| {
            if let Some(id) = clicked(event, "data-go") {
                dialog("claims").close();
                self.ask("claims", RoomCall::GoToClaim(id), drop);
            } else if let Some(id) = clicked(event, "data-release") {
                self.ask("claims", RoomCall::Release(id), drop);
            }
        });
        dom::on(&list, "change", |event| _ = self.tick_guest(event));
        dom::on(&dom::element("trespasses"), "click", |event| {
            if let Some(id) = clicked(event, "data-restore") {
                self.ask("claims", RoomCall::Restore(id), |is_done| {
                    is_done.then(|| self.panels.toast("Restored. Undo brings their changes back."));
                });
            } else if let Some(id) = clicked(event, "data-keep") {
                self.ask("claims", RoomCall::Keep(id), drop);
            }
        });
    }

    fn tick_guest(&'static self, event: &Event) -> Option<()> {
        let tick: HtmlInputElement = event.target()?.dyn_into().ok()?;
        let (guest, is_welcome) = (PlayerId(parse_id(&tick.value())?), tick.checked());
        let call = RoomCall::SetGuest(clicked(event, "data-claim")?, guest, is_welcome);
        self.ask("claims", call, move |is_done| tick.set_checked(is_welcome == is_done));
        Some(())
    }
}
