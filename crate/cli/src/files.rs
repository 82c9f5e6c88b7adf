//! Reading and writing files, with errors that name them.

use std::io::{Read, Write};
use std::path::Path;
use std::{fs, io};

use cairn::node;
use cairn_sync::File;
use cairn_sync::limits::ARCHIVE_BYTES_MAX;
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

/// Reads a `.cairn` or `.vox` file with the same code as the app.
pub fn read(path: &Path) -> Result<(File, Vec<u8>)> {
    about(path, || {
        File::check_size(fs::metadata(path)?.len())?;
        // A pipe has no length to check.
        let bytes = read_up_to(path, ARCHIVE_BYTES_MAX as u64 + 1)?;
        Ok((File::read(&bytes, node::now())?, bytes))
    })
}

/// The start of a file that may be endless.
pub fn read_up_to(path: &Path, bytes_max: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(bytes_max).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Fails now, and not after a long download, if `path` is no place for a file.
pub fn check_writable(path: &Path) -> Result<()> {
    about(path, || {
        if path.is_dir() {
            return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
        }
        Ok(tempfile::tempfile_in(folder_of(path)).map(drop)?)
    })
}

/// Whatever happens, `path` holds either what it did before or all of `bytes`.
pub fn write_atomically(path: &Path, bytes: &[u8], readers: Readers) -> Result<()> {
    about(path, || {
        write_beside(path, bytes, readers)?.persist(path).map_err(io::Error::from)?;
        Ok(sync_name(path)?)
    })
}

/// As [`write_atomically`], for the owner alone, and a file that is there already stays.
pub fn write_secret_once(path: &Path, bytes: &[u8]) -> Result<()> {
    about(path, || match write_beside(path, bytes, Readers::Owner)?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
            Err(failure.error.into())
        }
        _ => Ok(sync_name(path)?),
    })
}

fn write_beside(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<NamedTempFile> {
    let mut partial = tempfile::Builder::new()
        .prefix(".cairn-")
        .suffix(".part")
        .make_in(folder_of(path), |partial| options(readers).create_new(true).open(partial))?;
    if let (Readers::Usual, Ok(old)) = (readers, fs::metadata(path)) {
        partial.as_file().set_permissions(old.permissions())?;
    }
    partial.as_file_mut().write_all(bytes)?;
    partial.as_file().sync_all()?;
    Ok(partial)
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

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}
