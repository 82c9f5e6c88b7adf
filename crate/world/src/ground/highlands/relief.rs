//! The large forms of the highlands: ranges, valleys, rivers and lakes.
//!
//! Fractions are in [`ONE`] parts, and heights in [`VOXEL`] parts above the plain.

use crate::ground::noise::{ONE, blend, ease};

pub const VOXEL: i32 = 256;
/// No peak is higher, and no lake deeper.
pub const HEIGHT_MAX: i32 = 264 * VOXEL;
pub const DEPTH_MAX: i32 = 7 * VOXEL;

/// The land at one point of the lattice.
#[derive(Clone, Copy, Default)]
pub struct Node {
    pub height: i32,
    /// How thickly trees stand. Below 0, there are next to none.
    pub woods: i32,
    /// Shifts the colour of the grass, the kinds of tree, and the lines of trees and snow.
    pub warmth: i32,
}

impl Node {
    #[inline(never)]
    pub fn at(seed: u32, x: i32, z: i32) -> Self {
        let noise = |layer: u32, (x, z), wavelength| wave(seed, layer, x, z, wavelength);
        let near = |(x, z): (i32, i32), centre: (i32, i32), from: i32, to: i32| {
            let (east, south) = ((x - centre.0).abs(), (z - centre.1).abs());
            match east.max(south) < to {
                true => ONE - ease((east * east + south * south).isqrt() - from, to - from),
                false => 0,
            }
        };
        // Noise that is read at a displaced point has no trace of its grid, and its rivers wind.
        let sway = [1, 2].map(|layer| noise(layer, (x, z), 230));
        let bent = (x + sway[0] / 80, z + sway[1] / 80);

        // Whatever the seed, the first view is from a plain, over a lake, to a range.
        let (home, view) = (near((x, z), (0, -20), 60, 800), near((x, z), (0, -900), 300, 1000));
        let uplift = blend(blend(noise(3, bent, 2200) + 1150, 2700, view), -500, home);
        let from_river =
            blend(noise(4, bent, 2300).abs(), 2000, view.max(near((x, z), (0, 0), 30, 300)));
        let valley = ease(from_river - 30, 1300);

        let rolling = noise(5, bent, 330) + noise(6, (x, z), 110) / 3;
        let lowland = (rolling + uplift / 2 + 1500) * 20 * VOXEL / ONE;
        let ruggedness = ease(uplift + 600, 3500) * (valley * 15 / 16 + ONE / 16) / ONE;
        let range = if ruggedness > 0 { ridges(seed, bent) * ruggedness / ONE } else { 0 };
        let height = lowland + range * (HEIGHT_MAX / VOXEL) / (ONE / VOXEL);
        let height = blend(height.min(-4 * VOXEL), height, ease(from_river - 10, 380));

        let ragged = rolling / 4 + sway[0] / 8;
        let shore = (x + rolling / 150, z + sway[1] / 200);
        let lake = (near(shore, (46, -86), 0, 96) + near(shore, (-28, -146), 0, 96)).min(ONE);
        let height = blend(height, 2 * VOXEL + ragged, near((x, z), (0, -40), 50, 170));
        let height = blend(height, -DEPTH_MAX + ragged, lake);
        Self {
            height: blend(height, VOXEL, near((x, z), (0, 0), 26, 48))
                .clamp(-DEPTH_MAX, HEIGHT_MAX),
            woods: noise(7, bent, 190) + sway[1] / 2,
            warmth: noise(8, (x, z), 700) + rolling / 4,
        }
    }
}

/// From 0 to about 1, with sharp crests. Each octave is as strong as the one before is high, which
/// leaves the hollows smooth, as if scree had filled them.
fn ridges(seed: u32, (x, z): (i32, i32)) -> i32 {
    let (mut sum, mut weight) = (0, ONE);
    for (layer, (wavelength, share)) in
        (9..).zip([(830, 470), (340, 290), (150, 150), (66, 70), (29, 30)])
    {
        let crest = (ONE - wave(seed, layer, x, z, wavelength).abs()).max(0);
        let crest = crest * crest / ONE * weight / ONE;
        sum += crest * share / 1024;
        weight = (crest * 3 / 2 + ONE / 8).min(ONE);
    }
    sum
}

/// Gradient noise from about -1 to 1. Each layer's grid is turned by an angle of its own.
#[inline(never)]
fn wave(seed: u32, layer: u32, x: i32, z: i32, wavelength: i32) -> i32 {
    const TURNS: [(i64, i64); 5] = [(60, 22), (50, -40), (31, 56), (63, -11), (44, 46)];
    let (cos, sin) = TURNS[layer as usize % TURNS.len()];
    let (x, z, scale) = (i64::from(x), i64::from(z), i64::from((1 << 22) / wavelength));
    let seed = scramble(scramble(seed).wrapping_add(layer));
    // Noise is 0 at the points of its grid, which must not all meet at the origin.
    let east = (((x * cos + z * sin) * scale) >> 16) + i64::from(seed & 0xfff);
    let south = (((z * cos - x * sin) * scale) >> 16) + i64::from(seed >> 20);
    let (cell, within) =
        ([east, south].map(|it| (it >> 12) as u32), [east, south].map(|it| it as i32 & 0xfff));
    let corner = |east: u32, south: u32| {
        let bits = scatter(seed, cell[0].wrapping_add(east), cell[1].wrapping_add(south));
        let slope = |shift: u32, along: i32| i32::from((bits >> shift) as i8) * along;
        (slope(24, within[0] - east as i32 * ONE) + slope(16, within[1] - south as i32 * ONE)) >> 6
    };
    let [across, down] = within.map(|it| ease(it, ONE));
    blend(
        blend(corner(0, 0), corner(1, 0), across),
        blend(corner(0, 1), corner(1, 1), across),
        down,
    )
}

/// Two numbers from -2048 to 2047, which change over a few voxels.
pub fn grains(seed: u32, x: i32, z: i32) -> [i32; 2] {
    let (east, south) = (2 * x + z, 2 * z - x);
    let corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
        .map(|(x, z)| scatter(seed, ((east >> 4) + x) as u32, ((south >> 4) + z) as u32));
    let between = |from: i32, to: i32, along: i32| from * (16 - (along & 15)) + to * (along & 15);
    [24, 16].map(|shift| {
        let [a, b, c, d] = corners.map(|bits| i32::from((bits >> shift) as i8));
        between(between(a, b, east), between(c, d, east), south) >> 4
    })
}

/// Bits for a point of a grid, of which the upper half is well mixed.
fn scatter(seed: u32, x: u32, z: u32) -> u32 {
    scramble(seed ^ x.wrapping_mul(0x9e37_79b1) ^ z.wrapping_mul(0x85eb_ca77))
}

fn scramble(bits: u32) -> u32 {
    let bits = (bits ^ bits >> 16).wrapping_mul(0x2c1b_3c6d);
    (bits ^ bits >> 14).wrapping_mul(0x297a_2d39)
}
