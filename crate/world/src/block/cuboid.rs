//! A box within a voxel.

use glam::DVec3;

use crate::{Face, WorldPos};

/// A box, in sixteenths of a voxel from that voxel's lowest corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cuboid {
    /// Its lowest corner.
    pub min: [u8; 3],
    /// Its highest corner.
    pub max: [u8; 3],
}

impl Cuboid {
    /// Sixteenths to a voxel.
    pub const SIDE: u8 = 16;
    /// The whole voxel.
    pub const WHOLE: Self = Self::new([0; 3], [Self::SIDE; 3]);

    /// From its lowest corner to its highest.
    pub const fn new(min: [u8; 3], max: [u8; 3]) -> Self {
        Self { min, max }
    }

    /// A square column in the middle of the voxel.
    pub const fn column(width: u8, bottom: u8, top: u8) -> Self {
        Self::new([8 - width / 2, bottom, 8 - width / 2], [8 + width / 2, top, 8 + width / 2])
    }

    /// Mirrored along an axis, if `is_wanted`.
    pub fn flipped(mut self, axis: usize, is_wanted: bool) -> Self {
        if is_wanted {
            (self.min[axis], self.max[axis]) =
                (Self::SIDE - self.max[axis], Self::SIDE - self.min[axis]);
        }
        self
    }

    /// Turned about the voxel's middle, so that what faced north has another facing.
    pub fn facing(mut self, facing: Face) -> Self {
        self.min.swap(2, facing.axis());
        self.max.swap(2, facing.axis());
        match facing {
            Face::North | Face::Down => self,
            Face::East => self.flipped(0, true),
            Face::Up => self.flipped(1, true),
            Face::South => self.flipped(0, true).flipped(2, true),
            Face::West => self.flipped(2, true),
        }
    }

    /// Its lowest and highest corners, when it is in the voxel at a place.
    pub fn corners(self, at: WorldPos) -> [DVec3; 2] {
        [self.min, self.max]
            .map(|it| at.vector().as_dvec3() + DVec3::from(it.map(f64::from)) / 16.0)
    }
}
