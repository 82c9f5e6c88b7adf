//! 4×4×4 quadrants, and their running hash.

use crate::quadrant::{Quadrant, Tally};
use crate::{Cell, QuadrantPos, RegionPos, Size};

const QUADRANTS: usize = 64;

/// A region with no quadrants: its slots, and its place in a half-full tree.
pub(crate) const BYTES: u64 = 672;
/// A quadrant less its planes' contents.
pub(crate) const ENTRY_BYTES: u64 = 192;
const _: () = assert!(size_of::<Entry>() + crate::size::BLOCK_BYTES <= ENTRY_BYTES as usize);

#[derive(Clone, Debug)]
struct Entry {
    quadrant: Quadrant,
    /// Its share of the region's tally, or what that was before it was last written.
    tally: Tally,
    is_stale: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Region {
    entries: Box<[Option<Box<Entry>>; QUADRANTS]>,
    tally: Tally,
}

impl Default for Region {
    fn default() -> Self {
        Self { entries: Box::new([const { None }; QUADRANTS]), tally: Tally::default() }
    }
}

impl Region {
    pub fn quadrant(&self, at: QuadrantPos) -> Option<&Quadrant> {
        self.entries[at.index()].as_ref().map(|entry| &entry.quadrant)
    }

    pub fn quadrants(&self, at: RegionPos) -> impl Iterator<Item = (QuadrantPos, &Quadrant)> {
        let entries = self.entries.iter().enumerate();
        entries
            .filter_map(move |(index, entry)| Some((at.quadrant(index), &entry.as_ref()?.quadrant)))
    }

    /// Lets `write` change a quadrant, and passes on its word of whether it did.
    pub fn update(&mut self, at: QuadrantPos, write: impl FnOnce(&mut Quadrant) -> bool) -> bool {
        let entry = self.entries[at.index()].get_or_insert_with(|| {
            let quadrant = Quadrant::uniform(Cell::UNWRITTEN);
            Box::new(Entry { quadrant, tally: Tally::default(), is_stale: false })
        });
        let changed = write(&mut entry.quadrant);
        entry.is_stale |= changed;
        changed
    }

    /// The tally as of the last [`Self::settle`].
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// Brings the tally up to date, visiting only the quadrants that changed.
    pub fn settle(&mut self, at: RegionPos) {
        if self.tally.size == Size::default() {
            self.tally.size.all = BYTES;
        }
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if let Some(entry) = entry.as_mut().filter(|entry| entry.is_stale) {
                let tally = entry.quadrant.settle(at.quadrant(index));
                self.tally.replace(entry.tally, tally);
                (entry.tally, entry.is_stale) = (tally, false);
            }
        }
    }
}
