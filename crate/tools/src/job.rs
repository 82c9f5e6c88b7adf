//! An action that is worked out a slice at a time.

use std::vec::IntoIter;

use cairn_world::packed::{REGION_BYTES_MAX, Value};
use cairn_world::{Bounds, Edit, World};

use crate::batch::{Batch, Write};

/// Gives the edits of one slice, which takes as many of the parts as it has time for.
type Slice = dyn Fn(&World, &mut IntoIter<Bounds>) -> Vec<Edit> + Send + Sync;

/// An action that has passed its checks, and whose edits are still to be worked out.
///
/// Call [`Self::next_slice`] until it gives `None`, and apply every edit with the same stamp.
/// This is no `Iterator`, which would have to borrow the world that those edits are to change.
pub struct Job {
    parts_left: IntoIter<Bounds>,
    parts: usize,
    slice: Box<Slice>,
}

impl Job {
    /// Each part is at most a region's worth, and no two write to the same place. `write` adds
    /// the writes for one, and returns how many places it looked at.
    pub(crate) fn new<T: Value>(
        parts: Vec<Bounds>,
        write: impl Fn(&World, Bounds, &mut Vec<Write<T>>) -> usize + Send + Sync + 'static,
    ) -> Self {
        let slice = move |world: &World, parts: &mut IntoIter<Bounds>| {
            let mut batch = Batch::default();
            while !batch.is_full()
                && let Some(part) = parts.next()
            {
                batch.add(|writes| write(world, part, writes));
            }
            batch.finish()
        };
        Self { parts: parts.len(), parts_left: parts.into_iter(), slice: Box::new(slice) }
    }

    /// Does a few milliseconds of the work. That may come to no edits, with more to follow.
    pub fn next_slice(&mut self, world: &World) -> Option<Vec<Edit>> {
        (!self.is_done()).then(|| (self.slice)(world, &mut self.parts_left))
    }

    /// As [`Growth::at_most`](cairn_world::Growth::at_most), for all that is left.
    pub fn growth_at_most(&self) -> u64 {
        // A part need not be aligned, so it may reach into more quadrants than a region has.
        2 * REGION_BYTES_MAX * self.parts_left.len() as u64
    }

    /// Whether the last slice has been given.
    pub fn is_done(&self) -> bool {
        self.parts_left.len() == 0
    }

    /// How much has been given, from 0 to 1.
    pub fn progress(&self) -> f32 {
        1.0 - self.parts_left.len() as f32 / self.parts.max(1) as f32
    }

    /// All the edits that are left, in one piece.
    pub fn finish(mut self, world: &World) -> Vec<Edit> {
        std::iter::from_fn(|| self.next_slice(world)).flatten().collect()
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Job({} of {} parts left)", self.parts_left.len(), self.parts)
    }
}
