//! The page's end of the render worker, and the canvas that it draws on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlCanvasElement, MessagePort};

use super::thread::{Launcher, Thread};
use crate::browser::shared::SharedLook;
use crate::browser::{js_bytes, object};
use crate::messages::{decode, encode};
use crate::page::{dom, show_problem};
use crate::render::RenderStats;
use crate::worker::render::{RenderNews, Size};

pub struct RenderLink {
    launcher: Launcher,
    /// For the direction of view, where memory can be shared.
    look: JsValue,
    worker: RefCell<Option<Thread>>,
    /// Its last heartbeat.
    stats: Cell<Option<RenderStats>>,
    heartbeats: Cell<u32>,
    restarts: Cell<u32>,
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

impl RenderLink {
    pub fn new(launcher: Launcher) -> Rc<Self> {
        let (worker, stats, heartbeats, restarts) = Default::default();
        let look = SharedLook::allocate();
        let link = Rc::new(Self { launcher, look, worker, stats, heartbeats, restarts });
        dom::listen(&link, &window(), "resize", |link, _| link.resize());
        link
    }

    pub fn shared_look(&self) -> Option<SharedLook> {
        SharedLook::of(&self.look)
    }

    /// Whether this browser can draw. If not, the player is told.
    pub async fn probe(&self) -> bool {
        let can_draw = is_webgl2_allowed();
        dom::next_task().await;
        if !can_draw {
            self.give_up("it is missing or turned off");
        }
        can_draw
    }

    /// Starts a worker, in place of any other. `pass_on` gets the first heartbeat, and lost meshes.
    pub fn start(self: &Rc<Self>, pass_on: impl Fn(RenderNews) + 'static) {
        // A canvas can be handed over only once, so each worker gets a new one.
        let old = dom::element("view");
        let canvas: HtmlCanvasElement =
            old.clone_node().expect("a canvas can be cloned").unchecked_into();
        old.replace_with_with_node_1(&canvas).expect("the canvas has a parent");
        let Ok(offscreen) = canvas.transfer_control_to_offscreen() else {
            return self.give_up("it has no OffscreenCanvas");
        };
        let link = self.clone();
        let thread = self.launcher.spawn("render", move |bytes| match decode(bytes) {
            RenderNews::Heartbeat(stats) => {
                link.heartbeats.update(|count| count + 1);
                if link.stats.replace(Some(stats)).is_none() {
                    pass_on(RenderNews::Heartbeat(stats));
                }
            }
            RenderNews::MeshesLost => pass_on(RenderNews::MeshesLost),
            RenderNews::ContextGone => link.worker.borrow().iter().for_each(Thread::give_up),
            RenderNews::Failed(cause) => link.give_up(&cause),
        });
        let module = self.launcher.module();
        let setup = object(&[("module", module), ("look", &self.look), ("canvas", &offscreen)]);
        thread.hand_over(&setup, &offscreen);
        self.worker.replace(Some(thread));
        self.resize();
    }

    pub fn stop(&self) {
        self.worker.take();
    }

    pub fn is_started(&self) -> bool {
        self.worker.borrow().is_some()
    }

    pub fn hand_over(&self, port: &MessagePort) {
        self.worker.borrow().iter().for_each(|thread| thread.hand_over(port, port));
    }

    /// `None` until a renderer has spoken.
    pub fn stats(&self) -> Option<RenderStats> {
        self.stats.get()
    }

    pub fn heartbeats(&self) -> u32 {
        self.heartbeats.get()
    }

    pub fn restarts(&self) -> u32 {
        self.restarts.get()
    }

    pub fn is_lively(&self) -> bool {
        self.worker.borrow().as_ref().is_some_and(Thread::is_lively)
    }

    pub fn is_down(&self) -> bool {
        self.restarts() > 0 && self.is_started() && !self.is_lively()
    }

    /// Call this once a second. Returns whether the worker has died.
    pub fn check(&self) -> bool {
        let has_died = self.worker.borrow().as_ref().is_some_and(Thread::check);
        self.restarts.update(|count| count + u32::from(has_died));
        has_died
    }

    fn resize(&self) {
        let canvas = dom::element("view");
        let size = Size {
            css_width: canvas.client_width().into(),
            css_height: canvas.client_height().into(),
            pixel_ratio: window().device_pixel_ratio(),
        };
        self.worker.borrow().iter().for_each(|thread| thread.post(&js_bytes(&encode(&size))));
    }

    /// The world worker goes on, so the world is still saved and served.
    fn give_up(&self, cause: &str) {
        self.stop();
        let advice = format!(
            "Cairn draws with WebGL2, and this browser did not provide it ({cause}). Turn on \
             hardware acceleration in its settings, or open this link in a current Chrome, \
             Firefox or Safari. Your worlds are untouched."
        );
        show_problem("This browser has no WebGL2", &advice, false);
    }
}
