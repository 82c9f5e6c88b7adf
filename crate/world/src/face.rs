//! The six directions.

use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

/// A side of a voxel, and the way that it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Face {
    /// Toward +x.
    East,
    /// Toward +y.
    Up,
    /// Toward +z.
    South,
    /// Toward -x.
    West,
    /// Toward -y.
    Down,
    /// Toward -z.
    North,
}

impl Face {
    /// All six, in the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::East, Self::Up, Self::South, Self::West, Self::Down, Self::North];
    /// The level ones, clockwise as seen from above.
    pub const LEVEL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The one that is nearest to a direction.
    pub fn toward(direction: DVec3) -> Self {
        let axis = direction.abs().max_position();
        Self::ALL[if direction[axis] < 0.0 { axis + 3 } else { axis }]
    }

    /// In lower case.
    pub const fn name(self) -> &'static str {
        ["east", "up", "south", "west", "down", "north"][self as usize]
    }

    /// The one of this name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name))
    }

    /// The axis that it looks along: 0, 1 or 2 for x, y or z.
    pub const fn axis(self) -> usize {
        self as usize % 3
    }

    /// Whether it looks toward greater coordinates.
    pub const fn is_positive(self) -> bool {
        (self as usize) < 3
    }

    /// A step of one voxel that way.
    pub fn normal(self) -> IVec3 {
        IVec3::AXES[self.axis()] * if self.is_positive() { 1 } else { -1 }
    }

    /// The one across from it.
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }

    /// A quarter turn clockwise, as seen from above. Up and down stay.
    pub const fn right(self) -> Self {
        [Self::South, Self::Up, Self::West, Self::North, Self::Down, Self::East][self as usize]
    }

    /// A quarter turn the other way.
    pub const fn left(self) -> Self {
        self.right().right().right()
    }

    /// Its bit in a set of faces.
    pub const fn bit(self) -> u8 {
        1 << self as u8
    }

    /// The axes of its width and height.
    pub const fn plane(self) -> [usize; 2] {
        [[2, 1], [0, 2], [0, 1]][self.axis()]
    }

    /// Its corners, anticlockwise as seen from outside. Bit 0 of each is a step along the width,
    /// and bit 1 along the height.
    pub const fn winding(self) -> [usize; 4] {
        match self {
            Self::South | Self::West | Self::Down => [0, 1, 3, 2],
            Self::North | Self::East | Self::Up => [0, 2, 3, 1],
        }
    }
}

impl From<crate::Axis> for Face {
    /// The one toward which that coordinate grows.
    fn from(axis: crate::Axis) -> Self {
        [Self::East, Self::Up, Self::South][axis as usize]
    }
}
