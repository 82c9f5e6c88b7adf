//! The panels that a visit can begin without. Their code is fetched after the first frame, or when
//! one of them is asked for. See `crate/cli/build/split.rs`.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use cairn_room::Viewing;
use cairn_sync::Link;
use cairn_world::Bounds;
use futures::future::LocalBoxFuture;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::blueprints::BlueprintsPanel;
use super::board::BoardPanel;
use super::console::Console;
use super::diagnostics::DiagnosticsPanel;
use super::dialog::Dialog;
use super::files::{self, Files};
use super::history::HistoryPanel;
use super::map::MapPanel;
use super::members::MembersPanel;
use super::palette::PalettePanel;
use super::settings::SettingsPanel;
use super::share::SharePanel;
use super::side::Side;
use super::sign_text::SignPanel;
use super::time::TimePanel;
use super::toolbox::ToolboxPanel;
use super::worlds::WorldsPanel;
use super::{HotbarPanel, rebinding};
use crate::actions::Panel;
use crate::browser::now;
use crate::messages::{Input, Report};
use crate::page::api;
use crate::page::keys::Keys;
use crate::page::outlet::{Outcome, Outlet};
use crate::page::workers::Vitals;
use crate::settings::{Device, Settings};

/// From the first frame. By then a join has had the network to itself.
const FETCH_AFTER_MS: u64 = 5000;

/// What the menu shows.
pub struct MenuState {
    pub settings: Settings,
    pub device: Device,
    pub colour: u32,
    /// Stores the open world's picture. The list of worlds waits for that.
    pub picture: LocalBoxFuture<'static, ()>,
}

/// What is asked of them.
pub enum Request {
    /// To be there, with no word if that fails.
    Prefetch,
    /// To be there, for a panel that is open.
    Load,
    Menu(MenuState),
    Share {
        is_after_move: bool,
    },
    Palette,
    Map,
    Members,
    Board,
    /// See [`Intent::Board`](crate::page::outlet::Intent::Board).
    RunBoard(Option<String>, Outcome),
    /// To follow what the chat's field holds, if they are there.
    Console,
    Typed(String),
    /// See [`Intent::Run`](crate::page::outlet::Intent::Run).
    Run(String, Outcome),
    Sign(cairn_world::WorldPos, String),
    Picture,
    /// Files that were dropped together.
    Import(js_sys::Array),
}

/// Behind a trait, so that no other code calls theirs by name, which would keep it in the first
/// download.
trait Loaded {
    fn handle(&self, request: Request);
    fn handle_bulletin(&self);
    fn handle_changes(&self, boxes: &[Bounds]);
    fn show_report(&self, report: &Report, vitals: &Vitals, side: &Side);
}

struct All {
    outlet: Outlet,
    share: Rc<SharePanel>,
    map: Rc<MapPanel>,
    members: Rc<MembersPanel>,
    board: Rc<BoardPanel>,
    sign: Rc<SignPanel>,
    menu: Dialog,
    files: Rc<Files>,
    settings: SettingsPanel,
    time: Rc<TimePanel>,
    palette: Rc<PalettePanel>,
    worlds: Rc<WorldsPanel>,
    history: Rc<HistoryPanel>,
    diagnostics: DiagnosticsPanel,
    toolbox: Rc<ToolboxPanel>,
    blueprints: Rc<BlueprintsPanel>,
    console: Rc<Console>,
}

impl Loaded for All {
    fn handle(&self, request: Request) {
        match request {
            Request::Prefetch | Request::Load => {}
            Request::Menu(MenuState { settings, device, colour, picture }) => {
                self.settings.show(settings, device, colour);
                self.time.show_own(settings.own_time);
                self.worlds.show_after(picture);
                self.menu.open();
            }
            Request::Share { is_after_move } => self.share.open(is_after_move),
            Request::Palette => self.palette.open(),
            Request::Map => self.map.open(),
            Request::Members => self.members.open(),
            Request::Board => self.board.open(),
            Request::RunBoard(text, outcome) => {
                let board = self.board.clone();
                spawn_local(async move { drop(outcome.send(board.run(text).await)) });
            }
            Request::Console => self.console.refresh(),
            Request::Typed(line) => self.console.submit(line),
            Request::Run(line, outcome) => {
                let console = self.console.clone();
                spawn_local(async move { drop(outcome.send(console.run(line).await)) });
            }
            Request::Sign(at, text) => self.sign.open(at, &text),
            Request::Picture => files::save_picture(&self.outlet),
            Request::Import(files) => spawn_local(self.files.clone().import(files)),
        }
    }

    fn handle_bulletin(&self) {
        self.members.refresh();
        self.board.refresh();
        self.map.handle_bulletin();
    }

    fn handle_changes(&self, boxes: &[Bounds]) {
        self.map.handle_changes(boxes);
    }

