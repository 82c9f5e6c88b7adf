//! Small rooms in which one thing happens, a file for each.

mod byte_counts;
mod capacity;
mod clocks;
mod corrupt_record;
mod delivery;
mod edits_during_snapshot;
mod folding;
mod full_store;
mod held_back;
mod keeper;
mod large_worlds;
mod links;
mod members;
mod newcomers;
mod other_version;
mod receipts;
mod redundancy;
mod restart;
mod snapshot;
mod stale_tabs;
mod status;
#[path = "../support/mod.rs"]
mod support;
mod viewer_ahead;
mod writers;
