//! Reads many voxels out of a world at once, a strip of eight at a time.

mod padded;

pub use self::padded::{Kinds, PaddedRegion};
use crate::plane::Plane;
use crate::{Bounds, Voxel, World, WorldPos};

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

    /// Visits each written quadrant that a box touches, with the part of the box that is in it.
    fn visit_planes(&self, bounds: Bounds, mut visit: impl FnMut(Bounds, &Plane<Voxel>)) {
        let written = bounds.by_region().filter(|part| self.is_written(part.min().region()));
        written.flat_map(Bounds::quadrants).for_each(|at| {
            if let Some(quadrant) = self.quadrant(at)
                && let Some(part) = at.bounds().intersect(bounds)
            {
                visit(part, &quadrant.voxels);
            }
        });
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
        let (min, max, palette, words) = (part.min(), part.max(), self.palette(), self.words());
        // The plane's 512 slots fill 16 words for each bit of a slot.
        let bits = words.len() / 16;
        // Slot 0 throughout.
        let (mut last_slots, mut prepared) = (0, prepare([palette[0]; STRIP_LEN]));
        let (slot_mask, strip_mask) = ((1 << bits) - 1, (1_u64 << (bits.min(4) * STRIP_LEN)) - 1);
        for y in min.y..max.y + 1 {
            for z in min.z..max.z + 1 {
                let index = WorldPos::new(0, y, z).index();
                if bits * STRIP_LEN > 32 {
                    prepared = prepare(std::array::from_fn(|x| self.get(index + x)));
                } else if let Some(word) = words.get(index * bits / 32) {
                    let slots = word >> (index * bits % 32) & strip_mask as u32;
                    if slots != last_slots {
                        let voxel = |x| palette[(slots >> (x * bits) & slot_mask) as usize];
                        (last_slots, prepared) = (slots, prepare(std::array::from_fn(voxel)));
                    }
                }
                visit(y, z, &prepared);
            }
        }
    }
}
