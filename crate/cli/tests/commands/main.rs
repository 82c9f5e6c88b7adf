//! The commands as their users meet them: real processes, a real server and real disks.
#![cfg(unix)]

mod damage;
mod files;
mod fixtures;
mod folder;
mod history;
mod hosting;
mod keeper;
mod members;
mod models;
#[path = "../../../../signaling/tests/server/support/pebble.rs"]
mod pebble;
mod places;
mod process_list;
mod rooms;
mod sharing;
mod support;
mod toolchain;
mod usage;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
