//! The main thread: input, panels and transports, which browsers offer nowhere else.
//!
//! [`Page`] only conducts. News from the world worker goes through it to the parts, and what the
//! player asks for comes back through an [`Outlet`]. No part knows of it:
//!
//! | Part | Owns |
//! | --- | --- |
//! | `workers` | The two workers, and the calls that wait for an answer |
//! | `transports` | The connections: other tabs, WebRTC and the server |
//! | `visitor` | Who our player is, where they stand, and their settings |
//! | `library` | This browser's list of worlds |
//! | `receipts` | Our edits that are not saved yet |
//! | `controls` | Keys, mouse and fingers |
//! | `panels` | All that is shown besides the view |
//! | `api` | `window.cairn` |

mod api;
mod controls;
mod dom;
mod library;
mod memory;
mod outlet;
mod panels;
mod pointer;
mod receipts;
mod tabs;
mod transfer;
mod transports;
mod visitor;
mod workers;

use std::cell::Cell;
use std::rc::Rc;

use cairn_sync::{Link, PeerId, Transmit};
use futures::StreamExt;
use gloo::timers::callback::Interval;
use gloo::utils::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::PageTransitionEvent;

use self::api::Api;
use self::controls::Controls;
use self::library::{Upkeep, Visit};
use self::outlet::{Intent, Outlet};
use self::panels::{MenuState, Panels};
use self::receipts::Receipts;
use self::transports::Transports;
use self::visitor::Visitor;
use self::workers::{Launcher, RenderLink, Vitals, WorldLink};
use crate::browser::{log_panics, now, random};
use crate::messages::{Call, Input, Output, Report, Setup};
use crate::worker::render::RenderNews;

/// Between checks that the workers are alive.
const CHECK_MS: u32 = 1000;

#[wasm_bindgen(raw_module = "./problem.js")]
extern "C" {
    #[wasm_bindgen(js_name = showProblem)]
    fn show_problem(title: &str, advice: &str, has_way_out: bool);
}

struct Page {
    id: PeerId,
    since_unix_ms: u64,
    visit: Rc<Visit>,
    visitor: Visitor,
    upkeep: Upkeep,
    receipts: Receipts,
    world: Rc<WorldLink>,
    renderer: Rc<RenderLink>,
    transports: Rc<Transports>,
    controls: Controls,
    panels: Panels,
    outlet: Outlet,
    /// Whether a large action is under way, which closing the page would cut short.
    is_building: Cell<bool>,
}

/// Opens the room in the address, or else the last one used, or else a new one.
/// The workers get `module`, which is this one, and start from `worker_url`.
#[wasm_bindgen(js_name = startPage)]
pub async fn start_page(module: JsValue, worker_url: String) -> Result<Api, JsError> {
    log_panics();
    let link = Link::from_url(&dom::url()).inspect_err(|error| {
        show_problem("This link does not open", &error.to_string(), true);
    });
    dom::on(&window(), "hashchange", |_| dom::reload());
    let visit = Rc::new(Visit::begin(link?).await);
    dom::replace_url(&visit.link().to_url(&dom::page_url()));

    let (id, room) = (PeerId(u64::from_le_bytes(random())), visit.link().room());
    let launcher = Launcher::new(module, worker_url);
    let (world, renderer) = (WorldLink::new(launcher.clone()), RenderLink::new(launcher));
    let transports = Transports::new(id, visit.link().clone(), world.clone());
    let (outlet, mut intents) = Outlet::new(world.clone());
    // In several tasks: all of this runs for the first time, and so is compiled as it goes.
    dom::next_task().await;
    let panels = Panels::new(&outlet, visit.link());
    dom::next_task().await;
    let page = Rc::new(Page {
        id,
        since_unix_ms: now().unix_ms,
        visitor: Visitor::recall(room, visit.player_seed()),
        upkeep: Upkeep::new(visit.link()),
        receipts: Receipts::recall(room, id),
        controls: Controls::new(&outlet, panels.hotbar(), renderer.shared_look()),
        is_building: Cell::new(false),
        visit,
        world,
        renderer,
        transports,
        panels,
        outlet,
    });
    page.send_lens();
    let conductor = page.clone();
    spawn_local(async move {
        while let Some(intent) = intents.next().await {
            conductor.handle_intent(intent);
        }
    });
    dom::next_task().await;
    page.start().await;
    Ok(Api::new(&page.outlet, &page.transports, {
        let page = page.clone();
        move |report| {
            api::describe_status(report, &page.vitals(report), page.panels.hotbar().held())
        }
    }))
}

