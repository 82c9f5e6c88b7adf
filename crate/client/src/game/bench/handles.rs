//! The handles on a box's faces: which one is pointed at, and how far it has been pulled.

use cairn_world::{Bounds, Face};
use glam::DVec3;

use super::pose::Pose;
use crate::scene::{HANDLE_RADIANS, handle_place};

/// A pull along the line of sight could mean any distance.
const SINE_MIN: f64 = 0.1;
const PULL_MAX: f64 = 1024.0;

/// The one that is pointed at. It is easier to hit than it looks.
pub(super) fn pointed(bounds: Bounds, pose: Pose) -> Option<Face> {
    let nearness = |face| (handle_place(bounds, face) - pose.eye).normalize_or_zero().dot(pose.way);
    let best = Face::ALL.into_iter().max_by(|&a, &b| nearness(a).total_cmp(&nearness(b)))?;
    (nearness(best) > (1.5 * HANDLE_RADIANS).cos()).then_some(best)
}

#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub face: Face,
    /// Where the handle was taken hold of.
    start: DVec3,
}

impl Pull {
    pub fn new(bounds: Bounds, face: Face, pose: Pose) -> Self {
        let pull = Self { face, start: handle_place(bounds, face) };
        Self {
            face,
            start: pull.start + face.normal().as_dvec3() * pull.along(pose).unwrap_or(0.0),
        }
    }

    /// How many voxels outward it is now, if the aim tells.
    pub fn voxels(self, pose: Pose) -> Option<i32> {
        self.along(pose).map(|it| it.clamp(-PULL_MAX, PULL_MAX).round() as i32)
    }

    /// To the point of the handle's axis that is nearest to the line of sight, if that is ahead.
    fn along(self, Pose { eye, way, .. }: Pose) -> Option<f64> {
        let (axis, to_eye) = (self.face.normal().as_dvec3(), eye - self.start);
        let cosine = axis.dot(way);
        let square = Some(1.0 - cosine * cosine).filter(|&it| it > SINE_MIN * SINE_MIN)?;
        let along = (to_eye.dot(axis) - cosine * to_eye.dot(way)) / square;
        ((axis * along - to_eye).dot(way) > 0.0).then_some(along)
    }
}