    fn show_report(&self, report: &Report, vitals: &Vitals, side: &Side) {
        self.share.show_report(report);
        self.files.show_progress(report.tools.progress);
        self.toolbox.show(&report.tools, side.is(Panel::Tools), vitals.restarts[0]);
        self.blueprints.keep_clipboard(report.tools.clipboard);
        self.time.show_report(report);
        self.map.show_report(report);
        self.diagnostics.show(report, vitals, side.is(Panel::Diagnostics));
        self.history.show(report, side.is(Panel::History));
    }
}

type Maker = fn(&Outlet, &Link, &Rc<Keys>, &Rc<HotbarPanel>) -> Box<dyn Loaded>;

#[wasm_split(later, fallible)]
fn maker() -> Result<Maker, SplitLoaderError> {
    Ok(|outlet, link, keys, hotbar| {
        let (menu, share) = (Dialog::new("menu", outlet), SharePanel::new(outlet));
        rebinding::fill(keys, &menu);
        let (toolbox, blueprints) = (ToolboxPanel::new(outlet), BlueprintsPanel::new(outlet));
        Box::new(All {
            console: Console::new(outlet, &blueprints),
            toolbox,
            blueprints,
            outlet: outlet.clone(),
            map: MapPanel::new(outlet, link.ground()),
            members: MembersPanel::new(outlet, &share),
            board: BoardPanel::new(outlet),
            sign: SignPanel::new(outlet),
            share,
            files: Files::new(outlet, &menu),
            settings: SettingsPanel::new(outlet),
            time: TimePanel::new(outlet, &menu),
            palette: PalettePanel::new(outlet, keys, hotbar),
            worlds: WorldsPanel::new(outlet, &menu, link),
            history: HistoryPanel::new(outlet),
            diagnostics: DiagnosticsPanel::new(),
            menu,
        })
    })
}

pub struct Extras {
    outlet: Outlet,
    link: Link,
    keys: Rc<Keys>,
    hotbar: Rc<HotbarPanel>,
    /// When they are next fetched unasked, so that they are here if the server goes.
    due_ms: Cell<Option<u64>>,
    loaded: OnceCell<Box<dyn Loaded>>,
    /// The world worker that was last told to load its share of that code, by its restarts.
    told_worker: Cell<Option<u32>>,
}

impl Extras {
    pub fn new(
        outlet: &Outlet,
        link: &Link,
        keys: &Rc<Keys>,
        hotbar: &Rc<HotbarPanel>,
    ) -> Rc<Self> {
        let extras = Rc::new(Self {
            outlet: outlet.clone(),
            link: link.clone(),
            keys: keys.clone(),
            hotbar: hotbar.clone(),
            due_ms: None.into(),
            loaded: OnceCell::new(),
            told_worker: None.into(),
        });
        // Whoever uses the hotbar wants its pictures and names.
        let this = extras.clone();
        hotbar.watch(Box::new(move || this.handle(Request::Prefetch)));
        extras
    }

    pub fn handle(self: &Rc<Self>, request: Request) {
        let this = self.clone();
        spawn_local(async move {
            match maker().await {
                Ok(make) => this
                    .loaded
                    .get_or_init(|| make(&this.outlet, &this.link, &this.keys, &this.hotbar))
                    .handle(request),
                Err(_) if matches!(request, Request::Prefetch | Request::Console) => {}
                Err(_) => {
                    this.outlet.toast("That part of Cairn did not load: check the connection.")
                }
            }
        });
    }

    pub fn handle_bulletin(&self) {
        self.loaded.get().inspect(|all| all.handle_bulletin());
    }

    pub fn handle_changes(&self, boxes: &[Bounds]) {
        self.loaded.get().inspect(|all| all.handle_changes(boxes));
    }

    pub fn show_report(self: &Rc<Self>, report: &Report, vitals: &Vitals, side: &Side) {
        if let Some(all) = self.loaded.get() {
            // Only now, so that it finds the file in the browser's cache.
            let worker = Some(vitals.restarts[0]);
            if self.told_worker.replace(worker) != worker {
                self.outlet.send(&Input::Prefetch);
                api::prefetch();
            }
            return all.show_report(report, vitals, side);
        }
        let has_drawn = vitals.render.is_some_and(|stats| stats.frames > 0);
        let is_due = self.due_ms.get().is_some_and(|due_ms| due_ms <= now().ms);
        if is_due || has_drawn && self.due_ms.get().is_none() {
            let is_pressing = !is_due && report.lacks_horizon && report.sync.is_complete;
            self.due_ms.set(Some(now().ms + if is_pressing { 0 } else { FETCH_AFTER_MS }));
        }
        if is_due || report.viewing != Viewing::Now || report.tools.clipboard > 0 {
            self.handle(Request::Prefetch);
        }
    }
}
