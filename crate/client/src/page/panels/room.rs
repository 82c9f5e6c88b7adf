//! The status line, who is here, the progress bar and the warnings.

use std::cell::Cell;

use cairn_net::ServerState;
use cairn_sync::limits::FULL_MESH_MAX;
use cairn_sync::{PeerId, PeerStatus, Waiting};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, HtmlProgressElement, KeyboardEvent};

use super::list::List;
use super::rows::append_button;
use super::words;
use crate::actions::Action;
use crate::browser::now;
use crate::messages::{Input, Report};
use crate::page::outlet::{Intent, Outlet};
use crate::page::workers::Vitals;
use crate::page::{buttons, dom};
use crate::status_line::{self, Tone};

const ALONE_MS_MIN: u64 = 2000;

pub struct RoomPanel {
    phrases: List<(Tone, &'static str)>,
    /// Each with their name, colour and transport, and whether they follow someone.
    players: List<(PeerId, String, u32, &'static str, bool)>,
    finder: HtmlInputElement,
    warnings: List<String>,
    count: Element,
    place: HtmlElement,
    why_waiting: HtmlElement,
    backup: HtmlElement,
    waiting: HtmlElement,
    joining: HtmlElement,
    bar: HtmlProgressElement,
    alone_since_ms: Cell<Option<u64>>,
}

/// Puts "Pupil 2" before "Pupil 10".
fn order(name: &str) -> (&str, usize, &str) {
    let (stem, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
    (stem, rest.bytes().take_while(u8::is_ascii_digit).count(), rest)
}

impl RoomPanel {
    pub fn new(outlet: &Outlet) -> Self {
        let players = List::new("players");
        dom::listen(outlet, players.element(), "click", |outlet, event| {
            if let Some(peer) = dom::clicked(event, "data-peer").and_then(|id| id.parse().ok()) {
                outlet.send(&Input::Visit(PeerId(peer)));
            } else if let Some(peer) =
                dom::clicked(event, "data-follow").and_then(|id| id.parse().ok())
            {
                outlet.emit(Intent::Follow(PeerId(peer)));
            }
        });
        let finder: HtmlInputElement = dom::by_id("find-player");
        dom::listen(&finder, &finder, "keydown", |finder, event| {
            let key: &KeyboardEvent = event.unchecked_ref();
            match key.key().as_str() {
                _ if key.is_composing() => return,
                "Enter" => dom::for_each("#players li:first-child .player", &|it| {
                    it.unchecked_ref::<HtmlElement>().click()
                }),
                "Escape" => finder.set_value(""),
                _ => return,
            }
            finder.blur().ok();
        });
        dom::listen(outlet, &dom::element("start-afresh"), "click", |outlet, _| {
            let question = "Start afresh? Do so only if every copy of this world is gone. What is here \
                then counts as the whole world, and any copy that turns up is merged with it.";
            dom::confirm(question).then(|| outlet.send(&Input::StartAfresh));
        });
        Self {
            phrases: List::new("status"),
            players,
            finder,
            warnings: List::new("warnings"),
            count: dom::element("people-button")
                .query_selector(".label")
                .ok()
                .flatten()
                .expect("a button has one"),
            place: dom::element("where"),
            why_waiting: dom::element("waiting-why"),
            backup: dom::element("save-backup"),
            waiting: dom::element("waiting"),
            joining: dom::element("joining"),
            bar: dom::by_id("progress"),
            alone_since_ms: Cell::default(),
        }
    }

    pub fn show(&self, report: &Report, vitals: &Vitals) {
        let (sync, mesh) = (&report.sync, vitals.mesh);
        self.show_phrases(status_line::phrases(report, mesh));
        self.show_players(&sync.peers);
        dom::set_text(&self.count, &(sync.peers.len() + 1).to_string());
        dom::set_text(&self.place, &words::place(report.place.feet.floor().as_ivec3().to_array()));
        buttons::show_pressed(Action::Fly, report.place.is_flying);
        let mut warnings = status_line::warnings(report, mesh);
        warnings.extend(vitals.is_view_down.then(|| status_line::VIEW_DOWN.into()));
        self.show_warnings(warnings);
        self.backup.set_hidden(report.health.store_error.is_none());

        // Every join starts by waiting, so the offer to start afresh comes only once that lasts.
        let is_alone =
            sync.waiting == Some(Waiting::World) && mesh.is_settled() && sync.role.is_ok();
        let since_ms = self.alone_since_ms.take().or(Some(now().ms)).filter(|_| is_alone);
        self.alone_since_ms.set(since_ms);
        self.waiting.set_hidden(since_ms.is_none_or(|since_ms| now().ms - since_ms < ALONE_MS_MIN));
        dom::set_text(
            &self.why_waiting,
            match mesh.server {
                ServerState::Unreachable => {
                    "The server does not answer, so this world cannot be fetched yet."
                }
                _ if report.is_partial => {
                    "Only a part of this world is here, and you can build and walk only there."
                }
                _ => "Everybody who has this world is away.",
            },
        );
        self.joining.set_hidden(sync.progress.is_none());
        if let Some(progress) = sync.progress {
            self.bar.set_max(progress.total.max(1).into());
            self.bar.set_value(progress.done.into());
        }
    }

    pub fn show_stall(&self, has_restarted: bool) {
        self.show_phrases(vec![(Tone::Bad, "Not responding")]);
        if has_restarted {
            self.show_warnings(vec![status_line::WORLD_DOWN.into()]);
        }
    }

    fn show_phrases(&self, phrases: Vec<(Tone, &'static str)>) {
        self.phrases.show(phrases, |list, (tone, phrase)| {
            let class = match tone {
                Tone::Good => "good",
                Tone::Busy => "busy",
                Tone::Bad => "bad",
            };
            dom::append(list, "span", class, phrase);
        });
    }

    fn show_players(&self, peers: &[PeerStatus]) {
        let is_crowd = peers.len() > FULL_MESH_MAX;
        let row = |it: &PeerStatus| {
            (
                it.id,
                it.name.clone(),
                it.colour,
                status_line::transport(it, is_crowd),
                it.is_following,
            )
        };
        let sought = self.finder.value().trim().to_lowercase();
        self.finder.set_hidden(!is_crowd && sought.is_empty());
        dom::set_attribute(&self.finder, "placeholder", &format!("Find one of {}", peers.len()));
        let found = peers.iter().filter(|it| it.name.to_lowercase().contains(&sought));
        let mut players: Vec<_> = found.map(row).collect();
        tiny_sort::stable::sort_by(&mut players, |(_, a, ..), (_, b, ..)| order(a).cmp(&order(b)));
        self.players.show(players, |list, (id, name, colour, transport, is_following)| {
            let item = dom::append(list, "li", "", "");
            let row = dom::append(&item, "button", "player", "");
            append_button(&item, "Follow", &id.0.to_string(), name).set_hidden(*is_following);
            row.set_id(&format!("visit-{}", id.0));
            dom::set_attribute(&row, "data-peer", &id.0.to_string());
            dom::set_attribute(&row, "title", "Go to them");
            dom::set_colour(&row, *colour);
            dom::append(&row, "bdi", "name", name);
            dom::append(&row, "span", "via", transport);
        });
    }

    /// The splash goes, since it would cover them.
    fn show_warnings(&self, warnings: Vec<String>) {
        dom::set_mode("loading", false);
        self.warnings.show(warnings, |list, text| drop(dom::append(list, "p", "card", text)));
    }
}
