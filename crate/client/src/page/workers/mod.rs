//! Starts the two workers, joins them to each other, and restarts one that has died.

mod inlet;
mod thread;

use std::cell::{Cell, RefCell};

use gloo::timers::callback::Interval;
use gloo::utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlCanvasElement, MessageChannel};

use self::inlet::{Inlet, RingStatus};
use self::thread::Thread;
use super::{App, dom, memory, show_problem};
use crate::browser::shared::{RingMemory, SharedLook};
use crate::browser::{js_bytes, object};
use crate::messages::{Input, Output, Report, decode, encode};
use crate::render::RenderStats;
use crate::scene::Lens;
use crate::settings::Settings;
use crate::worker::render::{RenderNews, Size};

const CHECK_MS: u32 = 1000;

pub struct Workers {
    module: JsValue,
    script_url: String,
    settings: Cell<Settings>,
    /// The direction of view, where memory can be shared.
    pub look: Option<SharedLook>,
    world: RefCell<Option<(Thread, Inlet)>>,
    render: RefCell<Option<Thread>>,
    /// The render worker's last heartbeat.
    pub render_stats: Cell<Option<RenderStats>>,
    pub render_heartbeats: Cell<u32>,
    pub world_restarts: Cell<u32>,
    pub render_restarts: Cell<u32>,
}

impl Workers {
    pub fn new(module: JsValue, script_url: String) -> Self {
        Self {
            module,
            script_url,
            settings: Cell::new(memory::settings()),
            look: SharedLook::of(&SharedLook::allocate()),
            world: RefCell::default(),
            render: RefCell::default(),
            render_stats: Cell::default(),
            render_heartbeats: Cell::default(),
            world_restarts: Cell::default(),
            render_restarts: Cell::default(),
        }
    }

    /// Gives the world worker an input, without waiting. Only calls outlive a worker that dies.
    pub fn send(&self, input: &Input) {
        if let Some((thread, inlet)) = &mut *self.world.borrow_mut() {
            inlet.send(thread, &encode(input));
        }
    }

    pub fn flush_ring(&self) {
        if let Some((thread, inlet)) = &mut *self.world.borrow_mut() {
            inlet.flush(thread);
        }
    }

    pub fn handle_report(&self, report: &Report) {
        if let Some((_, inlet)) = &mut *self.world.borrow_mut() {
            inlet.handle_taken(report.health.input_bytes);
        }
    }

    pub fn ring_status(&self) -> RingStatus {
        self.world.borrow().as_ref().map(|(_, inlet)| inlet.status()).unwrap_or_default()
    }

    /// Whether each of the world and the render worker has been heard from lately.
    pub fn are_lively(&self) -> [bool; 2] {
        let world = self.world.borrow().as_ref().is_some_and(|(thread, _)| thread.is_lively());
        [world, self.render.borrow().as_ref().is_some_and(Thread::is_lively)]
    }

    /// Whether the renderer has died, and no successor has spoken yet.
    pub fn is_view_down(&self) -> bool {
        self.render_restarts.get() > 0
            && self.render.borrow().as_ref().is_some_and(|render| !render.is_lively())
    }

    pub fn stop(&self) {
        self.world.take();
        self.render.take();
    }

    fn join(&self) {
        if let (Some((world, _)), Some(render)) = (&*self.world.borrow(), &*self.render.borrow()) {
            let channel = MessageChannel::new().expect("pages have message channels");
            world.hand_over(&channel.port1(), &channel.port1());
            render.hand_over(&channel.port2(), &channel.port2());
        }
    }

    fn resize(&self) {
        let canvas = dom::element("view");
        let size = Size {
            css_width: canvas.client_width().into(),
            css_height: canvas.client_height().into(),
            pixel_ratio: window().device_pixel_ratio(),
        };
        self.render.borrow().iter().for_each(|render| render.post(&js_bytes(&encode(&size))));
    }

    pub fn settings(&self) -> Settings {
        self.settings.get()
    }

    pub fn set_settings(&self, settings: Settings) {
        self.settings.set(settings);
        self.send_lens();
    }

    /// `None` until there is a renderer.
    pub fn lens(&self) -> Option<Lens> {
        self.render_stats.get().map(|stats| self.settings.get().lens(stats.is_software))
    }

