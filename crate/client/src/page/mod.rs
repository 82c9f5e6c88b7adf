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
//! | `keys` | Which key does what |
//! | `controls` | Keys, mouse and fingers |
//! | `panels` | All that is shown besides the view |
//! | `api` | `window.cairn` |

mod api;
mod buttons;
mod controls;
mod dom;
mod keys;
mod library;
mod memory;
mod outlet;
mod panels;
mod pointer;
mod problem;
mod receipts;
mod speaker;
mod tabs;
mod transfer;
mod transports;
mod visitor;
mod workers;

use std::cell::Cell;
use std::rc::Rc;

use cairn_sync::{LinkError, PeerId, Transmit};
use futures::StreamExt;
use gloo::events::EventListener;
use gloo::timers::callback::Interval;
use gloo::utils::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::PageTransitionEvent;

use self::api::Api;
use self::controls::Controls;
use self::keys::Keys;
use self::library::{Destination, Persistence, Upkeep, Visit};
use self::outlet::{Intent, Outlet};
use self::panels::{MenuState, Panels, Request};
use self::receipts::Receipts;
use self::transports::Transports;
use self::visitor::Visitor;
use self::workers::{Launcher, RenderLink, Vitals, WorldLink};
use crate::actions::Action;
use crate::browser::{log_panics, now, random};
use crate::messages::{Input, Output, Report, Setup};
use crate::render::RenderNews;

/// Between checks that the workers are alive.
const CHECK_MS: u32 = 1000;

struct Page {
    id: PeerId,
    since_unix_ms: u64,
    visit: Rc<Visit>,
    visitor: Visitor,
    upkeep: Upkeep,
    persistence: Persistence,
    receipts: Receipts,
    world: Rc<WorldLink>,
    renderer: Rc<RenderLink>,
    transports: Rc<Transports>,
    controls: Controls,
    panels: Panels,
    outlet: Outlet,
    /// Whether a large action is under way, which closing the page would cut short.
    is_building: Cell<bool>,
    /// Whether the player has already been asked about that.
    is_leaving: Cell<bool>,
}

/// Opens the room in the address, or else the last one used, or else a new one.
/// `spawn` gives it its workers.
#[wasm_bindgen(js_name = startPage)]
pub async fn start_page(spawn: js_sys::Function) -> Result<Api, JsError> {
    log_panics();
    // Until there is a page that may have something to lose.
    let early = EventListener::new(&window(), "hashchange", |_| dom::reload());
    let visit = match begin_visit().await {
        Ok(visit) => Rc::new(visit),
        Err(cause) => {
            early.forget();
            return Err(JsError::new(&cause));
        }
    };
    visit.show_address();

    let (id, room) = (PeerId(u64::from_le_bytes(random())), visit.link().room());
    let launcher = Launcher(spawn);
    let (world, renderer) = (WorldLink::new(launcher.clone()), RenderLink::new(launcher));
    let transports = Transports::new(id, visit.link().clone(), world.clone());
    let (outlet, mut intents) = Outlet::new(world.clone());
    // In several tasks: all of this runs for the first time, and so is compiled as it goes.
    dom::next_task().await;
    let keys = Keys::recall();
    let panels = Panels::new(&outlet, visit.link(), &keys);
    dom::next_task().await;
    let page = Rc::new(Page {
        id,
        since_unix_ms: now().unix_ms,
        visitor: Visitor::recall(room, visit.player_seed()),
        upkeep: Upkeep::new(visit.link()),
        receipts: Receipts::recall(room, id),
        controls: Controls::new(&outlet, &keys, panels.hotbar(), renderer.shared_look()),
        is_building: Cell::new(false),
        is_leaving: Cell::new(false),
        persistence: Persistence::default(),
        visit,
        world,
        renderer,
        transports,
        panels,
        outlet,
    });
    keys.show();
    page.send_lens();
    page.visitor.settings().is_orbiting.then(|| page.controls.start_orbiting());
    drop(early);
    dom::listen(&page, &window(), "hashchange", |page, _| page.handle_new_address());
    let conductor = page.clone();
    spawn_local(async move {
        while let Some(intent) = intents.next().await {
            conductor.handle_intent(intent);
        }
    });
    dom::next_task().await;
    page.start().await;
    Ok(Api::new(&page.outlet, {
        let page = page.clone();
        move |report| (page.vitals(report), page.panels.hotbar().held())
    }))
}

