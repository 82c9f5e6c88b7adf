//! Pointer lock, and the way out where a browser does not give it.

use gloo::utils::document;
use js_sys::{Function, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Event;

use super::{is_touch, orbit};
use crate::browser::field;
use crate::page::{App, dom};

const REFUSED: &str = "pointerlockerror";

pub fn is_locked() -> bool {
    document().pointer_lock_element().is_some()
}

/// Gives the mouse back, if we have it. An iPhone does not even have the method.
pub fn unlock_pointer() {
    if is_locked() {
        document().exit_pointer_lock();
    }
}

/// Takes the mouse, unless it is not needed. Browsers allow it only in answer to a click or a key.
pub fn lock_pointer() {
    if is_touch() || orbit::is_on() {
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

impl App {
    pub(super) fn watch_lock(&'static self) {
        dom::on(&document(), "pointerlockchange", |_| {
            self.panels.handle_playing(is_locked());
            match is_locked() {
                true => {
                    self.controller.was_locked.set(true);
                    dom::blur();
                    self.note_use();
                }
                false => self.let_go(),
            }
        });
        dom::on(&document(), REFUSED, |_| {
            // A browser that gives the pointer still refuses it for a moment after Esc.
            if !self.controller.was_locked.get() && !orbit::is_on() {
                self.set_orbit(true);
                self.panels.toast(
                    "This browser does not let Cairn take the mouse, so the orbit camera is on.",
                );
            }
        });
    }

    /// Changes camera by key. Whoever was playing with the mouse taken gets it back.
    pub(super) fn switch_camera(&'static self) {
        self.set_orbit(!orbit::is_on());
        if self.controller.was_locked.get() {
            lock_pointer();
        }
    }
}
