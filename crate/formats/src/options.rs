//! What the user must say of a file that is not made of voxels.

use serde::{Deserialize, Serialize};

use crate::{Error, mesh, picture};

/// How a mesh or a picture becomes voxels. Other files have no use for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// Voxels along the longest side.
    pub size: Option<u32>,
    /// What a picture stands for.
    pub picture: Meaning,
    /// How many voxels high a height map's white is.
    pub height: Option<u32>,
}

/// What a picture stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Meaning {
    /// Pixel art that stands, and is seen from the south.
    #[default]
    Upright,
    /// Pixel art that lies, with its top to the north.
    Flat,
    /// Land that is higher where the picture is lighter.
    HeightMap,
}

impl Meaning {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Upright, Self::Flat, Self::HeightMap];

    /// By the name that a script gives it.
    pub fn named(name: &str) -> Option<Self> {
        ["upright", "flat", "height-map"].iter().position(|&it| it == name).map(|it| Self::ALL[it])
    }

    /// What someone means who has said nothing, or only a height.
    pub fn unless_given(height: Option<u32>) -> Self {
        if height.is_some() { Self::HeightMap } else { Self::Upright }
    }
}

impl Options {
    /// The greatest size.
    pub const SIZE_MAX: u32 = 512;
    /// A mesh's size, unless another is given.
    pub const MESH_SIZE: u32 = 64;
    /// A picture with more pixels on a side is shrunk to this, unless a size is given.
    pub const PICTURE_SIZE: u32 = 256;
    /// The greatest height: a voxel for each level of grey.
    pub const HEIGHT_MAX: u32 = 256;
    /// The height, unless another is given.
    pub const HEIGHT: u32 = 32;

    pub(crate) fn check(self) -> Result<(), Error> {
        let check = |name, value: Option<u32>, most| match value {
            Some(value) if !(1..=most).contains(&value) => Err(Error::OutOfRange(name, most)),
            _ => Ok(()),
        };
        check("size", self.size, Self::SIZE_MAX)?;
        check("height", self.height, Self::HEIGHT_MAX)
    }
}

/// What to ask the user, for the [`Options`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// The size of a mesh, whose sides are these parts of its longest.
    Mesh([f32; 3]),
    /// The meaning and size of a picture, which has this width and height.
    Picture([u32; 2]),
}

impl Question {
    /// The size, unless another is given.
    pub fn usual_size(self) -> u32 {
        match self {
            Self::Mesh(_) => Options::MESH_SIZE,
            Self::Picture([width, height]) => width.max(height).min(Options::PICTURE_SIZE),
        }
    }

    /// The most voxels along x, y and z that these options give.
    pub fn extent(self, options: Options) -> [u32; 3] {
        let size = options.size.unwrap_or(self.usual_size());
        match self {
            Self::Mesh(parts) => {
                mesh::grid(parts.map(f64::from).into(), size).to_array().map(|it| it as u32)
            }
            Self::Picture(sides) => match (options.picture, picture::scaled(sides, size)) {
                (Meaning::Upright, [width, height]) => [width, height, 1],
                (Meaning::Flat, [width, height]) => [width, 1, height],
                (_, [width, height]) => [width, options.height.unwrap_or(Options::HEIGHT), height],
            },
        }
    }
}
