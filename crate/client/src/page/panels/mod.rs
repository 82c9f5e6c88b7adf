//! Everything on the page besides the view. The markup is in `web/index.html`.
//!
//! A panel owns its elements and its state. It is handed what it shows, and what the player asks
//! for leaves by its [`Outlet`]. It touches no other panel. To add one, give it a field here, or in
//! `extras` if a visit can begin without it.

mod chat;
mod claims;
mod covered;
mod diagnostics;
mod dialog;
mod extras;
mod files;
mod history;
mod hotbar;
mod list;
mod names;
mod places;
mod room;
mod rows;
mod settings;
mod share;
mod tools;
mod words;
mod worlds;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_room::Viewing;
use cairn_room::views::ChatLine;
use cairn_sync::Link;
use gloo::timers::callback::Timeout;
use gloo::utils::{body, document};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DragEvent, HtmlElement, MouseEvent};

use self::chat::ChatPanel;
use self::claims::ClaimsPanel;
use self::covered::CoveredPanel;
pub use self::extras::MenuState;
use self::extras::{Extras, Request};
pub use self::hotbar::HotbarPanel;
use self::names::NameFields;
use self::places::PlacesPanel;
use self::room::RoomPanel;
use self::tools::ToolsPanel;
use super::outlet::{Intent, Outlet};
use super::workers::Vitals;
use super::{dom, memory};
use crate::browser::now;
use crate::messages::{Bulletin, Report};
use crate::profile::Profile;

const TOAST_MS: u32 = 4000;
/// From the first frame. By then a join has had the network to itself.
const EXTRAS_AFTER_MS: u64 = 5000;

/// One that a key or a button opens, or closes again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Panel {
    /// By its key, it closes once a line is sent.
    Chat {
        is_brief: bool,
    },
    Places,
    Claims,
    Help,
    History,
    Tools,
    Diagnostics,
    /// None of them, for a screenshot.
    Bare,
}

const BUTTONS: [(&str, Panel); 7] = [
    ("chat-button", Panel::Chat { is_brief: false }),
    ("places-button", Panel::Places),
    ("claims-button", Panel::Claims),
    ("help-button", Panel::Help),
    ("history-button", Panel::History),
    ("tools-button", Panel::Tools),
    ("diagnostics-button", Panel::Diagnostics),
];

pub struct Panels {
    hotbar: Rc<HotbarPanel>,
    names: NameFields,
    room: RoomPanel,
    chat: Rc<ChatPanel>,
    places: Rc<PlacesPanel>,
    claims: Rc<ClaimsPanel>,
    covered: CoveredPanel,
    tools: ToolsPanel,
    extras: Rc<Extras>,
    /// When the extras are fetched unasked, so that they are here if the server goes.
    extras_due_ms: Cell<Option<u64>>,
    /// Those that share a corner of the page, so that one shows at a time.
    corner: [(Panel, HtmlElement); 3],
    toast: HtmlElement,
    toast_timer: RefCell<Option<Timeout>>,
    /// Help is up until the player first takes the mouse.
    has_played: Cell<bool>,
}

impl Panels {
    pub fn new(outlet: &Outlet, link: &Link) -> Self {
        for (id, panel) in BUTTONS {
            dom::listen(outlet, &dom::element(id), "click", move |it, _| {
                it.emit(Intent::Open(panel))
            });
        }
        dom::listen(outlet, &dom::element("menu-button"), "click", |it, _| {
            it.emit(Intent::OpenMenu)
        });
        // Or Enter and Space would press it again, where they should chat and jump.
        dom::on(&document(), "click", |event| {
            let is_by_pointer = event.unchecked_ref::<MouseEvent>().detail() > 0;
            if is_by_pointer && dom::exists("main button:focus") {
                dom::blur();
            }
        });
        dom::set_mode("viewer", !link.can_edit());
        let extras = Extras::new(outlet, link);
        dom::listen(&extras, &dom::element("share-button"), "click", |it, _| {
            it.handle(Request::Share)
        });
        // A backup must need no server.
        dom::listen(outlet, &dom::element("save-backup"), "click", |it, _| {
            let outlet = it.clone();
            spawn_local(async move { outlet.toast(&files::export(&outlet, "cairn").await) });
        });
        dom::on(&document(), "dragover", |event| event.prevent_default());
        dom::listen(&extras, &document(), "drop", |it, event| {
            let data = event.unchecked_ref::<DragEvent>().data_transfer();
            if let Some(file) = data.and_then(|data| data.files()?.get(0)) {
                event.prevent_default();
                it.handle(Request::Import(file));
            }
        });
        if memory::take_move(link.room()) {
            dom::set_text(&dom::element("share-title"), "Moved: send friends this new link");
            extras.handle(Request::Share);
        }
        let corner = [(Panel::Help, "help"), (Panel::History, "history"), (Panel::Tools, "tools")];
        Self {
            hotbar: HotbarPanel::new(outlet),
            names: NameFields::new(outlet, link.can_edit()),
            room: RoomPanel::new(outlet),
            chat: ChatPanel::new(outlet),
            places: PlacesPanel::new(outlet),
            claims: ClaimsPanel::new(outlet),
            covered: CoveredPanel::new(outlet),
            tools: ToolsPanel::new(outlet),
            extras,
            extras_due_ms: Cell::default(),
            corner: corner.map(|(panel, id)| (panel, dom::element(id))),
            toast: dom::element("toast"),
            toast_timer: RefCell::default(),
            has_played: Cell::new(false),
        }
    }

