//! Chance that goes by the place, so that a preview shows just what a tool will then do.

use cairn_world::WorldPos;
use glam::{DVec3, IVec3};

/// From 0 to under 1. Each `salt` gives other luck.
pub(crate) fn roll(at: WorldPos, salt: u32) -> f64 {
    let stir = |bits: u32, with: i32| {
        let bits = (bits ^ with as u32).wrapping_mul(0x9e37_79b1);
        (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    let bits = [at.x, at.y, at.z, 0].into_iter().fold(stir(1, salt as i32), stir);
    f64::from(bits) / 4_294_967_296.0
}

/// The same, but alike over about `size` voxels. It is spread about evenly.
pub(crate) fn patches(at: WorldPos, size: i32, salt: u32) -> f64 {
    let ease = |part: f64| part * part * (3.0 - 2.0 * part);
    let cell = at.vector().div_euclid(IVec3::splat(size));
    let within = (((at.vector() - cell * size).as_dvec3() + 0.5) / f64::from(size)).map(ease);
    let corner = |bits: i32| {
        let step = IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
        let weights = DVec3::select(step.cmpeq(IVec3::ONE), within, 1.0 - within);
        weights.element_product() * roll((cell + step).into(), salt)
    };
    // A blend of eight rolls crowds around a half, within about 0.41 of it.
    ease((((0..8).map(corner).sum::<f64>() - 0.5) / 0.83 + 0.5).clamp(0.0, 0.999))
}
