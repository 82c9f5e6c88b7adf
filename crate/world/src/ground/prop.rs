//! What stands on the land: trees, shrubs, rocks and the cairn.

use glam::IVec3;

use super::land::{Column, PLAIN_Y, distance_16ths};
use super::noise::{hash, smooth};
use crate::{Bounds, Kind, Material, Voxel, WorldPos};

/// The land is cut into square plots, each with one prop at most.
const PLOT_SIDE: i32 = 8;
/// How far a prop reaches sideways from its root.
pub const REACH: i32 = 4;
const HEIGHT_MAX: i32 = 12;
pub const SPRUCE_HEIGHT_MAX: i32 = 19;
/// Of 256. A plot whose luck is between these two is bare, whatever its land.
pub const TREE_ODDS_MAX: i32 = 150;
pub const SHRUB_LUCK: i32 = 234;
/// Circles where only the cairn stands: round the origin, and behind the cairn to set it off.
const CLEARINGS: [((i32, i32), i32); 2] = [((0, 0), 19), ((-2, -22), 19)];

const BARK: u32 = 0x86_5e3e;
const BIRCH_BARK: u32 = 0xe9_e4d6;
const OAK_LEAVES: [u32; 4] = [0x4c_9a3f, 0x3f_8c42, 0x5e_a83c, 0x4c_9a3f];
const BIRCH_LEAVES: [u32; 4] = [0x9c_c548, 0x88_bd4a, 0xec_b63e, 0xe5_8a3a];
const PINE_LEAVES: [u32; 4] = [0x2c_7450, 0x35_8055, 0x2c_7450, 0x28_6a52];
const BLOSSOM: [u32; 4] = [0xf4_a9c4, 0xf7_bcd0, 0xf4_a9c4, 0xee_9cbd];
const FLOWERS: [u32; 4] = [0xf0_6a6a, 0xf7_d354, 0xb4_8ae8, 0xf6_f1e7];
const STONES: [u32; 4] = [0xa8_a8aa, 0x90_939b, 0xbd_b8ae, 0x9d_9c9c];

/// Those of trees, which are plain colours on a meadow and blocks in the highlands.
pub(super) fn voxels() -> impl Iterator<Item = (&'static str, Voxel)> {
    let parts: [(&str, Material, &[u32]); 6] = [
        ("oak_log", Material::Log, &[BARK]),
        ("birch_log", Material::Log, &[BIRCH_BARK]),
        ("oak_leaves", Material::Leaves, &OAK_LEAVES),
        ("birch_leaves", Material::Leaves, &BIRCH_LEAVES),
        ("spruce_leaves", Material::Leaves, &PINE_LEAVES),
        ("cherry_leaves", Material::Leaves, &BLOSSOM),
    ];
    parts.into_iter().flat_map(|(name, material, colours)| {
        colours.iter().flat_map(move |&rgb| {
            [(name, Voxel::new(Kind::Matte, rgb)), (name, Voxel::cube(material, rgb))]
        })
    })
}

pub const CAIRN: Prop = Prop {
    shape: Shape::Cairn,
    root: WorldPos::new(-5, PLAIN_Y + 1, -14),
    dice: 0,
    is_of_blocks: false,
};
/// Layers from the bottom up, each in rows from north to south: stone, glass and light.
const CAIRN_LAYERS: [[&[u8; 5]; 5]; 6] = [
    [b" ### ", b"#####", b"#####", b"#####", b" ###g"],
    [b"     ", b" ### ", b"#### ", b" ###g", b" g#  "],
    [b"     ", b"  #  ", b" ### ", b" ##  ", b"     "],
    [b"     ", b"     ", b"  #  ", b"     ", b"     "],
    [b"     ", b"     ", b"  g  ", b"     ", b"     "],
    [b"     ", b"     ", b"  *  ", b"     ", b"     "],
];

#[derive(Clone, Copy)]
pub enum Shape {
    Oak,
    Cherry,
    Birch,
    Pine,
    Spruce,
    Shrub,
    Rock,
    Cairn,
}

#[derive(Clone, Copy)]
pub struct Prop {
    shape: Shape,
    /// The voxel just above the land, at its middle.
    root: WorldPos,
    /// Random bits that make it unlike others of its shape.
    dice: u32,
    is_of_blocks: bool,
}

