//! How the player points. The style sheets go by this too, so it is kept in the document.

use gloo::utils::{body, document};
use js_sys::{Function, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Event;

use super::dom;
use crate::browser::field;

/// The document's event for a lock that the browser has not given.
pub const REFUSED: &str = "pointerlockerror";
/// The body's class while the last pointer was a finger.
pub const TOUCH: &str = "touch";
/// The body's class while the orbit camera is on.
pub const ORBITING: &str = "orbiting";

pub fn is_touch() -> bool {
    body().class_list().contains(TOUCH)
}

pub fn is_orbiting() -> bool {
    body().class_list().contains(ORBITING)
}

pub fn is_locked() -> bool {
    document().pointer_lock_element().is_some()
}

/// Gives the mouse back, if we have it. An iPhone does not even have the method.
pub fn unlock() {
    if is_locked() {
        document().exit_pointer_lock();
    }
}

/// Takes the mouse, unless it is not needed. Browsers allow it only in answer to a click or a key.
pub fn lock() {
    if is_touch() || is_orbiting() {
        return;
    }
    // Called by name, as it may be missing, and may return a promise that must not go unheard.
    let stage = dom::element("stage");
    let request = field(&stage, "requestPointerLock").dyn_into::<Function>();
    let answer = request.and_then(|request| request.call0(&stage));
    spawn_local(async {
        let outcome = match answer {
            Ok(answer) => JsFuture::from(Promise::resolve(&answer)).await,
            Err(error) => Err(error),
        };
        if outcome.is_err() {
            Event::new(REFUSED).and_then(|event| document().dispatch_event(&event)).ok();
        }
    });
}
