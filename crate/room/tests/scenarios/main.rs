//! Small rooms in which one thing happens, a file for each.

mod blocks;
mod chat;
mod claims;
mod covered;
mod members;
mod moving;
mod names;
mod past;
mod places;
mod signs;
#[path = "../support/mod.rs"]
mod support;
mod timeline;
mod workshop;
