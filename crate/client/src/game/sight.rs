//! What the player points at.

use cairn_room::Participant;
use cairn_room::commands::Stance;
use cairn_room::views::{Blame, Removal};
use cairn_world::physics::Look;
use cairn_world::ray::{self, Hit};
use cairn_world::{Shape, Voxel, World, WorldPos};
use glam::DVec3;

use super::walker::Walker;
use crate::messages::Reply;

/// How far a player can reach, in voxels.
pub const REACH: f64 = 12.0;
/// Corners and pastes go further, so that a large one can be seen whole.
const FAR_REACH: f64 = 96.0;
/// Where there is nothing to point at, things go this far ahead.
const OPEN_REACH: f64 = 4.0;

/// A line from the player's eye into the world that they are shown.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    walker: &'a Walker,
    world: &'a World,
    aim: Look,
}

impl<'a> Sight<'a> {
    pub fn new(walker: &'a Walker, world: &'a World) -> Self {
        Self { walker, world, aim: walker.aim() }
    }

    /// A click goes where the player aimed when they made it.
    pub fn toward(self, aim: Look) -> Self {
        Self { aim, ..self }
    }

    pub fn world(&self) -> &World {
        self.world
    }

    /// Left and right are the view's, wherever in it the cursor is.
    pub fn facing(&self) -> Look {
        if self.is_orbiting() { self.walker.place().look } else { self.aim }
    }

    /// What a click would act on.
    pub fn near(&self) -> Option<Hit> {
        self.walker.cast(self.world, self.aim, REACH)
    }

    pub fn target(&self) -> Option<WorldPos> {
        self.near().map(|hit| hit.at)
    }

    /// Where something goes that needs `margin` more room than a voxel, with nothing to point at.
    pub fn in_the_open(&self, margin: f64) -> Hit {
        let reach = self.walker.orbit_distance().unwrap_or(OPEN_REACH + margin);
        let at = WorldPos::containing(self.origin() + self.aim.direction() * reach);
        Hit::within(at)
    }

    /// Where a corner or a paste goes.
    pub fn far_or_open(&self, margin: f64) -> Hit {
        self.far().unwrap_or_else(|| self.in_the_open(margin))
    }

    pub fn is_inside_us(&self, at: WorldPos, voxel: Voxel) -> bool {
        self.walker.is_hit_by(self.world, at, voxel)
    }

    /// What a click would open, shut or write on, in place of building.
    pub fn handled(&self, is_it: fn(Shape) -> bool) -> Option<WorldPos> {
        let is_handled = |at: &WorldPos| self.world.get(*at).shape().is_some_and(is_it);
        self.target().filter(|at| is_handled(at) && !self.walker.is_sneaking())
    }

    /// The voxel that is pointed at, and the latest removal in front of it: one who points at a hole
    /// means the hole, and not what shows through it.
    pub fn blame(&self, me: &Participant) -> Reply {
        let (mut passed, far) = (Vec::new(), self.far());
        ray::cast_to(self.origin(), self.aim.direction(), FAR_REACH, |at| {
            passed.push(at);
            far.is_some_and(|hit| hit.at == at)
        });
        let target = far.map(|hit| Blame::at(hit.at, self.world, me));
        Reply::Pointed(Box::new((target, Removal::latest(&passed, self.world, me))))
    }

    /// Why [`Self::near`] has found nothing.
    pub fn why_nothing(&self) -> String {
        match self.far() {
            Some(_) => format!("that is too far: you reach {REACH} voxels, so go closer"),
            None => "there is nothing within reach there: point at a voxel".into(),
        }
    }

    pub fn is_orbiting(&self) -> bool {
        self.walker.orbit_distance().is_some()
    }

    /// The direction in which the player points.
    pub fn way(&self) -> DVec3 {
        self.aim.direction()
    }

    /// What the view lies around.
    pub fn centre(&self) -> DVec3 {
        self.walker.eye() + self.facing().direction() * self.walker.orbit_distance().unwrap_or(0.0)
    }

    /// For a typed line, which may speak of what is pointed at and held.
    pub fn stance(&self, held: Voxel) -> Stance {
        Stance { aim: Some(self.far_or_open(0.0)), held: Some(held), ..self.walker.stance() }
    }

    pub fn origin(&self) -> DVec3 {
        self.walker.aim_origin(self.world, self.aim)
    }

    fn far(&self) -> Option<Hit> {
        self.walker.cast(self.world, self.aim, FAR_REACH)
    }
}
