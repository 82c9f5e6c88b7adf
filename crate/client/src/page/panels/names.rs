//! The fields for the world's name and the player's.

use std::rc::Rc;

use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, HtmlElement, HtmlInputElement, KeyboardEvent};

use crate::messages::Report;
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

/// Has a field's text go to `enter` once it is entered or left, or the page is. Esc cancels.
pub fn edit_in_place(field: &HtmlInputElement, enter: impl Fn(String) + 'static) {
    // The default value is what was last shown, so Esc can go back to it.
    let finish = Rc::new((field.clone(), enter));
    let events: [(&EventTarget, _); 3] =
        [(field, "change"), (&window(), "beforeunload"), (&window(), "pagehide")];
    for (target, name) in events {
        dom::listen(&finish, target, name, |finish, _| {
            let (field, enter) = &**finish;
            if field.value() != field.default_value() {
                field.set_default_value(&field.value());
                enter(field.value());
            }
        });
    }
    dom::listen(field, field, "keydown", |field, event| {
        let key: &KeyboardEvent = event.unchecked_ref();
        match key.key().as_str() {
            "Escape" if !key.is_composing() => field.set_value(&field.default_value()),
            "Enter" if !key.is_composing() => {}
            _ => return,
        }
        // Or Esc would close the dialog that the field is in.
        event.prevent_default();
        field.blur().ok();
    });
}

fn field(id: &str, outlet: &Outlet, intent: fn(String) -> Intent) -> HtmlInputElement {
    let (field, outlet) = (dom::by_id(id), outlet.clone());
    edit_in_place(&field, move |name| outlet.emit(intent(name)));
    field
}

fn show_unless_typing(field: &HtmlInputElement, text: &str) {
    if !dom::is_focused(field) && (field.value() != text || field.default_value() != text) {
        field.set_default_value(text);
        field.set_value(text);
    }
}

impl NameFields {
    pub fn new(outlet: &Outlet) -> Self {
        let world = field("world-name", outlet, Intent::Rename);
        let player =
            field("player-name", outlet, |name| Intent::Profile(ProfileChange::Name(name)));
        Self { world, player, tab_number: dom::element("tab-number"), you: dom::element("you") }
    }

    pub fn show(&self, report: &Report, profile: &Profile) {
        let (name, profile) =
            (report.sync.name.as_deref(), report.adopted.as_ref().unwrap_or(profile));
        self.world.set_read_only(!report.rights.can_edit);
        report.adopted.is_some().then(super::end_welcome);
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
