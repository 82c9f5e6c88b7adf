//! Reading and writing files, with errors that name them.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::NamedTempFile;

use crate::commands::failure::Result;

/// Who may read a file that is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    /// Those whom the umask allows.
    Usual,
    Owner,
}

/// Puts the path before any failure of `work`.
pub fn about<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|failure| failure.about(path))
}

/// The start of a file that may be endless.
pub fn read_up_to(path: &Path, bytes_max: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(bytes_max).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file that is being written under another name. Dropped, it leaves nothing behind.
pub struct Partial {
    path: PathBuf,
    file: NamedTempFile,
    len: u64,
}

impl Partial {
    pub fn beside(path: &Path, readers: Readers) -> Result<Self> {
        about(path, || {
            if path.is_dir() {
                return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
            }
            let file = crate::litter::make(|| {
                let create = |name: &Path| options(readers).create_new(true).open(name);
                let mut builder = tempfile::Builder::new();
                builder.prefix(".cairn-").suffix(".part").make_in(folder_of(path), create)
            })?;
            if let (Readers::Usual, Ok(old)) = (readers, fs::metadata(path)) {
                file.as_file().set_permissions(old.permissions())?;
            }
            Ok(Self { path: path.to_owned(), file, len: 0 })
        })
    }

    /// Where it is to go.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.len += bytes.len() as u64;
        about(&self.path, || Ok(self.file.as_file_mut().write_all(bytes)?))
    }

    pub fn start_over(&mut self) -> Result<()> {
        self.len = 0;
        about(&self.path, || Ok(self.file.as_file().set_len(0).and(self.file.rewind())?))
    }

    /// Whatever happens, its path holds either what it did before or all of this.
    pub fn replace(self) -> Result<()> {
        about(&self.path, || {
            self.file.as_file().sync_all()?;
            self.file.persist(&self.path).map_err(io::Error::from)?;
            Ok(sync_name(&self.path)?)
        })
    }

    /// Takes its path if that is free, and else the first of `NAME.partial.EXT`,
    /// `NAME.partial-2.EXT` and so on. Returns which.
    pub fn keep_unless_taken(self) -> Result<PathBuf> {
        let path = self.path.clone();
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let marks = ["partial".into()].into_iter().chain((2..).map(|it| format!("partial-{it}")));
        let others = marks.map(|mark: String| path.with_extension(format!("{mark}.{extension}")));
        let names = [path.clone()].into_iter().chain(others);
        self.take_first_free(names).map(|name| name.expect("the numbers do not end"))
    }

    fn take_first_free(self, names: impl Iterator<Item = PathBuf>) -> Result<Option<PathBuf>> {
        let mut file = self.file;
        about(&self.path, || {
            file.as_file().sync_all()?;
            for name in names {
                match file.persist_noclobber(&name) {
                    Ok(_) => return Ok(sync_name(&name).map(|()| Some(name))?),
                    Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                        file = taken.file
                    }
                    Err(failure) => return Err(failure.error.into()),
                }
            }
            Ok(None)
        })
    }
}

/// Whatever happens, `path` holds either what it did before or all of `bytes`.
pub fn write_atomically(path: &Path, bytes: &[u8], readers: Readers) -> Result<()> {
    let mut file = Partial::beside(path, readers)?;
    file.write(bytes)?;
    file.replace()
}

/// As [`write_atomically`], for the owner alone, and a file that is there already stays.
pub fn write_secret_once(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = Partial::beside(path, Readers::Owner)?;
    file.write(bytes)?;
    file.take_first_free([path.to_owned()].into_iter()).map(drop)
}

/// Options for reading and writing a file that may be new.
pub fn options(readers: Readers) -> fs::OpenOptions {
    let mut options = fs::OpenOptions::new();
    options.read(true).write(true);
    if readers == Readers::Owner {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options
}

/// A new name outlasts a power cut only once its folder is on disk too.
pub fn sync_name(path: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder_of(path))?.sync_all() } else { Ok(()) }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}