    pub fn hotbar(&self) -> &Rc<HotbarPanel> {
        &self.hotbar
    }

    pub fn open(&self, panel: Panel) {
        match panel {
            Panel::Chat { is_brief } => self.chat.open(is_brief),
            Panel::Places => self.places.open(),
            Panel::Claims => self.claims.open(),
            Panel::Diagnostics => self.extras.handle(Request::Diagnostics),
            Panel::Bare => drop(body().class_list().toggle("bare")),
            Panel::Help | Panel::History | Panel::Tools => {
                for (other, element) in &self.corner {
                    element.set_hidden(*other != panel || !element.hidden());
                }
            }
        }
    }

    pub fn open_menu(&self, state: MenuState) {
        self.extras.handle(Request::Menu(state));
    }

    pub fn toast(&self, text: &str) {
        let toast = self.toast.clone();
        dom::set_text(&toast, text);
        toast.set_hidden(text.is_empty());
        self.toast_timer.replace(Some(Timeout::new(TOAST_MS, move || toast.set_hidden(true))));
    }

    pub fn set_playing(&self, is_playing: bool) {
        dom::set_mode("playing", is_playing);
        if is_playing && !self.has_played.replace(true) {
            self.in_corner(Panel::Help).for_each(|help| help.set_hidden(true));
        }
    }

    pub fn show_report(&self, report: &Report, vitals: &Vitals, profile: &Profile) {
        self.names.show(report, profile);
        self.room.show(report, vitals);
        self.tools.show(&report.tools);
        let is_history_open = self.in_corner(Panel::History).any(|panel| !panel.hidden());
        self.extras.show_report(report, vitals, is_history_open);

        let has_drawn = vitals.render.is_some_and(|stats| stats.frames > 0);
        let next_try_ms = Some(now().ms + EXTRAS_AFTER_MS);
        let is_due = self.extras_due_ms.get().is_some_and(|due_ms| due_ms <= now().ms);
        if is_due || has_drawn && self.extras_due_ms.get().is_none() {
            self.extras_due_ms.set(next_try_ms);
        }
        if (is_due || is_history_open || report.viewing != Viewing::Now) && !self.extras.is_loaded()
        {
            self.extras.handle(Request::Load);
        }
    }

    /// Without reports the status line would go on saying what it last heard.
    pub fn show_stall(&self, has_restarted: bool) {
        self.room.show_stall(has_restarted);
    }

    pub fn show_bulletin(&self, bulletin: Bulletin) {
        self.chat.show(bulletin.chat, bulletin.has_earlier_chat);
        self.covered.show(bulletin.covered);
        self.places.show(bulletin.places);
        self.claims.show(bulletin.claims, &bulletin.players);
    }

    pub fn show_said(&self, line: &ChatLine) {
        self.chat.show_said(line);
    }

    pub fn show_link(&self, link: &str) {
        self.extras.handle(Request::ShowLink(link.into()));
    }

    fn in_corner(&self, panel: Panel) -> impl Iterator<Item = &HtmlElement> {
        self.corner.iter().filter(move |(it, _)| *it == panel).map(|(_, element)| element)
    }
}