/// If the address cannot be opened, the player is told.
async fn begin_visit() -> Result<Visit, String> {
    let refuse = |error: LinkError| {
        problem::show_bad_link(error);
        error.to_string()
    };
    let destination = Destination::of(&dom::url()).map_err(refuse)?;
    let deleted = || destination.room().filter(|&room| memory::is_deleted(room));
    if deleted().is_none()
        && let Some(visit) = Visit::begin(destination.clone()).await
    {
        return Ok(visit);
    }
    // It may also have gone while the store was being opened.
    let room = deleted().ok_or_else(|| refuse(LinkError::Bookmark))?;
    problem::show_deleted(room, destination.link().cloned());
    Err("this world was deleted".into())
}

impl Page {
    async fn start(self: &Rc<Self>) {
        // Listens, and then asks the store about the time before. A deletion is announced once it
        // is in the store, so one of the two finds it.
        let page = self.clone();
        self.transports.on_deletion(move || page.handle_deletion());
        if self.visit.has_been_deleted().await {
            self.handle_deletion();
        }
        if self.world.is_stopped() {
            return;
        }
        // Before the renderer, which can start while we wait for peers.
        self.start_world();
        self.transports.start();
        self.watch_lifecycle();
        if let Some((name, unix_ms)) = self.visit.new_name() {
            self.upkeep.rename(&self.outlet, name, Some(unix_ms));
        }
        dom::next_task().await;
        // This page's own menu can delete the world meanwhile.
        if self.renderer.probe().await && !self.world.is_stopped() {
            self.start_renderer();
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
            steps: memory::steps(self.visit.link().room()),
        };
        let page = self.clone();
        self.world.start(&setup, self.receipts.unsaved(), move |output| page.handle_output(output));
        self.transports.routes().iter().for_each(|route| self.world.send(route));
        self.world.send(&Input::Hold(self.panels.hotbar().held()));
        self.send_lens();
        self.send_frailty();
        workers::join(&self.world, &self.renderer);
    }

    fn send_frailty(&self) {
        self.world.send(&Input::Frail(pointer::is_coarse() || document().hidden()));
    }

    fn start_renderer(self: &Rc<Self>) {
        let page = self.clone();
        self.renderer.start(move |news| match news {
            RenderNews::MeshesLost => page.world.send(&Input::Remesh),
            // Not from within the failed worker's own listener.
            RenderNews::Failed => {
                let page = page.clone();
                spawn_local(async move { page.start_renderer() });
            }
            _ => page.send_lens(),
        });
        workers::join(&self.world, &self.renderer);
    }

