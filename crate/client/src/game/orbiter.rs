//! Moves the player by the orbit camera. Meanwhile there is no gravity, and nothing is in the way.

use cairn_world::WorldPos;
use cairn_world::physics::{Body, EYE_HEIGHT, Look, STEP_SECONDS};
use cairn_world::ray::{self, Hit};
use glam::{DVec2, DVec3};

use super::Game;
use super::arrival::Arrival;
use crate::orbit::{self, Orbit, Rig};

/// How fast the walking keys slide the camera, in voxels a second, besides its distance.
const SLIDE_SPEED: f64 = 6.0;

#[derive(Clone, Copy)]
pub(super) struct Orbiter {
    pub rig: Rig,
    cursor: DVec2,
    /// Whether the pivot has been moved off what it was on. It finds what is in the middle of the
    /// view only at the next turn or zoom, so that a pan keeps one speed.
    is_adrift: bool,
}

impl Game {
    pub(super) fn handle_orbit(&mut self, news: Orbit) {
        let look = self.controls.look;
        match (news, &mut self.orbiter, self.lens) {
            (Orbit::Point(cursor), Some(orbiter), _) => orbiter.cursor = cursor,
            (Orbit::Point(cursor), None, _) => self.start_orbit(cursor),
            (Orbit::Pan(drag), Some(orbiter), Some(lens)) => {
                orbiter.rig.pan(look, lens, drag);
                orbiter.is_adrift = true;
                self.hang(look);
            }
            (Orbit::Zoom(factor), ..) => {
                self.focus();
                self.orbiter.iter_mut().for_each(|orbiter| orbiter.rig.zoom(factor));
                self.hang(look);
            }
            (Orbit::End, ..) => (self.orbiter, self.is_moving) = (None, true),
            (Orbit::Pan(_), ..) => {}
        }
    }

    fn start_orbit(&mut self, cursor: DVec2) {
        let rig = Rig::at(self.body.eye(), self.controls.look);
        self.orbiter = Some(Orbiter { rig, cursor, is_adrift: true });
        self.focus();
    }

    /// Brings the camera to a player who has been put somewhere.
    pub(super) fn restart_orbit(&mut self) {
        if let Some(orbiter) = self.orbiter {
            self.start_orbit(orbiter.cursor);
        }
    }

    /// Swings about the pivot, if the player is about to look another way.
    pub(super) fn turn_orbit(&mut self, to: Look) {
        if to != self.controls.look {
            self.focus();
            self.hang(to);
        }
    }

    /// One step of the walking keys.
    pub(super) fn slide_orbit(&mut self) {
        let (look, walk) = (self.controls.look, self.controls.walk.clamp_length_max(1.0));
        if let Some(orbiter) = self.orbiter.as_mut().filter(|_| walk != DVec2::ZERO) {
            let stride = (SLIDE_SPEED + orbiter.rig.distance / 2.0) * STEP_SECONDS;
            orbiter.rig.shift((look.right() * walk.x + look.ahead() * walk.y) * stride);
            orbiter.is_adrift = true;
            self.hang(look);
        }
    }

    /// The direction that tools aim in: through the cursor, or else the crosshair.
    pub(super) fn sight(&self) -> Look {
        let look = self.controls.look;
        let through = |(orbiter, lens): (Orbiter, _)| orbit::through(look, lens, orbiter.cursor);
        self.orbiter.zip(self.lens).map_or(look, through)
    }

    /// The first voxel that shows in a direction. The camera can be among solid voxels, and sees
    /// out of them.
    pub(super) fn cast_from_orbit(&self, rig: Rig, sight: Look) -> Option<Hit> {
        let (world, direction) = (self.shown_world(), sight.direction());
        let span = rig.clear_span(self.controls.look, self.lens?, direction);
        let along = |distance| self.body.eye() + direction * distance;
        let start = (0..)
            .map(|step| span.start + f64::from(step))
            .take_while(|distance| span.contains(distance))
            .find(|&distance| !world.get(WorldPos::containing(along(distance))).is_solid())?;
        ray::cast(world, along(start), direction, span.end - start)
    }

    fn focus(&mut self) {
        let can_focus = |orbiter: &Orbiter| orbiter.is_adrift && self.lens.is_some();
        let Some(mut orbiter) = self.orbiter.filter(can_focus) else { return };
        let look = self.controls.look;
        let depth =
            |hit: Hit| (hit.at.vector().as_dvec3() + 0.5 - self.body.eye()).dot(look.direction());
        let depth = self.cast_from_orbit(orbiter.rig, look).map(depth);
        if let Some(depth) = depth.filter(|&depth| depth <= orbiter.rig.focus_reach()) {
            orbiter.rig.focus(look, depth);
        }
        self.orbiter = Some(Orbiter { is_adrift: false, ..orbiter });
    }

    /// Puts the player where the camera is. They will be flying when it is turned off.
    fn hang(&mut self, look: Look) {
        if let Some(orbiter) = self.orbiter {
            self.body = Body::new(orbiter.rig.eye(look) - DVec3::Y * EYE_HEIGHT, true);
            self.arrival = Arrival::Settled;
        }
    }
}
