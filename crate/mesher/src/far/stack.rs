//! A tile as a stack of boxes on each cell: the ground, with the written regions in its place.

use cairn_world::{Ground, Kind, RegionPos, Voxel};
use glam::{IVec2, IVec3, Vec3Swizzles};

use super::coat::{Coat, are_alike};
use super::{Summary, TilePos, caves, land};

pub(super) const CELLS: usize = TilePos::CELLS as usize;
/// Bounds a tile's quads, whatever has been built in it.
const BOXES_MAX: usize = 8 * CELLS * CELLS;
/// How far the ground goes on below all that is written in a tile, to wall in the next tile's pits.
const DEPTH: i32 = 64;
/// The ground where it does not reach the surface.
pub(super) const ROCK: Voxel = Voxel::new(Kind::Matte, 0x8c_8f96);

/// A box. Its x and z count from the tile's corner, and `max` is just past its last voxel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lump {
    pub min: IVec3,
    pub max: IVec3,
    pub coat: Coat,
}

impl Lump {
    pub fn is_as_wide_as(&self, cell: i32) -> bool {
        (self.max - self.min).xz() == IVec2::splat(cell)
    }

    /// Grows down around a box below it.
    pub fn swallow(&mut self, lower: &Self) {
        (self.min, self.max) = (self.min.min(lower.min), self.max.max(lower.max));
    }
}

/// From the bottom up. No two share a height.
pub(super) type Stack = Vec<Lump>;

/// The cell that lies a step along x and z from another, unless that is in the next tile.
pub(super) fn beside(index: usize, step: IVec2) -> Option<usize> {
    let at = IVec2::new((index % CELLS) as i32, (index / CELLS) as i32) + step;
    (at.min_element() >= 0 && at.max_element() < TilePos::CELLS)
        .then(|| at.y as usize * CELLS + at.x as usize)
}

/// The height at which a tile's ground ends.
pub(super) fn floor(regions: &[(RegionPos, &Summary)]) -> i32 {
    regions.iter().map(|(at, _)| at.bounds().min().y).fold(Ground::FLOOR, i32::min) - DEPTH
}

/// One for each cell, x fastest. Each column of `regions` must come from the bottom up.
pub(super) fn stacks(
    ground: Ground,
    tile: TilePos,
    regions: &[(RegionPos, &Summary)],
) -> Vec<Stack> {
    let (corner, cell) = (tile.corner(), tile.cell());
    let index_of = |at: IVec2| (at.y / cell) as usize * CELLS + (at.x / cell) as usize;
    let mut stacks = vec![Stack::new(); CELLS * CELLS];
    // For each cell, the height from which the ground is yet to be laid.
    let mut laid = vec![floor(regions); CELLS * CELLS];
    let land = land::sample(ground, tile, floor(regions));
    let mut lay = |stack: &mut Stack, index: usize, until: i32| {
        let from = std::mem::replace(&mut laid[index], until.saturating_add(RegionPos::SIDE));
        for &Lump { min, max, coat } in &land[index] {
            let coat = if max.y > until && min.y < Ground::FLOOR { Coat::of(ROCK) } else { coat };
            let (min, max) = (min.with_y(min.y.max(from)), max.with_y(max.y.min(until)));
            stack.extend((min.y < max.y).then_some(Lump { min, max, coat }));
        }
    };

    for (at, summary) in regions {
        let origin = at.bounds().min().vector() - IVec3::new(corner.x, 0, corner.y);
        for z in (0..RegionPos::SIDE).step_by(cell as usize) {
            for x in (0..RegionPos::SIDE).step_by(cell as usize) {
                let index = index_of(origin.xz() + IVec2::new(x, z));
                lay(&mut stacks[index], index, origin.y);
            }
        }
        for piece in summary.pieces(tile.level).iter().rev() {
            let [min, max] = piece.corners().map(|it| origin + it);
            stacks[index_of(min.xz())].push(Lump { min, max, coat: piece.coat });
        }
    }
    stacks.iter_mut().enumerate().for_each(|(index, stack)| lay(stack, index, i32::MAX));

    if !regions.is_empty() {
        caves::fill(&mut stacks, cell);
        stacks.iter_mut().for_each(join_alike);
        thin_out(&mut stacks);
    }
    stacks
}

/// Mends what the borders of regions have cut.
fn join_alike(stack: &mut Stack) {
    stack.reverse();
    stack.dedup_by(|lower, upper| {
        let is_alike = (lower.min.xz(), lower.max)
            == (upper.min.xz(), upper.max.with_y(upper.min.y))
            && lower.coat.is_lit() == upper.coat.is_lit()
            && are_alike(lower.coat.side, upper.coat.side);
        if is_alike {
            upper.swallow(lower);
        }
        is_alike
    });
    stack.reverse();
}

/// Joins the boxes of the highest stacks in pairs, until there are few enough.
fn thin_out(stacks: &mut [Stack]) {
    while stacks.iter().map(Vec::len).sum::<usize>() > BOXES_MAX {
        let most = stacks.iter().map(Vec::len).max().unwrap_or(0);
        for stack in stacks.iter_mut().filter(|stack| stack.len() > most / 2) {
            let join = |pair: &[Lump]| {
                let mut upper = pair[pair.len() - 1];
                upper.swallow(&pair[0]);
                upper
            };
            *stack = stack.chunks(2).map(join).collect();
        }
    }
}
