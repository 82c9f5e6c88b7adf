//! Changes to voxels. None reads the world, so they commute.

use glam::IVec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::plane::LEN;
use crate::{Bounds, Cell, Error, Original, QuadrantPos, Stamp, Voxel, WorldPos, Writes};

/// The most voxels that one action may cover.
pub const ACTION_VOXELS_MAX: u64 = 256 * 256 * 256;

/// The most quadrants that one edit may touch. This, not its volume, is what an edit costs.
pub(crate) const QUADRANTS_MAX: usize = 4096;

/// A bounded change to voxels. An action is one or more edits with the same stamp.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    /// One voxel throughout a box.
    Fill(Bounds, Voxel),
    /// Any voxels at any places.
    Writes(Writes),
    /// Brings back one earlier write throughout a box.
    RestoreFill(Bounds, Original),
    /// Brings back any earlier writes at any places.
    RestoreWrites(Writes<Original>),
}

/// What an edit writes: a new voxel, or an earlier one again.
pub trait Value: 'static + Copy + Ord + Serialize + DeserializeOwned {
    /// How many one edit may hold, so that applying it is a short slice of work.
    const WRITES_MAX: usize;

    /// What it leaves in a place.
    fn cell(self, stamp: Stamp) -> Cell;
    /// Itself with an origin, which for a new voxel is [`Stamp::NEVER`].
    fn original(self) -> Original;
    /// The inverse of [`Self::original`].
    fn of(original: Original) -> Self;
    /// The edit that writes it in a box.
    fn throughout(self, bounds: Bounds) -> Edit;
    /// The edit that makes these writes.
    fn each(writes: Writes<Self>) -> Edit;
}

impl Value for Voxel {
    const WRITES_MAX: usize = 64 * LEN;

    fn cell(self, stamp: Stamp) -> Cell {
        Cell { stamp, voxel: self, origin: stamp }
    }

    fn original(self) -> Original {
        Original { origin: Stamp::NEVER, voxel: self }
    }

    fn of(original: Original) -> Self {
        original.voxel
    }

    fn throughout(self, bounds: Bounds) -> Edit {
        Edit::Fill(bounds, self)
    }

    fn each(writes: Writes) -> Edit {
        Edit::Writes(writes)
    }
}

impl Value for Original {
    /// Each may bring a stamp of its own, and all must fit one operation.
    const WRITES_MAX: usize = 32 * LEN;

    fn cell(self, stamp: Stamp) -> Cell {
        // Nothing can bring back a later write, so one that says so is its own.
        Cell { stamp, voxel: self.voxel, origin: self.origin.min(stamp) }
    }

    fn original(self) -> Original {
        self
    }

    fn of(original: Original) -> Self {
        original
    }

    fn throughout(self, bounds: Bounds) -> Edit {
        Edit::RestoreFill(bounds, self)
    }

    fn each(writes: Writes<Self>) -> Edit {
        Edit::RestoreWrites(writes)
    }
}

/// What an edit writes in one quadrant.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// One cell throughout a box.
    Fill(Bounds, Cell),
    /// Each with its index.
    Cells(&'a [(usize, Cell)]),
}

impl Part<'_> {
    /// The cell, if one covers the whole quadrant.
    pub fn throughout(self) -> Option<Cell> {
        match self {
            Self::Fill(bounds, cell) if bounds.volume() == LEN as u64 => Some(cell),
            _ => None,
        }
    }

    /// Each cell, with its index.
    pub fn cells(self) -> impl Iterator<Item = (usize, Cell)> {
        let (fill, cells) = match self {
            Self::Fill(bounds, cell) => (Some((bounds, cell)), &[][..]),
            Self::Cells(cells) => (None, cells),
        };
        let filled =
            |(bounds, cell): (Bounds, Cell)| bounds.voxels().map(move |at| (at.index(), cell));
        fill.into_iter().flat_map(filled).chain(cells.iter().copied())
    }
}

impl Edit {
    /// Writes one voxel.
    pub const fn set(at: WorldPos, voxel: Voxel) -> Self {
        Self::Fill(Bounds::point(at), voxel)
    }

    /// The action that fills a box.
    pub fn fill(bounds: Bounds, voxel: Voxel) -> Result<Vec<Self>, Error> {
        check_action_size(bounds.validate()?.volume())?;
        let mut edits = Vec::new();
        let mut boxes = vec![bounds];
        while let Some(bounds) = boxes.pop() {
            match is_bounded(bounds) {
                true => edits.push(Self::Fill(bounds, voxel)),
                false => boxes.extend(halves(bounds)),
            }
        }
        Ok(edits)
    }

    /// The action that makes these writes. Of several to one place, the last counts.
    pub fn writes(writes: Vec<(WorldPos, Voxel)>) -> Result<Vec<Self>, Error> {
        check_action_size(writes.len() as u64)?;
        writes.iter().try_for_each(|(at, _)| at.validate().map(drop))?;
        Ok(Writes::split(writes).into_iter().map(Self::Writes).collect())
    }

