//! Moves the player: by their keys, a physics step at a time, or straight to a place.

use cairn_sync::Now;
use cairn_world::physics::{Body, Controls, Look, STEP_SECONDS, lift_clear};
use cairn_world::{Bounds, WorldPos, spawn};
use glam::{DVec2, DVec3};

use super::Game;
use super::arrival::Arrival;
use crate::messages::Output;

const STEP_MS: f64 = STEP_SECONDS * 1000.0;
/// After a longer stall, the rest of the time is let go.
const CATCH_UP_MS_MAX: f64 = 250.0;
/// Between turns when nothing moves. The protocol's timers need no more.
const IDLE_MS: u64 = 50;

impl Game {
    pub(super) fn set_controls(&mut self, controls: Controls, now: Now) {
        // The time up to now belongs to the keys as they were.
        self.step(now);
        self.is_jump_owed |= controls.up && !self.controls.up;
        if controls.walk != DVec2::ZERO || controls.up || controls.down {
            (self.arrival, self.is_moving) = (Arrival::Settled, true);
        }
        self.turn_orbit(controls.look);
        self.controls = controls;
    }

    pub(super) fn toggle_flight(&mut self) {
        // Flight starts with a small rise, so that it shows.
        self.body = Body::new(self.body.feet, !self.body.is_flying);
        (self.arrival, self.is_jump_owed, self.is_moving) =
            (Arrival::Settled, self.body.is_flying, true);
    }

    pub(super) fn put(&mut self, body: Body, look: Option<Look>) {
        (self.body, self.is_moving) = (body, true);
        if let Some(look) = look {
            self.controls.look = look;
            self.outputs.push(Output::Turned(look));
        }
        self.restart_orbit();
    }

    /// Runs the physics steps that are due.
    pub fn step(&mut self, now: Now) {
        self.stepped_ms = self.stepped_ms.max(now.ms as f64 - CATCH_UP_MS_MAX);
        while self.stepped_ms + STEP_MS <= now.ms as f64 {
            self.stepped_ms += STEP_MS;
            let up = self.controls.up | std::mem::take(&mut self.is_jump_owed);
            let before = self.body.feet;
            match self.orbiter {
                Some(_) => self.slide_orbit(),
                None if self.past.is_seeking() => {}
                None => self
                    .body
                    .step(self.past.world(self.me.world()), &Controls { up, ..self.controls }),
            }
            self.is_moving = self.body.feet != before;
        }
    }

    /// How long the next turn may wait, if no input comes.
    pub fn pause_ms(&self, now: Now) -> u64 {
        let to_next_step = (self.stepped_ms + STEP_MS - now.ms as f64).ceil().max(0.0) as u64;
        if self.is_moving { to_next_step } else { IDLE_MS }
    }

    /// Puts the player at a place, or clear above it, flying if there is no floor.
    pub(super) fn go_to(&mut self, feet: DVec3, look: Option<Look>) {
        let feet = lift_clear(self.me.world(), feet);
        let has_floor =
            self.me.world().get(WorldPos::containing(feet - DVec3::Y * 0.01)).is_solid();
        self.arrival = Arrival::Settled;
        self.put(Body::new(feet, !has_floor), look);
    }

    /// Takes the player to where a box is in view.
    pub(super) fn look_at(&mut self, bounds: Bounds) {
        let (feet, look) = spawn::overlooking(self.shown_world(), bounds);
        self.go_to(feet, Some(look));
    }
}
