//! Feeds a renderer and tells of it, on whichever thread draws.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessagePort;

use super::{Canvas, Hooks, RenderStats, Renderer};
use crate::browser::shared::SharedLook;
use crate::browser::{bytes_of, data_of, enter_phase, field};
use crate::messages::decode;
use crate::scene::Scene;

const HEARTBEAT_MS: u32 = 200;
/// A browser may never give a lost context back, and yet give a new canvas a new one.
const CONTEXT_PATIENCE_MS: u32 = 3000;

/// The canvas's size on the page.
#[derive(Serialize, Deserialize)]
pub struct Size {
    pub css_width: f64,
    pub css_height: f64,
    pub pixel_ratio: f64,
}

#[derive(Serialize, Deserialize)]
pub enum RenderNews {
    Heartbeat(RenderStats),
    MeshesLost,
    /// The context was lost and has not come back: only a new canvas can draw.
    ContextGone,
    /// A worker cannot draw. The page tries next, and tells the player if that fails too.
    Failed,
}

/// Dropping it ends the drawing.
pub struct Host {
    renderer: Renderer,
    world: Cell<Option<EventListener>>,
    _heartbeat: Interval,
    _context: [EventListener; 2],
}

impl Host {
    /// `setup` has the `canvas`, the shared `look` if there is one, and `isPhone`.
    pub fn start(setup: &JsValue, tell: Rc<dyn Fn(RenderNews)>) -> Result<Self, String> {
        let (look, told) = (SharedLook::of(&field(setup, "look")), tell.clone());
        let hooks = Hooks {
            look: Box::new(move || look.as_ref().map(SharedLook::get)),
            meshes_lost: Box::new(move || told(RenderNews::MeshesLost)),
        };
        let canvas: Canvas = field(setup, "canvas").unchecked_into();
        let renderer = Renderer::new(canvas.clone(), field(setup, "isPhone").is_truthy(), hooks)?;

        let timer = Rc::new(Cell::new(None));
        let watch = |(event, is_lost): (&'static str, bool)| {
            let (timer, tell) = (timer.clone(), tell.clone());
            EventListener::new(&canvas, event, move |_| {
                let tell = tell.clone();
                let give_up = move || tell(RenderNews::ContextGone);
                timer.set(is_lost.then(|| Timeout::new(CONTEXT_PATIENCE_MS, give_up)));
            })
        };
        let _context = [("webglcontextlost", true), ("webglcontextrestored", false)].map(watch);
        let watched = renderer.clone();
        let beat = move || tell(RenderNews::Heartbeat(watched.stats()));
        beat();
        let _heartbeat = Interval::new(HEARTBEAT_MS, beat);
        Ok(Self { renderer, world: Cell::new(None), _heartbeat, _context })
    }

    pub fn resize(&self, size: &Size) {
        self.renderer.resize(size.css_width, size.css_height, size.pixel_ratio);
    }

    /// Takes scenes from this world worker, and no longer from any other.
    pub fn connect(&self, port: &MessagePort) {
        let renderer = self.renderer.clone();
        port.start();
        self.world.set(Some(EventListener::new(port, "message", move |event| {
            enter_phase("upload");
            let scenes: Vec<Scene> = decode(&bytes_of(&data_of(event)).unwrap_or_default());
            scenes.into_iter().for_each(|scene| renderer.handle(scene));
            enter_phase("");
        })));
    }
}
