//! Why a file could not be read or written.

use cairn_world::Grouped;

use crate::{FILE_BYTES_MAX, minecraft, vox};

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no bytes at all.
    #[error("the file is empty")]
    Empty,
    /// It is of no kind that we read.
    #[error(
        "this is neither a Cairn world (.cairn) nor a model that Cairn reads: .vox, .schem, .schematic, .litematic, .nbt, .mcstructure, .gltf, .glb, .obj, .png or .jpg"
    )]
    Unknown,
    /// It is over [`FILE_BYTES_MAX`].
    #[error("the file is too large: it has {0} bytes, and the limit is {FILE_BYTES_MAX} (80 MiB)")]
    FileTooLarge(u64),
    /// It ends sooner than it says.
    #[error("the file is cut off: download or save it again")]
    CutOff,
    /// Its parts do not hold what they should.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// It is sound, but uses something that we cannot read.
    #[error("{0}")]
    Unsupported(String),
    /// It cannot do without another file, which is not to be had.
    #[error("it needs the file {name:?}, which {cause}")]
    Missing {
        /// As the file names it.
        name: String,
        /// Such as "is not beside it".
        cause: String,
    },
    /// It would take too much time or memory.
    #[error("there are too many {what}: the limit is {}{advice}", Grouped(*limit))]
    TooMany {
        /// A noun in the plural.
        what: &'static str,
        /// How many there may be.
        limit: u64,
        /// Nothing, or what to do, after its punctuation.
        advice: &'static str,
    },
    /// One of the [`Options`](crate::Options) is out of its range.
    #[error("the {0} must be from 1 to {1}")]
    OutOfRange(&'static str, u32),
    /// The model does not fit in a world.
    #[error(transparent)]
    World(#[from] cairn_world::Error),
    /// From one of Minecraft's files.
    #[error(transparent)]
    Minecraft(#[from] minecraft::Error),
    /// From a `.vox` file.
    #[error(transparent)]
    Vox(#[from] vox::Error),
}

impl Error {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// A named limit on a count.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub what: &'static str,
    pub most: u64,
    pub advice: &'static str,
}

impl Limit {
    pub fn check(self, count: u64) -> Result<(), Error> {
        let Self { what, most, advice } = self;
        if count > most { Err(Error::TooMany { what, limit: most, advice }) } else { Ok(()) }
    }
}
