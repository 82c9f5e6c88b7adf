//! The page's end of the renderer, and the canvas that it draws on. A worker draws if it can, and
//! else the page itself.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlCanvasElement, MessagePort};

use super::thread::{Launcher, Thread};
use crate::browser::shared::SharedLook;
use crate::browser::{js_bytes, object};
use crate::messages::{decode, encode};
use crate::page::{dom, pointer, problem};
use crate::render::{Host, RenderNews, RenderStats, Size};

enum Drawer {
    Worker(Thread),
    Page(Host),
}

pub struct RenderLink {
    launcher: Launcher,
    /// For the direction of view, where memory can be shared.
    look: JsValue,
    drawer: RefCell<Option<Drawer>>,
    /// Whether a worker has found that it cannot draw.
    is_on_page: Cell<bool>,
    has_lost_context: Cell<bool>,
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
        let (drawer, is_on_page, has_lost_context, stats, heartbeats, restarts) =
            Default::default();
        let look = SharedLook::allocate();
        let link = Rc::new(Self {
            launcher,
            look,
            drawer,
            is_on_page,
            has_lost_context,
            stats,
            heartbeats,
            restarts,
        });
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
            let advice = "Cairn draws with WebGL2, which is missing or turned off here. Turn on \
                hardware acceleration in this browser's settings, or open this link in a current \
                Chrome, Firefox or Safari. Your worlds are untouched.";
            problem::show("This browser has no WebGL2", advice);
        }
        can_draw
    }

    /// Starts a renderer, in place of any other. `pass_on` gets the first heartbeat, lost meshes, and
    /// the failure of a worker, after which a new start draws on the page.
    pub fn start(self: &Rc<Self>, pass_on: impl Fn(RenderNews) + 'static) {
        self.stop();
        // A canvas can be handed over only once, so each renderer gets a new one.
        let old = dom::element("view");
        let canvas: HtmlCanvasElement =
            old.clone_node().expect("a canvas can be cloned").unchecked_into();
        old.replace_with_with_node_1(&canvas).expect("the canvas has a parent");
        let link = self.clone();
        let handle = move |news| match news {
            RenderNews::Heartbeat(stats) => {
                link.heartbeats.update(|count| count + 1);
                if link.stats.replace(Some(stats)).is_none() {
                    pass_on(news);
                }
            }
            RenderNews::MeshesLost => pass_on(news),
            RenderNews::ContextGone => link.has_lost_context.set(true),
            RenderNews::Failed => {
                link.is_on_page.set(true);
                pass_on(news);
            }
        };
        let setup = |canvas: &JsValue| {
            let is_phone = pointer::is_coarse().into();
            object(&[("look", &self.look), ("canvas", canvas), ("isPhone", &is_phone)])
        };
        let offscreen =
            (!self.is_on_page.get()).then(|| canvas.transfer_control_to_offscreen().ok());
        let drawer = match offscreen.flatten() {
            Some(offscreen) => {
                let thread = self.launcher.spawn("render", move |bytes| handle(decode(bytes)));
                thread.hand_over(&setup(&offscreen), &offscreen);
                Ok(Drawer::Worker(thread))
            }
            None => Host::start(&setup(&canvas), Rc::new(handle)).map(Drawer::Page),
        };
        // The world worker goes on, so the world is still saved and served.
        self.drawer.replace(drawer.inspect_err(|cause| {
            let advice = format!(
                "This browser has WebGL2, but it failed ({cause}). Reload the page, or restart the \
                 browser. Your worlds are untouched."
            );
            problem::show("Cairn could not draw", &advice);
        }).ok());
        self.resize();
    }

    pub fn stop(&self) {
        self.drawer.take();
        self.has_lost_context.set(false);
    }

    pub fn is_started(&self) -> bool {
        self.drawer.borrow().is_some()
    }

    pub fn hand_over(&self, port: &MessagePort) {
        match &*self.drawer.borrow() {
            Some(Drawer::Worker(thread)) => thread.hand_over(port, port),
            Some(Drawer::Page(host)) => host.connect(port),
            None => {}
        }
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
        self.drawer.borrow().as_ref().is_some_and(|drawer| match drawer {
            Drawer::Worker(thread) => thread.is_lively(),
            Drawer::Page(_) => true,
        })
    }

    pub fn is_down(&self) -> bool {
        self.restarts() > 0 && self.is_started() && !self.is_lively()
    }

    /// Call this once a second. Returns whether the renderer has died.
    pub fn check(&self) -> bool {
        let is_silent = matches!(&*self.drawer.borrow(), Some(Drawer::Worker(it)) if it.check());
        let has_died = is_silent || self.has_lost_context.get();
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
        match &*self.drawer.borrow() {
            Some(Drawer::Worker(thread)) => thread.post(&js_bytes(&encode(&size))),
            Some(Drawer::Page(host)) => host.resize(&size),
            None => {}
        }
    }
}
