//! What materials look like: small tiles that are worked out, and that a block's colour tints.
//!
//! A tile lies in the [plane](Face::plane) of a face, with its origin at that of the world, and
//! repeats. So a pattern runs on from block to block, whatever their shapes.

mod noise;
mod tiles;

use cairn_world::{Face, Kind, Material, Shape, Voxel};

/// Texels along a tile.
pub const SIDE: usize = 32;
/// Voxels along a tile.
pub const VOXELS: usize = 2;

/// Red, green and blue that are added whatever the tint, and then how much of the tint is, with
/// 128 for all of it. That is linear, so the mean of texels is right from a distance.
pub type Texel = [u8; 4];

/// One pattern: a material's own, or that of a special side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u8);

impl Tile {
    const RINGS: Self = Self(Material::ALL.len() as u8);
    const TURF: Self = Self(Self::RINGS.0 + 1);
    const FRONT: Self = Self(Self::RINGS.0 + 2);

    /// In the order of their numbers.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..Self::FRONT.0 + 1).map(Self)
    }

    /// A material's own.
    pub const fn of(material: Material) -> Self {
        Self(material as u8)
    }

    /// From 0.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// One word, in lower case.
    pub fn name(self) -> &'static str {
        let special = || ["rings", "turf", "front"][usize::from(self.0 - Self::RINGS.0)];
        self.material().map_or_else(special, Material::name)
    }

    /// `x` counts along a face's width, and `y` along its height, which on a wall is upward.
    pub fn texel(self, x: usize, y: usize) -> Texel {
        tiles::ink(self, (x % SIDE) as i32, (y % SIDE) as i32).texel()
    }

    fn material(self) -> Option<Material> {
        Material::ALL.get(usize::from(self.0)).copied()
    }
}

/// The red, green and blue of a texel on a block of the colour `0xRRGGBB`.
pub fn tint(texel: Texel, rgb: u32) -> [u8; 3] {
    let [_, colour @ ..] = rgb.to_be_bytes();
    let channel = |n: usize| u32::from(texel[n]) + u32::from(colour[n]) * u32::from(texel[3]) / 128;
    [0, 1, 2].map(|n| channel(n).min(255) as u8)
}

/// What one face looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finish {
    /// `None` for a plain colour.
    pub tile: Option<Tile>,
    /// Whether the tile's width lies along the face's height.
    pub is_turned: bool,
    /// `0xRRGGBB`.
    pub rgb: u32,
    /// How it takes light.
    pub kind: Kind,
}

impl Finish {
    /// That of a side of a voxel.
    pub fn of(voxel: Voxel, face: Face) -> Self {
        let kind = voxel.kind().unwrap_or(Kind::Matte);
        let plain = Self { tile: None, is_turned: false, rgb: voxel.rgb(), kind };
        let Some(block) = voxel.block() else { return plain };
        let has_grain = matches!(block.shape, Shape::Cube | Shape::Post | Shape::Rod);
        let grain = if has_grain { block.pose.facing.axis() } else { 1 };
        let is_end = face.axis() == grain;
        let tile = match block.material {
            _ if block.shape == Shape::Cabinet && face == block.pose.facing => Tile::FRONT,
            Material::Log | Material::Timber if is_end && has_grain => Tile::RINGS,
            Material::Grass if face.axis() != 1 && block.shape.is_whole() => Tile::TURF,
            Material::Books if is_end => Tile::of(Material::Planks),
            Material::Sandstone if is_end => Tile::of(Material::Sand),
            material => Tile::of(material),
        };
        let is_upright =
            matches!(block.shape, Shape::Door | Shape::Fence) && tile == Tile::of(Material::Planks);
        let is_turned = (face.plane()[0] == grain && tile != Tile::TURF) || is_upright;
        Self { tile: Some(tile), is_turned, ..plain }
    }
}
