//! Which places an edit writes, quadrant by quadrant.

use cairn_world::packed::{LEN, Part};
use cairn_world::{Bounds, Edit, QuadrantPos, Stamp};

/// Some of a quadrant's places: a word for each layer, and a bit for each place in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Places([u64; LEN / 64]);

impl Places {
    pub const ALL: Self = Self([u64::MAX; LEN / 64]);

    /// Those inside a box.
    pub fn within(at: QuadrantPos, bounds: Bounds) -> Self {
        let mut places = Self::default();
        if let Some(part) = at.bounds().intersect(bounds) {
            let (min, size) = (part.min().vector() & 7, part.size());
            let row = ((1_u64 << size.x) - 1) << min.x;
            let layer = (min.z..min.z + size.z).map(|z| row << (8 * z)).sum();
            places.0[min.y as usize..][..size.y as usize].fill(layer);
        }
        places
    }

    /// Calls `visit` once for each quadrant that an edit touches.
    pub fn of(edit: &Edit, mut visit: impl FnMut(QuadrantPos, Self)) {
        edit.visit(Stamp::NEVER, |at, part| match part {
            Part::Fill(bounds, _) => visit(at, Self::within(at, bounds)),
            Part::Cells(cells) => {
                let mut places = Self::default();
                cells.iter().for_each(|&(index, _)| places.insert(index));
                visit(at, places);
            }
        });
    }

    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn remove(&mut self, index: usize) {
        self.0[index / 64] &= !(1 << (index % 64));
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn len(self) -> u64 {
        self.0.iter().map(|layer| u64::from(layer.count_ones())).sum()
    }

    pub fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | other.0[y]))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & !other.0[y]))
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..).zip(self.0).flat_map(|(layer, bits)| {
            let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0)
                .map(move |bits| 64 * layer + bits.trailing_zeros() as usize)
        })
    }
}
