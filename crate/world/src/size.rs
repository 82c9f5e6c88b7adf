//! How much memory a world takes, and how much an action would add.

use crate::edit::Part;
use crate::plane::LEN;
use crate::quadrant::Quadrant;
use crate::regions::{ENTRY_BYTES, REGION_BYTES};
use crate::{Cell, Edit, Stamp, Voxel, World};

/// What an allocator keeps beside each block.
pub(crate) const BLOCK_BYTES: usize = 16;

/// The most that one write adds: a voxel and a mark of its own.
const WRITE_BYTES_MAX: u64 = 36;
/// The most that a quadrant takes, less its palettes: both planes at their widest.
const QUADRANT_BYTES_MAX: u64 = ENTRY_BYTES + 2 * (2 * LEN + 2 * BLOCK_BYTES) as u64;
/// The most that one action can add to a region.
pub const REGION_BYTES_MAX: u64 =
    REGION_BYTES + 64 * (QUADRANT_BYTES_MAX + LEN as u64 * WRITE_BYTES_MAX);

/// Bytes of memory, as a 64-bit machine needs them. Peers differ only in which regions they have
/// unpacked, and so by less than twice [`CACHE_BYTES`](crate::CACHE_BYTES).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// All that has been written. A cleared place counts, since it must remember its stamp.
    pub all: u64,
    /// The quadrants in which something stands. Clearing one gives its share back.
    pub built: u64,
}

impl std::ops::AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        (self.all, self.built) = (self.all + other.all, self.built + other.built);
    }
}

impl std::ops::SubAssign for Size {
    fn sub_assign(&mut self, other: Self) {
        (self.all, self.built) = (self.all - other.all, self.built - other.built);
    }
}

/// What some edits would do to a world's [`Size`], with all that they touch unpacked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Growth {
    /// To [`Size::all`].
    pub all: i64,
    /// To [`Size::built`].
    pub built: i64,
    /// Whether they write in a quadrant that nobody has written in.
    pub breaks_ground: bool,
    /// Whether they build in a quadrant in which nothing stands.
    pub spreads: bool,
    /// Whether they place anything new. Removals and undos do not.
    pub places_voxels: bool,
}

impl Growth {
    /// A bound on the bytes that edits add to any world. It is quick, and far too high.
    pub fn at_most(edits: &[Edit]) -> u64 {
        let bound = |edit: &Edit| {
            let (quadrants, writes) = match edit {
                Edit::Fill(bounds, _) | Edit::RestoreFill(bounds, _) => {
                    (bounds.quadrants().count(), bounds.quadrants().count())
                }
                Edit::Writes(writes) => (writes.by_quadrant().count(), edit.cost()),
                Edit::RestoreWrites(writes) => (writes.by_quadrant().count(), edit.cost()),
            };
            quadrants as u64 * (REGION_BYTES + QUADRANT_BYTES_MAX) + writes as u64 * WRITE_BYTES_MAX
        };
        edits.iter().map(bound).sum()
    }

    /// Adds what an edit would do, by trying it on a copy of each quadrant.
    pub fn add(&mut self, edit: &Edit, world: &World) {
        let mut new_regions = std::collections::BTreeSet::new();
        edit.visit(Stamp::LAST, |at, part: Part| {
            let known = world.quadrant(at);
            let mut copy = known.cloned().unwrap_or_else(|| Quadrant::uniform(Cell::UNWRITTEN));
            let before = known.map_or_else(Size::default, |_| copy.size());
            copy.apply(part);
            let after = copy.size();
            self.all += after.all as i64 - before.all as i64;
            self.built += after.built as i64 - before.built as i64;
            self.breaks_ground |= known.is_none();
            self.spreads |= before.built == 0 && after.built > 0;
            if !world.is_written(at.region()) {
                new_regions.insert(at.region());
            }
        });
        self.all += (new_regions.len() as u64 * REGION_BYTES) as i64;
        let is_new = matches!(edit, Edit::Fill(..) | Edit::Writes(_));
        self.places_voxels |= is_new && edit.any_voxel(Voxel::is_solid);
    }
}
