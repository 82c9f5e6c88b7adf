//! Writes a small schematic of each format into a folder, for the fuzzer to start from.

#[path = "../tests/minecraft/files.rs"]
mod files;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).expect("a folder"));
    fs::create_dir_all(&folder)?;
    let mut samples = files::samples().into_iter().enumerate();
    samples.try_for_each(|(number, bytes)| fs::write(folder.join(number.to_string()), bytes))
}
