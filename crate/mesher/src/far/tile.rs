//! The squares that far terrain is cut into, and the choice of them.

use glam::IVec2;
use serde::{Deserialize, Serialize};

/// A square of the world, from its bottom to its top. Four make one of the next level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TilePos {
    /// Its cells are 2 to this power voxels wide.
    pub level: u8,
    /// East, in tiles.
    pub x: i32,
    /// South, in tiles.
    pub z: i32,
}

impl TilePos {
    /// Cells along a tile.
    pub const CELLS: i32 = 32;
    /// The finest level.
    pub const LEVEL_MIN: u8 = 1;
    /// The coarsest level, whose cells are as wide as regions.
    pub const LEVEL_MAX: u8 = 5;

    /// The one that has the voxels at an x and z.
    pub fn containing(level: u8, at: IVec2) -> Self {
        let [x, z] = at.to_array().map(|it| it.div_euclid(Self::CELLS << level));
        Self { level, x, z }
    }

    /// Voxels along a cell.
    pub const fn cell(self) -> i32 {
        1 << self.level
    }

    /// Voxels along the tile.
    pub const fn side(self) -> i32 {
        Self::CELLS << self.level
    }

    /// Its least x and z.
    pub fn corner(self) -> IVec2 {
        IVec2::new(self.x, self.z) * self.side()
    }

    /// Whether `other` is this tile, or a part of it.
    pub fn contains(self, other: Self) -> bool {
        other.level <= self.level && Self::containing(self.level, other.corner()) == self
    }

    /// From an x and z to its nearest edge, or 0 within it.
    pub fn distance(self, from: IVec2) -> i32 {
        let nearest = from.clamp(self.corner(), self.corner() + self.side());
        (nearest - from).as_dvec2().length() as i32
    }

    /// This tile, and each that it is a part of.
    pub(super) fn lineage(self) -> impl Iterator<Item = Self> {
        (self.level..=Self::LEVEL_MAX).map(move |level| Self::containing(level, self.corner()))
    }

    fn quarters(self) -> [Self; 4] {
        let level = self.level - 1;
        [0, 1, 2, 3].map(|it| Self { level, x: 2 * self.x + it % 2, z: 2 * self.z + it / 2 })
    }
}

/// Tiles that do not overlap and cover all within `reach` of `eye`, nearest first. No cell is nearer
/// than `keenness` times its width, but at the finest level. What was cut in `last` stays so a
/// little further off, so that pacing to and fro makes no work.
pub(super) fn choose(eye: IVec2, reach: i32, keenness: i32, last: &[TilePos]) -> Vec<TilePos> {
    let [min, max] = [-reach, reach].map(|it| TilePos::containing(TilePos::LEVEL_MAX, eye + it));
    let roots = (min.z..=max.z).flat_map(|z| (min.x..=max.x).map(move |x| TilePos { x, z, ..min }));
    let mut open: Vec<_> = roots.filter(|root| root.distance(eye) < reach).collect();
    let mut chosen = Vec::new();
    while let Some(tile) = open.pop() {
        let (distance, limit) = (tile.distance(eye), keenness * tile.cell());
        let was_cut = || last.iter().any(|&part| part != tile && tile.contains(part));
        let is_near = distance < limit || distance < limit + limit / 8 && was_cut();
        match is_near && tile.level > TilePos::LEVEL_MIN {
            true => open.extend(tile.quarters()),
            false => chosen.push(tile),
        }
    }
    tiny_sort::stable::sort_by_key(&mut chosen, |tile| tile.distance(eye));
    chosen
}
