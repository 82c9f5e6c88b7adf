//! The render worker: it feeds the renderer from its two ports.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessagePort, OffscreenCanvas};

use super::{scope, tell_page};
use crate::browser::shared::SharedLook;
use crate::browser::{bytes_of, data_of, enter_phase, field};
use crate::messages::decode;
use crate::render::{Hooks, RenderStats, Renderer};
use crate::scene::Scene;

const HEARTBEAT_MS: u32 = 200;
/// A browser may never give a lost context back, and yet give a new canvas a new one.
const CONTEXT_PATIENCE_MS: u32 = 3000;

/// The canvas's size on the page, which is all that the page has to say.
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
    /// The context was lost and has not come back: only a new worker can draw.
    ContextGone,
    /// There is no WebGL2, for this reason.
    Failed(String),
}

pub(super) fn start(message: &JsValue) {
    let look = SharedLook::of(&field(message, "look"));
    let hooks = Hooks {
        look: Box::new(move || look.as_ref().map(SharedLook::get)),
        meshes_lost: Box::new(|| tell_page(&RenderNews::MeshesLost)),
    };
    let canvas: OffscreenCanvas = field(message, "canvas").unchecked_into();
    watch_context(&canvas);
    let renderer = match Renderer::new(canvas, hooks) {
        Ok(renderer) => renderer,
        Err(cause) => return tell_page(&RenderNews::Failed(cause)),
    };

    let watched = renderer.clone();
    let beat = move || tell_page(&RenderNews::Heartbeat(watched.stats()));
    beat();
    Interval::new(HEARTBEAT_MS, beat).forget();

    let mut world_listener = None;
    EventListener::new(&scope(), "message", move |event| {
        match data_of(event).dyn_into::<MessagePort>() {
            Ok(port) => drop(world_listener.replace(listen_to_world(&port, renderer.clone()))),
            Err(bytes) => {
                let size: Size = decode(&bytes_of(&bytes).unwrap_or_default());
                renderer.resize(size.css_width, size.css_height, size.pixel_ratio);
            }
        }
    })
    .forget();
}

fn watch_context(canvas: &OffscreenCanvas) {
    let timer = Rc::new(Cell::new(None));
    for (event, is_lost) in [("webglcontextlost", true), ("webglcontextrestored", false)] {
        let timer = timer.clone();
        let give_up = || Timeout::new(CONTEXT_PATIENCE_MS, || tell_page(&RenderNews::ContextGone));
        EventListener::new(canvas, event, move |_| timer.set(is_lost.then(give_up))).forget();
    }
}

fn listen_to_world(port: &MessagePort, renderer: Renderer) -> EventListener {
    port.start();
    EventListener::new(port, "message", move |event| {
        enter_phase("upload");
        let scenes: Vec<Scene> = decode(&bytes_of(&data_of(event)).unwrap_or_default());
        scenes.into_iter().for_each(|scene| renderer.handle(scene));
        enter_phase("");
    })
}
