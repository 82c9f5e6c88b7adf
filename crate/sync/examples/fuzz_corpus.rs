//! Writes each fuzz target's samples into its own folder under the one given.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let corpus = env::args_os().nth(1).ok_or_else(|| io::Error::other("name a folder"))?;
    for target in cairn_sync::fuzz::TARGETS {
        let folder = PathBuf::from(&corpus).join(target.name);
        fs::create_dir_all(&folder)?;
        for (number, sample) in (target.samples)().into_iter().enumerate() {
            fs::write(folder.join(format!("sample-{number}")), sample)?;
        }
    }
    Ok(())
}
