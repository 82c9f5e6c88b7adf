//! What more than one thread needs of the browser.

pub mod converter;
pub mod database;
pub mod scribe;
pub mod shared;
pub mod shelf;

use cairn_sync::Now;
use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

// These exist on every thread, unlike `window`.
#[wasm_bindgen]
extern "C" {
    /// Milliseconds since this thread began.
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn elapsed_ms() -> f64;

    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_random(bytes: &mut [u8]);
}

#[wasm_bindgen(raw_module = "./phases.js")]
extern "C" {
    /// Tells a profiler what this worker does from now on. An empty name is for waiting.
    #[wasm_bindgen(js_name = enterPhase)]
    pub fn enter_phase(name: &str);
}

/// Otherwise a panic shows only as "unreachable".
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| gloo::console::error!(panic.to_string())));
}

pub fn now() -> Now {
    Now { ms: elapsed_ms() as u64, unix_ms: js_sys::Date::now() as u64 }
}

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    fill_random(&mut bytes);
    bytes
}

/// The size of this thread's WASM memory, which never shrinks.
pub fn memory_bytes() -> usize {
    core::arch::wasm32::memory_size::<0>() * 65_536
}

/// A property, or `undefined`.
pub fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &(*name).into(), value).expect("a new object takes properties");
    }
    object.into()
}

/// A copy for JavaScript to own.
pub fn js_bytes(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).into()
}

/// The bytes of a `Uint8Array`.
pub fn bytes_of(value: &JsValue) -> Option<Vec<u8>> {
    value.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec)
}

/// The data of a `message` event.
pub fn data_of(event: &web_sys::Event) -> JsValue {
    event.unchecked_ref::<MessageEvent>().data()
}
