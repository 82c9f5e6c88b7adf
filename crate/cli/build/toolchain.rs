//! Finds a Rust that can build for browsers.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

pub const TARGET: &str = "wasm32-unknown-unknown";

/// The running cargo if it has the target, else the one that `./dev setup` made.
pub fn cargo(variable: impl Fn(&str) -> Option<OsString>) -> Result<Command> {
    if let (Some(rustc), Some(cargo)) = (variable("RUSTC"), variable("CARGO"))
        && has_target(Path::new(&rustc))
    {
        return Ok(Command::new(cargo));
    }
    if let Some(bin) =
        cache_folder(variable("XDG_CACHE_HOME")).map(|cache| cache.join("cairn/rust/bin"))
        && has_target(&bin.join("rustc"))
    {
        let path = variable("PATH").unwrap_or_default();
        let path = env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)))?;
        let mut cargo = Command::new(bin.join("cargo"));
        cargo.env("RUSTC", bin.join("rustc")).env("PATH", path);
        return Ok(cargo);
    }
    Err(format!(
        "A release build holds the web app, and this Rust has no {TARGET} target to build it.\n\
         Run `rustup target add {TARGET}`, then build again.\n\
         (Where rustup cannot, `./dev setup` in a checkout of Cairn finds another way.)"
    )
    .into())
}

fn cache_folder(chosen: Option<OsString>) -> Option<PathBuf> {
    let chosen = chosen.filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")))
}

fn has_target(rustc: &Path) -> bool {
    let answer =
        Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    answer.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir())
}
