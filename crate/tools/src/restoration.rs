//! Writes to bring back, each for as long as another still shows in its place.

use std::collections::BTreeMap;

use cairn_world::packed::{LEN, Quadrant};
use cairn_world::{Bounds, Cell, Edit, Original, QuadrantPos, RegionPos, Stamp, World, WorldPos};

use crate::batch::Batch;
use crate::note::Note;

/// Region first, so that a region's quadrants come together and can go back as one fill.
type Key = (RegionPos, QuadrantPos);

/// Writes to bring back: the ones that an action overwrote, or that a [`Revert`](crate::Revert)
/// found. A place that shows some other write by then is spared.
#[derive(Clone, Debug, Default)]
pub struct Restoration {
    notes: BTreeMap<Key, Box<Note>>,
    note_bytes: usize,
}

/// Some of a [`Restoration`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reversal {
    /// What to apply.
    pub edits: Vec<Edit>,
    /// How many places they write.
    pub restored: u64,
    /// How many of those will look different. Air over air does not.
    pub changed: u64,
    /// A box around those in the first quadrant that has any.
    pub near: Option<Bounds>,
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
                let mut note = self.remove(at).unwrap_or_default();
                note.take_in(world.quadrant(at).unwrap_or(&unwritten), part);
                self.insert(at, note);
            });
        }
    }

    /// Notes, for each place, a write to take back and the one to put there instead.
    pub fn extend(&mut self, places: impl Iterator<Item = (WorldPos, Original, Original)>) {
        let mut notes = BTreeMap::new();
        for (at, after, before) in places {
            let known = || self.remove(at.quadrant()).unwrap_or_default();
            notes.entry(at.quadrant()).or_insert_with(known).set(at.index(), before, after);
        }
        notes.into_iter().for_each(|(at, note)| self.insert(at, note));
    }

    /// Gives up a few milliseconds' worth of notes for the edits that bring them back. A place
    /// that was unwritten goes back to [`Voxel::GROUND`](cairn_world::Voxel::GROUND).
    pub fn take_slice(&mut self, world: &World) -> Reversal {
        self.take_slice_into(world, None)
    }

    /// The same, moving each note to `opposite` the other way round. Spared places go along: the
    /// write that hides one may itself be undone before the next step.
    pub(crate) fn take_slice_into(
        &mut self,
        world: &World,
        mut opposite: Option<&mut Self>,
    ) -> Reversal {
        let (mut batch, mut reversal) = (Batch::default(), Reversal::default());
        while let Some(&(region, _)) = self.notes.keys().next().filter(|_| !batch.is_full()) {
            batch.add(|writes| {
                let mut visits = 0;
                while let Some(first) = self.notes.first_entry().filter(|at| at.key().0 == region) {
                    let ((_, at), mut note) = first.remove_entry();
                    self.note_bytes -= bytes_of(&note);
                    note.restore(world, at, writes, &mut reversal);
                    visits += LEN;
                    if let Some(opposite) = &mut opposite {
                        note.turn_round();
                        opposite.insert(at, note);
                    }
                }
                visits
            });
        }
        let (restored, quadrants_left) = (batch.written() as u64, self.notes.len());
        Reversal { edits: batch.finish(), restored, quadrants_left, ..reversal }
    }

    /// The places that it has a write for.
    pub fn places(&self) -> impl Iterator<Item = WorldPos> {
        self.notes.iter().flat_map(|(&(_, at), note)| {
            (0..LEN).filter(|&index| note.is_written(index)).map(move |index| at.voxel(index))
        })
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        // The map allocates room for eleven entries at a time.
        size_of::<Self>() + 11 * size_of::<(Key, Box<Note>)>() + self.note_bytes
    }

    pub(crate) fn insert(&mut self, at: QuadrantPos, note: Box<Note>) {
        self.note_bytes += bytes_of(&note);
        self.notes.insert((at.region(), at), note);
    }

    fn remove(&mut self, at: QuadrantPos) -> Option<Box<Note>> {
        self.notes.remove(&(at.region(), at)).inspect(|note| self.note_bytes -= bytes_of(note))
    }
}

/// The map's nodes may be only half full.
fn bytes_of(note: &Note) -> usize {
    2 * size_of::<(Key, Box<Note>)>() + note.bytes()
}
