//! The panels that a visit can begin without. Their code is fetched after the first frame, or when
//! one of them is asked for. See `crate/cli/build/split.rs`.

use std::cell::OnceCell;
use std::rc::Rc;

use cairn_sync::Link;
use futures::future::LocalBoxFuture;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};
use web_sys::File;

use super::diagnostics::DiagnosticsPanel;
use super::dialog::Dialog;
use super::files::Files;
use super::history::HistoryPanel;
use super::settings::SettingsPanel;
use super::share::SharePanel;
use super::worlds::WorldsPanel;
use crate::messages::Report;
use crate::page::outlet::Outlet;
use crate::page::workers::Vitals;
use crate::settings::Settings;

/// What the menu shows.
pub struct MenuState {
    pub settings: Settings,
    pub is_software: bool,
    pub colour: u32,
    /// Stores the open world's picture. The list of worlds waits for that.
    pub picture: LocalBoxFuture<'static, ()>,
}

/// What is asked of them.
pub enum Request {
    /// Only to be there.
    Load,
    Menu(MenuState),
    Share,
    ShowLink(String),
    Diagnostics,
    Import(File),
}

/// Behind a trait, so that no other code calls theirs by name, which would keep it in the first
/// download.
trait Loaded {
    fn handle(&self, request: Request);
    fn show_report(&self, report: &Report, vitals: &Vitals, is_history_open: bool);
}

struct All {
    share: Rc<SharePanel>,
    menu: Dialog,
    files: Rc<Files>,
    settings: Rc<SettingsPanel>,
    worlds: Rc<WorldsPanel>,
    history: Rc<HistoryPanel>,
    diagnostics: DiagnosticsPanel,
}

impl Loaded for All {
    fn handle(&self, request: Request) {
        match request {
            Request::Load => {}
            Request::Menu(MenuState { settings, is_software, colour, picture }) => {
                self.settings.show(settings, is_software, colour);
                self.worlds.show_after(picture);
                self.menu.open();
            }
            Request::Share => self.share.open(),
            Request::ShowLink(link) => self.share.show_link(&link),
            Request::Diagnostics => self.diagnostics.toggle(),
            Request::Import(file) => spawn_local(self.files.clone().import(file)),
        }
    }

    fn show_report(&self, report: &Report, vitals: &Vitals, is_history_open: bool) {
        self.share.show_lack(report.sync.history_missing);
        self.diagnostics.show(report, vitals);
        self.history.show(report, is_history_open);
    }
}

type Maker = fn(&Outlet, &Link) -> Box<dyn Loaded>;

#[wasm_split(later, fallible)]
fn maker() -> Result<Maker, SplitLoaderError> {
    Ok(|outlet, link| {
        let menu = Dialog::new("menu", outlet);
        Box::new(All {
            share: SharePanel::new(outlet, link),
            files: Files::new(outlet, &menu),
            settings: SettingsPanel::new(outlet),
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
    loaded: OnceCell<Box<dyn Loaded>>,
}

impl Extras {
    pub fn new(outlet: &Outlet, link: &Link) -> Rc<Self> {
        Rc::new(Self { outlet: outlet.clone(), link: link.clone(), loaded: OnceCell::new() })
    }

    pub fn handle(self: &Rc<Self>, request: Request) {
        let this = self.clone();
        spawn_local(async move {
            match maker().await {
                Ok(make) => {
                    this.loaded.get_or_init(|| make(&this.outlet, &this.link)).handle(request)
                }
                Err(_) if matches!(request, Request::Load) => {}
                Err(_) => {
                    this.outlet.toast("That part of Cairn did not load: check the connection.")
                }
            }
        });
    }

    pub fn is_loaded(&self) -> bool {
        self.loaded.get().is_some()
    }

    pub fn show_report(&self, report: &Report, vitals: &Vitals, is_history_open: bool) {
        self.loaded.get().inspect(|all| all.show_report(report, vitals, is_history_open));
    }
}
