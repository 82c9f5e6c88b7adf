//! A file that a player opens: a `.cairn` world or another program's model, told by its content.

use cairn_formats::{FILE_BYTES_MAX, Finder, Imported, Options};
use cairn_sync::{Archive, Batch, Founding, Import, Link, Now};
use cairn_world::Model;

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// It is empty, or a bad `.cairn` file.
    #[error(transparent)]
    World(#[from] cairn_sync::FileError),
    /// It is a bad model, or of no kind that we read.
    #[error("{0}")]
    Model(String),
}

impl From<cairn_formats::Error> for FileError {
    fn from(error: cairn_formats::Error) -> Self {
        Self::Model(error.to_string())
    }
}

/// A whole file. The app parses a model elsewhere, so until then `M` is its bytes.
pub enum File<M = Imported> {
    /// A `.cairn` file.
    World(Box<Archive>),
    /// Any other.
    Model(M),
}

impl File {
    /// Reads and checks a file that is in memory, and comes alone.
    pub fn read(bytes: &[u8], now: Now) -> Result<Self, FileError> {
        let mut opening = Opening::new(bytes, None, now);
        opening.push(bytes, bytes.len() as u64)?;
        opening.finish()?.parse(Options::default(), &mut cairn_formats::alone, &mut drop)
    }

    /// Its voxels: of a world, those that players built. With notes for the user.
    pub fn into_model(self) -> (Model, Vec<String>) {
        match self {
            Self::World(archive) => {
                let model = Model::built(archive.world(), None);
                (crate::signs::lettered(model, archive.document(), archive.world()), Vec::new())
            }
            Self::Model(imported) => (imported.model, imported.notes),
        }
    }
}

impl File<Vec<u8>> {
    /// Parses a model here and now, as [`cairn_formats::read`] does.
    pub fn parse(
        self,
        options: Options,
        find: Finder,
        progress: &mut dyn FnMut(f32),
    ) -> Result<File, FileError> {
        Ok(match self {
            Self::World(archive) => File::World(archive),
            Self::Model(bytes) => {
                File::Model(cairn_formats::read(&bytes, options, find, progress)?)
            }
        })
    }
}

/// A file that is being read. [`push`](Self::push) some of it, [`work`](Self::work) until that
/// returns `false`, and so on; then [`finish`](Self::finish).
pub enum Opening {
    /// It is checked as it comes, so it may be of any size.
    World(Box<Import>),
    /// It is gathered.
    Model(Vec<u8>),
}

impl Opening {
    /// For a file with this `start`, which must still be pushed. With a `founding`, a world gets a new
    /// room.
    pub fn new(start: &[u8], founding: Option<Founding>, now: Now) -> Self {
        match cairn_sync::is_world_file(start) {
            true => Self::World(Box::new(Import::new(founding, now))),
            false => Self::Model(Vec::new()),
        }
    }

    /// Takes the next bytes of a file whose whole `size` is this, or 0 if that is not known.
    pub fn push(&mut self, bytes: &[u8], size: u64) -> Result<(), FileError> {
        match self {
            Self::World(import) => import.push(bytes)?,
            Self::Model(all) => {
                let size = size.max((all.len() + bytes.len()) as u64);
                if size > FILE_BYTES_MAX as u64 {
                    return Err(cairn_formats::Error::FileTooLarge(size).into());
                }
                all.extend_from_slice(bytes);
            }
        }
        Ok(())
    }

    /// As [`Import::work`].
    pub fn work(&mut self) -> Result<bool, FileError> {
        Ok(self.import_mut().map_or(Ok(false), Import::work)?)
    }

    /// As [`Import::unread`].
    pub fn unread(&self) -> usize {
        self.import().map_or(0, Import::unread)
    }

    /// As [`Import::link`]. A model has none.
    pub fn link(&self) -> Option<&Link> {
        self.import()?.link()
    }

    /// As [`Import::take_records`].
    pub fn take_records(&mut self) -> Batch {
        self.import_mut().map(Import::take_records).unwrap_or_default()
    }

    /// The file has ended.
    pub fn finish(self) -> Result<File<Vec<u8>>, FileError> {
        Ok(match self {
            Self::World(import) => File::World(Box::new(import.finish()?)),
            Self::Model(bytes) => File::Model(bytes),
        })
    }

    fn import(&self) -> Option<&Import> {
        if let Self::World(import) = self { Some(import) } else { None }
    }

    fn import_mut(&mut self) -> Option<&mut Import> {
        if let Self::World(import) = self { Some(import) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Now = Now { ms: 0, unix_ms: 1 << 40 };

    #[test]
    fn only_a_model_is_refused_for_its_size() {
        let checked = |start: &[u8]| Opening::new(start, None, NOW).push(start, 1 << 40);
        assert_eq!(checked(b"\x89CAIRN\r\n\x01"), Ok(()));
        let too_large = cairn_formats::Error::FileTooLarge(1 << 40);
        assert_eq!(checked(b"VOX \x96\0\0\0MAIN"), Err(too_large.into()));
    }
}
