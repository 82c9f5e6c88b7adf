//! Cairn outside the browser.

pub mod app;
