//! How a player moves: walking, jumping, climbing, swimming and flying, at a fixed step.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::contact::{self, SKIN, Span};
use crate::{
    Bounds, COORDINATE_MAX, Face, Ground, GroundKind, Material, Shape, Voxel, World, WorldPos,
};

/// The time that one [`Body::step`] covers.
pub const STEP_SECONDS: f64 = 1.0 / 60.0;
/// How far the eyes are above the feet.
pub const EYE_HEIGHT: f64 = 1.62;
/// Just short of straight up, where a camera's sideways axis is lost.
pub const PITCH_MAX: f32 = std::f32::consts::FRAC_PI_2 - 0.001;

const HEIGHT: f64 = 1.8;
const HALF_WIDTH: f64 = 0.3;
/// What is walked up without a jump: a slab or a stair, and a bed, but no whole voxel.
const STEP_HEIGHT: f64 = 0.6;
/// A body swims once a liquid is this far up it, and floats with its head above the surface.
const WADING_DEPTH: f64 = 0.9;

// In voxels and seconds. A jump clears one voxel and a little.
const GRAVITY: f64 = 30.0;
const JUMP_SPEED: f64 = 9.0;
const WALK_SPEED: f64 = 5.0;
const FLY_SPEED: f64 = 12.0;
const SWIM_SPEED: f64 = 3.0;
const SINK_SPEED: f64 = 0.8;
const CLIMB_SPEED: f64 = 3.0;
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
    /// Go through shut doors and gates, for one who may not open them.
    pub passes_doors: bool,
}

/// A player's body: a box that the shapes of voxels stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// The middle of the soles.
    pub feet: DVec3,
    /// Whether gravity is off.
    pub is_flying: bool,
    velocity: DVec3,
    is_standing: bool,
    /// Whether the last step ran into something.
    is_pushing: bool,
    /// How far the eyes have yet to follow the feet up a step.
    crouch: f64,
    /// The last place stood or flown at: where a fall into the abyss ends.
    refuge: DVec3,
}

impl Body {
    /// A body at rest.
    pub fn new(feet: DVec3, is_flying: bool) -> Self {
        let (velocity, is_standing, is_pushing, crouch) = Default::default();
        Self { feet, is_flying, velocity, is_standing, is_pushing, crouch, refuge: feet }
    }

    /// Where the player sees from.
    pub fn eye(&self) -> DVec3 {
        self.feet + DVec3::Y * (EYE_HEIGHT - self.crouch)
    }

    /// The voxels that the body is in.
    pub fn bounds(&self) -> Bounds {
        contact::bounds_of(span_at(self.feet))
    }

    /// Whether a voxel at a place would be in the body, by more than it could step onto.
    pub fn is_hit_by(&self, world: &World, at: WorldPos, voxel: Voxel) -> bool {
        let [min, max] = span_at(self.feet);
        let above_soles = [min + DVec3::Y * 0.25, max];
        contact::stops(voxel, false)
            && contact::outline(world, at, voxel)
                .iter()
                .any(|&it| contact::overlap(above_soles, it))
    }

    /// Whether it is on its feet.
    pub fn is_standing(&self) -> bool {
        self.is_standing
    }

    /// Moves on by [`STEP_SECONDS`].
    pub fn step(&mut self, world: &World, controls: &Controls) {
        let room = Room { world, passes_doors: controls.passes_doors };
        if !room.obstacles(self.feet).is_empty() {
            (self.feet, self.velocity) = (room.way_out(self.feet), DVec3::ZERO);
        }
        self.accelerate(world, controls);
        (self.is_standing, self.is_pushing) = (false, false);
        self.crouch = (self.crouch * 0.8 - 0.004).max(0.0);
        // Height first, so that a jump onto a ledge clears it before moving over it.
        self.slide(room, 1);
        self.is_flying &= !self.is_standing;
        // Noted before the step sideways, which may be the one over the edge.
        if self.is_standing || self.is_flying {
            self.refuge = self.feet;
        }
        self.slide(room, 0);
        self.slide(room, 2);
        let edge = f64::from(COORDINATE_MAX);
        self.feet =
            self.feet.clamp(DVec3::splat(-edge - 2.0 * ABYSS_DEPTH), DVec3::splat(edge + 2.0));

        if !self.is_flying && self.feet.y < bottom(world) - ABYSS_DEPTH {
            let has_footing = is_blocked(world, self.refuge - DVec3::Y * 0.5);
            *self = Self::new(self.refuge, !has_footing);
        }
    }

