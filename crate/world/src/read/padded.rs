//! A region and its border as bit masks, for meshing.

use glam::IVec3;

use super::{STRIP_LEN, Strip, overlay};
use crate::plane::Plane;
use crate::{Bounds, RegionPos, Voxel, World, WorldPos};

const SIDE: usize = PaddedRegion::SIDE;

/// The kinds of the whole voxels in a row, in masks with a bit for each voxel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds {
    /// Matte or glowing.
    pub opaque: u64,
    /// Glass or glowing, which neither give nor take shade.
    pub shiny: u64,
}

impl Kinds {
    /// Any whole voxel.
    pub const fn solid(self) -> u64 {
        self.opaque | self.shiny
    }

    /// Matte alone.
    pub const fn matte(self) -> u64 {
        self.opaque & !self.shiny
    }

    /// Glass alone.
    pub const fn glass(self) -> u64 {
        self.shiny & !self.opaque
    }

    fn of_row(row: &[Voxel; SIDE]) -> Self {
        // Most rows are all air or all rock, and this test vectorises.
        if row.iter().fold(0, |all, voxel| all | voxel.bits() ^ row[0].bits()) == 0 {
            let Self { opaque, shiny } = Sorted::new([row[0]; STRIP_LEN], row[0].is_block()).kinds;
            let spread = |mask: u64| (mask & 1) * ((1 << SIDE) - 1);
            return Self { opaque: spread(opaque), shiny: spread(shiny) };
        }
        let has_blocks = has_blocks(row);
        // The last strip overlaps the one before it.
        [0, 8, 16, 24, SIDE - STRIP_LEN].into_iter().fold(Self::default(), |all, x| {
            let Self { opaque, shiny } =
                Sorted::new(std::array::from_fn(|n| row[x + n]), has_blocks).kinds;
            Self { opaque: all.opaque | opaque << x, shiny: all.shiny | shiny << x }
        })
    }
}

/// A strip, with its voxels sorted into masks.
struct Sorted {
    strip: Strip,
    kinds: Kinds,
    /// All but [`Voxel::GROUND`].
    written: u64,
}

impl Sorted {
    /// The masks are bits of each plain voxel's top byte, which is its kind's number, or 0xff for ground.
    #[inline]
    fn new(strip: Strip, has_blocks: bool) -> Self {
        let tops = if has_blocks {
            plain_tops(&strip)
        } else {
            u64::from_le_bytes(strip.map(Voxel::form))
        };
        // The product has the lowest bit of each byte side by side in its highest byte.
        let gather =
            |bytes: u64| (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let written = gather(!tops >> 7);
        let kinds = Kinds { opaque: gather(tops) & written, shiny: gather(tops >> 1) & written };
        Self { strip, kinds, written }
    }
}

/// The top bytes of a strip with blocks, as if those that are whole were plain, and the rest air.
#[inline(never)]
fn plain_tops(strip: &Strip) -> u64 {
    u64::from_le_bytes(strip.map(|it| if is_shaped(it) { 0 } else { it.plain().form() }))
}

fn is_shaped(voxel: Voxel) -> bool {
    voxel.is_solid() && !voxel.is_whole()
}

fn has_blocks(voxels: &[Voxel]) -> bool {
    voxels.iter().fold(false, |any, voxel| any | voxel.is_block())
}

/// A region with a border of one voxel, as a mesher needs it. Keep one, and read into it again.
#[derive(Debug)]
pub struct PaddedRegion {
    kinds: Box<[[Kinds; SIDE]; SIDE]>,
    voxels: Box<[Voxel; SIDE * SIDE * SIDE]>,
    /// The region's own blocks that do not fill their voxels: the numbers of rows, with masks.
    shaped: Vec<(usize, u64)>,
}

impl Default for PaddedRegion {
    fn default() -> Self {
        let voxels = vec![Voxel::AIR; SIDE * SIDE * SIDE].try_into().expect("the lengths agree");
        Self { kinds: Box::new([[Kinds::default(); SIDE]; SIDE]), voxels, shaped: Vec::new() }
    }
}

impl PaddedRegion {
    /// Voxels along one edge, border included.
    pub const SIDE: usize = RegionPos::SIDE as usize + 2;

    /// The rows along x, by y and z.
    pub fn kinds(&self) -> &[[Kinds; SIDE]; SIDE] {
        &self.kinds
    }

    /// In the order of [`Bounds::voxels`]. Only the region's own whole voxels are sure to be
    /// right: nothing is spent on clearing the air, or on the colours of the border.
    pub fn voxels(&self) -> &[Voxel; SIDE * SIDE * SIDE] {
        &self.voxels
    }

