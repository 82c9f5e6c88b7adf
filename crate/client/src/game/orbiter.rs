//! The orbit camera in a world: what it turns about, and what its cursor points at.

use cairn_world::physics::{Look, STEP_SECONDS};
use cairn_world::ray::{self, Hit};
use cairn_world::{World, WorldPos};
use glam::{DVec2, DVec3};

use crate::orbit::{self, Rig};
use crate::scene::Lens;

/// How fast the walking keys slide the camera, in voxels a second, besides its distance.
const SLIDE_SPEED: f64 = 6.0;

/// Where the camera is, and what it takes in.
#[derive(Clone, Copy)]
pub(super) struct Eye {
    pub at: DVec3,
    pub look: Look,
    pub lens: Option<Lens>,
}

#[derive(Clone, Copy)]
pub(super) struct Orbiter {
    rig: Rig,
    cursor: DVec2,
    /// Whether the pivot has been moved off what it was on. It finds what is in the middle of the
    /// view only at the next turn or zoom, so that a pan keeps one speed.
    is_adrift: bool,
}

impl Orbiter {
    pub fn new(cursor: DVec2, world: &World, eye: Eye) -> Self {
        let mut orbiter = Self { rig: Rig::at(eye.at, eye.look), cursor, is_adrift: true };
        orbiter.focus(world, eye);
        orbiter
    }

    /// For a player who has been put somewhere.
    pub fn moved_to(self, eye: Eye, world: &World) -> Self {
        Self::new(self.cursor, world, eye)
    }

    pub fn rig(self) -> Rig {
        self.rig
    }

    pub fn point_at(&mut self, cursor: DVec2) {
        self.cursor = cursor;
    }

    /// The direction through the cursor.
    pub fn aim(self, eye: Eye) -> Look {
        eye.lens.map_or(eye.look, |lens| orbit::through(eye.look, lens, self.cursor))
    }

    pub fn pan(&mut self, drag: DVec2, eye: Eye) {
        if let Some(lens) = eye.lens {
            self.rig.pan(eye.look, lens, drag);
            self.is_adrift = true;
        }
    }

    pub fn zoom(&mut self, factor: f64, world: &World, eye: Eye) {
        self.focus(world, eye);
        self.rig.zoom(factor);
    }

    /// One step of the walking keys.
    pub fn slide(&mut self, walk: DVec2, look: Look) {
        let walk = walk.clamp_length_max(1.0);
        let stride = (SLIDE_SPEED + self.rig.distance / 2.0) * STEP_SECONDS;
        self.rig.shift((look.right() * walk.x + look.ahead() * walk.y) * stride);
        self.is_adrift = true;
    }

    /// The first voxel that shows in a direction. The camera can be among solid voxels, and sees
    /// out of them.
    pub fn cast(self, world: &World, eye: Eye, aim: Look) -> Option<Hit> {
        let direction = aim.direction();
        let span = self.rig.clear_span(eye.look, eye.lens?, direction);
        let along = |distance| eye.at + direction * distance;
        let start = (0..)
            .map(|step| span.start + f64::from(step))
            .take_while(|distance| span.contains(distance))
            .find(|&distance| !world.get(WorldPos::containing(along(distance))).is_whole())?;
        ray::cast(world, along(start), direction, span.end - start)
    }

    /// Puts a pivot that is adrift on what is in the middle of the view.
    pub fn focus(&mut self, world: &World, eye: Eye) {
        if eye.lens.is_some() && std::mem::take(&mut self.is_adrift) {
            let depth =
                |hit: Hit| (hit.at.vector().as_dvec3() + 0.5 - eye.at).dot(eye.look.direction());
            let depth = self.cast(world, eye, eye.look).map(depth);
            if let Some(depth) = depth.filter(|&depth| depth <= self.rig.focus_reach()) {
                self.rig.focus(eye.look, depth);
            }
        }
    }
}
