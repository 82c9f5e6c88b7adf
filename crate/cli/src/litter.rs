//! Ctrl+C ends a process without running a destructor, so half-made files are listed here.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// What a shell gives for a command that SIGINT has ended.
const INTERRUPTED: i32 = 130;

/// `None` in a command that does not sweep, which may run for years.
static LITTER: Mutex<Option<Vec<PathBuf>>> = Mutex::new(None);

/// From now on, Ctrl+C removes all that has been [made](make), and ends the process.
pub fn sweep_on_interrupt() -> std::io::Result<()> {
    let lock = || LITTER.lock().unwrap_or_else(PoisonError::into_inner);
    *lock() = Some(Vec::new());
    let sweep = move || {
        let litter = lock();
        for path in litter.iter().flatten() {
            fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).ok();
        }
        std::process::exit(INTERRUPTED);
    };
    ctrlc::set_handler(sweep).map_err(std::io::Error::other)
}

/// Makes a file or a folder under a name that nothing lasting will ever have.
pub fn make<T: AsRef<Path>>(make: impl FnOnce() -> std::io::Result<T>) -> std::io::Result<T> {
    let mut litter = LITTER.lock().unwrap_or_else(PoisonError::into_inner);
    make().inspect(|made| litter.iter_mut().for_each(|all| all.push(made.as_ref().to_owned())))
}
