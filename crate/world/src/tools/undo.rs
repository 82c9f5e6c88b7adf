//! What one action overwrote, and the edits that put it back.

use std::collections::BTreeMap;

use super::batch::{Batch, Write};
use super::places::Places;
use crate::plane::{LEN, Plane};
use crate::quadrant::Quadrant;
use crate::{Cell, Edit, QuadrantPos, RegionPos, Stamp, World};

/// Region first, so that a region's quadrants come together and can go back as one fill.
type Key = (RegionPos, QuadrantPos);

/// What one action overwrote. An [`UndoStack`](super::UndoStack) chains several.
#[derive(Clone, Debug)]
pub struct Undo {
    stamp: Stamp,
    notes: BTreeMap<Key, Box<Note>>,
    note_bytes: usize,
}

#[derive(Clone, Debug)]
struct Note {
    /// The stamp that each place has while the action's write still shows there, which is the
    /// action's own until an undo brings that write back. [`Stamp::NEVER`] where it did not write.
    ours: Plane<Stamp>,
    before: Quadrant,
}

/// Some of an undo or a redo.
#[derive(Clone, Debug, Default)]
pub struct Reversal {
    /// What to apply.
    pub edits: Vec<Edit>,
    /// How many places are left as they are, because somebody has written there since.
    pub spared: u64,
    /// How many quadrants are still to do. The step is over at 0.
    pub quadrants_left: usize,
}

impl Undo {
    /// Notes what these edits, with this stamp, are about to overwrite.
    pub fn before(world: &World, stamp: Stamp, edits: &[Edit]) -> Self {
        let mut undo = Self { stamp, notes: BTreeMap::new(), note_bytes: 0 };
        undo.note(world, edits);
        undo
    }

    /// Notes more edits of the same action, again before they are applied.
    pub fn note(&mut self, world: &World, edits: &[Edit]) {
        let unwritten = Quadrant::uniform(Cell::UNWRITTEN);
        for edit in edits {
            Places::of(edit, |at, places| {
                let now = quadrant_of(world, at).unwrap_or(&unwritten);
                let note = self.notes.entry((at.region(), at));
                let note = note.and_modify(|note| self.note_bytes -= note.bytes()).or_default();
                note.take_in(now, places, self.stamp);
                self.note_bytes += note.bytes();
            });
        }
    }

    /// The edits that put back each place where the action's stamp still wins. A place that was
    /// unwritten goes back to [`Voxel::GROUND`](crate::Voxel::GROUND).
    pub fn edits(mut self, world: &World) -> Vec<Edit> {
        let mut edits = Vec::new();
        while !self.notes.is_empty() {
            edits.extend(self.take_slice(world, &mut [], Stamp::NEVER).edits);
        }
        edits
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        // The map allocates room for eleven entries at a time.
        size_of::<Self>() + 11 * size_of::<(Key, Box<Note>)>() + self.note_bytes
    }

    pub(super) fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Gives up a few milliseconds' worth of notes for the edits that put them back, with `stamp`.
    /// Where that brings back a write of an `earlier` action, `stamp` stands for it from now on.
    pub(super) fn take_slice(
        &mut self,
        world: &World,
        earlier: &mut [Self],
        stamp: Stamp,
    ) -> Reversal {
        let (mut batch, mut spared) = (Batch::default(), 0);
        while let Some(&(region, _)) = self.notes.keys().next().filter(|_| !batch.is_full()) {
            batch.add(|writes| {
                let mut visits = 0;
                while let Some(first) = self.notes.first_entry().filter(|at| at.key().0 == region) {
                    let (key, note) = first.remove_entry();
                    self.note_bytes -= note.bytes();
                    let restored = note.restore(world, key.1, writes, &mut spared);
                    if note.before.stamps.palette() != [Stamp::NEVER] {
                        for other in earlier.iter_mut() {
                            other.follow(key, &note.before.stamps, restored, stamp);
                        }
                    }
                    visits += LEN;
                }
                visits
            });
        }
        Reversal { edits: batch.finish(), spared, quadrants_left: self.notes.len() }
    }

    /// Takes `stamp` for ours, at those of `places` where it brings back a stamp that was ours.
    fn follow(&mut self, key: Key, restored: &Plane<Stamp>, places: Places, stamp: Stamp) {
        let is_back = |ours: &Stamp| *ours != Stamp::NEVER && restored.palette().contains(ours);
        let note = self.notes.get_mut(&key);
        let Some(note) = note.filter(|note| note.ours.palette().iter().any(is_back)) else {
            return;
        };
        self.note_bytes -= note.bytes();
        for index in places.indices() {
            let ours = note.ours.get(index);
            if ours != Stamp::NEVER && ours == restored.get(index) {
                note.ours.set(index, stamp);
            }
        }
        note.ours.compact();
        self.note_bytes += note.bytes();
    }
}

impl Default for Note {
    fn default() -> Self {
        Self { ours: Plane::uniform(Stamp::NEVER), before: Quadrant::uniform(Cell::UNWRITTEN) }
    }
}

impl Note {
    fn take_in(&mut self, now: &Quadrant, places: Places, stamp: Stamp) {
        if places == Places::ALL && now.stamps.palette().iter().all(|&old| old < stamp) {
            *self = Self { ours: Plane::uniform(stamp), before: now.clone() };
            return;
        }
        for index in places.indices() {
            let cell = now.cell(index);
            // An equal stamp is an earlier edit of this action, and a greater one will not yield.
            if cell.stamp < stamp {
                self.ours.set(index, stamp);
                self.before.write(index, cell);
            }
        }
        self.ours.compact();
    }

    /// Adds the writes that put back what is still ours, and returns their places.
    fn restore(
        &self,
        world: &World,
        at: QuadrantPos,
        writes: &mut Vec<Write>,
        spared: &mut u64,
    ) -> Places {
        let mut restored = Places::default();
        let Some(now) = quadrant_of(world, at) else { return restored };
        for index in 0..LEN {
            match self.ours.get(index) {
                Stamp::NEVER => {}
                ours if ours == now.stamps.get(index) => {
                    restored.insert(index);
                    writes.push((at.voxel(index), self.before.voxels.get(index)));
                }
                _ => *spared += 1,
            }
        }
        restored
    }

    fn bytes(&self) -> usize {
        let planes = heap_bytes(&self.ours) + heap_bytes(&self.before.stamps);
        // The map's nodes may be only half full.
        2 * size_of::<(Key, Box<Self>)>()
            + size_of::<Self>()
            + planes
            + heap_bytes(&self.before.voxels)
    }
}

fn heap_bytes<T: Copy + PartialEq>(plane: &Plane<T>) -> usize {
    size_of_val(plane.palette()) + size_of_val(plane.words())
}

fn quadrant_of(world: &World, at: QuadrantPos) -> Option<&Quadrant> {
    world.quadrants_within(at.bounds()).next().map(|(_, quadrant)| quadrant)
}