    /// Refuses an edit that is out of range or too large.
    pub fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Fill(bounds, _) | Self::RestoreFill(bounds, _)
                if !is_bounded(bounds.validate()?) =>
            {
                Err(Error::Malformed("a fill touches too many quadrants"))
            }
            // Writes cannot be made or decoded without being checked.
            _ => Ok(()),
        }
    }

    /// At how many places it writes.
    pub fn places(&self) -> u64 {
        match self {
            Self::Fill(bounds, _) | Self::RestoreFill(bounds, _) => bounds.volume(),
            _ => self.cost() as u64,
        }
    }

    /// About how much work it is to apply, counted in single writes.
    pub fn cost(&self) -> usize {
        match self {
            Self::Fill(bounds, _) | Self::RestoreFill(bounds, _) => {
                // A quadrant that is covered whole is replaced, and not written place by place.
                (bounds.volume() as usize).min(64 * bounds.quadrants().count())
            }
            Self::Writes(writes) => writes.as_slice().len(),
            Self::RestoreWrites(writes) => writes.as_slice().len(),
        }
    }

    /// Whether `is_wanted` holds for its box, or for the box of any one of its writes.
    pub fn any_box(&self, is_wanted: impl Fn(Bounds) -> bool) -> bool {
        let is_at = |at| is_wanted(Bounds::point(at));
        match self {
            Self::Fill(bounds, _) | Self::RestoreFill(bounds, _) => is_wanted(*bounds),
            Self::Writes(writes) => writes.as_slice().iter().any(|&(at, _)| is_at(at)),
            Self::RestoreWrites(writes) => writes.as_slice().iter().any(|&(at, _)| is_at(at)),
        }
    }

    /// The same edit at the wanted places alone. It visits every voxel, so keep fills small.
    pub fn only(&self, is_wanted: impl Fn(WorldPos) -> bool) -> Vec<Self> {
        fn kept<T: Value>(
            writes: impl Iterator<Item = (WorldPos, T)>,
            is_wanted: impl Fn(WorldPos) -> bool,
        ) -> Vec<Edit> {
            let writes = writes.filter(|&(at, _)| is_wanted(at)).collect();
            Writes::split(writes).into_iter().map(T::each).collect()
        }
        match self {
            Self::Fill(bounds, voxel) => kept(bounds.voxels().map(|at| (at, *voxel)), is_wanted),
            Self::RestoreFill(bounds, old) => kept(bounds.voxels().map(|at| (at, *old)), is_wanted),
            Self::Writes(writes) => kept(writes.as_slice().iter().copied(), is_wanted),
            Self::RestoreWrites(writes) => kept(writes.as_slice().iter().copied(), is_wanted),
        }
    }

    /// Calls `visit` once for each quadrant that it touches, with the cells that it makes there.
    pub fn visit(&self, stamp: Stamp, visit: impl FnMut(QuadrantPos, Part)) {
        match self {
            Self::Fill(bounds, voxel) => visit_fill(*bounds, voxel.cell(stamp), visit),
            Self::RestoreFill(bounds, original) => visit_fill(*bounds, original.cell(stamp), visit),
            Self::Writes(writes) => visit_writes(writes, stamp, visit),
            Self::RestoreWrites(writes) => visit_writes(writes, stamp, visit),
        }
    }
}

fn visit_fill(bounds: Bounds, cell: Cell, mut visit: impl FnMut(QuadrantPos, Part)) {
    for at in bounds.quadrants() {
        let part = at.bounds().intersect(bounds).expect("the box touches its quadrants");
        visit(at, Part::Fill(part, cell));
    }
}

fn visit_writes<T: Value>(
    writes: &Writes<T>,
    stamp: Stamp,
    mut visit: impl FnMut(QuadrantPos, Part),
) {
    let mut cells = Vec::new();
    for (at, writes) in writes.by_quadrant() {
        cells.clear();
        cells.extend(writes.iter().map(|&(at, value)| (at.index(), value.cell(stamp))));
        visit(at, Part::Cells(&cells));
    }
}

/// Refuses more voxels than one action may cover.
pub fn check_action_size(voxels: u64) -> Result<(), Error> {
    if voxels > ACTION_VOXELS_MAX { Err(Error::TooLarge(voxels)) } else { Ok(()) }
}

fn is_bounded(bounds: Bounds) -> bool {
    bounds.quadrants().nth(QUADRANTS_MAX).is_none()
}

/// Cuts across the longest side, between two quadrants.
fn halves(bounds: Bounds) -> [Bounds; 2] {
    let axis = bounds.size().max_position();
    let (min, max) = (bounds.min().vector(), bounds.max().vector());
    let cut = i32::midpoint(min[axis], max[axis]) & !7;
    let moved = |mut corner: IVec3, to| {
        corner[axis] = to;
        WorldPos::from(corner)
    };
    [Bounds::new(min.into(), moved(max, cut - 1)), Bounds::new(moved(min, cut), max.into())]
}
