//! Reads a file of any kind with the same code as the app, a part at a time.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use cairn::node;
use cairn_formats::{Family, Options};
use cairn_room::{File, FileError, Opening};
use cairn_sync::{Batch, Founding, Link};

use crate::commands::failure::Result;
use crate::commands::progress::Bar;
use crate::{companions, files};

const PART_BYTES: u64 = 1 << 20;

pub struct Reading {
    path: PathBuf,
    file: fs::File,
    /// The first part, which told its kind, until that is pushed.
    start: Option<Vec<u8>>,
    opening: Opening,
    options: Options,
}

/// All of a file's voxels, with its history checked and let go.
pub fn read(path: &Path, options: Options) -> Result<File> {
    Reading::open(path, None, options)?.finish(|_, _| Ok(()))
}

impl Reading {
    /// With a `founding`, a world gets a new room.
    pub fn open(path: &Path, founding: Option<Founding>, options: Options) -> Result<Self> {
        let (file, start) = files::about(path, || {
            let file = fs::File::open(path)?;
            let start = read_part(&file)?;
            if !cairn_sync::is_world_file(&start) {
                Family::of(&start, file.metadata()?.len()).map_err(FileError::from)?;
            }
            Ok((file, start))
        })?;
        let opening = Opening::new(&start, founding, node::now());
        Ok(Self { path: path.to_owned(), file, start: Some(start), opening, options })
    }

    /// Reads as far as it takes to know the new room's link. A model has none.
    pub fn link(&mut self) -> Result<Option<Link>> {
        while self.opening.link().is_none() && !self.next_part()?.is_empty() {}
        Ok(self.opening.link().cloned())
    }

    /// Reads the rest. `take` gets each part once it is checked, with the new room's records.
    pub fn finish(mut self, mut take: impl FnMut(&[u8], Batch) -> Result<()>) -> Result<File> {
        let (bar, size, mut done) = (Bar::new("Reading"), self.file.metadata()?.len(), 0);
        loop {
            let part = self.next_part()?;
            take(&part, self.opening.take_records())?;
            if part.is_empty() {
                let find = &mut |name: &str| companions::find(files::folder_of(&self.path), name);
                return files::about(&self.path, || {
                    Ok(self.opening.finish()?.parse(self.options, find, &mut |it| bar.show(it))?)
                });
            }
            // A model is only gathered here, which takes no time to speak of.
            if let Opening::World(_) = self.opening {
                done += part.len();
                bar.show(done as f32 / size.max(1) as f32);
            }
        }
    }

    fn next_part(&mut self) -> Result<Vec<u8>> {
        files::about(&self.path, || {
            let part = self.start.take().map_or_else(|| read_part(&self.file), Ok)?;
            self.opening.push(&part, self.file.metadata()?.len())?;
            while self.opening.work()? {}
            Ok(part)
        })
    }
}

fn read_part(file: &fs::File) -> std::io::Result<Vec<u8>> {
    let mut part = Vec::new();
    file.take(PART_BYTES).read_to_end(&mut part)?;
    Ok(part)
}
