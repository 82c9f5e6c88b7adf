//! Finds where a world, seen from above, differs from its ground.

use cairn_world::{Bounds, RegionPos, Voxel, World, WorldPos};
use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::Sheet;
use crate::colour::{Spot, channels};

/// A query ends with the column of regions in which it has read this many.
const REGIONS_A_QUERY: usize = 6;
/// Of a column's written regions, only the highest are read. They span at least 1,024 voxels.
const WRITTEN_MAX: usize = 32;

/// Asks what is built and dug in some of a sheet.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Query {
    pub(crate) sheet: Sheet,
    /// The x and z of the last column of regions that has been read.
    pub(crate) after: Option<(i32, i32)>,
}

/// The answer to a [`Query`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Findings {
    /// A pixel that spans columns of regions may come once for each.
    pub(crate) spots: Vec<(IVec2, Spot)>,
    pub(crate) rest: Option<Query>,
    pub(crate) extent: Option<Bounds>,
}

impl Query {
    /// Reads a few regions.
    pub fn answer(mut self, world: &World) -> Findings {
        let (mut spots, mut read) = (Vec::new(), 0);
        while let Some(column) = self.next_column(world) {
            if read >= REGIONS_A_QUERY {
                return Findings { spots, rest: Some(self), extent: world.extent() };
            }
            read += self.read_column(column, world, &mut spots);
            self.after = Some(column);
        }
        Findings { spots, rest: None, extent: world.extent() }
    }

    fn next_column(self, world: &World) -> Option<(i32, i32)> {
        let all = self.sheet.bounds();
        let west = self.after.map_or(all.min().x, |(x, _)| x * RegionPos::SIDE);
        let rest = Bounds::new(WorldPos { x: west, ..all.min() }, all.max());
        let columns = world.regions_within(rest).map(|at| (at.x, at.z));
        let mut columns = columns.filter(|&column| Some(column) > self.after);
        let first = columns.next()?;
        Some(columns.take_while(|column| column.0 == first.0).fold(first, Ord::min))
    }

    /// Gives how many regions it took.
    fn read_column(
        self,
        (x, z): (i32, i32),
        world: &World,
        spots: &mut Vec<(IVec2, Spot)>,
    ) -> usize {
        let whole = Sheet::over(RegionPos::new(x, 0, z).bounds(), 0);
        let columns = whole.part(self.sheet.bounds()).expect("the column is in the sheet");
        let (tops, read) = tops(columns, world);

        let (survey, pixels) =
            (world.ground().survey(), Sheet::over(columns.bounds(), self.sheet.level));
        let mut highest = vec![Spot::NOTHING; pixels.area()];
        for (at, top) in columns.pixels().zip(tops) {
            let ground = || survey.top_with_trees(at.x, at.y).map(|it| (it.y, it.voxel));
            if let Some((y, voxel)) = top.filter(|_| top != ground()) {
                let spot = &mut highest[pixels.index_of(at >> pixels.level)];
                *spot = Spot::new(y, channels(voxel.rgb())).max(*spot);
            }
        }
        spots.extend(pixels.pixels().zip(highest).filter(|&(_, spot)| spot != Spot::NOTHING));
        read
    }
}

/// The highest voxel of each column, within one column of regions, and how many regions it read.
fn tops(columns: Sheet, world: &World) -> (Vec<Option<(i32, Voxel)>>, usize) {
    let written: Vec<i32> = world.regions_within(columns.bounds()).map(|at| at.y).collect();
    // The floor of a pit may be in the region below what was dug.
    let mut layers: Vec<i32> =
        written.iter().rev().take(WRITTEN_MAX).flat_map(|&y| [y, y - 1]).collect();
    if let Some(heights) = world.ground().heights(columns.bounds()) {
        layers.extend(heights.map(|y| y.div_euclid(RegionPos::SIDE)));
    }
    tiny_sort::stable::sort(&mut layers);
    layers.dedup();

    let (mut tops, mut voxels, mut read) = (vec![None; columns.area()], Vec::new(), 0);
    while let Some(layer) = layers.pop().filter(|_| tops.contains(&None)) {
        let region = RegionPos { y: layer, ..columns.bounds().min().region() };
        let Some(part) = region.bounds().intersect(columns.bounds()) else { continue };
        world.read(part, &mut voxels);
        read += 1;
        for (up, level) in voxels.chunks(tops.len()).enumerate().rev() {
            for (top, &voxel) in tops.iter_mut().zip(level) {
                if top.is_none() && voxel.is_solid() {
                    *top = Some((part.min().y + up as i32, voxel));
                }
            }
        }
    }
    (tops, read)
}