/// Gives each place from which a prop may touch a box, in an order that does not depend on the
/// box, with two random bytes: its luck, and its pick.
pub fn visit_plots(seed: u32, bounds: Bounds, mut visit: impl FnMut(i32, i32, i32, i32)) {
    let plots = |min: i32, max: i32| {
        (min - REACH).div_euclid(PLOT_SIDE)..(max + REACH).div_euclid(PLOT_SIDE) + 1
    };
    let (min, max) = (bounds.min(), bounds.max());
    for plot_z in plots(min.z, max.z) {
        for plot_x in plots(min.x, max.x) {
            let [east, south, luck, pick] =
                hash(seed ^ 3, plot_x, plot_z).to_le_bytes().map(i32::from);
            let (x, z) = (plot_x * PLOT_SIDE + east % 6, plot_z * PLOT_SIDE + south % 6);
            let gap = (min.x - x).max(x - max.x).max(min.z - z).max(z - max.z);
            let is_in = |(centre, radius): ((i32, i32), i32)| {
                (x - centre.0).abs() < radius && distance_16ths(x, z, centre) < radius * 16
            };
            if gap <= REACH
                && !(TREE_ODDS_MAX..SHRUB_LUCK).contains(&luck)
                && !CLEARINGS.into_iter().any(is_in)
            {
                visit(x, z, luck, pick);
            }
        }
    }
}

impl Prop {
    /// One of plain colours, on land whose surface is at `y`.
    pub fn new(shape: Shape, seed: u32, x: i32, y: i32, z: i32) -> Self {
        let root = WorldPos::new(x, y + 1, z);
        Self { shape, root, dice: hash(seed ^ 5, x, z), is_of_blocks: false }
    }

    /// The same in logs, leaves and cobbles.
    pub fn in_blocks(self) -> Self {
        Self { is_of_blocks: true, ..self }
    }

    pub fn of_meadow(seed: u32, x: i32, z: i32, luck: i32, pick: i32) -> Option<Self> {
        let column = Column::of_meadow(seed, x, z);
        if column.is_sandy {
            return None;
        }
        // Trees gather in groves and on hills, which leaves most of the plain to build on.
        let height = column.surface_y - PLAIN_Y;
        let tree_odds =
            (smooth(seed ^ 4, x, z, 5) / 12 + height.min(4) * 18).clamp(14, TREE_ODDS_MAX);
        let shape = match (luck, pick) {
            (248.., _) => Shape::Rock,
            (SHRUB_LUCK.., _) => Shape::Shrub,
            _ if luck >= tree_odds => return None,
            _ if pick < height * 22 => Shape::Pine,
            (_, ..150) => Shape::Oak,
            (_, ..220) => Shape::Birch,
            _ => Shape::Cherry,
        };
        Some(Self::new(shape, seed, x, column.surface_y, z))
    }

    /// Starts below the root, so that a prop on a slope meets the land.
    pub fn bounds(self) -> Bounds {
        let (reach, height) = match self.shape {
            Shape::Oak | Shape::Cherry => (REACH, HEIGHT_MAX),
            Shape::Pine => (3, HEIGHT_MAX),
            Shape::Spruce => (REACH, SPRUCE_HEIGHT_MAX),
            Shape::Birch | Shape::Cairn => (2, HEIGHT_MAX),
            Shape::Shrub | Shape::Rock => (2, 2),
        };
        Bounds::new(
            self.root.offset(IVec3::new(-reach, -1, -reach)),
            self.root.offset(IVec3::new(reach, height - 1, reach)),
        )
    }

