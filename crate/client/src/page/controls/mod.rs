//! What the player is asking for, by any device.

mod building;
mod keyboard;
mod lock;
mod mouse;
mod orbit;
mod touch;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::f32::consts::TAU;

use cairn_world::physics::{Controls, Look, PITCH_MAX};
use glam::DVec2;
use gloo::timers::callback::Timeout;
use gloo::utils::window;

use self::building::Button;
pub use self::lock::{is_locked, lock_pointer, unlock_pointer};
use self::orbit::Gesture;
use self::touch::Fingers;
pub use self::touch::is_in_use as is_touch;
use super::{App, dom};
use crate::commands::Command;
use crate::messages::Input;

const DOUBLE_TAP_MS: f64 = 280.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Ahead,
    Back,
    Left,
    Right,
    Up,
    Down,
}

#[derive(Default)]
pub struct Controller {
    look: Cell<Look>,
    held: RefCell<HashSet<Key>>,
    last_tap: Cell<Option<(Key, f64)>>,
    is_sprinting: Cell<bool>,
    /// The button that is down, and the timer of its next repeat.
    repeat: RefCell<Option<(Button, Timeout)>>,
    clicks_unanswered: Cell<u32>,
    /// A tool whose button was clicked, and which waits for a click in the view to say where.
    armed: Cell<Option<Command>>,
    wheel_pixels: Cell<f64>,
    fingers: Fingers,
    gesture: Gesture,
    /// Whether the browser has ever given us the pointer.
    was_locked: Cell<bool>,
}

impl App {
    pub(super) fn start_controls(&'static self) {
        self.start_keyboard();
        self.start_mouse();
        self.start_touch();
        self.start_orbit();
        self.watch_lock();
        // A key that comes up while we are not listening would stay down for ever.
        dom::on(&window(), "blur", |_| self.let_go());
    }

    /// Follows the world worker, which has just started or has put the player somewhere.
    pub(super) fn turn_to(&self, look: Look) {
        self.set_look(look);
        self.send_cursor();
    }

    fn set_look(&self, look: Look) {
        self.controller.look.set(look);
        if let Some(shared) = &self.workers.look {
            shared.set(look);
        }
        self.send_controls();
    }

    /// Turns to the right and down, by radians at the usual sensitivity.
    fn turn_by(&self, [right, down]: [f32; 2]) {
        let Look { yaw, pitch } = self.controller.look.get();
        let speed = f32::from(self.workers.settings().sensitivity_percent) / 100.0;
        self.set_look(Look {
            yaw: (yaw - right * speed) % TAU,
            pitch: (pitch - down * speed).clamp(-PITCH_MAX, PITCH_MAX),
        });
    }

    fn send_controls(&self) {
        let controller = &self.controller;
        let is_held = |key| controller.held.borrow().contains(&key);
        let axis = |plus, minus| f64::from(i8::from(is_held(plus)) - i8::from(is_held(minus)));
        self.workers.send(&Input::Controls(Controls {
            look: controller.look.get(),
            walk: DVec2::new(axis(Key::Right, Key::Left), axis(Key::Ahead, Key::Back))
                + controller.fingers.walk(),
            up: is_held(Key::Up),
            down: is_held(Key::Down),
            sprint: controller.is_sprinting.get() && is_held(Key::Ahead),
        }));
    }

    fn let_go(&self) {
        self.controller.held.take();
        self.controller.repeat.take();
        self.send_controls();
    }

    fn press_movement(&self, key: Key, at_ms: f64) {
        let controller = &self.controller;
        if !controller.held.borrow_mut().insert(key) {
            return;
        }
        let is_double = controller
            .last_tap
            .take()
            .is_some_and(|(last, ms)| last == key && at_ms - ms < DOUBLE_TAP_MS);
        controller.last_tap.set((!is_double).then_some((key, at_ms)));
        match key {
            Key::Up if is_double => self.workers.send(&Input::ToggleFlight),
            Key::Ahead => controller.is_sprinting.set(is_double),
            _ => {}
        }
        self.send_controls();
    }

    fn release_movement(&self, key: Key) {
        if self.controller.held.borrow_mut().remove(&key) {
            self.send_controls();
        }
    }
}
