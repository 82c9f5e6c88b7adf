//! What a player is pointing at.

use glam::{DVec3, IVec3};

use crate::{World, WorldPos};

/// Where a ray meets a solid voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The voxel that was met.
    pub at: WorldPos,
    /// The face it was entered by, pointing out. Zero if the ray began inside it.
    pub normal: IVec3,
}

/// The first solid voxel within `reach` of `from`, along the unit vector `direction`.
pub fn cast(world: &World, from: DVec3, direction: DVec3, reach: f64) -> Option<Hit> {
    cast_to(from, direction, reach, |at| world.get(at).is_solid())
}

/// As [`cast`], for the first voxel for which `is_met` holds.
pub fn cast_to(
    from: DVec3,
    direction: DVec3,
    reach: f64,
    mut is_met: impl FnMut(WorldPos) -> bool,
) -> Option<Hit> {
    let step = direction.signum().as_ivec3();
    let per_voxel = direction.recip().abs();
    let behind = from - from.floor();
    let ahead = DVec3::select(step.cmpgt(IVec3::ZERO), 1.0 - behind, behind);
    // How far along the ray it next crosses a face, on each axis. 0 × ∞ would be NaN.
    let mut crossing =
        DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, ahead * per_voxel);

    let mut hit = Hit { at: WorldPos::containing(from), normal: IVec3::ZERO };
    while !is_met(hit.at) {
        let axis = crossing.min_position();
        if crossing[axis] > reach || crossing.is_nan() {
            return None;
        }
        crossing[axis] += per_voxel[axis];
        let across = IVec3::AXES[axis] * step;
        hit = Hit { at: hit.at.offset(across), normal: -across };
    }
    Some(hit)
}