    /// For a place within [`Self::bounds`].
    pub fn get(self, at: WorldPos) -> Voxel {
        let at = at.vector() - self.root.vector();
        let tint = |colours: [u32; 4]| colours[self.dice as usize % 4];
        let growth = (self.dice >> 2) as i32 % 3;
        let rgb = match self.shape {
            Shape::Oak => self.broadleaf(at, 5 + growth, tint(OAK_LEAVES)),
            Shape::Cherry => self.broadleaf(at, 4 + growth, tint(BLOSSOM)),
            Shape::Birch => {
                let crown = at - IVec3::Y * (6 + growth);
                trunk(at, 4 + growth, BIRCH_BARK)
                    .or_else(|| in_ball(crown, 26, 36).then_some(tint(BIRCH_LEAVES)))
            }
            Shape::Pine => pine(at, 10 + growth, tint(PINE_LEAVES)),
            Shape::Spruce => spruce(at, SPRUCE_HEIGHT_MAX - 2 * growth, tint(PINE_LEAVES)),
            Shape::Shrub => self.in_heap(at).then(|| match self.speckle(at) % 4 {
                0 => tint(FLOWERS),
                _ => OAK_LEAVES[0],
            }),
            Shape::Rock => self.in_heap(at).then(|| STONES[self.speckle(at) % 4]),
            Shape::Cairn => return self.cairn(at),
        };
        match (rgb, self.shape) {
            (None, _) => Voxel::AIR,
            (Some(rgb), _) if !self.is_of_blocks => Voxel::new(Kind::Matte, rgb),
            (Some(rgb), Shape::Rock) => Voxel::cube(Material::Cobble, rgb),
            (Some(rgb @ (BARK | BIRCH_BARK)), _) => Voxel::cube(Material::Log, rgb),
            (Some(rgb), _) => Voxel::cube(Material::Leaves, rgb),
        }
    }

    /// A round crown with a lower lobe on each side.
    fn broadleaf(self, at: IVec3, crown_y: i32, leaves: u32) -> Option<u32> {
        let crown = at - IVec3::Y * crown_y;
        let lobe = [IVec3::new(2, 0, 1), IVec3::new(-1, 0, 2)][self.dice as usize >> 8 & 1];
        let is_leaf = || {
            in_ball(crown - IVec3::Y, 33, 26)
                || in_ball(crown - lobe, 25, 18)
                || in_ball(crown + lobe + IVec3::Y * (self.dice >> 9 & 1) as i32, 25, 18)
        };
        trunk(at, crown_y, BARK).or_else(|| is_leaf().then_some(leaves))
    }

    /// A low, lopsided mound.
    fn in_heap(self, at: IVec3) -> bool {
        let lean = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z][self.dice as usize >> 8 & 3];
        in_ball(at, 19, 17) || in_ball(at - lean, 15, 12)
    }

    fn cairn(self, at: IVec3) -> Voxel {
        let mark = || {
            let row = CAIRN_LAYERS.get(at.y as usize)?.get((at.z + 2) as usize)?;
            row.get((at.x + 2) as usize)
        };
        match mark() {
            Some(b'#') => Voxel::new(Kind::Matte, STONES[self.speckle(at) % 4]),
            Some(b'g') => Voxel::new(Kind::Glass, 0x55_ccf5),
            Some(b'*') => Voxel::new(Kind::Glowing, 0xff_b43c),
            _ => Voxel::AIR,
        }
    }

    fn speckle(self, at: IVec3) -> usize {
        hash(self.dice ^ at.y as u32, at.x, at.z) as usize
    }
}

fn trunk(at: IVec3, height: i32, bark: u32) -> Option<u32> {
    (at.x == 0 && at.z == 0 && at.y < height).then_some(bark)
}

/// Tiers that widen downward, over a bare trunk.
fn pine(at: IVec3, height: i32, leaves: u32) -> Option<u32> {
    const RADII_SQUARED: [i32; 9] = [0, 0, 1, 2, 1, 5, 2, 10, 5];
    let radius_squared = RADII_SQUARED.get((height - 1 - at.y) as usize).filter(|_| at.y >= 2);
    let is_leaf = radius_squared.is_some_and(|&limit| at.x * at.x + at.z * at.z <= limit);
    is_leaf.then_some(leaves).or_else(|| trunk(at, 3, BARK))
}

/// A tall cone, in tiers of three.
fn spruce(at: IVec3, height: i32, leaves: u32) -> Option<u32> {
    let down = height - 1 - at.y;
    let half_radii = (down / 3 + down % 3 * 3 / 2 + down / 6 - 1).clamp(0, 2 * REACH);
    let is_leaf =
        down >= 0 && at.y >= 3 && 4 * (at.x * at.x + at.z * at.z) <= half_radii * half_radii;
    is_leaf.then_some(leaves).or_else(|| trunk(at, 3, BARK))
}

/// Whether `at` is in an ellipsoid round the origin. Its radii are in tenths of a voxel.
fn in_ball(at: IVec3, across: i32, up: i32) -> bool {
    let (level, rise) = ((at.x * at.x + at.z * at.z) * 100, at.y * at.y * 100);
    level * up * up + rise * across * across <= (across * up).pow(2)
}
