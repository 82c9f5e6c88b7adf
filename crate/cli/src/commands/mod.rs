//! A file for each command, and what they share.

pub mod export;
pub mod failure;
pub mod import;
pub mod info;
pub mod keep;
pub mod link;
pub mod new;
mod placement;
pub mod process;
pub mod progress;
pub mod room;
pub mod serve;
pub mod site;
pub mod terminal;
mod urls;
mod voxelising;
