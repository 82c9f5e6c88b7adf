//! The three coordinate spaces: voxels, quadrants of 8³ voxels, and regions of 4³ quadrants.

use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

use crate::{Bounds, Error};

/// How far the world reaches from the origin, along each axis and in both directions.
pub const COORDINATE_MAX: i32 = 1 << 20;

/// Each space is its own type, so that mixing them does not compile.
macro_rules! position {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub struct $name {
            /// East.
            pub x: i32,
            /// Up.
            pub y: i32,
            /// South.
            pub z: i32,
        }

        impl $name {
            /// A position, not checked against the world's range.
            pub const fn new(x: i32, y: i32, z: i32) -> Self {
                Self { x, y, z }
            }

            /// The position `step` away.
            pub const fn offset(self, step: IVec3) -> Self {
                Self::new(self.x + step.x, self.y + step.y, self.z + step.z)
            }

            /// The coordinates, for arithmetic.
            pub const fn vector(self) -> IVec3 {
                IVec3::new(self.x, self.y, self.z)
            }
        }

        impl From<IVec3> for $name {
            fn from(vector: IVec3) -> Self {
                Self::new(vector.x, vector.y, vector.z)
            }
        }
    };
}

position! {
    /// The place of a voxel, which fills the cube from here to one more on each axis.
    WorldPos
}
position! {
    /// The place of a quadrant, the unit of storage.
    QuadrantPos
}
position! {
    /// The place of a region, the unit of comparison between peers and of meshing.
    RegionPos
}

/// One of the three directions of space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    /// East.
    X,
    /// Up.
    Y,
    /// South.
    Z,
}

impl Axis {
    /// In the order of their numbers.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// One step along the axis.
    pub const fn unit(self) -> IVec3 {
        IVec3::AXES[self as usize]
    }
}

impl WorldPos {
    /// A position from outside, refused if it is out of range.
    pub fn checked(x: i64, y: i64, z: i64) -> Result<Self, Error> {
        let check = |axis, value: i64| match value.unsigned_abs() <= COORDINATE_MAX as u64 {
            true => Ok(value as i32),
            false => Err(Error::OutOfRange { axis, value }),
        };
        Ok(Self::new(check('x', x)?, check('y', y)?, check('z', z)?))
    }

    /// Refuses a position that is out of range.
    pub fn validate(self) -> Result<Self, Error> {
        Self::checked(self.x.into(), self.y.into(), self.z.into())
    }

    /// The voxel that a point lies in.
    pub fn containing(point: DVec3) -> Self {
        point.floor().as_ivec3().into()
    }

    /// The quadrant that holds this voxel.
    pub fn quadrant(self) -> QuadrantPos {
        (self.vector() >> 3_i32).into()
    }

    /// The region that holds this voxel.
    pub fn region(self) -> RegionPos {
        self.quadrant().region()
    }

    /// This voxel's number within its quadrant.
    pub fn index(self) -> usize {
        (self.x & 7 | (self.z & 7) << 3 | (self.y & 7) << 6) as usize
    }
}

impl QuadrantPos {
    /// The region that holds this quadrant.
    pub fn region(self) -> RegionPos {
        (self.vector() >> 2_i32).into()
    }

    /// The voxels of this quadrant.
    pub fn bounds(self) -> Bounds {
        Bounds::cube(self.vector() * 8, 8)
    }

    /// Refuses a quadrant that lies wholly out of range, before arithmetic on it can overflow.
    pub(crate) fn validate(self) -> Result<Self, Error> {
        WorldPos::checked(i64::from(self.x) * 8, i64::from(self.y) * 8, i64::from(self.z) * 8)?;
        Ok(self)
    }

    /// The inverse of [`WorldPos::index`].
    pub fn voxel(self, index: usize) -> WorldPos {
        let index = index as i32;
        (self.vector() * 8 + IVec3::new(index & 7, index >> 6, index >> 3 & 7)).into()
    }

    /// This quadrant's number within its region.
    pub(crate) fn index(self) -> usize {
        (self.x & 3 | (self.z & 3) << 2 | (self.y & 3) << 4) as usize
    }
}

impl RegionPos {
    /// Voxels along one edge of a region.
    pub const SIDE: i32 = 32;
    /// Regions along one edge of a [district](Self::district).
    pub const DISTRICT_SIDE: i32 = 8;

    /// The voxels of this region.
    pub fn bounds(self) -> Bounds {
        Bounds::cube(self.vector() * Self::SIDE, Self::SIDE)
    }

    /// The nearest that has any of the world in it.
    pub fn within_world(self) -> Self {
        let edge = IVec3::splat(COORDINATE_MAX / Self::SIDE);
        self.vector().clamp(-edge, edge).into()
    }

    /// The region that stands for its *district*: 8×8 columns of regions, of any height. A large
    /// world is compared and loaded by these.
    pub const fn district(self) -> Self {
        Self::new(self.x & -Self::DISTRICT_SIDE, 0, self.z & -Self::DISTRICT_SIDE)
    }

    /// The inverse of [`QuadrantPos::index`].
    pub(crate) fn quadrant(self, index: usize) -> QuadrantPos {
        let index = index as i32;
        (self.vector() * 4 + IVec3::new(index & 3, index >> 4, index >> 2 & 3)).into()
    }
}
