//! One worker, and whether it is alive.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, Function};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Worker;

use crate::browser::{bytes_of, data_of};

/// Checks without a message after which a worker is taken for dead. Checks are counted, and not
/// seconds, since a page that was frozen has heard nothing from a healthy worker either.
const SILENT_CHECKS_MAX: u32 = 8;
/// Before its first message it may be downloading, or loading a large world.
const STARTING_CHECKS_MAX: u32 = 90;

/// Dropping it ends the worker.
pub struct Thread {
    worker: Worker,
    checks_left: Rc<Cell<u32>>,
    has_spoken: Rc<Cell<bool>>,
    _listeners: [EventListener; 2],
}

/// The function of `web/launch.js` that gives a worker of some name, with the app in it.
#[derive(Clone)]
pub struct Launcher(pub Function);

impl Launcher {
    pub fn spawn(&self, name: &str, on_message: impl Fn(&[u8]) + 'static) -> Thread {
        let worker = self.0.call1(&JsValue::NULL, &name.into());
        let worker: Worker = worker.expect("the script is the page's own").unchecked_into();
        let checks_left = Rc::new(Cell::new(STARTING_CHECKS_MAX));
        let (when_heard, when_failed) = (checks_left.clone(), checks_left.clone());
        let has_spoken = Rc::new(Cell::new(false));
        let spoke = has_spoken.clone();
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                spoke.set(true);
                if when_heard.get() > 0 {
                    when_heard.set(SILENT_CHECKS_MAX);
                }
                on_message(&bytes_of(&data_of(event)).unwrap_or_default());
            }),
            // After a panic its memory cannot be trusted, even if it goes on talking.
            EventListener::new(&worker, "error", move |_| when_failed.set(0)),
        ];
        Thread { worker, checks_left, has_spoken, _listeners: listeners }
    }
}

impl Thread {
    pub fn post(&self, message: &JsValue) {
        self.worker.post_message(message).expect("the message can be cloned");
    }

    /// Posts `message`, and gives up `owned`, which is in it.
    pub fn hand_over(&self, message: &JsValue, owned: &JsValue) {
        self.worker
            .post_message_with_transfer(message, &Array::of1(owned))
            .expect("it can be transferred");
    }

    /// Whether it ever got as far as a message.
    pub fn has_spoken(&self) -> bool {
        self.has_spoken.get()
    }

    /// Whether it has spoken in the last few seconds.
    pub fn is_lively(&self) -> bool {
        (SILENT_CHECKS_MAX - 2..=SILENT_CHECKS_MAX).contains(&self.checks_left.get())
    }

    /// Call this once a second. Returns whether the worker has died.
    pub fn check(&self) -> bool {
        self.checks_left.set(self.checks_left.get().saturating_sub(1));
        self.checks_left.get() == 0
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
