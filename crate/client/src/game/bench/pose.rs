//! How a player points at one moment. Keeping one pins what they hold.

use std::f32::consts::FRAC_PI_2;

use cairn_room::commands::Stance;
use cairn_world::physics::Look;
use cairn_world::ray::Hit;
use cairn_world::{Bounds, Face, Voxel};
use glam::{DVec3, IVec3};

use crate::actions::Way;
use crate::game::sight::{REACH, Sight};

/// From this many of its radii away, a ball fits the usual view.
const RADII_TO_SEE_WHOLE: f64 = 1.75;

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub eye: DVec3,
    /// Toward what is pointed at.
    pub way: DVec3,
    facing: Look,
    pub hit: Hit,
}

impl Pose {
    /// With nothing to point at, a thing goes `margin` further off than a voxel would.
    pub fn of(sight: &Sight, margin: i32) -> Self {
        let hit = Hit { point: IVec3::ZERO, ..sight.far_or_open(margin.into()) };
        Self { eye: sight.origin(), way: sight.way(), facing: sight.facing(), hit }
    }

    pub fn is_on_something(self) -> bool {
        self.hit.normal != IVec3::ZERO
    }

    pub fn face(self, way: Way) -> Face {
        let ahead = Face::toward(self.facing.ahead());
        match way {
            Way::Ahead => ahead,
            Way::Back => ahead.opposite(),
            Way::Left => ahead.left(),
            Way::Right => ahead.right(),
            Way::Up => Face::Up,
            Way::Down => Face::Down,
        }
    }

    /// With only what a tool's line can depend on, so that a twitch of the mouse changes nothing.
    pub fn stance(self, held: Voxel, aims: bool) -> Stance {
        let Look { yaw, pitch } = self.facing;
        let pitch = if pitch.abs() < 0.75 * FRAC_PI_2 { 0.0 } else { 1.5 * pitch.signum() };
        let look = Look { yaw: (yaw / FRAC_PI_2).round() * FRAC_PI_2, pitch };
        Stance { feet: [0.0; 3], look, aim: aims.then_some(self.hit), held: Some(held) }
    }

    /// Where a box goes: against the face that is pointed at, standing on its level. One that is too
    /// large to be seen whole there goes further off.
    pub fn place(self, size: IVec3) -> Bounds {
        let Hit { at, normal, .. } = self.hit;
        let (centred, behind) = ((size / 2).with_y(0), (size - 1) * (-normal).max(IVec3::ZERO));
        let mut min = at.offset(normal - IVec3::select(normal.cmpeq(IVec3::ZERO), centred, behind));
        if f64::from(size.max_element()) > REACH {
            let (half, ahead) =
                (size.as_dvec3() / 2.0, self.way.with_y(0.0).normalize_or(self.facing.ahead()));
            let (to_middle, wanted) =
                (min.vector().as_dvec3() + half - self.eye, RADII_TO_SEE_WHOLE * half.length());
            let (along, lack) = (to_middle.dot(ahead), wanted.powi(2) - to_middle.length_squared());
            let push = if lack > 0.0 { (along.powi(2) + lack).sqrt() - along } else { 0.0 };
            min = min.offset((ahead * push).round().as_ivec3());
        }
        Bounds::new(min, min.offset(size - 1))
    }
}
