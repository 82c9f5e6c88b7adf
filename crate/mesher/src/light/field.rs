//! The light of one region, flooded through a box of 64³ voxels with the region in its middle.
//!
//! A row of that box is one `u64`. The voxels with at least some level are a set of bits, and one
//! step of the flood, a few shifts a row, gives those with at least the next lower level.

use cairn_world::{Face, PaddedRegion, RegionPos};
use glam::IVec3;

use super::obstacles::Obstacles;
use super::{LIGHT_MAX, Light, ROOF_REGIONS};
use crate::slices::bits;

const SIDE: usize = 64;
/// From the box's edge to the region's.
const MARGIN: i32 = 16;
/// Light is kept for the region and a border of one voxel, which begin here.
const KEPT_FROM: usize = MARGIN as usize - 1;
const KEPT: usize = PaddedRegion::SIDE;
const SKY: usize = 3;

/// Rows along x, by y and z. A spare layer above and below saves tests for the edge.
type Rows = Vec<u64>;
/// Gives the obstacles of the region at a step from ours.
type Around<'a> = &'a dyn Fn(IVec3) -> &'a Obstacles;

/// The light in a region, and one voxel around it. Places count from the region's lowest corner.
#[derive(Debug)]
pub struct Field {
    clear: Rows,
    /// For each axis, the voxels from which light passes to the next along it, and back.
    passes: [Rows; 3],
    /// For each channel and level, the voxels that a lamp gives that: a row, and a bit of it.
    sources: [[Vec<(usize, u64)>; LIGHT_MAX as usize + 1]; 4],
    lit: Rows,
    next: Rows,
    levels: Vec<Light>,
}

impl Default for Field {
    fn default() -> Self {
        let rows = || vec![0; SIDE * (SIDE + 2)];
        let (passes, levels) = ([rows(), rows(), rows()], vec![[0; 4]; KEPT.pow(3)]);
        Self {
            clear: rows(),
            passes,
            sources: Default::default(),
            lit: rows(),
            next: rows(),
            levels,
        }
    }
}

const fn row(y: usize, z: usize) -> usize {
    (y + 1) * SIDE + z
}

/// The row and the bit of a place, if it is in the box.
fn locate(at: IVec3) -> Option<(usize, u64)> {
    let [x, y, z] = (at + MARGIN).to_array().map(|it| it as usize);
    ((x | y | z) < SIDE).then(|| (row(y, z), 1 << x))
}

fn contains(rows: &Rows, at: IVec3) -> bool {
    locate(at).is_some_and(|(row, bit)| rows[row] & bit != 0)
}

/// A row of the box, from those of the three regions that it runs through.
fn join([west, middle, east]: [u32; 3]) -> u64 {
    u64::from(west) >> 16 | u64::from(middle) << 16 | u64::from(east) << 48
}

/// The step to the region that a coordinate of the box is in, and the coordinate there.
fn split(along: usize) -> (i32, usize) {
    ((along as i32 + MARGIN) / RegionPos::SIDE - 1, (along + MARGIN as usize) % 32)
}

impl Field {
    /// That of a voxel. An opaque one has none.
    pub fn at(&self, at: IVec3) -> Light {
        let [x, y, z] = (at + 1).to_array().map(|it| it as usize);
        self.levels[(y * KEPT + z) * KEPT + x]
    }

    /// Whether a voxel is not opaque.
    pub(crate) fn is_clear(&self, at: IVec3) -> bool {
        contains(&self.clear, at)
    }

    /// Whether light passes between a voxel and the next, one way or the other along an axis.
    pub(crate) fn passes(&self, from: IVec3, axis: usize, is_forward: bool) -> bool {
        contains(&self.passes[axis], if is_forward { from } else { from - IVec3::AXES[axis] })
    }

    pub(super) fn flood(&mut self, around: Around) {
        self.survey(around);
        self.levels.fill([0; 4]);
        for channel in 0..4 {
            if channel != SKY && self.sources[channel].iter().all(Vec::is_empty) {
                continue;
            }
            self.lit.fill(0);
            self.next.fill(0);
            if channel == SKY {
                self.let_in_sky(around);
            }
            let mut is_spreading = false;
            for level in (1..=LIGHT_MAX).rev() {
                let sources = &self.sources[channel][usize::from(level)];
                if !is_spreading && sources.is_empty() && level < LIGHT_MAX {
                    continue;
                }
                if is_spreading {
                    spread(&self.passes, &self.lit, &mut self.next);
                }
                sources.iter().for_each(|&(row, bit)| self.next[row] |= bit);
                // WASM would compare the two a byte at a time.
                is_spreading = self.next.iter().zip(&self.lit).any(|(next, lit)| next != lit);
                if is_spreading {
                    self.note(channel, level);
                    self.lit.copy_from_slice(&self.next);
                }
            }
        }
    }

