//! The fields for the world's name and the player's.

use cairn_sync::{Player, clean_name};
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlInputElement, KeyboardEvent};

use super::say;
use crate::messages::{Call, Input, Report};
use crate::page::{App, dom, memory};
use crate::profile::Profile;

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
    pub(super) fn start_name_fields(&'static self) {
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

    pub(super) fn show_names(&self, report: &Report) {
        let sync = &report.sync;
        let title = sync.name.as_ref().map_or("Cairn".into(), |name| format!("{name} · Cairn"));
        if document().title() != title {
            document().set_title(&title);
        }
        show_unless_typing("world-name", sync.name.as_deref().unwrap_or_default());
        let name = self.profile.borrow().name.clone();
        show_unless_typing("player-name", &name);
        let number = report.label.strip_prefix(&name).unwrap_or_default();
        say(
            "tab-number",
            &if number.is_empty() { String::new() } else { format!(", tab{number}") },
        );
        dom::set_colour(&dom::element("you"), self.profile.borrow().colour);
    }
}
