//! Moving the avatar. It has no body: it neither falls nor collides.

use std::f32::consts::TAU;
use std::time::Instant;

use cairn_sync::Presence;
use cairn_world::WorldPos;
use cairn_world::physics::PITCH_MAX;

use super::Bot;
use crate::{Error, Look};

/// In voxels a second, as a player walks.
const WALK_SPEED: f64 = 5.0;

/// The avatar. It stays where it is put, and neither falls nor collides.
impl Bot {
    /// Where its feet are. It starts beside a player.
    pub fn position(&self) -> [f64; 3] {
        self.with_avatar(|avatar| avatar.feet)
    }

    /// Puts its feet at a place at once. The middle of voxel `[0, 0, 0]`'s top is `[0.5, 1.0, 0.5]`.
    pub fn go_to(&self, feet: [f64; 3]) -> Result<(), Error> {
        check(feet)?;
        self.with_avatar(|avatar| avatar.feet = feet);
        Ok(())
    }

    /// Where it looks.
    pub fn look(&self) -> Look {
        self.with_avatar(|avatar| avatar.look)
    }

    /// Turns it to a direction. The pitch stops just short of straight up or down.
    pub fn turn_to(&self, Look { yaw, pitch }: Look) -> Result<(), Error> {
        if !yaw.is_finite() || pitch.is_nan() {
            return Err(Error::invalid("an angle must be a number of radians"));
        }
        let look = Look { yaw: yaw % TAU, pitch: pitch.clamp(-PITCH_MAX, PITCH_MAX) };
        self.with_avatar(|avatar| avatar.look = look);
        Ok(())
    }

    /// Turns it to face a place.
    pub fn look_at(&self, point: [f64; 3]) -> Result<(), Error> {
        check(point)?;
        self.with_avatar(|avatar| {
            let [x, y, z] = [0, 1, 2].map(|axis| point[axis] - avatar.feet[axis]);
            let rise = y - cairn_world::physics::EYE_HEIGHT;
            if x != 0.0 || z != 0.0 {
                avatar.look.yaw = f64::atan2(-x, -z) as f32;
            }
            avatar.look.pitch = (rise.atan2(x.hypot(z)) as f32).clamp(-PITCH_MAX, PITCH_MAX);
        });
        Ok(())
    }

    /// Walks in a straight line, at a player's pace of five voxels a second.
    pub async fn walk_to(&self, feet: [f64; 3]) -> Result<(), Error> {
        self.look_at(feet)?;
        self.with_avatar(|avatar| avatar.look.pitch = 0.0);
        let (from, started) = (self.position(), Instant::now());
        let [x, y, z] = [0, 1, 2].map(|axis| feet[axis] - from[axis]);
        let seconds = x.hypot(y).hypot(z) / WALK_SPEED;
        while started.elapsed().as_secs_f64() < seconds {
            let share = (started.elapsed().as_secs_f64() / seconds).min(1.0);
            self.go_to([0, 1, 2].map(|axis| from[axis] + (feet[axis] - from[axis]) * share))?;
            self.node.turn().await;
        }
        self.go_to(feet)
    }

    pub(super) fn with_avatar<T>(&self, use_avatar: impl FnOnce(&mut Presence) -> T) -> T {
        use_avatar(self.node.lock().avatar.as_mut().expect("a bot has a name, so an avatar"))
    }
}

fn check(point: [f64; 3]) -> Result<(), Error> {
    if point.iter().any(|coordinate| coordinate.is_nan()) {
        return Err(Error::invalid("a coordinate must be a number, not NaN"));
    }
    let [x, y, z] = point.map(|coordinate| coordinate.floor() as i64);
    WorldPos::checked(x, y, z).map(drop).map_err(Error::refused)
}
