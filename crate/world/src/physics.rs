//! How a player moves: walking, jumping and flying, at a fixed step.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::{Bounds, COORDINATE_MAX, Ground, GroundKind, World, WorldPos};

/// The time that one [`Body::step`] covers.
pub const STEP_SECONDS: f64 = 1.0 / 60.0;
/// How far the eyes are above the feet.
pub const EYE_HEIGHT: f64 = 1.62;
/// Just short of straight up, where a camera's sideways axis is lost.
pub const PITCH_MAX: f32 = std::f32::consts::FRAC_PI_2 - 0.001;

const HEIGHT: f64 = 1.8;
const HALF_WIDTH: f64 = 0.3;
/// Bodies stop this far short of a face, so that rounding never puts them inside it.
const SKIN: f64 = 1e-4;

// In voxels and seconds. A jump clears one voxel and a little.
const GRAVITY: f64 = 30.0;
const JUMP_SPEED: f64 = 9.0;
const WALK_SPEED: f64 = 5.0;
const FLY_SPEED: f64 = 12.0;
const SPRINT_FACTOR: f64 = 1.7;
/// Under one voxel a step, so that nothing is passed through.
const FALL_SPEED_MAX: f64 = 50.0;
/// A body that falls this far below everything is brought back.
const ABYSS_DEPTH: f64 = 48.0;

/// Where a player looks, in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// 0 faces -z, and it grows to the left.
    pub yaw: f32,
    /// 0 is level, and it grows upward.
    pub pitch: f32,
}

impl Look {
    /// The line of sight, as a unit vector.
    pub fn direction(self) -> DVec3 {
        let (rise, run) = f64::from(self.pitch).sin_cos();
        self.ahead() * run + DVec3::Y * rise
    }

    /// Level and straight ahead.
    pub fn ahead(self) -> DVec3 {
        let (sin, cos) = f64::from(self.yaw).sin_cos();
        DVec3::new(-sin, 0.0, -cos)
    }

    /// Level and to the right.
    pub fn right(self) -> DVec3 {
        self.ahead().cross(DVec3::Y)
    }
}

/// What a player is asking their body to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// Where they look.
    pub look: Look,
    /// To the right and ahead, each from -1 to 1.
    pub walk: DVec2,
    /// Jump, or rise in flight.
    pub up: bool,
    /// Sink in flight, or run on foot.
    pub down: bool,
    /// Go faster.
    pub sprint: bool,
    /// How much faster than usual to fly: 1 is twice as fast, and -0.5 half.
    pub flight_gain: f64,
}

/// A player's body: a box that solid voxels stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// The middle of the soles.
    pub feet: DVec3,
    /// Whether gravity is off.
    pub is_flying: bool,
    velocity: DVec3,
    is_standing: bool,
    /// The last place stood or flown at: where a fall into the abyss ends.
    refuge: DVec3,
}

impl Body {
    /// A body at rest.
    pub fn new(feet: DVec3, is_flying: bool) -> Self {
        Self { feet, is_flying, velocity: DVec3::ZERO, is_standing: false, refuge: feet }
    }

    /// Where the player sees from.
    pub fn eye(&self) -> DVec3 {
        self.feet + DVec3::Y * EYE_HEIGHT
    }

    /// The voxels that the body is in.
    pub fn bounds(&self) -> Bounds {
        bounds_at(self.feet)
    }

