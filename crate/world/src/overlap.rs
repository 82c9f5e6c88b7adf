//! Where an edit meets a box, and the writes that are there already.

use crate::edit::Part;
use crate::{Bounds, Cell, Edit, RegionPos, Stamp, Voxel, World, WorldPos};

/// The part of an edit that would lose to later stamps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocked {
    /// The edit at those places alone.
    pub edits: Vec<Edit>,
    /// The greatest time among those stamps.
    pub time: u64,
    /// Whether that is all of it.
    pub is_all: bool,
}

impl Edit {
    /// The regions that it writes in, in order.
    pub fn regions(&self) -> Vec<RegionPos> {
        let mut regions: Vec<RegionPos> = match self {
            Self::Fill(bounds, _) | Self::RestoreFill(bounds, _) => bounds.regions().collect(),
            Self::Writes(writes) => writes.by_quadrant().map(|(at, _)| at.region()).collect(),
            Self::RestoreWrites(all) => all.by_quadrant().map(|(at, _)| at.region()).collect(),
        };
        tiny_sort::stable::sort(&mut regions);
        regions.dedup();
        regions
    }

    /// The smallest box around its writes, if it has any.
    pub fn bounds(&self) -> Option<Bounds> {
        fn around<T>(writes: &[(WorldPos, T)]) -> Option<Bounds> {
            writes.iter().map(|&(at, _)| Bounds::point(at)).reduce(Bounds::union)
        }
        match self {
            Self::Fill(bounds, _) | Self::RestoreFill(bounds, _) => Some(*bounds),
            Self::Writes(writes) => around(writes.as_slice()),
            Self::RestoreWrites(writes) => around(writes.as_slice()),
        }
    }

    /// Whether `is_wanted` holds for any voxel that it writes.
    pub fn any_voxel(&self, is_wanted: impl Fn(Voxel) -> bool) -> bool {
        match self {
            Self::Fill(_, voxel) => is_wanted(*voxel),
            Self::RestoreFill(_, old) => is_wanted(old.voxel),
            Self::Writes(writes) => writes.as_slice().iter().any(|&(_, voxel)| is_wanted(voxel)),
            Self::RestoreWrites(all) => all.as_slice().iter().any(|(_, old)| is_wanted(old.voxel)),
        }
    }

    /// Calls `visit` with each write that it makes inside a box, which should be small.
    pub fn visit_within(
        &self,
        stamp: Stamp,
        within: Bounds,
        mut visit: impl FnMut(WorldPos, Cell),
    ) {
        let clipped = match *self {
            Self::Fill(bounds, voxel) => bounds.intersect(within).map(|it| Self::Fill(it, voxel)),
            Self::RestoreFill(bounds, old) => {
                bounds.intersect(within).map(|part| Self::RestoreFill(part, old))
            }
            Self::Writes(_) | Self::RestoreWrites(_) => None,
        };
        clipped.as_ref().unwrap_or(self).visit(stamp, |quadrant, part| {
            if quadrant.bounds().intersect(within).is_some() {
                let writes = part.cells().map(|(index, cell)| (quadrant.voxel(index), cell));
                writes.filter(|&(at, _)| within.contains(at)).for_each(|(at, it)| visit(at, it));
            }
        });
    }

    /// Calls `visit`, once or more, with each stamp that shows where it writes.
    pub fn visit_stamps_under(&self, world: &World, mut visit: impl FnMut(Stamp)) {
        self.visit(Stamp::NEVER, |at, part: Part| {
            let Some(marks) = world.quadrant(at).map(|quadrant| &quadrant.marks) else { return };
            let mut last = Stamp::NEVER;
            let mut note = |stamp| {
                if stamp != Stamp::NEVER && std::mem::replace(&mut last, stamp) != stamp {
                    visit(stamp);
                }
            };
            match marks.palette() {
                [only] => note(only.stamp),
                _ => part.cells().for_each(|(index, _)| note(marks.get(index).stamp)),
            }
        });
    }

    /// Its part that `stamp` is too early to win, if there is one.
    pub fn blocked(&self, world: &World, stamp: Stamp) -> Option<Blocked> {
        let (mut time, mut is_all) = (None, true);
        self.visit(stamp, |at, part| match world.quadrant(at) {
            Some(quadrant) if !quadrant.is_older_than(stamp) => {
                for found in part.cells().map(|(index, _)| quadrant.marks.get(index).stamp) {
                    is_all &= found > stamp;
                    time = time.max((found > stamp).then_some(found.time));
                }
            }
            _ => is_all = false,
        });
        let time = time?;
        let is_blocked = |at| world.cell(at).is_some_and(|cell| cell.stamp > stamp);
        let edits = if is_all { vec![self.clone()] } else { self.only(is_blocked) };
        Some(Blocked { edits, time, is_all })
    }
}
