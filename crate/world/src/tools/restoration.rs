//! Writes to bring back, each for as long as another still shows in its place.

use std::collections::BTreeMap;

use super::batch::Batch;
use crate::edit::Part;
use crate::plane::{LEN, Plane};
use crate::quadrant::Quadrant;
use crate::{Cell, Edit, Original, QuadrantPos, RegionPos, Stamp, World, WorldPos};

/// Region first, so that a region's quadrants come together and can go back as one fill.
type Key = (RegionPos, QuadrantPos);

/// Writes to bring back: the ones that an action overwrote, or that a [`Revert`](super::Revert)
/// found. A place that shows some other write by then is spared.
#[derive(Clone, Debug, Default)]
pub struct Restoration {
    notes: BTreeMap<Key, Box<Note>>,
    note_bytes: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Note {
    /// At each place to restore, the origin of the write that is to be taken back.
    pub over: Plane<Option<Stamp>>,
    pub before: Quadrant,
}

/// Some of a [`Restoration`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reversal {
    /// What to apply.
    pub edits: Vec<Edit>,
    /// How many places they write.
    pub restored: u64,
    /// How many places are left as they are, because somebody has written there since.
    pub spared: u64,
    /// How many quadrants are still to do. The step is over at 0.
    pub quadrants_left: usize,
}

impl Restoration {
    /// Notes what these edits, with this stamp, are about to overwrite.
    pub fn note(&mut self, world: &World, stamp: Stamp, edits: &[Edit]) {
        let unwritten = Quadrant::uniform(Cell::UNWRITTEN);
        for edit in edits {
            edit.visit(stamp, |at, part| {
                let now = world.quadrant(at).unwrap_or(&unwritten);
                let mut note = self.remove(at).unwrap_or_default();
                note.take_in(now, part);
                self.insert(at, note);
            });
        }
    }

    /// Gives up a few milliseconds' worth of notes for the edits that bring them back. A place
    /// that was unwritten goes back to [`Voxel::GROUND`](crate::Voxel::GROUND).
    pub fn take_slice(&mut self, world: &World) -> Reversal {
        let (mut batch, mut spared) = (Batch::default(), 0);
        while let Some(&(region, _)) = self.notes.keys().next().filter(|_| !batch.is_full()) {
            batch.add(|writes| {
                let mut visits = 0;
                while let Some(first) = self.notes.first_entry().filter(|at| at.key().0 == region) {
                    let ((_, at), note) = first.remove_entry();
                    self.note_bytes -= note.bytes();
                    spared += note.restore(world, at, writes);
                    visits += LEN;
                }
                visits
            });
        }
        let restored = batch.written() as u64;
        Reversal { edits: batch.finish(), restored, spared, quadrants_left: self.notes.len() }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        // The map allocates room for eleven entries at a time.
        size_of::<Self>() + 11 * size_of::<(Key, Box<Note>)>() + self.note_bytes
    }

    pub(super) fn insert(&mut self, at: QuadrantPos, mut note: Box<Note>) {
        note.over.compact();
        self.note_bytes += note.bytes();
        self.notes.insert((at.region(), at), note);
    }

    fn remove(&mut self, at: QuadrantPos) -> Option<Box<Note>> {
        self.notes.remove(&(at.region(), at)).inspect(|note| self.note_bytes -= note.bytes())
    }
}

impl Default for Note {
    fn default() -> Self {
        Self { over: Plane::uniform(None), before: Quadrant::uniform(Cell::UNWRITTEN) }
    }
}

impl Note {
    fn take_in(&mut self, now: &Quadrant, part: Part) {
        if let Some(new) = part.throughout().filter(|new| now.is_older_than(new.stamp)) {
            *self = Self { over: Plane::uniform(Some(new.origin)), before: now.clone() };
            return;
        }
        for (index, new) in part.cells() {
            let old = now.cell(index);
            // An equal stamp is an earlier edit of this action, and a greater one will not yield.
            if old.stamp < new.stamp {
                self.over.set(index, Some(new.origin));
                self.before.write(index, old);
            }
        }
    }

    /// Adds the writes, and returns how many places it spares.
    fn restore(
        &self,
        world: &World,
        at: QuadrantPos,
        writes: &mut Vec<(WorldPos, Original)>,
    ) -> u64 {
        let Some(now) = world.quadrant(at) else { return 0 };
        let mut spared = 0;
        for index in 0..LEN {
            match self.over.get(index) {
                None => {}
                Some(origin) if origin == now.marks.get(index).origin => {
                    writes.push((at.voxel(index), self.before.cell(index).original()));
                }
                Some(_) => spared += 1,
            }
        }
        spared
    }

    fn bytes(&self) -> usize {
        let Quadrant { voxels, marks, .. } = &self.before;
        let planes = heap_bytes(&self.over) + heap_bytes(voxels) + heap_bytes(marks);
        // The map's nodes may be only half full.
        2 * size_of::<(Key, Box<Self>)>() + size_of::<Self>() + planes
    }
}

fn heap_bytes<T: Copy + PartialEq>(plane: &Plane<T>) -> usize {
    size_of_val(plane.palette()) + size_of_val(plane.words())
}
