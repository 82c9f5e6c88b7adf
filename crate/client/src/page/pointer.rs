//! How the player points. The style sheets go by this too, so it is kept in the document.

use gloo::utils::{document, window};
use js_sys::{Function, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Event;

use super::dom;
use crate::actions::When;
use crate::browser::field;

/// The document's event for a lock that the browser has not given.
pub const REFUSED: &str = "cairn-lock-refused";
/// The body's class while the last pointer was a finger.
/// While a brush is in hand.
pub const BRUSHING: &str = "brushing";
/// While there is a box that has handles if Tools is open.
pub const BOXED: &str = "boxed";
/// While there is a mirror.
pub const MIRRORED: &str = "mirrored";
pub const TOUCH: &str = "touch";
/// The body's class while the orbit camera is on.
pub const ORBITING: &str = "orbiting";
/// The body's class with a view link.
pub const VIEWER: &str = "viewer";

/// Whether this is a phone or a tablet.
pub fn is_coarse() -> bool {
    matches("(pointer: coarse)")
}

pub fn matches(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|it| it.matches())
}

pub fn is_touch() -> bool {
    dom::is_mode(TOUCH)
}

pub fn is_orbiting() -> bool {
    dom::is_mode(ORBITING)
}

/// The camera, the device and the role, as they are now.
pub fn situation() -> When {
    let camera = if is_orbiting() { When::ORBIT } else { When::EYES };
    let device = if is_touch() { When::FINGERS } else { When::KEYS };
    camera | device | if dom::is_mode(VIEWER) { When::ALWAYS } else { When::EDITOR }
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

/// Takes the mouse, unless it is not needed. Browsers allow it only soon after a click or a key.
pub fn lock() {
    if is_touch() || is_orbiting() || is_locked() {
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

/// Whether a drag may be for a handle or a brush.
pub fn may_grab() -> bool {
    dom::is_mode(BRUSHING) || dom::is_mode(BOXED) && dom::exists("#tools.open")
}