    fn check_workers(self: &Rc<Self>) {
        if let Some(was_running) = self.world.check() {
            if was_running {
                self.outlet.toast("The world was restarted. Your edits are kept.");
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
        self.persistence.handle_tick(&self.outlet);
    }

    fn send_lens(&self) {
        let settings = self.visitor.previewed_settings();
        let lens = self.renderer.stats().map(|stats| settings.lens(stats.device));
        self.controls.set_view(lens, settings);
        lens.inspect(|&lens| self.world.send(&Input::Lens(lens)));
    }

    fn vitals(&self, report: &Report) -> Vitals {
        self.world.handle_report(report);
        Vitals::of(&self.world, &self.renderer, self.transports.status())
    }

    fn handle_output(&self, output: Output) {
        match output {
            Output::Transmit { to, is_reliable, frame } => {
                self.transports.send(Transmit { to, is_reliable, frame: frame.into_vec() });
            }
            Output::Judged(peer, admission) => self.transports.handle_judged(peer, admission),
            Output::Outlook(outlook) => self.transports.handle_outlook(outlook),
            Output::Receipt(receipt) => {
                self.receipts.hold(receipt);
                self.persistence.handle_edit();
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
                // `web/offline.js` waits for this.
                dom::set_mode("drawn", vitals.render.is_some_and(|stats| stats.frames > 0));
                self.is_building.set(report.tools.is_building);
                self.panels.show_report(&report, &vitals, &self.visitor.profile());
                self.upkeep.handle_report(&report, vitals.render);
            }
            Output::Changed(author, boxes) => {
                self.panels.handle_changes(&boxes);
                api::announce_change(author, &boxes);
            }
            Output::Bulletin(bulletin) => self.panels.show_bulletin(bulletin),
            Output::Said(line) => {
                self.panels.show_said(&line);
                api::announce_line(&line);
            }
            Output::Sound(sound) => speaker::play(sound, self.visitor.settings().volume_percent),
            Output::Steps(steps) => memory::set_steps(self.visit.link().room(), &steps),
            Output::Moved(place) => self.visitor.set_place(place),
            Output::Turned(look) => self.controls.turn_to(look),
            Output::RingDrained => self.world.flush_ring(),
            Output::Fatal(cause) => {
                problem::show("This world does not open", &cause);
                self.shut_down(cause);
            }
        }
    }

    fn handle_intent(self: &Rc<Self>, intent: Intent) {
        let page = self.clone();
        match intent {
            Intent::Toast(text) => self.panels.toast(&text),
            Intent::Act(action) => self.act(action),
            Intent::Take(id) => self.controls.take_by_button(id),
            Intent::LoadExtras => self.panels.request(Request::Prefetch),
            Intent::Typed(line) => self.panels.request(Request::Typed(line)),
            Intent::Run(line, outcome) => self.panels.request(Request::Run(line, outcome)),
            Intent::Chat(start) => self.panels.chat_briefly(start),
            Intent::CloseSide => self.panels.close_side(),
            Intent::Follow(friend) => {
                self.panels.close_side();
                self.controls.follow(friend);
            }
            Intent::Rename(name) => self.upkeep.rename(&self.outlet, name, None),
            Intent::Playing(is_playing) => {
                self.panels.set_playing(is_playing);
                is_playing.then(|| self.upkeep.note_use());
            }
            Intent::Profile(change) => {
                panels::end_welcome();
                self.world.send(&Input::Profile(self.visitor.change(change)));
            }
            Intent::Settings(change) => {
                self.visitor.change_settings(change);
                self.send_lens();
            }
            Intent::PreviewTime(time) => {
                self.visitor.preview_time(time);
                self.send_lens();
            }
            Intent::Address(link, mut tell) => spawn_local(async move {
                if page.transports.may_learn_address() {
                    tell(page.transports.link_so_far(link.clone()), false);
                }
                tell(page.transports.link_to_share(link).await, true);
            }),
            Intent::Board(text, outcome) => self.panels.request(Request::RunBoard(text, outcome)),
            Intent::Sign(at, text) => self.panels.request(Request::Sign(at, text)),
            Intent::MovedTo(link) => {
                self.visitor.carry_place_to(link.room());
                memory::note_move(self.visit.link().room(), &link);
                dom::go_to_stored(&link);
            }
            Intent::CloseDeletedWorld => self.close_deleted_world(),
        }
    }

    fn act(&self, action: Action) {
        match action {
            Action::Open(panel) => self.panels.open(panel, || {
                let (settings, stats) = (self.visitor.settings(), self.renderer.stats());
                let picture = Box::pin(self.upkeep.note_picture(stats));
                let (device, colour) =
                    (stats.unwrap_or_default().device, self.visitor.profile().colour);
                MenuState { settings, device, colour, picture }
            }),
            Action::Slash => self.panels.chat_briefly("/"),
            Action::Slot(slot) => self.panels.hotbar().change(|hotbar| hotbar.select(slot)),
            Action::Fly => self.world.send(&Input::ToggleFlight),
            Action::Behind => self.world.send(&Input::ToggleBehind),
            Action::Orbit => self.controls.switch_camera(),
            Action::Picture => self.panels.request(Request::Picture),
            Action::Bare => self.panels.toggle_bare(),
            Action::Tool(tool) => self.controls.use_tool_by_button(tool),
            // The keyboard and the pad hold these themselves.
            Action::Move(_) | Action::Press(_) => {}
        }
    }

    /// Whether leaving now would lose something, even with the receipts put away.
    fn would_lose(&self) -> bool {
        !self.receipts.rescue() || self.is_building.get()
    }

    /// The address names another room. If the player stays, it must not go on doing so.
    fn handle_new_address(&self) {
        if self.would_lose()
            && !dom::confirm(
                "Leave this world? What you are building is not finished, or not saved.",
            )
        {
            return self.visit.show_address();
        }
        self.is_leaving.set(true);
        dom::reload();
    }

    fn handle_deletion(&self) {
        problem::show_deleted(self.visit.link().room(), Some(self.visit.link().clone()));
        self.close_deleted_world();
        self.visit.handle_deletion();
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
        // Tabs share a player, and so a name, a colour and settings.
        dom::listen(self, &window(), "storage", |page, _| {
            if let Some(profile) = page.visitor.follow_other_tabs() {
                page.world.send(&Input::Profile(profile));
            }
            page.send_lens();
        });
        // Phones kill hidden tabs without a `pagehide`.
        dom::listen(self, &document(), "visibilitychange", |page, _| {
            page.send_frailty();
            page.visitor.remember_place();
            page.receipts.rescue();
        });
        dom::listen(self, &window(), "beforeunload", |page, event| {
            if (page.would_lose() || page.controls.may_close_by_slip()) && !page.is_leaving.get() {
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
