//! The main thread: input, panels and transports, which browsers offer nowhere else.

mod api;
mod calls;
mod controls;
mod dom;
mod files;
mod library;
mod memory;
mod panels;
mod receipts;
mod tabs;
mod transfer;
mod transports;
mod workers;

use std::cell::{Cell, RefCell};

use cairn_net::Network;
use cairn_sync::{Link, PeerId, Player, Transmit};
use gloo::utils::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::PageTransitionEvent;

use self::api::Api;
use self::calls::Calls;
use self::controls::Controller;
use self::library::{Entry, Visit};
use self::panels::Panels;
use self::receipts::Receipts;
use self::tabs::Tabs;
use self::workers::Workers;
use crate::browser::{now, random};
use crate::messages::{Output, Place, Setup, Start};
use crate::profile::Profile;

#[wasm_bindgen(raw_module = "./problem.js")]
extern "C" {
    #[wasm_bindgen(js_name = showProblem)]
    fn show_problem(title: &str, advice: &str, has_way_out: bool);
}

/// The whole page. It lives as long as the page does, so listeners hold it as `&'static`.
struct App {
    id: PeerId,
    visit: Visit,
    since_unix_ms: u64,
    profile: RefCell<Profile>,
    /// Where the player is, once they have a place.
    place: Cell<Option<Place>>,
    was_wiped: Cell<bool>,
    is_deleted: Cell<bool>,
    workers: Workers,
    /// `None` once the page is going away.
    network: RefCell<Option<Network>>,
    tabs: Tabs,
    calls: Calls,
    receipts: Receipts,
    controller: Controller,
    panels: Panels,
}

/// Opens the room in the address, or else the last one used, or else a new one.
/// The workers get `module`, which is this one, and start from `worker_url`.
#[wasm_bindgen(js_name = startPage)]
pub async fn start_page(module: JsValue, worker_url: String) -> Result<Api, JsError> {
    console_error_panic_hook::set_once();
    let link = Link::from_url(&dom::url()).inspect_err(|error| {
        show_problem("This link does not open", &error.to_string(), true);
    });
    dom::on(&window(), "hashchange", |_| dom::reload());
    let visit = Visit::begin(link?).await;
    dom::replace_url(&visit.link.to_url(&dom::page_url()));

    let id = PeerId(u64::from_le_bytes(random()));
    let profile =
        memory::profile().unwrap_or_else(|| Profile::of(Player::new(visit.player_seed).id()));
    let app: &'static App = Box::leak(Box::new(App {
        id,
        since_unix_ms: now().unix_ms,
        profile: RefCell::new(profile),
        place: Cell::new(None),
        was_wiped: Cell::new(false),
        is_deleted: Cell::new(false),
        workers: Workers::new(module, worker_url),
        network: RefCell::new(None),
        tabs: Tabs::new(visit.link.room(), id),
        calls: Calls::default(),
        receipts: Receipts::recall(visit.link.room(), id),
        controller: Controller::default(),
        panels: Panels::new(),
        visit,
    }));
    // In several tasks: all of this runs for the first time, and so is compiled as it goes.
    dom::next_task().await;
    app.start_panels();
    dom::next_task().await;
    app.start_controls();
    app.start_files();
    dom::next_task().await;
    app.start_drawing().await;
    dom::next_task().await;
    app.watch_for_deletion().await;
    if app.is_deleted.get() {
        // This page's own menu can delete it before the renderer has started.
        app.workers.stop();
        return Ok(Api::new(app));
    }
    // Last, so that the page is whole before it hears anything of the world.
    app.start_world();
    app.start_transports();
    app.watch_lifecycle();
    if let Some(name) = app.visit.new_name.clone() {
        app.rename_world(name);
    }
    Ok(Api::new(app))
}

impl App {
    /// What a world worker starts from: the first, or one that takes over from a dead one.
    fn setup(&self) -> Setup {
        Setup {
            peer: self.id,
            link: self.visit.link.to_url(""),
            player_seed: self.visit.player_seed,
            is_creator: self.visit.is_creator.get(),
            was_wiped: self.was_wiped.get(),
            since_unix_ms: self.since_unix_ms,
            profile: self.profile.borrow().clone(),
            start: self
                .place
                .get()
                .map_or_else(|| memory::start(self.visit.link.room()), Start::Reloaded),
        }
    }

    fn handle_output(&'static self, output: Output) {
        match output {
            Output::Transmit { to, is_reliable, frame } => {
                self.with_mesh(|mesh, _| {
                    mesh.send(Transmit { to, is_reliable, frame: frame.into_vec() })
                });
            }
            Output::Receipt(receipt) => {
                self.receipts.hold(receipt);
                self.note_use();
            }
            Output::Saved(count) => {
                self.receipts.release(count);
                if self.visit.is_creator.take() || !self.visit.is_recorded.get() {
                    spawn_local(self.visit.record());
                }
            }
            Output::StoreWiped => {
                self.was_wiped.set(true);
                self.visit.is_recorded.set(false);
            }
            Output::Reply(id, answer) => self.calls.answer(id, answer),
            Output::Report(report) => {
                // A hidden tab's own timers nearly stop, and a worker's messages do not.
                self.tick_transports();
                self.workers.handle_report(&report);
                self.show_report(&report);
                self.show_diagnostics(&report);
                self.show_tools(&report);
                self.show_history(&report);
                self.tend_entry(&report);
            }
            Output::Changes(boxes) => api::announce_changes(&boxes),
            Output::Document(view) => self.show_document(view),
            Output::Said(line) => {
                self.show_said(&line);
                api::announce_line(&line);
            }
            Output::Moved(place) => self.place.set(Some(place)),
            Output::Turned(look) => self.turn_to(look),
            Output::RingDrained => self.workers.flush_ring(),
            Output::Fatal(cause) => {
                show_problem("This world does not open", &cause, false);
                self.shut_down(cause);
            }
        }
    }

    /// Makes this the world that the bare address opens, if another tab's has been since.
    fn note_use(&'static self) {
        if memory::note_room_in_use(self.visit.link.room()) {
            let noted = Entry::update(self.visit.link.room(), |entry| {
                entry.used_unix_ms = now().unix_ms as f64
            });
            spawn_local(async { drop(noted.await) });
        }
    }

    fn shut_down(&self, cause: String) {
        self.workers.stop();
        self.calls.fail_all(cause);
        self.leave_room();
    }

    /// Stops for good, and writes nothing more of the world anywhere.
    fn close_deleted_world(&self) {
        self.is_deleted.set(true);
        self.place.set(None);
        self.receipts.discard();
        self.shut_down("this world was deleted".into());
    }

    fn remember_place(&self) {
        if let Some(place) = self.place.get() {
            memory::set_place(self.visit.link.room(), place);
        }
    }

    fn watch_lifecycle(&'static self) {
        memory::note_room_in_use(self.visit.link.room());
        dom::on(&window(), "focus", |_| self.note_use());
        // Phones kill hidden tabs without a `pagehide`.
        dom::on(&gloo::utils::document(), "visibilitychange", |_| {
            self.remember_place();
            self.receipts.rescue();
        });
        dom::on(&window(), "beforeunload", |event| {
            if !self.receipts.rescue() || self.panels.is_building.get() {
                event.prevent_default();
            }
        });
        dom::on(&window(), "pagehide", |_| {
            self.remember_place();
            self.receipts.rescue();
            self.leave_room();
        });
        dom::on(&window(), "pageshow", |event| {
            if event.unchecked_ref::<PageTransitionEvent>().persisted() {
                dom::reload();
            }
        });
    }
}
