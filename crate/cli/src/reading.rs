//! Reads a `.cairn` or `.vox` file with the same code as the app, a part at a time.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use cairn::node;
use cairn_sync::{Batch, File, Import, Link};

use crate::commands::failure::Result;
use crate::files;

const PART_BYTES: u64 = 1 << 20;

pub struct Reading {
    path: PathBuf,
    file: fs::File,
    import: Import,
}

/// All of a file's voxels, with its history checked and let go.
pub fn read(path: &Path) -> Result<File> {
    Reading::open(path, None)?.finish(|_, _| Ok(()))
}

impl Reading {
    /// With a `secret`, a world gets a new room.
    pub fn open(path: &Path, secret: Option<[u8; 16]>) -> Result<Self> {
        let file = files::about(path, || Ok(fs::File::open(path)?))?;
        Ok(Self { path: path.to_owned(), file, import: Import::new(secret, node::now()) })
    }

    /// Reads as far as it takes to know the new room's link. A model has none.
    pub fn link(&mut self) -> Result<Option<Link>> {
        while self.import.link().is_none() && !self.next_part()?.is_empty() {}
        Ok(self.import.link().cloned())
    }

    /// Reads the rest. `take` gets each part once it is checked, with the new room's records.
    pub fn finish(mut self, mut take: impl FnMut(&[u8], Batch) -> Result<()>) -> Result<File> {
        loop {
            let part = self.next_part()?;
            take(&part, self.import.take_records())?;
            if part.is_empty() {
                return files::about(&self.path, || Ok(self.import.finish()?));
            }
        }
    }

    fn next_part(&mut self) -> Result<Vec<u8>> {
        files::about(&self.path, || {
            let mut part = Vec::new();
            (&self.file).take(PART_BYTES).read_to_end(&mut part)?;
            self.import.push(&part)?;
            self.import.check_size(self.file.metadata()?.len())?;
            while self.import.work()? {}
            Ok(part)
        })
    }
}
