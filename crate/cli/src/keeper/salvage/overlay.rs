//! A file that redb can open, check and repair without changing it: writes stay in memory.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Debug)]
pub struct Overlay(Mutex<Layers>);

#[derive(Debug)]
struct Layers {
    file: File,
    /// How much of the file shows. Zeros follow, up to `len`.
    shown: u64,
    len: u64,
    /// By offset, oldest first. Opening and closing make only a few.
    writes: Vec<(u64, Vec<u8>)>,
}

impl Overlay {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let len = file.metadata()?.len();
        if len == 0 {
            // redb would take it for a new database.
            return Err(ErrorKind::UnexpectedEof.into());
        }
        Ok(Self(Mutex::new(Layers { file, shown: len, len, writes: Vec::new() })))
    }

    fn layers(&self) -> MutexGuard<'_, Layers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl redb::StorageBackend for Overlay {
    fn len(&self) -> io::Result<u64> {
        Ok(self.layers().len)
    }

    fn read(&self, start: u64, out: &mut [u8]) -> io::Result<()> {
        let Layers { file, shown, len, writes } = &mut *self.layers();
        let end = start.saturating_add(out.len() as u64);
        if end > *len {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let (stored, zeros) = out.split_at_mut(end.min(*shown).saturating_sub(start) as usize);
        zeros.fill(0);
        // A sector that cannot be read is damage like any other.
        let read = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(stored));
        read.map_err(|error| io::Error::new(ErrorKind::InvalidData, error))?;
        for (at, bytes) in writes {
            let (from, to) = (start.max(*at), end.min(*at + bytes.len() as u64));
            if from < to {
                out[(from - start) as usize..(to - start) as usize]
                    .copy_from_slice(&bytes[(from - *at) as usize..(to - *at) as usize]);
            }
        }
        Ok(())
    }

    fn set_len(&self, len: u64) -> io::Result<()> {
        let layers = &mut *self.layers();
        (layers.len, layers.shown) = (len, layers.shown.min(len));
        for (at, bytes) in &mut layers.writes {
            bytes.truncate(usize::try_from(len.saturating_sub(*at)).unwrap_or(usize::MAX));
        }
        Ok(())
    }

    fn sync_data(&self) -> io::Result<()> {
        Ok(())
    }

    fn write(&self, at: u64, bytes: &[u8]) -> io::Result<()> {
        self.layers().writes.push((at, bytes.to_vec()));
        Ok(())
    }
}