    /// The voxel at a place that counts from the region's lowest corner, unless that is in the border.
    pub fn get(&self, at: IVec3) -> Option<Voxel> {
        let is_inside =
            at.cmpge(IVec3::ZERO).all() && at.cmplt(IVec3::splat(RegionPos::SIDE)).all();
        let [x, y, z] = (at + 1).to_array().map(|it| it as usize);
        let row = y * SIDE + z;
        let shaped =
            self.shaped.binary_search_by_key(&row, |it| it.0).map_or(0, |it| self.shaped[it].1);
        is_inside.then(|| match (self.kinds[y][z].solid() | shaped) >> x & 1 {
            0 => Voxel::AIR,
            _ => self.voxels[row * SIDE + x],
        })
    }

    /// The region's blocks that do not fill their voxels, with their places as for [`Self::get`].
    pub fn shaped(&self) -> impl Iterator<Item = (IVec3, Voxel)> {
        self.shaped.iter().flat_map(move |&(row, mask)| {
            (1..SIDE - 1).filter(move |x| mask >> x & 1 == 1).map(move |x| {
                let at = IVec3::new(x as i32, (row / SIDE) as i32, (row % SIDE) as i32);
                (at - 1, self.voxels[row * SIDE + x])
            })
        })
    }

    /// Takes what a player would find in and around a region.
    pub fn read(&mut self, world: &World, region: RegionPos) {
        let bounds = region.bounds().grow(1);
        self.read_ground(world, bounds);
        self.shaped.clear();
        let (origin, rows) = (bounds.min(), self.voxels.as_chunks_mut::<SIDE>().0);
        world.visit_planes(bounds, |part, plane| {
            let x = (part.min().x - origin.x) as usize;
            let is_border = part.size().x == 1;
            // The western border is the last voxel of its strip, and the eastern one the first.
            let shift = if x == 0 { 0 } else { x + STRIP_LEN - 1 };
            let place = |mask: u64| mask << shift >> (STRIP_LEN - 1) & ((1 << SIDE) - 1);
            let has_blocks = has_blocks(plane.palette());
            let prepare = |strip| {
                let Sorted { strip, kinds, written } = Sorted::new(strip, has_blocks);
                let kinds = Kinds { opaque: place(kinds.opaque), shiny: place(kinds.shiny) };
                Sorted { strip, kinds, written: place(written) }
            };
            let whole = place(0xff);
            plane.visit_strips(part, prepare, |y, z, Sorted { strip, kinds, written }| {
                if *written == 0 {
                    return;
                }
                let index = (y - origin.y) as usize * SIDE + (z - origin.z) as usize;
                let row = &mut self.kinds.as_flattened_mut()[index];
                row.opaque = row.opaque & !written | kinds.opaque;
                row.shiny = row.shiny & !written | kinds.shiny;
                if !is_border {
                    let voxels = &mut rows[index][x..x + STRIP_LEN];
                    match row.solid() & whole & !written {
                        0 => voxels.copy_from_slice(strip),
                        _ => overlay(voxels, strip),
                    }
                }
            });
            if has_blocks && region.bounds().contains(part.min()) {
                note_shaped(plane, part, origin, &mut self.shaped);
            }
        });
        tiny_sort::stable::sort(&mut self.shaped);
        self.shaped.dedup_by(|next, first| {
            first.1 |= if next.0 == first.0 { next.1 } else { 0 };
            next.0 == first.0
        });
    }

    fn read_ground(&mut self, world: &World, bounds: Bounds) {
        let kinds = self.kinds.as_flattened_mut();
        if world.ground().is_air_from(bounds.min().y) {
            return kinds.fill(Kinds::default());
        }
        self.voxels.fill(Voxel::AIR);
        world.ground().read(bounds, &mut self.voxels[..]);
        for (kinds, row) in kinds.iter_mut().zip(self.voxels.as_chunks().0) {
            *kinds = Kinds::of_row(row);
        }
    }
}

/// Adds the rows of a whole quadrant that have blocks which do not fill their voxels.
#[inline(never)]
fn note_shaped(plane: &Plane<Voxel>, part: Bounds, origin: WorldPos, rows: &mut Vec<(usize, u64)>) {
    if plane.palette().iter().any(|&it| is_shaped(it)) {
        let places = part.voxels().filter(|at| is_shaped(plane.get(at.index())));
        rows.extend(places.map(|at| {
            let [x, y, z] = (at.vector() - origin.vector()).to_array().map(|it| it as usize);
            (y * SIDE + z, 1 << x)
        }));
    }
}
