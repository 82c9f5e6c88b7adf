//! Meshes that meet through models of Nostr relays, in virtual time.

#[path = "../support/app.rs"]
mod app;
mod relay;
mod room;

mod bad_relays;
mod both_sources;
mod quiet;
mod refusals;
mod unreachable;
