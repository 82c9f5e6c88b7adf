//! Everything on the page besides the view. The markup is in `web/index.html`.
//!
//! A panel owns its elements and its state. It is handed what it shows, and what the player asks
//! for leaves by its [`Outlet`]. It touches no other panel. To add one, give it a field here, or in
//! `extras` if a visit can begin without it.

mod bar;
mod blueprints;
mod board;
mod chat;
mod claims;
mod console;
mod covered;
mod diagnostics;
mod dialog;
mod extras;
mod files;
mod help;
mod history;
mod hotbar;
mod list;
mod map;
mod members;
mod names;
mod opening;
mod palette;
mod pictures;
mod places;
mod progress;
mod rebinding;
mod recovery;
mod room;
mod rows;
mod settings;
mod share;
mod side;
mod sign_text;
mod signs;
mod sizing;
mod standing;
mod time;
mod toast;
mod toolbox;
mod tools;
mod words;
mod worlds;

use std::cell::Cell;
use std::rc::Rc;

use cairn_room::views::ChatLine;
use cairn_sync::Link;
use cairn_world::Bounds;
use gloo::utils::{body, document};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DragEvent, MouseEvent};

use self::chat::ChatPanel;
use self::claims::ClaimsPanel;
use self::covered::CoveredPanel;
use self::extras::Extras;
pub use self::extras::{MenuState, Request};
pub use self::hotbar::HotbarPanel;
use self::names::NameFields;
use self::places::PlacesPanel;
use self::room::RoomPanel;
use self::side::Side;
pub use self::signs::end_welcome;
use self::standing::Standing;
use self::toast::Toast;
use self::tools::ToolsPanel;
use super::keys::Keys;
use super::outlet::Outlet;
use super::transfer::Wanted;
use super::workers::Vitals;
use super::{dom, memory, pointer};
use crate::actions::{Action, Control, Panel};
use crate::messages::{Bulletin, Report};
use crate::profile::Profile;

/// Where Help can be up from the start, and leave the view free.
const ROOMY: &str = "(width >= 760px) and (height >= 440px) and (not (pointer: coarse))";

/// The body's class while all but the view is hidden.
const BARE: &str = "bare";

pub struct Panels {
    hotbar: Rc<HotbarPanel>,
    names: NameFields,
    room: RoomPanel,
    standing: Standing,
    chat: Rc<ChatPanel>,
    places: Rc<PlacesPanel>,
    claims: Rc<ClaimsPanel>,
    covered: CoveredPanel,
    tools: ToolsPanel,
    extras: Rc<Extras>,
    keys: Rc<Keys>,
    side: Side,
    toast: Toast,
    /// Help is up unasked for a newcomer, until the player first takes the mouse.
    is_greeting: Cell<bool>,
}

impl Panels {
    pub fn new(outlet: &Outlet, link: &Link, keys: &Rc<Keys>) -> Self {
        let standing = Standing::new(outlet, link);
        bar::fill(outlet);
        help::fill();
        signs::put_up(outlet, link.room());
        // Or Enter and Space would press it again, where they should chat and jump.
        dom::on(&document(), "click", |event| {
            let is_by_pointer = event.unchecked_ref::<MouseEvent>().detail() > 0;
            if is_by_pointer && dom::exists("main button:focus") {
                dom::blur();
            }
        });
        // A backup must need no server.
        dom::listen(outlet, &dom::element("save-backup"), "click", |it, _| {
            let outlet = it.clone();
            spawn_local(async move { outlet.toast(&files::export(&outlet, Wanted::Backup).await) });
        });
        let hotbar = HotbarPanel::new(outlet);
        let extras = Extras::new(outlet, link, keys, &hotbar);
        dom::listen(&extras, &dom::element("all-members"), "click", |it, _| {
            it.handle(Request::Members)
        });
        dom::on(&document(), "dragover", |event| event.prevent_default());
        dom::listen(&extras, &document(), "drop", |it, event| {
            let data = event.unchecked_ref::<DragEvent>().data_transfer();
            if let Some(files) = data.and_then(|data| data.files()).filter(|it| it.length() > 0) {
                event.prevent_default();
                it.handle(Request::Import(js_sys::Array::from(&files)));
            }
        });
        if memory::take_move(link.room()) {
            extras.handle(Request::Share { is_after_move: true });
        }
        let (side, is_greeting) =
            (Side::new(outlet), pointer::matches(ROOMY) && memory::profile().is_none());
        side.show(is_greeting.then_some(Panel::Help));
        Self {
            hotbar,
            names: NameFields::new(outlet),
            standing,
            room: RoomPanel::new(outlet),
            chat: ChatPanel::new(outlet),
            places: PlacesPanel::new(outlet),
            claims: ClaimsPanel::new(outlet),
            covered: CoveredPanel::new(outlet),
            tools: ToolsPanel::new(outlet, keys),
            extras,
            keys: keys.clone(),
            side,
            toast: Toast::new(),
            is_greeting: is_greeting.into(),
        }
    }

