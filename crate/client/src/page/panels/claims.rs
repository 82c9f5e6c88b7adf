//! The claims, and the offer to restore one that has been built in.

use std::rc::Rc;

use cairn_room::ClaimId;
use cairn_room::commands::{Answer, Command};
use cairn_room::views::{self, Claim, Player};
use cairn_sync::{PlayerId, parse_id};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, HtmlElement, HtmlInputElement};

use super::dialog::Dialog;
use super::list::List;
use super::rows::{append_button, append_player, clicked_id};
use super::words;
use crate::messages::Call;
use crate::page::dom;
use crate::page::outlet::Outlet;

pub struct ClaimsPanel {
    outlet: Outlet,
    dialog: Dialog,
    /// Each with those who could be invited to it.
    claims: List<(Claim, Vec<Player>)>,
    trespasses: List<Claim>,
}

fn whereabouts(claim: &Claim) -> String {
    let size = words::size(views::between(claim.from, claim.to));
    format!("{size} at {}", words::place(claim.from))
}

fn append_players(parent: &HtmlElement, players: &[Player]) {
    for (index, player) in players.iter().enumerate() {
        parent.append_with_str_1(if index > 0 { ", " } else { "" }).ok();
        append_player(parent, player);
    }
}

fn append_claim(list: &HtmlElement, claim: &Claim, players: &[Player]) {
    let (row, id, label) = (dom::append(list, "li", "", ""), &claim.id, whereabouts(claim));
    dom::set_attribute(&row, "data-claim", id);
    let what = dom::append(&row, "div", "what", "");
    append_player(&what, &claim.owner);
    what.append_with_str_1(if claim.mine { " (you)" } else { "" }).ok();
    dom::append(&what, "small", "", &label);
    append_button(&row, "Go", id, &label);
    if claim.releasable {
        append_button(&row, "Release", id, &label).set_class_name("editors-only");
    }

    if !claim.mine && claim.guests.is_empty() {
        return;
    }
    let heading = match claim.mine && players.is_empty() {
        true => "Once a friend has joined, you can let them build here.",
        false => "May also build here: ",
    };
    let guests = dom::append(&row, "div", "guests", heading);
    if !claim.mine {
        append_players(&dom::append(&guests, "span", "", ""), &claim.guests);
    }
    for player in players {
        let label = dom::append(&guests, "label", "editors-only", "");
        let tick: HtmlInputElement = dom::append(&label, "input", "", "").unchecked_into();
        tick.set_type("checkbox");
        tick.set_id(&format!("guest-{id}-{}", player.id));
        tick.set_value(&player.id);
        tick.set_checked(claim.guests.contains(player));
        append_player(&label, player);
    }
}

fn append_trespass(list: &HtmlElement, claim: &Claim) {
    let (card, label) = (dom::append(list, "div", "card offer", ""), whereabouts(claim));
    let text = dom::append(&card, "p", "", "");
    let groups = [(&claim.trespassers, ""), (&claim.unaware, ", before word of it reached them")];
    for (players, excuse) in groups.into_iter().filter(|(players, _)| !players.is_empty()) {
        append_players(&text, players);
        text.append_with_str_1(&format!(" built in your claim, {label}{excuse}. ")).ok();
    }
    append_button(&card, "Restore", &claim.id, &label).set_class_name("primary");
    append_button(&card, "Keep", &claim.id, &label);
}

impl ClaimsPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            dialog: Dialog::new("claims", outlet),
            claims: List::new("claims-list"),
            trespasses: List::new("trespasses"),
        });
        dom::listen(&panel.dialog, &dom::element("claim-selection"), "click", |dialog, _| {
            let needs_room = dom::by_id::<HtmlInputElement>("claim-room").checked();
            dialog.ask(Call::ClaimSelection(needs_room), drop);
        });
        dom::listen(&panel, panel.claims.element(), "change", |it, event| _ = it.tick_guest(event));
        for list in [panel.claims.element(), panel.trespasses.element()] {
            dom::listen(&panel, list, "click", |it, event| it.press(event));
        }
        panel
    }

    pub fn open(&self) {
        self.dialog.open();
    }

    pub fn show(&self, claims: Vec<Claim>, players: &[Player]) {
        let entered = claims.iter().filter(|it| it.trespassers.len() + it.unaware.len() > 0);
        self.trespasses.show(entered.cloned().collect(), append_trespass);
        let with_players = |claim: Claim| {
            let strangers = claim.guests.iter().filter(|guest| !players.contains(guest));
            let players = players.iter().chain(strangers).filter(|_| claim.mine).cloned().collect();
            (claim, players)
        };
        let claims = claims.into_iter().map(with_players).collect();
        self.claims.show(claims, |list, (claim, players)| append_claim(list, claim, players));
    }

    fn press(&self, event: &Event) {
        let claim = |attribute| clicked_id(event, attribute).map(ClaimId);
        let id = dom::clicked(event, "data-go");
        if let Some((it, _)) = self.claims.find(|(it, _)| Some(&it.id) == id.as_ref()) {
            self.dialog.close();
            self.dialog.ask(Call::LookAt(views::between(it.from, it.to)), drop);
        } else if let Some(claim) = claim("data-release") {
            if dom::confirm("Release this claim? Anyone can then build there, or claim it.") {
                self.dialog.run(Command::ReleaseClaim { claim });
            }
        } else if let Some(claim) = claim("data-keep") {
            self.dialog.run(Command::AcceptTrespass { claim });
        } else if let Some(claim) = claim("data-restore") {
            let (answer, outlet) =
                (self.outlet.run(Command::RestoreClaim { claim }), self.outlet.clone());
            spawn_local(async move {
                if let Some(Answer::Reverted(outcome)) = answer.await {
                    outlet.toast(&words::done(outcome, "restored"));
                }
            });
        }
    }

    fn tick_guest(&self, event: &Event) -> Option<()> {
        let tick: HtmlInputElement = event.target()?.dyn_into().ok()?;
        let (claim, is_welcome) = (ClaimId(clicked_id(event, "data-claim")?), tick.checked());
        let player = PlayerId(parse_id(&tick.value())?);
        let command = match is_welcome {
            true => Command::AddGuest { claim, player },
            false => Command::RemoveGuest { claim, player },
        };
        self.dialog.ask(Call::Run(command), move |is_done| tick.set_checked(is_welcome == is_done));
        Some(())
    }
}
