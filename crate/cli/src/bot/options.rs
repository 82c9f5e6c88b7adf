//! Settings for joining, and for a revert.

use std::time::Duration;

use crate::node::PATIENCE;

/// Settings for [`Bot::join_with`](crate::Bot::join_with).
///
/// ```
/// let options = cairn::Options::new("Mason").colour(0xe07b39).relay_only(true);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(super) name: String,
    pub(super) colour: Option<u32>,
    pub(super) key: Option<[u8; 32]>,
    pub(super) patience: Duration,
    pub(super) is_relay_only: bool,
}

impl Options {
    /// For a bot that others see as "`name` (bot)". With an empty name, it makes one up.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            colour: None,
            key: None,
            patience: PATIENCE,
            is_relay_only: false,
        }
    }

    /// The avatar's colour, as `0xRRGGBB`.
    pub fn colour(self, rgb: u32) -> Self {
        Self { colour: Some(rgb), ..self }
    }

    /// A random secret that makes the bot the same player on every run, so that it stays a member, and a
    /// guest of claims. Without one, each run is a new player.
    pub fn key(self, secret: [u8; 32]) -> Self {
        Self { key: Some(secret), ..self }
    }

    /// How long a wait for others may go without progress: 15 seconds unless set.
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Whether to do without WebRTC, and send everything through the server's relay.
    pub fn relay_only(self, is_relay_only: bool) -> Self {
        Self { is_relay_only, ..self }
    }
}

/// Leaves the key out, so that no log can leak it.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Narrows or widens what [`Bot::revert`](crate::Bot::revert) takes back. By default that is all of
/// a player's actions, but for their undos and reverts.
///
/// ```
/// let options = cairn::RevertOptions::default().after(120).restores(true);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct RevertOptions {
    pub(super) since: Option<u64>,
    pub(super) after: Option<u32>,
    pub(super) restores: Option<bool>,
}

impl RevertOptions {
    /// Only what they did since this time, in Unix milliseconds by their clock.
    pub fn since(self, unix_ms: u64) -> Self {
        Self { since: Some(unix_ms), ..self }
    }

    /// Only what they did after this many steps of the history.
    pub fn after(self, step: u32) -> Self {
        Self { after: Some(step), ..self }
    }

    /// Whether to take back their undos and reverts too.
    pub fn restores(self, restores: bool) -> Self {
        Self { restores: Some(restores), ..self }
    }
}
