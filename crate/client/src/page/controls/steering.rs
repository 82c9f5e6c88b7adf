//! Where the player looks, and which way they ask to move.

use std::cell::Cell;
use std::f32::consts::TAU;
use std::rc::Rc;

use cairn_sync::PeerId;
use cairn_world::physics::{Controls, Look, PITCH_MAX};
use glam::DVec2;

use crate::actions::Way;
use crate::browser::field;
use crate::browser::shared::SharedLook;
use crate::messages::Input;
use crate::page::outlet::Outlet;
use crate::page::{dom, pointer};
use crate::settings::Settings;

const DOUBLE_TAP_MS: f64 = 280.0;

pub(super) struct Steering {
    outlet: Outlet,
    /// The renderer's copy of `look`, where memory can be shared.
    shared_look: Option<SharedLook>,
    look: Cell<Look>,
    settings: Cell<Settings>,
    is_following: Cell<bool>,
    is_input_spent: Cell<bool>,
    /// By [`Way`].
    held: [Cell<bool>; 6],
    last_tap: Cell<Option<(Way, f64)>>,
    is_sprinting: Cell<bool>,
    /// A finger's push, to the right and ahead.
    stick: Cell<DVec2>,
}

impl Steering {
    pub fn new(outlet: &Outlet, shared_look: Option<SharedLook>) -> Rc<Self> {
        let (look, settings, is_following, is_input_spent, held, last_tap, is_sprinting, stick) =
            Default::default();
        let outlet = outlet.clone();
        let steering = Rc::new(Self {
            outlet,
            shared_look,
            look,
            settings,
            is_following,
            is_input_spent,
            held,
            last_tap,
            is_sprinting,
            stick,
        });
        for name in ["keydown", "mousedown", "pointerdown", "wheel"] {
            let this = steering.clone();
            dom::on_first(name, move |event| {
                // Only by its `mousedown` is a mouse's double click known, and held back.
                if name != "pointerdown" || field(event, "pointerType") != "mouse" {
                    this.stop_following();
                }
            });
        }
        steering
    }

    /// Until any input.
    pub fn follow(&self, friend: PeerId) {
        self.is_following.set(true);
        self.outlet.send(&Input::Follow(Some(friend)));
    }

    /// Whether the latest key or press stopped the following, and so must not also build.
    pub fn is_input_spent(&self) -> bool {
        self.is_input_spent.get()
    }

    pub fn is_moving(&self) -> bool {
        self.held.iter().any(Cell::get)
    }

    pub fn look(&self) -> Look {
        self.look.get()
    }

    pub fn set_look(&self, look: Look) {
        self.look.set(look);
        self.shared_look.iter().for_each(|shared| shared.set(look));
        self.send();
    }

    pub fn set_settings(&self, settings: Settings) {
        self.settings.set(settings);
    }

    /// Turns to the right and down, by radians at the usual sensitivity.
    pub fn turn_by(&self, radians: DVec2) {
        let Settings { sensitivity_percent, is_look_inverted, .. } = self.settings.get();
        // The orbit camera is dragged, which has only one natural way.
        let upright = if is_look_inverted && !pointer::is_orbiting() { -1.0 } else { 1.0 };
        let turn = radians.with_y(radians.y * upright) * f64::from(sensitivity_percent) / 100.0;
        let (Look { yaw, pitch }, turn) = (self.look(), turn.as_vec2());
        let pitch = (pitch - turn.y).clamp(-PITCH_MAX, PITCH_MAX);
        self.set_look(Look { yaw: (yaw - turn.x) % TAU, pitch });
    }

    pub fn press(&self, key: Way, at_ms: f64) {
        if self.held[key as usize].replace(true) {
            return;
        }
        let is_again = |(last, ms)| last == key && at_ms - ms < DOUBLE_TAP_MS;
        let is_double = self.last_tap.take().is_some_and(is_again);
        self.last_tap.set((!is_double).then_some((key, at_ms)));
        match key {
            Way::Up if is_double => self.outlet.send(&Input::ToggleFlight),
            Way::Ahead => self.is_sprinting.set(is_double),
            _ => {}
        }
        self.send();
    }

    pub fn release(&self, key: Way) {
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

    fn stop_following(&self) {
        self.is_input_spent.set(self.is_following.get() && dom::is_mode("following"));
        if self.is_following.take() {
            self.outlet.send(&Input::Follow(None));
        }
    }

    fn send(&self) {
        let is_held = |key| self.held[key as usize].get();
        let axis = |plus, minus| f64::from(i8::from(is_held(plus)) - i8::from(is_held(minus)));
        let keys = DVec2::new(axis(Way::Right, Way::Left), axis(Way::Ahead, Way::Back));
        self.outlet.send(&Input::Controls(Controls {
            look: self.look(),
            walk: keys + self.stick.get(),
            up: is_held(Way::Up),
            down: is_held(Way::Down),
            sprint: self.is_sprinting.get() && is_held(Way::Ahead),
            flight_gain: f64::from(self.settings.get().flight_percent) / 100.0 - 1.0,
            // The world worker knows our rights.
            passes_doors: false,
        }));
    }
}
