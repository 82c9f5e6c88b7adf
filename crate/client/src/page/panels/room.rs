//! The world's name, the status line, who is here, the progress bar and the warnings.

use std::cell::RefCell;

use cairn_sync::{Player, Waiting, clean_name};
use gloo::utils::{body, document};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlElement, HtmlInputElement, HtmlProgressElement, KeyboardEvent};

use crate::messages::{Call, Input, Report};
use crate::page::{App, dom, memory};
use crate::profile::Profile;
use crate::status_line::{self, Tone};

#[derive(Default)]
pub struct RoomPanel {
    phrases: List<(Tone, &'static str)>,
    players: List<(String, u32, &'static str)>,
    warnings: List<String>,
}

/// Rebuilds a list only when it has changed, which spares screen readers and text selections.
struct List<T>(RefCell<Vec<T>>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: PartialEq> List<T> {
    fn show(&self, id: &str, items: Vec<T>, add: impl Fn(&HtmlElement, &T)) {
        if *self.0.borrow() != items {
            let list = dom::element(id);
            list.set_text_content(None);
            items.iter().for_each(|item| add(&list, item));
            self.0.replace(items);
        }
    }
}

/// Calls `on_change` with a field's text once it is entered or left.
fn on_entered(id: &str, on_change: impl Fn(String) + 'static) {
    let input: HtmlInputElement = dom::by_id(id);
    let field = input.clone();
    dom::on(&input, "change", move |_| on_change(field.value()));
    dom::on(&input.clone(), "keydown", move |event| {
        let key: &KeyboardEvent = event.unchecked_ref();
        if matches!(key.key().as_str(), "Enter" | "Escape") && !key.is_composing() {
            input.blur().ok();
        }
    });
}

fn show_unless_typing(id: &str, text: &str) {
    let input: HtmlInputElement = dom::by_id(id);
    if !dom::is_focused(&input) && input.value() != text {
        input.set_value(text);
    }
}

impl App {
    pub(super) fn start_room_panel(&'static self) {
        dom::by_id::<HtmlInputElement>("world-name").set_read_only(!self.visit.link.can_edit());
        on_entered("world-name", |name| {
            let renamed = self.call(Call::Rename(name));
            spawn_local(async {
                drop(renamed.await.inspect_err(|cause| self.panels.toast(cause)))
            });
        });
        on_entered("player-name", |name| {
            let given = Profile::of(Player::new(self.visit.player_seed).id());
            let name =
                Some(clean_name(&name)).filter(|name| !name.is_empty()).unwrap_or(given.name);
            let profile = Profile { name, ..given };
            memory::set_profile(&profile);
            self.workers.send(&Input::Profile(profile.clone()));
            self.profile.replace(profile);
        });
        dom::on(&dom::element("start-afresh"), "click", |_| self.workers.send(&Input::StartAfresh));
    }

    pub(in crate::page) fn show_report(&self, report: &Report) {
        let (panel, sync, mesh) = (&self.panels.room, &report.sync, self.mesh_status());
        body().class_list().toggle_with_force("loading", false).ok();
        let title = sync.name.as_ref().map_or("Cairn".into(), |name| format!("{name} · Cairn"));
        if document().title() != title {
            document().set_title(&title);
        }
        show_unless_typing("world-name", sync.name.as_deref().unwrap_or_default());
        show_unless_typing("player-name", &report.label);
        dom::set_colour(&dom::element("you"), self.profile.borrow().colour);

        panel.phrases.show("status", status_line::phrases(report, mesh), |list, (tone, phrase)| {
            let class = match tone {
                Tone::Good => "good",
                Tone::Busy => "busy",
                Tone::Bad => "bad",
            };
            dom::append(list, "span", class, phrase);
        });
        let players = sync
            .peers
            .iter()
            .map(|peer| (peer.name.clone(), peer.colour, status_line::transport(peer.via)));
        panel.players.show("players", players.collect(), |list, (name, colour, transport)| {
            let row = dom::append(list, "li", "player", "");
            dom::set_colour(&row, *colour);
            dom::append(&row, "bdi", "name", name);
            dom::append(&row, "span", "via", transport);
        });
        let warnings = status_line::warnings(report, mesh);

        panel.warnings.show("warnings", warnings, |list, warning| {
            drop(dom::append(list, "p", "card", warning))
        });

        dom::element("waiting").set_hidden(sync.waiting != Some(Waiting::World));
        dom::element("joining").set_hidden(sync.progress.is_none());
        if let Some(progress) = sync.progress {
            let bar: HtmlProgressElement = dom::by_id("progress");
            bar.set_max(progress.total.max(1).into());
            bar.set_value(progress.done.into());
        }
    }
}
