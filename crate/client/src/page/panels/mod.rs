//! Everything on the page besides the view. The markup is in `web/index.html`.

mod company;
mod diagnostics;
mod history;
mod hotbar;
mod list;
mod names;
mod room;
mod settings;
mod share;
mod tools;
mod worlds;

use std::cell::{Cell, RefCell};

use gloo::timers::callback::Timeout;
use gloo::utils::{body, document};
use js_sys::Date;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, MouseEvent};

use self::company::CompanyPanels;
use self::diagnostics::DiagnosticsPanel;
use self::history::HistoryPanel;
use self::hotbar::HotbarPanel;
use self::room::RoomPanel;
use self::worlds::WorldsPanel;
use super::{App, controls, dom};
use crate::browser::object;

const TOAST_MS: u32 = 4000;

pub struct Panels {
    pub hotbar: HotbarPanel,
    pub diagnostics: DiagnosticsPanel,
    company: CompanyPanels,
    history: HistoryPanel,
    room: RoomPanel,
    worlds: WorldsPanel,
    toast_timer: RefCell<Option<Timeout>>,
    /// Help is up until the player first takes the mouse.
    has_played: Cell<bool>,
    /// Whether a large action is under way, which closing the page would cut short.
    pub is_building: Cell<bool>,
}

impl Panels {
    pub fn new() -> Self {
        Self {
            hotbar: HotbarPanel::new(),
            diagnostics: DiagnosticsPanel::default(),
            company: CompanyPanels::default(),
            history: HistoryPanel::default(),
            room: RoomPanel::default(),
            worlds: WorldsPanel::default(),
            toast_timer: RefCell::default(),
            has_played: Cell::new(false),
            is_building: Cell::new(false),
        }
    }

    /// Shows a short message for a moment.
    pub fn toast(&self, text: &str) {
        let toast = dom::element("toast");
        dom::set_text(&toast, text);
        toast.set_hidden(text.is_empty());
        self.toast_timer.replace(Some(Timeout::new(TOAST_MS, move || toast.set_hidden(true))));
    }

    /// Hides all but the view, for a screenshot, or brings it back.
    pub fn toggle_interface(&self) {
        body().class_list().toggle("bare").ok();
    }

    pub fn toggle_help(&self) {
        toggle_corner("help");
    }

    pub fn toggle_history(&self) {
        toggle_corner("history");
    }

    pub fn toggle_tools(&self) {
        toggle_corner("tools");
    }

    /// The game has taken the mouse or felt a finger, or has given the mouse back.
    pub fn handle_playing(&self, is_playing: bool) {
        body().class_list().toggle_with_force("playing", is_playing).ok();
        if is_playing && !self.has_played.replace(true) {
            dom::element("help").set_hidden(true);
        }
    }

    /// Whether a dialog has the keyboard.
    pub fn is_modal(&self) -> bool {
        document().query_selector("dialog[open]").is_ok_and(|dialog| dialog.is_some())
    }
}

/// Toggles one of the panels that share a corner.
fn toggle_corner(id: &str) {
    for other in ["help", "history", "tools"] {
        let panel = dom::element(other);
        panel.set_hidden(other != id || !panel.hidden());
    }
}

fn open_dialog(id: &str) {
    controls::unlock_pointer();
    dialog(id).show_modal().ok();
}

pub(super) fn dialog(id: &str) -> HtmlDialogElement {
    dom::by_id(id)
}

/// Sets the text of an element.
pub(super) fn say(id: &str, text: &str) {
    dom::set_text(&dom::element(id), text);
}

/// A day and a time, as the browser's language writes them.
fn date(unix_ms: u64) -> String {
    let style = object(&[("dateStyle", &"medium".into()), ("timeStyle", &"short".into())]);
    Date::new(&(unix_ms as f64).into()).to_locale_string("default", &style).into()
}

impl App {
    pub(super) fn open_menu(&'static self) {
        self.show_settings();
        self.show_worlds();
        open_dialog("menu");
    }

    pub(super) fn start_panels(&'static self) {
        self.panels.hotbar.start();
        self.start_name_fields();
        self.start_room_panel();
        self.start_company_panels();
        self.start_share_panel();
        self.start_settings_panel();
        self.start_worlds_panel();
        self.start_tools_panel();
        self.start_history_panel();
        // Or Enter and Space would press it again, where they should chat and jump.
        dom::on(&document(), "click", |event| {
            let is_by_pointer = event.unchecked_ref::<MouseEvent>().detail() > 0;
            if is_by_pointer
                && document().query_selector("main button:focus").is_ok_and(|found| found.is_some())
            {
                dom::blur();
            }
        });
        dom::on(&dom::element("menu-button"), "click", |_| self.open_menu());
        dom::on(&dom::element("help-button"), "click", |_| self.panels.toggle_help());
        dom::on(&dom::element("diagnostics-button"), "click", |_| self.panels.diagnostics.toggle());
        for id in ["chat", "claims", "menu", "picker", "places", "share"] {
            // Its form fills it, so only a press on the backdrop lands on the dialog itself.
            dom::on(&dialog(id), "mousedown", move |event| {
                if event.target().as_ref() == Some(&dialog(id)) {
                    dialog(id).close();
                }
            });
        }
        body().class_list().toggle_with_force("viewer", !self.visit.link.can_edit()).ok();
    }
}