    pub fn hotbar(&self) -> &Rc<HotbarPanel> {
        &self.hotbar
    }

    /// A side panel that is open closes. `menu` is asked only for the menu.
    pub fn open(&self, panel: Panel, menu: impl FnOnce() -> MenuState) {
        let was_bare = dom::is_mode(BARE);
        dom::set_mode(BARE, false);
        match panel {
            Panel::Chat => self.open_chat(false, ""),
            Panel::Places => self.places.open(),
            Panel::Claims => self.claims.open(),
            Panel::Picker => self.request(Request::Palette),
            Panel::Menu => self.request(Request::Menu(menu())),
            Panel::Members => self.request(Request::Members),
            Panel::Map => self.request(Request::Map),
            Panel::Board => self.request(Request::Board),
            Panel::Share => self.request(Request::Share { is_after_move: false }),
            _ if self.side.is(panel) && !was_bare => self.close_side(),
            _ => {
                self.is_greeting.set(false);
                self.side.show(Some(panel));
                // It is long, and only a free mouse can scroll it.
                (panel == Panel::Help).then(pointer::unlock);
                if matches!(panel, Panel::History | Panel::Diagnostics | Panel::Tools) {
                    self.request(Request::Load);
                }
            }
        }
    }

    /// It closes again once the line is sent.
    pub fn chat_briefly(&self, start: &str) {
        self.open_chat(true, start);
    }

    fn open_chat(&self, is_brief: bool, start: &str) {
        self.chat.open(is_brief, start);
        self.request(Request::Console);
    }

    /// While all is hidden, it shows it again instead.
    pub fn close_side(&self) {
        match dom::is_mode(BARE) {
            true => self.toggle_bare(),
            false => self.side.show(None),
        }
    }

    /// Hides all but the view, or shows it again.
    pub fn toggle_bare(&self) {
        let is_bare = body().class_list().toggle(BARE) == Ok(true);
        // While the game has the mouse, the browser keeps the first Esc for itself.
        let key = Some(self.keys.cap(Control::of(Action::Bare))).filter(|key| !key.is_empty());
        let way_back = format!("{} shows the controls again", key.as_deref().unwrap_or("Esc"));
        self.toast(if is_bare { &way_back } else { "" });
    }

    pub fn request(&self, request: Request) {
        self.extras.handle(request);
    }

    pub fn toast(&self, text: &str) {
        self.toast.show(text);
    }

    pub fn set_playing(&self, is_playing: bool) {
        dom::set_mode("playing", is_playing);
        if is_playing && self.is_greeting.take() {
            self.side.show(None);
        }
    }

    pub fn show_report(&self, report: &Report, vitals: &Vitals, profile: &Profile) {
        self.standing.show(report);
        self.names.show(report, profile);
        self.room.show(report, vitals);
        self.tools.show(report);
        self.extras.show_report(report, vitals, &self.side);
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
        self.standing.show_late(bulletin.late);
        signs::show_mover(bulletin.mover);
        self.extras.handle_bulletin();
    }

    pub fn handle_changes(&self, boxes: &[Bounds]) {
        self.extras.handle_changes(boxes);
    }

    pub fn show_said(&self, line: &ChatLine) {
        self.chat.show_said(line);
    }
}
