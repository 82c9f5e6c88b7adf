//! Views from behind a player: our own, and that of a friend whom we follow.

use cairn_world::contact::{self, Span};
use cairn_world::physics::{EYE_HEIGHT, Look, PITCH_MAX};
use cairn_world::{World, WorldPos};
use glam::DVec3;

const DISTANCE_MAX: f64 = 4.0;
/// Between the camera and a wall, so that it does not see through.
const CLEARANCE: f64 = 0.3;
const STRIDE: f64 = 0.05;
/// How much of the way to a friend's view each step goes.
const EASE: f64 = 0.12;

/// How far one can go along a line before coming too near to something solid.
fn room(world: &World, from: DVec3, direction: DVec3, most: f64) -> f64 {
    let is_solid = |far: f64| {
        let (point, at) = (from + direction * far, WorldPos::containing(from + direction * far));
        let holds = |[min, max]: &Span| point.cmpge(*min).all() && point.cmplt(*max).all();
        contact::outline(world, at, world.get(at)).iter().any(holds)
    };
    let mut strides =
        (1..).map(|it| f64::from(it) * STRIDE).take_while(|&it| it < most + CLEARANCE);
    strides.find(|&far| is_solid(far)).map_or(most, |far| (far - CLEARANCE).max(0.0))
}

/// A point beside the head, so that the body hides nothing under the crosshair.
pub(super) fn shoulder(world: &World, eye: DVec3, look: Look) -> DVec3 {
    let (direction, most) = (look.right() * 0.75 + DVec3::Y * 0.35).normalize_and_length();
    eye + direction * room(world, eye, direction, most)
}

/// How far behind that the camera can be.
pub(super) fn distance(world: &World, shoulder: DVec3, look: Look) -> f64 {
    room(world, shoulder, -look.direction(), DISTANCE_MAX)
}

/// The feet and the look with which one sees a friend, and what they see.
pub(super) fn behind(world: &World, feet: DVec3, look: Look) -> (DVec3, Look) {
    let look = Look { pitch: (look.pitch - 0.1).clamp(-PITCH_MAX, PITCH_MAX), ..look };
    let shoulder = shoulder(world, feet + DVec3::Y * EYE_HEIGHT, look);
    (shoulder - look.direction() * distance(world, shoulder, look) - DVec3::Y * EYE_HEIGHT, look)
}

/// One step toward a goal. It gets there in the end, so that a still view draws no frames.
pub(super) fn ease((feet, look): (DVec3, Look), goal: (DVec3, Look)) -> (DVec3, Look) {
    use std::f32::consts::{PI, TAU};
    let turn = (goal.1.yaw - look.yaw + PI).rem_euclid(TAU) - PI;
    let tilt = goal.1.pitch - look.pitch;
    let gap = feet.distance(goal.0);
    if gap > 64.0 || gap + f64::from(turn.abs() + tilt.abs()) < 0.01 {
        return goal;
    }
    let look = Look { yaw: look.yaw + turn * EASE as f32, pitch: look.pitch + tilt * EASE as f32 };
    (feet.lerp(goal.0, EASE), look)
}
