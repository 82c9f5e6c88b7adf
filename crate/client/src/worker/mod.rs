//! The two workers. `web/worker.js` loads the module and calls [`start_worker`].

mod ballast;
mod render;
mod store;
mod world;

use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

use crate::browser::{field, js_bytes, log_panics};
use crate::messages::encode;

/// Becomes the worker that the page's message asks for.
#[wasm_bindgen(js_name = startWorker)]
pub fn start_worker(message: &JsValue) {
    log_panics();
    match field(message, "canvas").is_undefined() {
        true => world::start(message),
        false => render::start(message),
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn tell_page(message: &impl Serialize) {
    scope().post_message(&js_bytes(&encode(message))).expect("bytes can be posted");
}
