//! Where the player looks, and which way they ask to move.

use std::cell::Cell;
use std::f32::consts::TAU;
use std::rc::Rc;

use cairn_world::physics::{Controls, Look, PITCH_MAX};
use glam::DVec2;

use crate::browser::shared::SharedLook;
use crate::messages::Input;
use crate::page::outlet::Outlet;

const DOUBLE_TAP_MS: f64 = 280.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Ahead,
    Back,
    Left,
    Right,
    Up,
    Down,
}

pub(super) struct Steering {
    outlet: Outlet,
    /// The renderer's copy of `look`, where memory can be shared.
    shared_look: Option<SharedLook>,
    look: Cell<Look>,
    /// Against the usual speed of turning.
    sensitivity: Cell<f32>,
    /// By [`Key`].
    held: [Cell<bool>; 6],
    last_tap: Cell<Option<(Key, f64)>>,
    is_sprinting: Cell<bool>,
    /// A finger's push, to the right and ahead.
    stick: Cell<DVec2>,
}

impl Steering {
    pub fn new(outlet: &Outlet, shared_look: Option<SharedLook>) -> Rc<Self> {
        let (look, held, last_tap, is_sprinting, stick) = Default::default();
        let (outlet, sensitivity) = (outlet.clone(), Cell::new(1.0));
        Rc::new(Self {
            outlet,
            shared_look,
            look,
            sensitivity,
            held,
            last_tap,
            is_sprinting,
            stick,
        })
    }

    pub fn look(&self) -> Look {
        self.look.get()
    }

    pub fn set_look(&self, look: Look) {
        self.look.set(look);
        self.shared_look.iter().for_each(|shared| shared.set(look));
        self.send();
    }

    pub fn set_sensitivity(&self, percent: u16) {
        self.sensitivity.set(f32::from(percent) / 100.0);
    }

    /// Turns to the right and down, by radians at the usual sensitivity.
    pub fn turn_by(&self, radians: DVec2) {
        let (Look { yaw, pitch }, turn) = (self.look(), radians.as_vec2() * self.sensitivity.get());
        let pitch = (pitch - turn.y).clamp(-PITCH_MAX, PITCH_MAX);
        self.set_look(Look { yaw: (yaw - turn.x) % TAU, pitch });
    }

    pub fn press(&self, key: Key, at_ms: f64) {
        if self.held[key as usize].replace(true) {
            return;
        }
        let is_again = |(last, ms)| last == key && at_ms - ms < DOUBLE_TAP_MS;
        let is_double = self.last_tap.take().is_some_and(is_again);
        self.last_tap.set((!is_double).then_some((key, at_ms)));
        match key {
            Key::Up if is_double => self.outlet.send(&Input::ToggleFlight),
            Key::Ahead => self.is_sprinting.set(is_double),
            _ => {}
        }
        self.send();
    }

    pub fn release(&self, key: Key) {
        if self.held[key as usize].take() {
            self.send();
        }
    }

    pub fn release_all(&self) {
        self.held.iter().for_each(|key| key.set(false));
        self.send();
    }

    pub fn push_stick(&self, push: DVec2) {
        self.stick.set(push);
        self.send();
    }

    fn send(&self) {
        let is_held = |key| self.held[key as usize].get();
        let axis = |plus, minus| f64::from(i8::from(is_held(plus)) - i8::from(is_held(minus)));
        let keys = DVec2::new(axis(Key::Right, Key::Left), axis(Key::Ahead, Key::Back));
        self.outlet.send(&Input::Controls(Controls {
            look: self.look(),
            walk: keys + self.stick.get(),
            up: is_held(Key::Up),
            down: is_held(Key::Down),
            sprint: self.is_sprinting.get() && is_held(Key::Ahead),
        }));
    }
}
