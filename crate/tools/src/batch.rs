//! Gathers writes into few edits, and into fills where they make a box.

use cairn_world::packed::{LEN, Value};
use cairn_world::{Bounds, Edit, Voxel, WorldPos, Writes};

/// Every edit is signed and logged, which costs more than the writes of a smaller box do.
const FILL_VOXELS_MIN: usize = LEN;

/// A slice ends once it has looked at four regions' worth of voxels, or written half of one.
const SLICE_VISITS_MAX: usize = 4 * 64 * LEN;
const SLICE_WRITES_MAX: usize = 32 * LEN;

/// A place, and what to write there.
pub(crate) type Write<T = Voxel> = (WorldPos, T);

pub(crate) struct Batch<T = Voxel> {
    fills: Vec<Edit>,
    writes: Vec<Write<T>>,
    visits: usize,
    written: usize,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { fills: Vec::new(), writes: Vec::new(), visits: 0, written: 0 }
    }
}

impl<T: Value> Batch<T> {
    /// Lets `write` add the writes for up to a region's worth of places, all in range and each
    /// new to this batch. It returns how many places it looked at.
    pub fn add(&mut self, write: impl FnOnce(&mut Vec<Write<T>>) -> usize) {
        let start = self.writes.len();
        self.visits += write(&mut self.writes);
        self.written += self.writes.len() - start;
        if let Some(fill) = as_fill(&self.writes[start..]) {
            self.fills.push(fill);
            self.writes.truncate(start);
        }
    }

    pub fn written(&self) -> usize {
        self.written
    }

    /// Whether this is as much work as one slice should be.
    pub fn is_full(&self) -> bool {
        self.visits >= SLICE_VISITS_MAX || self.written >= SLICE_WRITES_MAX
    }

    /// Moves a full batch's edits to `edits`, since many short sorts beat one long one.
    pub fn drain_if_full(&mut self, edits: &mut Vec<Edit>) {
        if self.is_full() {
            edits.extend(std::mem::take(self).finish());
        }
    }

    pub fn finish(mut self) -> Vec<Edit> {
        self.fills.extend(Writes::split(self.writes).into_iter().map(T::each));
        self.fills
    }
}

fn as_fill<T: Value>(writes: &[Write<T>]) -> Option<Edit> {
    let &(first, value) = writes.first().filter(|_| writes.len() >= FILL_VOXELS_MIN)?;
    let bounds = writes.iter().try_fold(Bounds::point(first), |bounds, &(at, other)| {
        (other == value).then(|| bounds.union(Bounds::point(at)))
    })?;
    (bounds.volume() == writes.len() as u64).then(|| value.throughout(bounds))
}
