//! The status line, who is here, the progress bar and the warnings.

use std::cell::Cell;

use cairn_sync::{PeerId, Waiting};
use gloo::utils::body;
use web_sys::HtmlProgressElement;

use super::history::words;
use super::list::List;
use super::say;
use crate::browser::now;
use crate::messages::{Input, Report};
use crate::page::{App, dom};
use crate::status_line::{self, Tone};

const ALONE_MS_MIN: u64 = 2000;

#[derive(Default)]
pub struct RoomPanel {
    phrases: List<(Tone, &'static str)>,
    players: List<(PeerId, String, u32, &'static str)>,
    warnings: List<String>,
    alone_since_ms: Cell<Option<u64>>,
}

impl RoomPanel {
    fn show_phrases(&self, phrases: Vec<(Tone, &'static str)>) {
        self.phrases.show("status", phrases, |list, (tone, phrase)| {
            let class = match tone {
                Tone::Good => "good",
                Tone::Busy => "busy",
                Tone::Bad => "bad",
            };
            dom::append(list, "span", class, phrase);
        });
    }

    fn show_warnings(&self, warnings: Vec<String>) {
        self.warnings.show("warnings", warnings, |list, warning| {
            drop(dom::append(list, "p", "card", warning))
        });
    }
}

impl App {
    pub(super) fn start_room_panel(&'static self) {
        dom::on(&dom::element("players"), "click", |event| {
            if let Some(peer) = dom::clicked(event, "data-peer").and_then(|id| id.parse().ok()) {
                self.workers.send(&Input::Visit(PeerId(peer)));
            }
        });
        dom::on(&dom::element("start-afresh"), "click", |_| self.workers.send(&Input::StartAfresh));
    }

    /// Without reports the panel would go on saying what it last heard.
    pub(in crate::page) fn show_stall(&self) {
        if let [false, _] = self.workers.are_lively() {
            self.panels.room.show_phrases(vec![(Tone::Bad, "Not responding")]);
            if self.workers.world_restarts.get() > 0 {
                body().class_list().toggle_with_force("loading", false).ok();
                self.panels.room.show_warnings(vec![status_line::WORLD_DOWN.into()]);
            }
        }
    }

    pub(in crate::page) fn show_report(&self, report: &Report) {
        let (panel, sync, mesh) = (&self.panels.room, &report.sync, self.mesh_status());
        body().class_list().toggle_with_force("loading", false).ok();
        self.show_names(report);
        panel.show_phrases(status_line::phrases(report, mesh));
        let mut players: Vec<_> = sync
            .peers
            .iter()
            .map(|peer| (peer.id, peer.name.clone(), peer.colour, status_line::transport(peer.via)))
            .collect();
        tiny_sort::stable::sort_by(&mut players, |(_, a, ..), (_, b, ..)| a.cmp(b));
        panel.players.show("players", players, |list, (id, name, colour, transport)| {
            let row = dom::append(&dom::append(list, "li", "", ""), "button", "player", "");
            dom::set_attribute(&row, "data-peer", &id.0.to_string());
            dom::set_attribute(&row, "title", "Go to them");
            dom::set_colour(&row, *colour);
            dom::append(&row, "bdi", "name", name);
            dom::append(&row, "span", "via", transport);
        });
        let mut warnings = status_line::warnings(report, mesh);
        warnings.extend(self.workers.is_view_down().then(|| status_line::VIEW_DOWN.into()));
        panel.show_warnings(warnings);
        dom::element("save-backup").set_hidden(report.health.store_error.is_none());
        let lack = (sync.history_missing > 0).then(|| {
            let count = words::counted(sync.history_missing, "operation");
            format!("The history here lacks {count}. The world itself moves whole.")
        });
        say("move-lack", &lack.unwrap_or_default());

        // Every join starts by waiting, so the offer to start afresh comes only once that lasts.
        let is_alone = sync.waiting == Some(Waiting::World) && mesh.is_settled();
        let since_ms = panel.alone_since_ms.take().or(Some(now().ms)).filter(|_| is_alone);
        panel.alone_since_ms.set(since_ms);
        dom::element("waiting")
            .set_hidden(since_ms.is_none_or(|since_ms| now().ms - since_ms < ALONE_MS_MIN));
        dom::element("joining").set_hidden(sync.progress.is_none());
        if let Some(progress) = sync.progress {
            let bar: HtmlProgressElement = dom::by_id("progress");
            bar.set_max(progress.total.max(1).into());
            bar.set_value(progress.done.into());
        }
    }
}
