//! The order of writes.

use serde::{Deserialize, Serialize};

use crate::Voxel;

/// One run of one tab or bot: a short hash of its key.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct WriterId(#[serde(with = "postcard::fixint::le")] pub u64);

/// When a write was made, and by whom. Stamps order by time, then by writer.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Stamp {
    /// Milliseconds of Unix time, by the writer's clock. In format version 1 it was a count.
    pub time: u64,
    /// Who wrote.
    pub writer: WriterId,
}

impl Stamp {
    /// The stamp of a place that nobody has written. Every write beats it.
    pub const NEVER: Self = Self::new(0, WriterId(0));

    /// It beats every write.
    pub const LAST: Self = Self::new(u64::MAX, WriterId(u64::MAX));

    /// A stamp at `time`, which is at least 1 for a write.
    pub const fn new(time: u64, writer: WriterId) -> Self {
        Self { time, writer }
    }
}

/// A write as the world keeps it. Of two, the greater wins: by stamp, then by voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    /// When it was written.
    pub stamp: Stamp,
    /// What was written.
    pub voxel: Voxel,
    /// When it was first written: `stamp`, unless an undo or a revert has brought it back.
    pub origin: Stamp,
}

impl Cell {
    /// What a place holds before its first write.
    pub const UNWRITTEN: Self =
        Self { stamp: Stamp::NEVER, voxel: Voxel::GROUND, origin: Stamp::NEVER };

    /// Its stamps.
    pub fn mark(self) -> Mark {
        Mark { stamp: self.stamp, origin: self.origin }
    }

    /// How an undo would name it.
    pub fn original(self) -> Original {
        Original { origin: self.origin, voxel: self.voxel }
    }
}

/// A cell less its voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Mark {
    /// See [`Cell::stamp`].
    pub stamp: Stamp,
    /// See [`Cell::origin`].
    pub origin: Stamp,
}

impl Mark {
    pub(crate) const NEVER: Self = Self { stamp: Stamp::NEVER, origin: Stamp::NEVER };
}

/// An earlier write, as an undo or a revert names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Original {
    /// When it was first written, or [`Stamp::NEVER`] for untouched ground.
    pub origin: Stamp,
    /// What was written.
    pub voxel: Voxel,
}
