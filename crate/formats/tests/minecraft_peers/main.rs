//! Cairn against what others know of Minecraft: npm's minecraft-data and prismarine-schematic.
//! `./dev test` installs them in `tests/minecraft`, and runs these.

mod exports;
#[path = "../minecraft/files.rs"]
mod files;
mod peers;
mod samples;
mod tables;