impl Page {
    async fn start(self: &Rc<Self>) {
        if self.renderer.probe().await {
            self.start_renderer();
        }
        dom::next_task().await;
        // Listens, and then asks the store about the time before. A deletion is announced once it
        // is in the store, so one of the two finds it.
        let page = self.clone();
        self.transports.on_deletion(move || page.handle_deletion());
        if self.visit.has_been_deleted().await {
            self.handle_deletion();
        }
        if self.world.is_stopped() {
            // This page's own menu can delete it before the renderer has started.
            return self.renderer.stop();
        }
        // Last, so that the page is whole before it hears anything of the world.
        self.start_world();
        self.transports.start();
        self.watch_lifecycle();
        if let Some(name) = self.visit.new_name() {
            self.outlet.attempt(Call::Rename(name.into()));
        }
    }

    /// The first worker, or one that takes over from a dead one.
    fn start_world(self: &Rc<Self>) {
        let setup = Setup {
            peer: self.id,
            link: self.visit.link().to_url(""),
            player_seed: self.visit.player_seed(),
            is_creator: self.visit.is_creator(),
            was_wiped: self.visit.was_wiped(),
            since_unix_ms: self.since_unix_ms,
            profile: self.visitor.profile(),
            start: self.visitor.start(),
        };
        let page = self.clone();
        self.world.start(&setup, self.receipts.unsaved(), move |output| page.handle_output(output));
        self.transports.routes().iter().for_each(|route| self.world.send(route));
        self.send_lens();
        workers::join(&self.world, &self.renderer);
    }

    fn start_renderer(self: &Rc<Self>) {
        let page = self.clone();
        self.renderer.start(move |news| match news {
            RenderNews::MeshesLost => page.world.send(&Input::Remesh),
            _ => page.send_lens(),
        });
        workers::join(&self.world, &self.renderer);
    }

    fn check_workers(self: &Rc<Self>) {
        if let Some(was_running) = self.world.check() {
            if was_running {
                self.outlet.toast(
                    "The world was restarted. Your edits are kept, but not the undo steps or the \
                     clipboard.",
                );
            }
            self.start_world();
        }
        if self.renderer.check() {
            self.start_renderer();
        }
        if !self.world.is_lively() {
            self.panels.show_stall(self.world.restarts() > 0);
        }
        self.visitor.remember_place();
    }

    fn send_lens(&self) {
        let settings = self.visitor.settings();
        let lens = self.renderer.stats().map(|stats| settings.lens(stats.is_software));
        self.controls.set_view(lens, settings.sensitivity_percent);
        lens.inspect(|&lens| self.world.send(&Input::Lens(lens)));
    }

    fn vitals(&self, report: &Report) -> Vitals {
        self.world.handle_report(report);
        let can_edit = self.visit.link().can_edit();
        Vitals::of(&self.world, &self.renderer, self.transports.status(), can_edit)
    }

