//! Finds the files that a mesh names, in its own folder and nowhere else.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A [`Finder`](cairn_formats::Finder) for a folder. Files are often handed on without their
/// subfolders, so the last part of the path is tried too.
pub fn find(folder: &Path, path: &str) -> Result<Vec<u8>, String> {
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "is not beside it".to_owned(),
        _ => format!("cannot be read ({error})"),
    };
    let folder = folder.canonicalize().map_err(unreadable)?;
    let name = path.rsplit('/').next().unwrap_or_default();
    let found = locate(&folder, path).or_else(|_| locate(&folder, name)).map_err(unreadable)?;
    if !found.starts_with(&folder) {
        return Err("leads out of its folder".into());
    }
    // Opening a pipe or a device could wait for ever.
    let metadata = found.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("is not a plain file".into());
    }
    cairn_formats::check_companion(metadata.len())?;
    fs::read(found).map_err(unreadable)
}

/// With its links followed. What was made on Windows may differ in case from what names it.
fn locate(folder: &Path, path: &str) -> io::Result<PathBuf> {
    let step = |folder: PathBuf, name: &str| {
        if folder.join(name).exists() {
            return Ok(folder.join(name));
        }
        let is_alike = |it: &fs::DirEntry| it.file_name().eq_ignore_ascii_case(name);
        let entry = fs::read_dir(folder)?.flatten().find(is_alike);
        entry.map(|it| it.path()).ok_or(io::Error::from(ErrorKind::NotFound))
    };
    path.split('/').try_fold(folder.to_owned(), step)?.canonicalize()
}
