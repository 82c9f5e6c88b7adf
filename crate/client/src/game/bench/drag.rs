//! What goes on while a button is down: a handle is pulled, or a brush makes its dabs.

use cairn_world::WorldPos;
use glam::IVec3;

use super::handles::Pull;
use super::pose::Pose;

/// A brush that is held still works again after this. It is longer than a slow click.
const DWELL_MS: u64 = 350;

pub(super) enum Drag {
    /// With the corners of the selection as they were.
    Resizing(Pull, [Option<WorldPos>; 2]),
    /// With how far what is held had been nudged.
    Carrying(Pull, IVec3),
    Stroke(Stroke),
}

pub(super) struct Stroke {
    /// The height at which it began.
    pub level: i32,
    last: Pose,
    last_ms: u64,
}

impl Stroke {
    pub fn new(pose: Pose, now_ms: u64) -> Self {
        Self { level: pose.hit.at.y, last: pose, last_ms: now_ms }
    }

    /// Whether a dab is due. Land that rises toward the eye is not taken for a move of the hand.
    pub fn advance(&mut self, pose: Pose, radius: i32, now_ms: u64) -> bool {
        let has_turned = (pose.eye, pose.way) != (self.last.eye, self.last.way);
        let moved = (pose.hit.at.vector() - self.last.hit.at.vector()).abs().max_element();
        let is_due = has_turned && moved > radius / 3 || now_ms >= self.last_ms + DWELL_MS;
        if is_due {
            (self.last, self.last_ms) = (pose, now_ms);
        }
        is_due
    }
}
