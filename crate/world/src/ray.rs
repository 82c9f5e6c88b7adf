//! What a player is pointing at.

use glam::{DVec3, IVec3};

use crate::contact::{self, Span};
use crate::{Cuboid, World, WorldPos};

/// Where a ray meets a voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The voxel that was met.
    pub at: WorldPos,
    /// The face it was entered by, pointing out. Zero if the ray began inside it.
    pub normal: IVec3,
    /// Where in the voxel, in whole sixteenths from its lowest corner.
    pub point: IVec3,
}

impl Hit {
    /// In the middle of a voxel, by no face.
    pub const fn within(at: WorldPos) -> Self {
        Self { at, normal: IVec3::ZERO, point: IVec3::splat(8) }
    }
}

/// The first shape within `reach` of `from`, along the unit vector `direction`. It sees through
/// liquids, and meets the surface of one only if nothing is behind that.
pub fn cast(world: &World, from: DVec3, direction: DVec3, reach: f64) -> Option<Hit> {
    let (mut met, mut surface) = (None, None);
    let is_submerged = contact::liquid(world, WorldPos::containing(from)).is_some();
    let hit = |at: WorldPos, spans: &[Span]| {
        let entries = spans.iter().filter_map(|&span| entry(span, from, direction));
        let (distance, normal) = entries.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let point = (from + direction * distance - at.vector().as_dvec3()) * 16.0;
        Some(Hit { at, normal, point: point.as_ivec3() }).filter(|_| distance <= reach)
    };
    cast_to(from, direction, reach, |at| {
        let voxel = world.get(at);
        let spans = contact::outline(world, at, voxel);
        if voxel.is_solid() && spans.is_empty() && !is_submerged {
            surface = surface.or_else(|| hit(at, &[Cuboid::WHOLE.corners(at)]));
        }
        met = hit(at, &spans);
        met.is_some()
    });
    met.or(surface)
}

/// How far along a ray it enters a box, and by which face.
fn entry([min, max]: Span, from: DVec3, direction: DVec3) -> Option<(f64, IVec3)> {
    let (mut near, mut far, mut normal) = (0.0, f64::INFINITY, IVec3::ZERO);
    for axis in 0..3 {
        let [low, high] = [min, max].map(|it| it[axis] - from[axis]);
        if direction[axis] == 0.0 {
            (low <= 0.0 && high >= 0.0).then_some(())?;
            continue;
        }
        let [low, high] = [low, high].map(|it| it / direction[axis]);
        if low.min(high) > near {
            (near, normal) = (low.min(high), IVec3::AXES[axis] * -direction[axis].signum() as i32);
        }
        far = far.min(low.max(high));
    }
    // A ray along an edge must not slip between two voxels.
    (near <= far + 1e-9).then_some((near, normal))
}

/// The first place along a ray for which `is_met` holds, whatever is in it.
pub fn cast_to(
    from: DVec3,
    direction: DVec3,
    reach: f64,
    mut is_met: impl FnMut(WorldPos) -> bool,
) -> Option<WorldPos> {
    let step = direction.signum().as_ivec3();
    let per_voxel = direction.recip().abs();
    let behind = from - from.floor();
    let ahead = DVec3::select(step.cmpgt(IVec3::ZERO), 1.0 - behind, behind);
    // How far along the ray it next crosses a face, on each axis. 0 × ∞ would be NaN.
    let mut crossing =
        DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, ahead * per_voxel);

    let mut at = WorldPos::containing(from);
    while !is_met(at) {
        let axis = crossing.min_position();
        if crossing[axis] > reach || crossing.is_nan() {
            return None;
        }
        crossing[axis] += per_voxel[axis];
        at = at.offset(IVec3::AXES[axis] * step);
    }
    Some(at)
}
