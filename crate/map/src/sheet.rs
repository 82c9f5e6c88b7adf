//! Rectangles of the map's pixels.

use cairn_world::{Bounds, COORDINATE_MAX, WorldPos};
use glam::IVec2;
use serde::{Deserialize, Serialize};

/// A rectangle of pixels, which count east and south from the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    /// A pixel is `1 << level` voxels wide.
    pub level: u8,
    /// The first pixel.
    pub min: IVec2,
    /// The last.
    pub max: IVec2,
}

impl Sheet {
    /// The pixels that show a box.
    pub(crate) fn over(bounds: Bounds, level: u8) -> Self {
        let [min, max] = [bounds.min(), bounds.max()].map(|at| IVec2::new(at.x, at.z) >> level);
        Self { level, min, max }
    }

    /// In pixels.
    pub fn size(self) -> IVec2 {
        self.max - self.min + 1
    }

    /// The voxels that it shows, at every height.
    pub fn bounds(self) -> Bounds {
        let (min, max) = (self.min << self.level, ((self.max + 1) << self.level) - 1);
        Bounds::new(
            WorldPos::new(min.x, -COORDINATE_MAX, min.y),
            WorldPos::new(max.x, COORDINATE_MAX, max.y),
        )
    }

    /// Its pixels that show some of a box.
    pub(crate) fn part(self, bounds: Bounds) -> Option<Self> {
        self.bounds().intersect(bounds).map(|part| Self::over(part, self.level))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), ..self }
    }

    pub(crate) fn area(self) -> usize {
        self.size().element_product() as usize
    }

    /// Row by row.
    pub(crate) fn pixels(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y + 1)
            .flat_map(move |y| (self.min.x..self.max.x + 1).map(move |x| IVec2::new(x, y)))
    }

    pub(crate) fn index_of(self, pixel: IVec2) -> usize {
        ((pixel.y - self.min.y) * self.size().x + pixel.x - self.min.x) as usize
    }
}
