//! The commands as their users meet them: real processes, a real server and real disks.
#![cfg(unix)]

mod damage;
mod files;
mod fixtures;
mod folder;
mod history;
mod keeper;
mod places;
mod rooms;
mod support;
mod toolchain;
mod usage;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
