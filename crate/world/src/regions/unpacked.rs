//! A region's 4×4×4 quadrants, ready to be read and written.

use crate::quadrant::{Quadrant, Tally};
use crate::{Cell, Page, QuadrantPos, RegionPos};

const QUADRANTS: usize = 64;

/// A region with no quadrants: its slots, and its place in a half-full tree.
pub(crate) const REGION_BYTES: u64 = 672;
/// A quadrant less its planes' contents.
pub(crate) const ENTRY_BYTES: u64 = 192;
const _: () = assert!(size_of::<Entry>() + crate::size::BLOCK_BYTES <= ENTRY_BYTES as usize);

#[derive(Clone, Debug)]
struct Entry {
    quadrant: Quadrant,
    /// Its share of the region's tally, unless it has been written since that was worked out.
    tally: Option<Tally>,
}

#[derive(Clone, Debug)]
pub(crate) struct Unpacked(Box<[Option<Box<Entry>>; QUADRANTS]>);

impl Default for Unpacked {
    fn default() -> Self {
        Self(Box::new([const { None }; QUADRANTS]))
    }
}

impl Unpacked {
    /// What a page has of a region.
    pub fn of(page: &Page, region: RegionPos) -> Self {
        let mut it = Self::default();
        for (at, theirs) in page.quadrants().filter(|(at, _)| at.region() == region) {
            it.update(at, |ours| ours.merge(theirs));
        }
        it
    }

    #[inline]
    pub fn quadrant(&self, at: QuadrantPos) -> Option<&Quadrant> {
        self.0[at.index()].as_ref().map(|entry| &entry.quadrant)
    }

    pub fn quadrants(&self, at: RegionPos) -> impl Iterator<Item = (QuadrantPos, &Quadrant)> {
        let entries = self.0.iter().enumerate();
        entries
            .filter_map(move |(index, entry)| Some((at.quadrant(index), &entry.as_ref()?.quadrant)))
    }

    pub fn copies(&self, at: RegionPos) -> Vec<(QuadrantPos, Quadrant)> {
        self.quadrants(at).map(|(at, quadrant)| (at, quadrant.clone())).collect()
    }

    /// Lets `write` change a quadrant, and passes on its word of whether it did.
    pub fn update(&mut self, at: QuadrantPos, write: impl FnOnce(&mut Quadrant) -> bool) -> bool {
        let entry = self.0[at.index()].get_or_insert_with(|| {
            Box::new(Entry { quadrant: Quadrant::uniform(Cell::UNWRITTEN), tally: None })
        });
        let changed = write(&mut entry.quadrant);
        entry.tally.take_if(|_| changed);
        changed
    }

    /// Hashes and counts the quadrants that have changed, and sums all.
    pub fn tally(&mut self, at: RegionPos) -> Tally {
        let mut sum = Tally::default();
        sum.size.all = REGION_BYTES;
        for (index, entry) in self.0.iter_mut().enumerate() {
            if let Some(Entry { quadrant, tally }) = entry.as_deref_mut() {
                let share = *tally.get_or_insert_with(|| quadrant.settle(at.quadrant(index)));
                sum.replace(Tally::default(), share);
            }
        }
        sum
    }
}
