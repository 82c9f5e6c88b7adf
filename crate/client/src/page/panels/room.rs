//! The world's name, the status line, who is here, the progress bar and the warnings.

use std::cell::Cell;

use cairn_sync::{PeerId, Player, Waiting, clean_name};
use gloo::utils::{body, document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlInputElement, HtmlProgressElement, KeyboardEvent};

use super::list::List;
use crate::browser::now;
use crate::messages::{Call, Input, Report};
use crate::page::{App, dom, memory};
use crate::profile::Profile;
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

/// Calls `on_change` with a field's text once it is entered or left.
fn on_entered(id: &str, on_change: impl Fn(String) + 'static) {
    let input: HtmlInputElement = dom::by_id(id);
    let field = input.clone();
    // The default value is what was last shown, so Esc can go back to it.
    dom::on(&input, "change", move |_| {
        if field.value() != field.default_value() {
            on_change(field.value());
        }
    });
    dom::on(&input.clone(), "keydown", move |event| {
        let key: &KeyboardEvent = event.unchecked_ref();
        match key.key().as_str() {
            "Escape" if !key.is_composing() => input.set_value(&input.default_value()),
            "Enter" if !key.is_composing() => {}
            _ => return,
        }
        input.blur().ok();
    });
}

fn show_unless_typing(id: &str, text: &str) {
    let input: HtmlInputElement = dom::by_id(id);
    if !dom::is_focused(&input) && (input.value() != text || input.default_value() != text) {
        input.set_default_value(text);
        input.set_value(text);
    }
}

impl App {
    pub(super) fn start_room_panel(&'static self) {
        dom::by_id::<HtmlInputElement>("world-name").set_read_only(!self.visit.link.can_edit());
        on_entered("world-name", |name| self.rename_world(name));
        on_entered("player-name", |name| {
            let given = || Profile::of(Player::new(self.visit.player_seed).id()).name;
            let name =
                Some(clean_name(&name)).filter(|name| !name.is_empty()).unwrap_or_else(given);
            self.change_profile(|profile| profile.name = name);
        });
        // Tabs share a player, and so a name and a colour.
        dom::on(&window(), "storage", |_| {
            if let Some(stored) =
                memory::profile().filter(|stored| *stored != *self.profile.borrow())
            {
                self.change_profile(|profile| *profile = stored);
            }
        });
        dom::on(&dom::element("players"), "click", |event| {
            if let Some(peer) = dom::clicked(event, "data-peer").and_then(|id| id.parse().ok()) {
                self.workers.send(&Input::Visit(PeerId(peer)));
            }
        });
        dom::on(&dom::element("start-afresh"), "click", |_| self.workers.send(&Input::StartAfresh));
    }

    pub(in crate::page) fn rename_world(&'static self, name: String) {
        let renamed = self.call(Call::Rename(name));
        spawn_local(async { drop(renamed.await.inspect_err(|cause| self.panels.toast(cause))) });
    }

    pub(super) fn change_profile(&self, change: impl FnOnce(&mut Profile)) {
        let mut profile = self.profile.borrow_mut();
        change(&mut profile);
        memory::set_profile(&profile);
        self.workers.send(&Input::Profile(profile.clone()));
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
        let title = sync.name.as_ref().map_or("Cairn".into(), |name| format!("{name} · Cairn"));
        if document().title() != title {
            document().set_title(&title);
        }
        show_unless_typing("world-name", sync.name.as_deref().unwrap_or_default());
        let name = self.profile.borrow().name.clone();
        show_unless_typing("player-name", &name);
        let number = report.label.strip_prefix(&name).unwrap_or_default();
        dom::set_text(
            &dom::element("tab-number"),
            &if number.is_empty() { String::new() } else { format!(", tab{number}") },
        );
        dom::set_colour(&dom::element("you"), self.profile.borrow().colour);

        panel.show_phrases(status_line::phrases(report, mesh));
        let mut players: Vec<_> = sync
            .peers
            .iter()
            .map(|peer| (peer.id, peer.name.clone(), peer.colour, status_line::transport(peer.via)))
            .collect();
        players.sort_by(|(_, a, ..), (_, b, ..)| a.cmp(b));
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