    fn send_lens(&self) {
        self.lens().inspect(|&lens| self.send(&Input::Lens(lens)));
    }

    fn handle_render_news(&self, news: RenderNews) {
        match news {
            RenderNews::Heartbeat(stats) => {
                self.render_heartbeats.update(|count| count + 1);
                if self.render_stats.replace(Some(stats)).is_none() {
                    self.send_lens();
                }
            }
            RenderNews::MeshesLost => self.send(&Input::Remesh),
            RenderNews::ContextGone => self.render.borrow().iter().for_each(Thread::give_up),
            RenderNews::Failed(cause) => self.give_up_drawing(&cause),
        }
    }

    /// The world worker goes on, so the world is still saved and served.
    fn give_up_drawing(&self, cause: &str) {
        self.render.take();
        let advice = format!(
            "Cairn draws with WebGL2, and this browser did not provide it ({cause}). Turn on \
             hardware acceleration in its settings, or open this link in a current Chrome, \
             Firefox or Safari. Your worlds are untouched."
        );
        show_problem("This browser has no WebGL2", &advice, false);
    }
}

/// Asked here because a worker's canvas can get past the setting that turns WebGL off.
fn is_webgl2_allowed() -> bool {
    let probe = || {
        let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
        canvas.set_width(1);
        canvas.set_height(1);
        canvas.get_context("webgl2").ok()?
    };
    probe().is_some()
}

impl App {
    pub(super) async fn start_drawing(&'static self) {
        dom::on(&window(), "resize", |_| self.workers.resize());
        let can_draw = is_webgl2_allowed();
        dom::next_task().await;
        match can_draw {
            true => self.start_render_worker(),
            false => self.workers.give_up_drawing("it is missing or turned off"),
        }
    }

    pub(super) fn start_world(&'static self) {
        self.start_world_worker();
        Interval::new(CHECK_MS, || self.check_workers()).forget();
    }

    fn check_workers(&'static self) {
        let workers = &self.workers;
        if workers.world.borrow().as_ref().is_some_and(|(thread, _)| thread.check()) {
            if workers.world.borrow().as_ref().is_some_and(|(thread, _)| thread.has_spoken()) {
                self.calls.handle_death();
                self.panels.toast("The world was restarted. Your edits are kept, but not the undo steps or the clipboard.");
            }
            workers.world_restarts.update(|count| count + 1);
            self.start_world_worker();
        }
        if workers.render.borrow().as_ref().is_some_and(Thread::check) {
            workers.render_restarts.update(|count| count + 1);
            self.start_render_worker();
        }
        self.show_stall();
        self.remember_place();
    }

    fn start_world_worker(&'static self) {
        let workers = &self.workers;
        let thread = Thread::spawn(&workers.script_url, "world", |bytes| {
            decode::<Vec<Output>>(bytes).into_iter().for_each(|output| self.handle_output(output));
        });
        let (ring, setup) = (RingMemory::allocate(), js_bytes(&encode(&self.setup())));
        thread.post(&object(&[("module", &workers.module), ("ring", &ring), ("setup", &setup)]));
        workers.world.replace(Some((thread, Inlet::new(&ring))));

        let recovered = self.receipts.unsaved().into_iter().map(Input::Recover);
        for input in recovered.chain(self.calls.unanswered()).chain(self.routes()) {
            workers.send(&input);
        }
        workers.send_lens();
        workers.join();
    }

    fn start_render_worker(&'static self) {
        let workers = &self.workers;
        // A canvas can be handed over only once, so each worker gets a new one.
        let old = dom::element("view");
        let canvas: HtmlCanvasElement =
            old.clone_node().expect("a canvas can be cloned").unchecked_into();
        old.replace_with_with_node_1(&canvas).expect("the canvas has a parent");
        let Ok(offscreen) = canvas.transfer_control_to_offscreen() else {
            return workers.give_up_drawing("it has no OffscreenCanvas");
        };
        let thread = Thread::spawn(&workers.script_url, "render", |bytes| {
            workers.handle_render_news(decode(bytes))
        });
        let look = workers.look.as_ref().map(SharedLook::buffer).unwrap_or_default();
        let setup = object(&[("module", &workers.module), ("look", &look), ("canvas", &offscreen)]);
        thread.hand_over(&setup, &offscreen);
        workers.render.replace(Some(thread));
        workers.resize();
        workers.join();
    }
}