    /// Moves on by [`STEP_SECONDS`].
    pub fn step(&mut self, world: &World, controls: &Controls) {
        if is_blocked(world, self.feet) {
            self.feet = lift_clear(world, self.feet);
            self.velocity = DVec3::ZERO;
        }
        self.accelerate(controls);
        self.is_standing = false;
        // Height first, so that a jump onto a ledge clears it before moving over it.
        self.slide(world, 1);
        self.is_flying &= !self.is_standing;
        // Noted before the step sideways, which may be the one over the edge.
        if self.is_standing || self.is_flying {
            self.refuge = self.feet;
        }
        self.slide(world, 0);
        self.slide(world, 2);
        let edge = f64::from(COORDINATE_MAX);
        self.feet =
            self.feet.clamp(DVec3::splat(-edge - 2.0 * ABYSS_DEPTH), DVec3::splat(edge + 2.0));

        if !self.is_flying && self.feet.y < bottom(world) - ABYSS_DEPTH {
            let has_footing = is_blocked(world, self.refuge - DVec3::Y * 0.5);
            *self = Self::new(self.refuge, !has_footing);
        }
    }

    fn accelerate(&mut self, controls: &Controls) {
        let walk = controls.walk.clamp_length_max(1.0);
        let heading = controls.look.right() * walk.x + controls.look.ahead() * walk.y;
        let is_sprinting = controls.sprint || (controls.down && !self.is_flying);
        let haste = if is_sprinting { SPRINT_FACTOR } else { 1.0 };
        if self.is_flying {
            let rise = f64::from(i8::from(controls.up) - i8::from(controls.down)) * 0.75;
            let speed = (FLY_SPEED * haste * (1.0 + controls.flight_gain)).min(FALL_SPEED_MAX);
            self.velocity = self.velocity.lerp((heading + DVec3::Y * rise) * speed, 0.2);
        } else {
            let rise = match self.is_standing && controls.up {
                true => JUMP_SPEED,
                false => (self.velocity.y - GRAVITY * STEP_SECONDS).max(-FALL_SPEED_MAX),
            };
            let grip = if self.is_standing { 0.3 } else { 0.12 };
            self.velocity = self.velocity.lerp(heading * WALK_SPEED * haste, grip).with_y(rise);
        }
        // Coming to a true stop is what lets an idle page stop drawing.
        let is_creeping = self.velocity.abs().cmplt(DVec3::splat(0.005));
        self.velocity = DVec3::select(is_creeping, DVec3::ZERO, self.velocity);
    }

    fn slide(&mut self, world: &World, axis: usize) {
        let speed = self.velocity[axis];
        let mut to = self.feet;
        to[axis] += speed * STEP_SECONDS;
        if speed != 0.0 && is_blocked(world, to) {
            let (below, above) = if axis == 1 { (0.0, HEIGHT) } else { (HALF_WIDTH, HALF_WIDTH) };
            to[axis] = match speed > 0.0 {
                true => (to[axis] + above).floor() - above,
                false => (to[axis] - below).ceil() + below,
            };
            self.is_standing |= axis == 1 && speed < 0.0;
            self.velocity[axis] = 0.0;
        }
        self.feet = to;
    }
}

fn bounds_at(feet: DVec3) -> Bounds {
    let low = feet - DVec3::new(HALF_WIDTH, 0.0, HALF_WIDTH) + SKIN;
    let high = feet + DVec3::new(HALF_WIDTH, HEIGHT, HALF_WIDTH) - SKIN;
    Bounds::new(WorldPos::containing(low), WorldPos::containing(high))
}

/// Whether a body with these feet would be in a solid voxel.
pub fn is_blocked(world: &World, feet: DVec3) -> bool {
    bounds_at(feet).voxels().any(|at| world.get(at).is_solid())
}

/// The nearest place at or above `feet` that has room for a body.
pub fn lift_clear(world: &World, mut feet: DVec3) -> DVec3 {
    while is_blocked(world, feet) {
        feet.y = feet.y.floor() + 1.0;
    }
    feet
}

/// The height below which there is nothing to land on.
fn bottom(world: &World) -> f64 {
    let built = world.extent().map(|extent| extent.min().y);
    f64::from(match world.ground().kind {
        GroundKind::Void => built.unwrap_or(Ground::FLOOR),
        _ => built.unwrap_or(Ground::FLOOR).min(Ground::FLOOR),
    })
}
