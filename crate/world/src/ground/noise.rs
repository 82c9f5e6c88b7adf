//! Randomness from places, in integers, so that every machine gets the same.

/// Fractions are in this many parts.
pub const ONE: i32 = 4096;

/// Well-mixed bits for a point of a grid.
pub fn hash(seed: u32, x: i32, z: i32) -> u32 {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    let bits = mix(mix(mix(seed ^ 0x9e37_79b9).wrapping_add(x as u32)).wrapping_add(z as u32));
    let bits = mix(mix(bits));
    bits ^ bits >> 16
}

/// From -2048 to 2047, changing smoothly over about `1 << scale` steps.
// Inlined, the scale is a constant, and the divisions become shifts.
#[inline(always)]
pub fn smooth(seed: u32, x: i32, z: i32, scale: u32) -> i32 {
    let corner = |east, south| (hash(seed, (x >> scale) + east, (z >> scale) + south) >> 20) as i32;
    let (within, side) = ((1 << scale) - 1, 1 << scale);
    let (east, south) = (ease(x & within, side), ease(z & within, side));
    let north_row = blend(corner(0, 0), corner(1, 0), east);
    blend(north_row, blend(corner(0, 1), corner(1, 1), east), south) - ONE / 2
}

/// A weight for [`blend`] that rises in an S as `part` goes from 0 to `whole`.
#[inline]
pub fn ease(part: i32, whole: i32) -> i32 {
    let fraction = part.clamp(0, whole) * ONE / whole;
    fraction * fraction / ONE * (3 * ONE - 2 * fraction) / ONE
}

/// Between two values, by a weight from [`ease`].
pub fn blend(from: i32, to: i32, weight: i32) -> i32 {
    from + (to - from) * weight / ONE
}