    fn accelerate(&mut self, world: &World, controls: &Controls) {
        let walk = controls.walk.clamp_length_max(1.0);
        let heading = controls.look.right() * walk.x + controls.look.ahead() * walk.y;
        let is_sprinting = controls.sprint || (controls.down && !self.is_flying);
        let haste = if is_sprinting { SPRINT_FACTOR } else { 1.0 };
        let lift = f64::from(i8::from(controls.up) - i8::from(controls.down));
        let is_wet =
            |up| contact::liquid(world, WorldPos::containing(self.feet + DVec3::Y * up)).is_some();
        let is_at_bank = self.is_pushing && controls.up && is_wet(SKIN) && !is_wet(EYE_HEIGHT);
        if self.is_flying {
            let rise = lift * 0.75;
            let speed = (FLY_SPEED * haste * (1.0 + controls.flight_gain)).min(FALL_SPEED_MAX);
            self.velocity = self.velocity.lerp((heading + DVec3::Y * rise) * speed, 0.2);
        } else if is_wet(WADING_DEPTH) && !is_at_bank {
            let dive = controls.look.direction().y * walk.y * SWIM_SPEED - SINK_SPEED;
            let rise = if controls.up == controls.down { dive } else { lift * SWIM_SPEED };
            self.velocity = self.velocity.lerp((heading * SWIM_SPEED).with_y(rise), 0.12);
        } else {
            let is_climbing = is_climbable(world, WorldPos::containing(self.feet + SKIN));
            let fall = self.velocity.y - GRAVITY * STEP_SECONDS;
            let rise = match is_climbing {
                true if controls.up || self.is_pushing => CLIMB_SPEED,
                true if controls.down => 0.0,
                true => fall.max(-CLIMB_SPEED),
                false if self.is_standing && controls.up || is_at_bank => JUMP_SPEED,
                false => fall.max(-FALL_SPEED_MAX),
            };
            let grip = if self.is_standing || is_climbing { 0.3 } else { 0.12 };
            self.velocity = self.velocity.lerp(heading * WALK_SPEED * haste, grip).with_y(rise);
        }
        // Coming to a true stop is what lets an idle page stop drawing.
        let is_creeping = self.velocity.abs().cmplt(DVec3::splat(0.005));
        self.velocity = DVec3::select(is_creeping, DVec3::ZERO, self.velocity);
    }

    fn slide(&mut self, room: Room, axis: usize) {
        let speed = self.velocity[axis];
        let mut to = self.feet;
        to[axis] += speed * STEP_SECONDS;
        // All the way, or a fall would pass through a carpet.
        let swept = [span_at(self.feet.min(to))[0], span_at(self.feet.max(to))[1]];
        let obstacles = contact::obstacles(room.world, swept, room.passes_doors);
        let top = obstacles.iter().map(|it| it[1].y).fold(self.feet.y, f64::max);
        if obstacles.is_empty() {
            self.feet = to;
        } else if axis != 1
            && (self.is_standing || self.is_flying)
            && top - self.feet.y <= STEP_HEIGHT
            && room.obstacles(to.with_y(top)).is_empty()
        {
            self.crouch = (self.crouch + top - self.feet.y).min(STEP_HEIGHT);
            self.feet = to.with_y(top);
        } else {
            let (below, above) = if axis == 1 { (0.0, HEIGHT) } else { (HALF_WIDTH, HALF_WIDTH) };
            self.feet[axis] =
                obstacles.iter().fold(to[axis], |reach, [min, max]| match speed > 0.0 {
                    true => reach.min(min[axis] - above),
                    false => reach.max(max[axis] + below),
                });
            self.is_standing |= axis == 1 && speed < 0.0;
            self.is_pushing |= axis != 1;
            self.velocity[axis] = 0.0;
        }
    }
}

/// A world, as one body finds it.
#[derive(Clone, Copy)]
struct Room<'a> {
    world: &'a World,
    passes_doors: bool,
}

impl Room<'_> {
    fn obstacles(self, feet: DVec3) -> Vec<Span> {
        contact::obstacles(self.world, span_at(feet), self.passes_doors)
    }

    /// A door that swings into a body pushes it aside. Anything else lifts it.
    fn way_out(self, feet: DVec3) -> DVec3 {
        let lifted = self.lift_clear(feet);
        let is_thin = |[min, max]: &Span| (max - min).with_y(1.0).min_element() < 0.5;
        let may_shove = lifted.y - feet.y > STEP_HEIGHT && self.obstacles(feet).iter().all(is_thin);
        let shoves = (1..8)
            .flat_map(|far| Face::LEVEL.map(|it| it.normal().as_dvec3() * f64::from(far) / 8.0));
        let mut aside = shoves.filter(|_| may_shove).map(|shove| feet + shove);
        aside.find(|&feet| self.obstacles(feet).is_empty()).unwrap_or(lifted)
    }

    fn lift_clear(self, mut feet: DVec3) -> DVec3 {
        while let Some(top) = self.obstacles(feet).iter().map(|it| it[1].y).reduce(f64::max) {
            feet.y = top;
        }
        feet
    }
}

fn span_at(feet: DVec3) -> Span {
    [
        feet - DVec3::new(HALF_WIDTH, 0.0, HALF_WIDTH),
        feet + DVec3::new(HALF_WIDTH, HEIGHT, HALF_WIDTH),
    ]
}

/// A ladder, an open hatch above one, or a creeper on a wall.
fn is_climbable(world: &World, at: WorldPos) -> bool {
    world.get(at).block().is_some_and(|it| match it.shape {
        Shape::Sheet => it.material == Material::Leaves && it.pose.facing.axis() != 1,
        Shape::Trapdoor if it.pose.is_open => {
            world.get(at.offset(Face::Down.normal())).shape() == Some(Shape::Ladder)
        }
        shape => shape == Shape::Ladder,
    })
}

/// Whether a body with these feet would be in something that stops it.
pub fn is_blocked(world: &World, feet: DVec3) -> bool {
    !Room { world, passes_doors: false }.obstacles(feet).is_empty()
}

/// The nearest place at or above `feet` that has room for a body.
pub fn lift_clear(world: &World, feet: DVec3) -> DVec3 {
    Room { world, passes_doors: false }.lift_clear(feet)
}

/// The height below which there is nothing to land on.
fn bottom(world: &World) -> f64 {
    let built = world.extent().map(|extent| extent.min().y);
    f64::from(match world.ground().kind {
        GroundKind::Void => built.unwrap_or(Ground::FLOOR),
        _ => built.unwrap_or(Ground::FLOOR).min(Ground::FLOOR),
    })
}