    fn handle_output(&self, output: Output) {
        match output {
            Output::Transmit { to, is_reliable, frame } => {
                self.transports.send(Transmit { to, is_reliable, frame: frame.into_vec() });
            }
            Output::Receipt(receipt) => {
                self.receipts.hold(receipt);
                self.upkeep.note_use();
            }
            Output::Saved(count) => {
                self.receipts.release(count);
                self.visit.handle_saved();
            }
            Output::StoreWiped => self.visit.handle_wiped(),
            Output::Reply(id, reply) => self.world.handle_reply(id, reply),
            Output::Report(report) => {
                // A hidden tab's own timers nearly stop, and a worker's messages do not.
                self.transports.tick();
                let vitals = self.vitals(&report);
                self.is_building.set(report.tools.progress.is_some());
                self.panels.show_report(&report, &vitals, &self.visitor.profile());
                self.upkeep.handle_report(&report, vitals.render);
            }
            Output::Changed(author, boxes) => api::announce_change(author, &boxes),
            Output::Bulletin(bulletin) => self.panels.show_bulletin(bulletin),
            Output::Said(line) => {
                self.panels.show_said(&line);
                api::announce_line(&line);
            }
            Output::Moved(place) => self.visitor.set_place(place),
            Output::Turned(look) => self.controls.turn_to(look),
            Output::RingDrained => self.world.flush_ring(),
            Output::Fatal(cause) => {
                show_problem("This world does not open", &cause, false);
                self.shut_down(cause);
            }
        }
    }

    fn handle_intent(self: &Rc<Self>, intent: Intent) {
        let page = self.clone();
        match intent {
            Intent::Toast(text) => self.panels.toast(&text),
            Intent::Open(panel) => self.panels.open(panel),
            Intent::OpenMenu => {
                let (settings, stats) = (self.visitor.settings(), self.renderer.stats());
                let is_software = stats.is_some_and(|stats| stats.is_software);
                let picture = Box::pin(self.upkeep.note_picture(stats));
                let colour = self.visitor.profile().colour;
                self.panels.open_menu(MenuState { settings, is_software, colour, picture });
            }
            Intent::UseTool(tool) => self.controls.use_tool_by_button(tool),
            Intent::Playing(is_playing) => {
                self.panels.set_playing(is_playing);
                is_playing.then(|| self.upkeep.note_use());
            }
            Intent::Profile(change) => {
                self.world.send(&Input::Profile(self.visitor.change(change)))
            }
            Intent::Settings(settings) => {
                self.visitor.set_settings(settings);
                self.send_lens();
            }
            Intent::Share { is_view } => spawn_local(async move {
                page.panels.show_link(&page.transports.link_to_share(is_view).await);
            }),
            Intent::MovedTo(link) => {
                self.visitor.carry_place_to(link.room());
                memory::note_move(link.room());
                dom::go_to(Some(&link));
            }
            Intent::CloseDeletedWorld => self.close_deleted_world(),
        }
    }

    fn handle_deletion(&self) {
        let advice = "It was removed from this browser in another tab";
        show_problem("This world was deleted", advice, false);
        self.close_deleted_world();
    }

    /// Stops for good, and writes nothing more of the world anywhere.
    fn close_deleted_world(&self) {
        self.visitor.forget_place();
        self.receipts.discard();
        self.shut_down("this world was deleted".into());
    }

    fn shut_down(&self, cause: String) {
        self.world.stop(cause);
        self.renderer.stop();
        self.transports.leave();
    }

    fn watch_lifecycle(self: &Rc<Self>) {
        let page = self.clone();
        Interval::new(CHECK_MS, move || page.check_workers()).forget();
        memory::note_room_in_use(self.visit.link().room());
        dom::listen(self, &window(), "focus", |page, _| page.upkeep.note_use());
        // Tabs share a player, and so a name and a colour.
        dom::listen(self, &window(), "storage", |page, _| {
            if let Some(profile) = page.visitor.follow_other_tabs() {
                page.world.send(&Input::Profile(profile));
            }
        });
        // Phones kill hidden tabs without a `pagehide`.
        dom::listen(self, &document(), "visibilitychange", |page, _| {
            page.visitor.remember_place();
            page.receipts.rescue();
        });
        dom::listen(self, &window(), "beforeunload", |page, event| {
            if !page.receipts.rescue() || page.is_building.get() {
                event.prevent_default();
            }
        });
        dom::listen(self, &window(), "pagehide", |page, _| {
            page.visitor.remember_place();
            page.receipts.rescue();
            page.transports.leave();
        });
        dom::on(&window(), "pageshow", |event| {
            if event.unchecked_ref::<PageTransitionEvent>().persisted() {
                dom::reload();
            }
        });
    }
}
