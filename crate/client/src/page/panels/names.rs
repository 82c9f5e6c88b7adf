//! The fields for the world's name and the player's.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, KeyboardEvent};

use crate::messages::{Call, Report};
use crate::page::dom;
use crate::page::outlet::{Intent, Outlet};
use crate::page::visitor::ProfileChange;
use crate::profile::Profile;

pub struct NameFields {
    world: HtmlInputElement,
    player: HtmlInputElement,
    tab_number: HtmlElement,
    you: HtmlElement,
}

/// A field whose text goes to `enter` once it is entered or left.
fn field(id: &str, outlet: &Outlet, enter: fn(&Outlet, String)) -> HtmlInputElement {
    let (field, outlet): (HtmlInputElement, _) = (dom::by_id(id), outlet.clone());
    // The default value is what was last shown, so Esc can go back to it.
    dom::listen(&field, &field, "change", move |field, _| {
        if field.value() != field.default_value() {
            enter(&outlet, field.value());
        }
    });
    dom::listen(&field, &field, "keydown", |field, event| {
        let key: &KeyboardEvent = event.unchecked_ref();
        match key.key().as_str() {
            "Escape" if !key.is_composing() => field.set_value(&field.default_value()),
            "Enter" if !key.is_composing() => {}
            _ => return,
        }
        field.blur().ok();
    });
    field
}

fn show_unless_typing(field: &HtmlInputElement, text: &str) {
    if !dom::is_focused(field) && (field.value() != text || field.default_value() != text) {
        field.set_default_value(text);
        field.set_value(text);
    }
}

impl NameFields {
    pub fn new(outlet: &Outlet, can_edit: bool) -> Self {
        let world = field("world-name", outlet, |outlet, name| outlet.attempt(Call::Rename(name)));
        world.set_read_only(!can_edit);
        let player = field("player-name", outlet, |outlet, name| {
            outlet.emit(Intent::Profile(ProfileChange::Name(name)));
        });
        Self { world, player, tab_number: dom::element("tab-number"), you: dom::element("you") }
    }

    pub fn show(&self, report: &Report, profile: &Profile) {
        let name = report.sync.name.as_deref();
        let title = name.map_or("Cairn".into(), |name| format!("{name} · Cairn"));
        if document().title() != title {
            document().set_title(&title);
        }
        show_unless_typing(&self.world, name.unwrap_or_default());
        show_unless_typing(&self.player, &profile.name);
        let number = report.label.strip_prefix(&profile.name).filter(|number| !number.is_empty());
        dom::set_text(&self.tab_number, &number.map(|it| format!(", tab{it}")).unwrap_or_default());
        dom::set_colour(&self.you, profile.colour);
    }
}
