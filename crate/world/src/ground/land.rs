//! The lie of the land: plains, hills and ponds, one column at a time.

use super::noise::{ONE, blend, ease, smooth};
use crate::{Kind, Voxel};

/// The height of the plain's grass.
pub const PLAIN_Y: i32 = 7;
pub const WATER_Y: i32 = PLAIN_Y - 1;
/// Leaves room for the tallest tree under the ceiling.
const HILL_HEIGHT_MAX: i32 = 12;
const POND_DEPTH_MAX: i32 = 4;

// Relief is one smooth number. All of it between the shore and the foot of the hills is level,
// which is what gives wide plains.
const HILL_RELIEF: i32 = 200;
const SHORE_RELIEF: i32 = -900;
const RELIEF_PER_VOXEL: i32 = 170;

const DIRT: Voxel = Voxel::new(Kind::Matte, 0x96_6c48);
const SAND: Voxel = Voxel::new(Kind::Matte, 0xd9_c596);
const STONE: Voxel = Voxel::new(Kind::Matte, 0x8c_8f96);
pub(crate) const WATER: Voxel = Voxel::new(Kind::Glass, 0x1c_98d8);

/// Drier with height. Terraces never share a quad, so this costs the mesher nothing.
fn grass(rise: i32) -> Voxel {
    Voxel::new(Kind::Matte, 0x72_b14e + 0x04_0100 * rise as u32)
}

pub(super) fn voxels() -> impl Iterator<Item = (&'static str, Voxel)> {
    let grasses = (0..=HILL_HEIGHT_MAX).map(|rise| ("grass_block", grass(rise)));
    grasses.chain([("dirt", DIRT), ("sand", SAND), ("stone", STONE), ("water", WATER)])
}

/// The land at one x and z.
#[derive(Clone, Copy)]
pub struct Column {
    /// The height of the highest opaque voxel.
    pub surface_y: i32,
    /// Whether it is shore, pond or trail, where nothing grows.
    pub is_sandy: bool,
}

impl Column {
    pub const PLAIN: Self = Self { surface_y: PLAIN_Y, is_sandy: false };

    pub fn of_meadow(seed: u32, x: i32, z: i32) -> Self {
        let relief = relief(seed, x, z);
        let rise = match relief {
            HILL_RELIEF.. => ((relief - HILL_RELIEF) / RELIEF_PER_VOXEL).min(HILL_HEIGHT_MAX),
            SHORE_RELIEF.. => 0,
            _ => ((relief - SHORE_RELIEF) / RELIEF_PER_VOXEL).max(-1 - POND_DEPTH_MAX),
        };
        Self { surface_y: PLAIN_Y + rise, is_sandy: relief < SHORE_RELIEF || is_trail(x, z) }
    }

    pub fn get(self, y: i32) -> Voxel {
        match self.surface_y - y {
            ..0 if y <= WATER_Y => WATER,
            ..0 => Voxel::AIR,
            0..=1 if self.is_sandy => SAND,
            0 => grass(y - PLAIN_Y),
            4.. => STONE,
            _ => DIRT,
        }
    }
}

/// A worn way that winds from the origin, past the cairn, to the pond.
fn is_trail(x: i32, z: i32) -> bool {
    const WEST_EDGES: [i32; 22] =
        [0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, -1, -1, -1, -1, -1, 0, 0, 1, 2, 3, 4];
    let west_edge = WEST_EDGES.get((-1 - z) as usize);
    west_edge.is_some_and(|&west| (west..west + 2).contains(&x))
}

/// How far a place is from a centre, in sixteenths of a voxel. It stops growing a long way off.
pub fn distance_16ths(x: i32, z: i32, centre: (i32, i32)) -> i32 {
    let square = |along: i32| (along.clamp(-1024, 1024) * 16).pow(2);
    (square(x - centre.0) + square(z - centre.1)).isqrt()
}

fn relief(seed: u32, x: i32, z: i32) -> i32 {
    // Each layer is turned by its own angle, which hides the grid that the noise is made on.
    let broad = smooth(seed, 4 * x + 3 * z, 4 * z - 3 * x, 9);
    let rolling = smooth(seed ^ 1, 2 * x - z, 2 * z + x, 6);
    let ragged = smooth(seed ^ 2, x + z, z - x, 3);
    let wild = broad + rolling / 3 + ragged / 40;
    if x.abs().max(z.abs()) > 128 {
        return wild;
    }

    // Whatever the seed, the first view has a pond to the right and hills behind the cairn.
    let outside = |centre: (i32, i32), from: i32, to: i32| {
        // Most places are past the rim, and need no square root.
        match (x - centre.0).pow(2) + (z - centre.1).pow(2) >= to * to {
            true => ONE,
            false => ease(distance_16ths(x, z, centre) - from * 16, (to - from) * 16),
        }
    };
    let hills =
        blend(1900, 0, outside((-30, -56), 0, 46)) + blend(1500, 0, outside((38, -66), 0, 40));
    let home = blend(hills + rolling / 5 + ragged / 40, wild, outside((0, -24), 40, 100));
    let pond = blend(0, outside((12, -23), 0, 24), outside((25, -15), 0, 17));
    let home = blend(-1750, home, pond) + ragged / 20;
    blend(0, home, outside((0, 0), 11, 16))
}
