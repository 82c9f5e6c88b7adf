//! An action that is worked out a slice at a time.

use super::batch::{Batch, Write};
use crate::{Bounds, Edit, World};

/// Adds the writes for one part, and returns how many places it looked at.
type WritePart = dyn Fn(&World, Bounds, &mut Vec<Write>) -> usize + Send + Sync;

/// An action that has passed its checks, and whose edits are still to be worked out.
///
/// Call [`Self::next_slice`] until it gives `None`, and apply every edit with the same stamp.
/// This is no `Iterator`, which would have to borrow the world that those edits are to change.
pub struct Job {
    parts: Vec<Bounds>,
    parts_done: usize,
    write: Box<WritePart>,
}

impl Job {
    /// Each part is at most a region's worth, and no two write to the same place.
    pub(crate) fn new(
        parts: Vec<Bounds>,
        write: impl Fn(&World, Bounds, &mut Vec<Write>) -> usize + Send + Sync + 'static,
    ) -> Self {
        Self { parts, parts_done: 0, write: Box::new(write) }
    }

    /// Does a few milliseconds of the work. That may come to no edits, with more to follow.
    pub fn next_slice(&mut self, world: &World) -> Option<Vec<Edit>> {
        if self.is_done() {
            return None;
        }
        let mut batch = Batch::default();
        while !self.is_done() && !batch.is_full() {
            batch.add(|writes| (self.write)(world, self.parts[self.parts_done], writes));
            self.parts_done += 1;
        }
        Some(batch.finish())
    }

    /// Whether the last slice has been given.
    pub fn is_done(&self) -> bool {
        self.parts_done == self.parts.len()
    }

    /// How much has been given, from 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.is_done() { 1.0 } else { self.parts_done as f32 / self.parts.len() as f32 }
    }

    /// All the edits that are left, in one piece.
    pub fn finish(mut self, world: &World) -> Vec<Edit> {
        std::iter::from_fn(|| self.next_slice(world)).flatten().collect()
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Job({} of {} parts)", self.parts_done, self.parts.len())
    }
}
