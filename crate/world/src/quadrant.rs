//! 8×8×8 stamped voxels.

use xxhash_rust::xxh3::xxh3_128;

use crate::edit::Part;
use crate::plane::{LEN, Plane};
use crate::stamp::Mark;
use crate::{Cell, QuadrantPos, Size, Stamp, Voxel, regions};

/// Voxels and stamps are packed apart: a scene has many colours and few stamps, and a fight over
/// one wall has the opposite.
#[derive(Clone, Debug)]
pub struct Quadrant {
    /// What was written.
    pub voxels: Plane<Voxel>,
    /// When.
    pub marks: Plane<Mark>,
    /// The greatest stamp in it.
    newest: Stamp,
}

/// What a quadrant, or many, add to the world's totals.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub hash: u128,
    pub built: u64,
    pub size: Size,
}

impl Tally {
    /// Swaps one part's share for its new one. A sum allows this without visiting the others.
    pub fn replace(&mut self, old: Self, new: Self) {
        self.hash = self.hash.wrapping_sub(old.hash).wrapping_add(new.hash);
        self.built = self.built - old.built + new.built;
        self.size -= old.size;
        self.size += new.size;
    }
}

impl Quadrant {
    pub(crate) fn new(voxels: Plane<Voxel>, marks: Plane<Mark>) -> Self {
        let newest = marks.palette().iter().map(|mark| mark.stamp).max().unwrap_or_default();
        Self { voxels, marks, newest }
    }

    /// The same write everywhere.
    pub fn uniform(cell: Cell) -> Self {
        Self::new(Plane::uniform(cell.voxel), Plane::uniform(cell.mark()))
    }

    /// The write at an index below [`LEN`].
    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        let Mark { stamp, origin } = self.marks.get(index);
        Cell { stamp, voxel: self.voxels.get(index), origin }
    }

    /// Whether `stamp` is sure to win everywhere.
    pub fn is_older_than(&self, stamp: Stamp) -> bool {
        self.newest < stamp
    }

    /// The merge rule. Returns whether `cell` won.
    pub(crate) fn write(&mut self, index: usize, cell: Cell) -> bool {
        let wins = cell > self.cell(index);
        if wins {
            self.voxels.set(index, cell.voxel);
            self.marks.set(index, cell.mark());
            self.newest = self.newest.max(cell.stamp);
        }
        wins
    }

    /// Returns whether it won any place.
    pub(crate) fn apply(&mut self, part: Part) -> bool {
        if let Some(cell) = part.throughout().filter(|cell| self.is_older_than(cell.stamp)) {
            *self = Self::uniform(cell);
            return true;
        }
        // Most edits are later than all that is here, and then no place need be read.
        if let Part::Cells(cells @ [(_, first), ..]) = part
            && self.is_older_than(first.stamp)
            && cells.iter().all(|(_, cell)| cell.origin == first.origin)
        {
            self.voxels.set_each(cells.iter().map(|&(index, cell)| (index, cell.voxel)));
            self.marks.set_new(cells.iter().map(|&(index, _)| index), first.mark());
            self.newest = first.stamp;
            return true;
        }
        part.cells().fold(false, |changed, (index, cell)| self.write(index, cell) | changed)
    }

    /// Takes each of `other`'s cells that wins. Returns whether any did.
    pub(crate) fn merge(&mut self, other: &Self) -> bool {
        if self.marks.palette() == [Mark::NEVER] {
            self.clone_from(other);
            return true;
        }
        (0..LEN).fold(false, |changed, index| self.write(index, other.cell(index)) | changed)
    }

    /// Compacts, and gives what it then takes.
    pub(crate) fn size(&mut self) -> Size {
        self.voxels.compact();
        self.marks.compact();
        let planes = self.voxels.allocated_bytes() + self.marks.allocated_bytes();
        let all = regions::ENTRY_BYTES + planes as u64;
        let is_built = self.voxels.palette().iter().any(|voxel| voxel.is_solid());
        Size { all, built: if is_built { all } else { 0 } }
    }

    /// Compacts, so that equal quadrants have equal bytes, and then hashes and counts.
    pub(crate) fn settle(&mut self, at: QuadrantPos) -> Tally {
        let size = self.size();
        let (voxels, marks) = (&self.voxels, &self.marks);

        let mut bytes = postcard::to_stdvec(&(at, voxels.palette(), marks.palette()))
            .expect("plain data serializes");
        for words in [voxels.words(), marks.words()] {
            bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        }

        let built = voxels.count(Voxel::is_solid);
        Tally { hash: xxh3_128(&bytes), built: built as u64, size }
    }
}
