//! What patterns are drawn with. All of it repeats with the tile.

use super::{SIDE, Texel};

const PERIOD: i32 = SIDE as i32;

/// A point of a pattern.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    /// How bright it is, around 1.
    tone: f32,
    /// A colour of its own, and how much of the tint that replaces.
    rgb: u32,
    share: f32,
}

impl Ink {
    /// The tint, lighter or darker by some percent.
    pub fn tint(percent: f32) -> Self {
        Self { tone: 1.0 + percent / 100.0, rgb: 0, share: 0.0 }
    }

    /// The same, with a share of another colour.
    pub fn mixed(self, rgb: u32, share: f32) -> Self {
        Self { rgb, share, ..self }
    }

    pub fn texel(self) -> Texel {
        let [_, red, green, blue] =
            self.rgb.to_be_bytes().map(|it| (f32::from(it) * self.share * self.tone) as u8);
        [red, green, blue, (128.0 * (1.0 - self.share) * self.tone) as u8]
    }
}

/// From -1 to 1, and unrelated to its neighbours.
#[inline(never)]
pub(super) fn speck(x: i32, y: i32, seed: i32) -> f32 {
    let mut bits = ((x & (PERIOD - 1)) + (y & (PERIOD - 1)) * PERIOD + seed * 1031) as u32;
    for _ in 0..3 {
        bits = (bits ^ bits >> 15).wrapping_add(0x9e37_79b9).wrapping_mul(0x2c1b_3c6d);
    }
    (bits >> 16) as f32 / 32768.0 - 1.0
}

/// From -1 to 1, in blotches of a size that divides the tile.
#[inline(never)]
pub(super) fn cloud(x: i32, y: i32, [width, height]: [i32; 2], seed: i32) -> f32 {
    let (left, low) = (x - x.rem_euclid(width), y - y.rem_euclid(height));
    let blend = |a: f32, b: f32, part: i32, whole: i32| a + (b - a) * part as f32 / whole as f32;
    let row = |y| blend(speck(left, y, seed), speck(left + width, y, seed), x - left, width);
    blend(row(low), row(low + height), y - low, height)
}

/// The piece that a point is in, of those that a surface is laid with.
pub(super) struct Piece {
    /// From -1 to 1, and the same all over it.
    pub shade: f32,
    /// Whether the point is in the joint between two.
    pub is_joint: bool,
    /// 1 along its upper edge, and -1 along its lower.
    pub relief: f32,
}

/// Rows of oblongs, each row shifted from the last.
#[inline(never)]
pub(super) fn courses(x: i32, y: i32, [width, height]: [i32; 2], shift: i32) -> Piece {
    let x = x + y / height * shift;
    let (across, up) = (x % width, y % height);
    let relief = i32::from(up == height - 1) - i32::from(up == 1 && height > 4);
    Piece {
        shade: speck(x - across, y - up, 1),
        is_joint: across == 0 || up == 0,
        relief: relief as f32,
    }
}

/// Rounded stones, about `size` across.
#[inline(never)]
pub(super) fn stones(x: i32, y: i32, size: i32) -> Piece {
    let (mut nearest, mut second, mut shade, mut rise) = (f32::MAX, f32::MAX, 0.0, 0.0);
    for cell in 0..9 {
        let [left, low] =
            [(x, cell % 3), (y, cell / 3)].map(|(at, step)| (at / size + step - 1) * size);
        let from_middle = |at: i32, edge: i32, seed| {
            (at - edge) as f32 - size as f32 * (0.5 + 0.42 * speck(left, low, seed))
        };
        let (across, up) = (from_middle(x, left, 2), from_middle(y, low, 3));
        let distance = (across * across + up * up).sqrt();
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, shade, rise) = (distance, speck(left, low, 4), up);
        }
    }
    Piece {
        shade,
        is_joint: second - nearest < size as f32 / 8.0,
        relief: 2.0 * rise / size as f32,
    }
}
