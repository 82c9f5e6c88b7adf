//! A second copy of a small store.
//!
//! A store has each edit twice, in the state and in the history, and so outlasts a damaged page.
//! A small one can have both in the same page.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cairn_sync::{Batch, Key, RoomId};

use super::store::Store;

/// Some sixty pages, which take a few milliseconds to copy.
const BYTES_MAX: usize = 256 << 10;
const PAUSE: Duration = Duration::from_secs(2);

fn path_beside(store: &Path) -> PathBuf {
    store.with_file_name("spare.redb")
}

/// The records of the spare beside a store, if there is a sound one.
pub fn records(store: &Path, room: RoomId) -> Vec<(Key, Vec<u8>)> {
    let read = || Store::rehearse(&path_beside(store), room).ok()?.records().ok()?.all(BYTES_MAX);
    read().unwrap_or_default()
}

pub struct Spare {
    path: PathBuf,
    room: RoomId,
    is_behind: bool,
    written: Option<Instant>,
}

impl Spare {
    pub fn beside(store: &Path, room: RoomId) -> Self {
        Self { path: path_beside(store), room, is_behind: true, written: None }
    }

    pub fn handle_write(&mut self) {
        self.is_behind = true;
    }

    /// Catches up with the store, unless it did so a moment ago and there will be a later call.
    pub fn follow(&mut self, store: &Store, is_last_call: bool) {
        if !self.is_behind || !is_last_call && self.written.is_some_and(|at| at.elapsed() < PAUSE) {
            return;
        }
        (self.is_behind, self.written) = (false, Some(Instant::now()));
        // The store is what was promised, so a spare that cannot be made stops nothing.
        match store.records().map(|records| records.all(BYTES_MAX)) {
            Ok(Some(put)) => {
                _ = Store::create(&self.path, self.room, &Batch { put, delete: Vec::new() })
            }
            // A copy from long ago must not pass for the world.
            Ok(None) => _ = std::fs::remove_file(&self.path),
            Err(_) => {}
        }
    }
}
