//! Boxes of voxels.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{COORDINATE_MAX, Error, QuadrantPos, RegionPos, WorldPos};

/// A box of voxels, corners included. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[WorldPos; 2]", into = "[WorldPos; 2]")]
pub struct Bounds {
    min: WorldPos,
    max: WorldPos,
}

impl Bounds {
    /// The box between two opposite corners, in any order.
    pub fn new(a: WorldPos, b: WorldPos) -> Self {
        Self { min: a.vector().min(b.vector()).into(), max: a.vector().max(b.vector()).into() }
    }

    /// The box of one voxel.
    pub const fn point(at: WorldPos) -> Self {
        Self { min: at, max: at }
    }

    /// From the bottom of the world to its top.
    pub const fn column(x: i32, z: i32) -> Self {
        Self { min: WorldPos::new(x, -COORDINATE_MAX, z), max: WorldPos::new(x, COORDINATE_MAX, z) }
    }

    pub(crate) fn cube(min: IVec3, side: i32) -> Self {
        Self { min: min.into(), max: (min + side - 1).into() }
    }

    /// The lowest corner.
    pub const fn min(self) -> WorldPos {
        self.min
    }

    /// The highest corner.
    pub const fn max(self) -> WorldPos {
        self.max
    }

    /// Voxels along each axis.
    pub fn size(self) -> IVec3 {
        self.max.vector() - self.min.vector() + 1
    }

    /// Voxels inside.
    pub fn volume(self) -> u64 {
        self.size().to_array().iter().map(|&side| side as u64).product()
    }

    /// Refuses a box that reaches out of range.
    pub fn validate(self) -> Result<Self, Error> {
        self.min.validate().and(self.max.validate()).map(|_| self)
    }

    /// Whether `at` is inside.
    pub fn contains(self, at: WorldPos) -> bool {
        self.intersect(Self::point(at)).is_some()
    }

    /// What both boxes cover.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let min = self.min.vector().max(other.min.vector());
        let max = self.max.vector().min(other.max.vector());
        min.cmple(max).all().then(|| Self { min: min.into(), max: max.into() })
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.vector().min(other.min.vector()).into(),
            max: self.max.vector().max(other.max.vector()).into(),
        }
    }

    /// The box with `margin` more voxels on every side.
    pub fn grow(self, margin: u16) -> Self {
        let margin = IVec3::splat(margin.into());
        Self { min: self.min.offset(-margin), max: self.max.offset(margin) }
    }

    /// Every voxel inside: x fastest, then z, then y.
    pub fn voxels(self) -> impl Iterator<Item = WorldPos> {
        points(self.min.vector(), self.max.vector())
    }

    /// Where `at`, which must be inside, comes in [`Self::voxels`].
    pub fn index_of(self, at: WorldPos) -> usize {
        let (local, size) = (at.vector() - self.min.vector(), self.size());
        ((local.y * size.z + local.z) * size.x + local.x) as usize
    }

    /// Every quadrant that the box touches.
    pub fn quadrants(self) -> impl Iterator<Item = QuadrantPos> {
        points(self.min.quadrant().vector(), self.max.quadrant().vector())
    }

    /// Every region that the box touches.
    pub fn regions(self) -> impl Iterator<Item = RegionPos> {
        points(self.min.region().vector(), self.max.region().vector())
    }

    /// The box, cut wherever it passes from one region to the next.
    pub fn by_region(self) -> impl Iterator<Item = Self> {
        self.regions().filter_map(move |at| at.bounds().intersect(self))
    }
}

impl From<[WorldPos; 2]> for Bounds {
    fn from([a, b]: [WorldPos; 2]) -> Self {
        Self::new(a, b)
    }
}

impl From<Bounds> for [WorldPos; 2] {
    fn from(bounds: Bounds) -> Self {
        [bounds.min, bounds.max]
    }
}

/// Every point of a box, corners included: x fastest, then z, then y.
fn points<P: From<IVec3>>(min: IVec3, max: IVec3) -> impl Iterator<Item = P> {
    (min.y..=max.y).flat_map(move |y| {
        (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| IVec3::new(x, y, z).into()))
    })
}
