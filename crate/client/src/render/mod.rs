//! WebGL2, in a worker or on the page, drawing only when something has changed.
//!
//! [`pacer`](crate::pacer) decides when to draw, [`stage`] what a frame shows, and [`painter`] how.

mod avatar;
mod bloom;
mod camera;
mod far;
mod ghosts;
mod gl;
mod glide;
mod host;
mod inscriptions;
mod label;
mod model;
mod outline;
mod painter;
mod patch;
mod quality;
mod regions;
mod screen;
mod shadow;
mod sky;
mod source;
mod stage;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use cairn_world::physics::Look;
use glam::DVec2;
use gloo::events::{EventListener, EventListenerOptions};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

pub use self::host::{Host, RenderNews, Size};
pub use self::label::pen;
use self::screen::Screen;
use crate::browser::elapsed_ms;
use crate::scene::Scene;
use crate::settings::Device;

/// Or a canvas of the page, which has all that is used here under the same names.
type Canvas = web_sys::OffscreenCanvas;

// The page and workers both have these.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = requestAnimationFrame)]
    fn request_frame(callback: &Closure<dyn Fn()>) -> Result<i32, JsValue>;
    #[wasm_bindgen(js_name = cancelAnimationFrame)]
    fn cancel_frame(request: i32);
}

/// What the renderer needs from the rest of its thread.
pub struct Hooks {
    /// The freshest look direction, which takes the place of the last view's. `None` without
    /// shared memory.
    pub look: Box<dyn Fn() -> Option<Look>>,
    /// Called when a lost context is back, and every mesh must be sent again.
    pub meshes_lost: Box<dyn Fn()>,
}

/// What the renderer has done, for the heartbeat.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RenderStats {
    /// Frames drawn since the start.
    pub frames: u32,
    /// This thread's time for the last frame, without the GPU's.
    pub submit_ms: f32,
    /// Regions in the last frame, after culling.
    pub regions_drawn: u32,
    /// Regions that have a mesh.
    pub regions_held: u32,
    /// Quads of voxels in the last frame.
    pub quads_drawn: u32,
    /// Those of far terrain, which come on top.
    pub far_quads_drawn: u32,
    /// Other players as of the last frame, in view or not.
    pub avatars: u32,
    /// What draws. Known before the first frame.
    pub device: Device,
    /// How far the quality has been lowered for late frames.
    pub thrift: u8,
    /// Whether all that the renderer was told is on screen.
    pub is_idle: bool,
}

/// Draws what it is told of, in animation frames that it asks for itself. Clones share one canvas.
#[derive(Clone)]
pub struct Renderer(Rc<Shared>);

struct Shared {
    screen: RefCell<Screen>,
    hooks: Hooks,
    on_frame: Closure<dyn Fn()>,
    /// The animation frame that has been asked for.
    request: Cell<Option<i32>>,
    _listeners: [EventListener; 2],
}

impl Renderer {
    /// Takes over a canvas. Nothing is drawn before the first view.
    pub fn new(canvas: Canvas, is_phone: bool, hooks: Hooks) -> Result<Self, String> {
        let screen = RefCell::new(Screen::new(canvas.clone(), is_phone)?);
        Ok(Self(Rc::new_cyclic(|shared: &Weak<Shared>| {
            let callback = |method: fn(&Shared)| {
                let shared = shared.clone();
                move || shared.upgrade().iter().for_each(|shared| method(shared))
            };
            let listen = |name, method| {
                let (options, call) =
                    (EventListenerOptions::enable_prevent_default(), callback(method));
                EventListener::new_with_options(&canvas, name, options, move |event| {
                    // Otherwise the browser does not bring a lost context back.
                    event.prevent_default();
                    call();
                })
            };
            Shared {
                screen,
                hooks,
                on_frame: Closure::new(callback(Shared::frame)),
                request: Cell::new(None),
                _listeners: [
                    listen("webglcontextlost", |shared| shared.screen.borrow_mut().tear_down()),
                    listen("webglcontextrestored", Shared::restore),
                ],
            }
        })))
    }

    /// Follows the canvas's size on the page.
    pub fn resize(&self, css_width: f64, css_height: f64, pixel_ratio: f64) {
        self.0.screen.borrow_mut().resize(DVec2::new(css_width, css_height), pixel_ratio);
        self.0.wake();
    }

    /// Takes one change to what is drawn.
    pub fn handle(&self, scene: Scene) {
        report(self.0.screen.borrow_mut().handle(scene, elapsed_ms()));
        self.0.wake();
    }

    /// What has been drawn so far.
    pub fn stats(&self) -> RenderStats {
        let look = (self.0.hooks.look)();
        self.0.screen.borrow_mut().stats(look, elapsed_ms())
    }
}

impl Shared {
    fn wake(&self) {
        if self.request.get().is_none() {
            self.request.set(request_frame(&self.on_frame).ok());
        }
    }

    fn frame(&self) {
        self.request.set(None);
        let look = (self.hooks.look)();
        if report(self.screen.borrow_mut().tick(look, elapsed_ms)) == Some(true) {
            self.wake();
        }
    }

    fn restore(&self) {
        report(self.screen.borrow_mut().set_up());
        (self.hooks.meshes_lost)();
        self.wake();
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if let Some(request) = self.request.get() {
            cancel_frame(request);
        }
    }
}

/// Once set up, WebGL fails only as its context goes, and then its return puts things right.
fn report<T>(result: Result<T, String>) -> Option<T> {
    result.inspect_err(|error| gloo::console::warn!("rendering:", error)).ok()
}
