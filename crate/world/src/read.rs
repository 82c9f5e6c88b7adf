//! Reads many voxels out of a world at once, a strip of eight at a time.

mod padded;

pub use self::padded::{Kinds, PaddedRegion};
use crate::plane::Plane;
use crate::{Bounds, COORDINATE_MAX, Voxel, World, WorldPos};

/// A row of a quadrant, along x.
type Strip = [Voxel; STRIP_LEN];
const STRIP_LEN: usize = 8;

impl World {
    /// [`Self::get`] for a whole box, in the order of [`Bounds::voxels`].
    pub fn read(&self, bounds: Bounds, voxels: &mut Vec<Voxel>) {
        voxels.clear();
        voxels.resize(bounds.volume() as usize, Voxel::AIR);
        self.ground().read(bounds, voxels);
        self.visit_planes(bounds, |part, plane| {
            let (x, len) = (part.min().x, part.size().x as usize);
            let start = x as usize % STRIP_LEN;
            plane.visit_strips(part, Strip::from, |y, z, strip| {
                let index = bounds.index_of(WorldPos::new(x, y, z));
                overlay(&mut voxels[index..index + len], &strip[start..]);
            });
        });
    }

    /// The y of the highest solid voxel in a column, built or ground.
    pub fn height_at(&self, x: i32, z: i32) -> Option<i32> {
        let column = Bounds::column(x, z);
        let is_solid = |y: &i32| self.get(WorldPos::new(x, *y, z)).is_solid();
        let written = self.quadrants_within(column).map(|(at, _)| at.bounds());
        let built = written.filter_map(|it| (it.min().y..=it.max().y).rev().find(is_solid)).max();
        let Some(top) = self.ground().top_with_trees(x, z) else { return built };
        // Below the land's surface this passes only what has been dug.
        (built.unwrap_or(-COORDINATE_MAX)..=top.y).rev().find(is_solid).or(built)
    }

    /// Visits each written quadrant that a box touches, with the part of the box that is in it.
    fn visit_planes(&self, bounds: Bounds, mut visit: impl FnMut(Bounds, &Plane<Voxel>)) {
        for within in bounds.by_region() {
            let Some(region) = self.region(within.min().region()) else { continue };
            for at in within.quadrants() {
                if let Some(quadrant) = region.quadrant(at)
                    && let Some(part) = at.bounds().intersect(bounds)
                {
                    visit(part, &quadrant.voxels);
                }
            }
        }
    }
}

/// Lays written voxels over the ground's.
fn overlay(voxels: &mut [Voxel], written: &[Voxel]) {
    for (voxel, &written) in voxels.iter_mut().zip(written) {
        *voxel = if written == Voxel::GROUND { *voxel } else { written };
    }
}

impl Plane<Voxel> {
    /// Visits each strip that passes through `part`, with its y and z. A strip is most often the
    /// same as the one before, and is then neither unpacked nor `prepare`d again.
    fn visit_strips<T>(
        &self,
        part: Bounds,
        prepare: impl Fn(Strip) -> T,
        mut visit: impl FnMut(i32, i32, &T),
    ) {
        // The plane's 512 slots fill 16 words for each bit of a slot.
        match self.words().len() / 16 {
            0 => {
                let prepared = prepare([self.palette()[0]; STRIP_LEN]);
                each_strip(part, |y, z, _| visit(y, z, &prepared));
            }
            1 => self.visit_packed::<1, T>(part, prepare, visit),
            2 => self.visit_packed::<2, T>(part, prepare, visit),
            4 => self.visit_packed::<4, T>(part, prepare, visit),
            _ => each_strip(part, |y, z, index| {
                visit(y, z, &prepare(std::array::from_fn(|x| self.get(index + x))));
            }),
        }
    }

    /// For slots so narrow that a strip lies within one word.
    fn visit_packed<const BITS: usize, T>(
        &self,
        part: Bounds,
        prepare: impl Fn(Strip) -> T,
        mut visit: impl FnMut(i32, i32, &T),
    ) {
        let (palette, words) = (self.palette(), self.words());
        let unpack = |slots: u32| {
            std::array::from_fn(|x| palette[(slots >> (x * BITS)) as usize % (1 << BITS)])
        };
        let (mut last, mut prepared) = (0, prepare(unpack(0)));
        each_strip(part, |y, z, index| {
            let bit = index * BITS;
            let slots = words[bit / 32] >> (bit % 32) & u32::MAX >> (32 - BITS * STRIP_LEN);
            if slots != last {
                (last, prepared) = (slots, prepare(unpack(slots)));
            }
            visit(y, z, &prepared);
        });
    }
}

/// Gives the y and z of each strip that passes through a part of a quadrant, and its first index.
#[inline(always)]
fn each_strip(part: Bounds, mut visit: impl FnMut(i32, i32, usize)) {
    for y in part.min().y..part.max().y + 1 {
        for z in part.min().z..part.max().z + 1 {
            visit(y, z, WorldPos::new(0, y, z).index());
        }
    }
}
