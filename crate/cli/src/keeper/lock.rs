//! Who has a folder: one keeper, or any number of readers. The system lets go of a lock when its
//! process ends, however it ends.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::commands::failure::{Code, Failure, Result};
use crate::commands::terminal;
use crate::files::{self, Readers};

const LOCK: &str = "lock";
/// Ample for loading the largest world.
const READERS_WAIT_MAX: Duration = Duration::from_secs(60);
const TRY_AGAIN_AFTER: Duration = Duration::from_millis(50);

/// For a keeper. It waits for readers, but not for another keeper.
pub fn exclusive(folder: &Path) -> Result<File> {
    let (file, start) = (open(folder)?, Instant::now());
    let mut note = Some("note: waiting for an export to finish reading the folder");
    while !is_taken(file.try_lock())? {
        drop(shared(folder)?);
        if start.elapsed() >= READERS_WAIT_MAX {
            return Err(Code::InUse.because("an export is still reading it: try again after that"));
        }
        note.take().into_iter().for_each(terminal::note);
        std::thread::sleep(TRY_AGAIN_AFTER);
    }
    Ok(file)
}

/// For a reader. It fails while a keeper runs.
pub fn shared(folder: &Path) -> Result<File> {
    let file = open(folder)?;
    if is_taken(file.try_lock_shared())? { Ok(file) } else { Err(in_use()) }
}

pub fn in_use() -> Failure {
    Code::InUse.because("another keeper is using it: stop that one, or choose another folder")
}

fn open(folder: &Path) -> Result<File> {
    Ok(files::options(Readers::Owner).create(true).open(folder.join(LOCK))?)
}

fn is_taken(attempt: std::result::Result<(), TryLockError>) -> Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}