    /// Finds where light passes, and where it comes from.
    fn survey(&mut self, around: Around) {
        for (y, z) in (0..16).map(|part| (part / 4 * 16, part % 4 * 16)) {
            let ((up, y_in), (south, z_in)) = (split(y), split(z));
            let regions = [-1, 0, 1].map(|east| around(IVec3::new(east, up, south)));
            for (rise, run) in (0..256).map(|index| (index / 16, index % 16)) {
                let opaque = join(regions.map(|it| it.opaque(y_in + rise, z_in + run)));
                self.clear[row(y + rise, z + run)] = !opaque;
            }
        }
        for index in row(0, 0)..row(SIDE, 0) {
            let clear = self.clear[index];
            self.passes[0][index] = clear & clear >> 1;
            self.passes[1][index] = clear & self.clear[index + SIDE];
            self.passes[2][index] =
                if index % SIDE == SIDE - 1 { 0 } else { clear & self.clear[index + 1] };
        }

        let steps = (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        let fixtures = steps.flat_map(|step| {
            around(step).fixtures.iter().map(move |it| (it.place() + step * RegionPos::SIDE, it))
        });
        let fixtures: Vec<_> = fixtures.filter(|&(at, _)| locate(at).is_some()).collect();
        // The sides by which the light of a whole lamp cannot enter its neighbours.
        let mut screens: Vec<([i32; 3], u8)> = Vec::new();
        for &(at, fixture) in fixtures.iter().filter(|(_, it)| !matches!(it.covered, 0 | 0x3f)) {
            screens.push((at.to_array(), fixture.covered));
            for side in Face::ALL.into_iter().filter(|side| fixture.covered & side.bit() != 0) {
                let lower = at + side.normal().min(IVec3::ZERO);
                locate(lower).inspect(|&(row, bit)| self.passes[side.axis()][row] &= !bit);
            }
        }
        tiny_sort::stable::sort(&mut screens);
        let is_screened = |at: IVec3, side: Face| {
            let found = screens.binary_search_by_key(&at.to_array(), |it| it.0);
            found.is_ok_and(|index| screens[index].1 & side.bit() != 0)
        };

        self.sources.as_flattened_mut().iter_mut().for_each(Vec::clear);
        for &(at, fixture) in fixtures.iter().filter(|(_, it)| it.shine != [0; 3]) {
            let beside = Face::ALL.map(|side| (at + side.normal(), Some(side.opposite())));
            let lit = if fixture.covered == 0x3f { &beside[..] } else { &[(at, None)] };
            for &(at, entry) in lit {
                if contains(&self.clear, at) && entry.is_none_or(|side| !is_screened(at, side)) {
                    for (channel, level) in fixture.shine.into_iter().enumerate() {
                        self.sources[channel][usize::from(level)].extend(locate(at));
                    }
                }
            }
        }
        // A slab in the top of the box's highest layer is a roof too.
        for (at, _) in screens.iter().filter(|(at, it)| at[1] == 47 && it & Face::Up.bit() != 0) {
            locate((*at).into()).inspect(|&(row, bit)| self.clear[row] &= !bit);
        }
    }

    fn let_in_sky(&mut self, around: Around) {
        let mut roofed = [0; SIDE];
        for (up, z) in (1..=ROOF_REGIONS).flat_map(|up| [0, 16, 32, 48].map(|z| (up, z))) {
            let (south, z_in) = split(z);
            let roofs = [-1, 0, 1]
                .map(|east| &around(IVec3::new(east, up, south)).roofs[usize::from(up == 1)]);
            (0..16).for_each(|run| roofed[z + run] |= join(roofs.map(|it| it[z_in + run])));
        }
        for (z, roofed) in roofed.into_iter().enumerate() {
            self.next[row(SIDE - 1, z)] = self.clear[row(SIDE - 1, z)] & !roofed;
        }
        for index in (row(0, 0)..row(SIDE - 1, 0)).rev() {
            self.next[index] = self.next[index + SIDE] & self.passes[1][index];
        }
    }

    /// Gives a level to the voxels that have just been reached.
    fn note(&mut self, channel: usize, level: u8) {
        for (index, levels) in self.levels.as_chunks_mut::<KEPT>().0.iter_mut().enumerate() {
            let row = row(KEPT_FROM + index / KEPT, KEPT_FROM + index % KEPT);
            let reached = (self.next[row] & !self.lit[row]) >> KEPT_FROM & ((1 << KEPT) - 1);
            bits(reached).for_each(|x| levels[x][channel] = level);
        }
    }
}

/// Makes `next` of `lit`, by one step of the flood.
fn spread(passes: &[Rows; 3], lit: &Rows, next: &mut Rows) {
    let [east, up, south] = passes.each_ref().map(|it| &it[..row(SIDE + 1, 0)]);
    let (lit, next) = (&lit[..row(SIDE + 1, 0)], &mut next[..row(SIDE + 1, 0)]);
    for at in row(0, 0)..row(SIDE, 0) {
        let along_x = (lit[at] & east[at]) << 1 | lit[at] >> 1 & east[at];
        let along_y = lit[at - SIDE] & up[at - SIDE] | lit[at + SIDE] & up[at];
        let along_z = lit[at - 1] & south[at - 1] | lit[at + 1] & south[at];
        next[at] = lit[at] | along_x | along_y | along_z;
    }
}
