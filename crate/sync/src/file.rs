//! A file that a player opens: a `.cairn` world or a `.vox` model.

use cairn_world::{Model, vox};

use crate::archive::MAGIC;
use crate::limits::ARCHIVE_BYTES_MAX;
use crate::{Archive, Now};

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// There are no bytes at all.
    #[error("the file is empty")]
    Empty,
    /// It is some other kind of file.
    #[error("this is neither a Cairn world (.cairn) nor a MagicaVoxel model (.vox)")]
    UnknownKind,
    /// It ends sooner than it says.
    #[error("the file is cut off: download or export it again")]
    CutOff,
    /// It has more bytes than any file may.
    #[error(
        "the file is too large: it has {0} bytes, and the limit is {ARCHIVE_BYTES_MAX} (256 MiB)"
    )]
    TooLarge(u64),
    /// It is in a later format.
    #[error("the file is from a newer Cairn (file format {0}): update Cairn to open it")]
    Newer(u8),
    /// It does not hold what it should.
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
    /// It is a `.vox` file, and not a good one.
    #[error(transparent)]
    Vox(#[from] vox::Error),
}

/// A file of either kind, told by its content.
pub enum File {
    /// A `.cairn` file.
    World(Box<Archive>),
    /// A `.vox` file.
    Model(Model),
}

impl File {
    /// Refuses a file by its size, before it is read into memory.
    pub fn check_size(bytes: u64) -> Result<(), FileError> {
        if bytes > ARCHIVE_BYTES_MAX as u64 { Err(FileError::TooLarge(bytes)) } else { Ok(()) }
    }

    /// Reads and checks a file.
    pub fn read(bytes: &[u8], now: Now) -> Result<Self, FileError> {
        let mut file = Self::open(bytes, now)?;
        if let Self::World(archive) = &mut file {
            while archive.check_signatures()? < 1.0 {}
        }
        Ok(file)
    }

    /// The same, less the slow part: [`Archive::check_signatures`].
    pub fn open(bytes: &[u8], now: Now) -> Result<Self, FileError> {
        Self::check_size(bytes.len() as u64)?;
        match bytes {
            [] => Err(FileError::Empty),
            _ if vox::is_vox(bytes) => Ok(Self::Model(vox::read(bytes)?)),
            _ if bytes.starts_with(MAGIC) => Ok(Self::World(Box::new(Archive::read(bytes, now)?))),
            _ if MAGIC.starts_with(bytes) => Err(FileError::CutOff),
            _ => Err(FileError::UnknownKind),
        }
    }

    /// Its voxels: of a world, those that players built.
    pub fn into_model(self) -> Model {
        match self {
            Self::World(archive) => Model::built(archive.world(), None),
            Self::Model(model) => model,
        }
    }
}
