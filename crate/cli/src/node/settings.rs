//! What a [`Node`](super::Node) is started with.

use std::time::Duration;

use super::PATIENCE;

/// What becomes of a node's batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// They are discarded, so it confirms nobody's operations on its own word.
    None,
    /// They are discarded, but count as saved: for a room that is to end with this node.
    Memory,
    /// The caller polls and saves them.
    Caller,
    /// The caller saves them for this run alone, so it confirms nothing either.
    Passing,
}

/// How a node behaves.
#[derive(Clone, Debug)]
pub struct Settings {
    /// With a name it has an avatar, marked as a bot. Without, it is unseen.
    pub name: Option<String>,
    /// `0xRRGGBB`.
    pub colour: u32,
    /// What becomes of its batches.
    pub storage: Storage,
    /// Whether to do without WebRTC. `CAIRN_RELAY_ONLY=1` in the environment says so too.
    pub is_relay_only: bool,
    /// How long a writer waits for neighbours that take nothing.
    pub patience: Duration,
    /// The signaling server to call, if not the one that the link leads to.
    pub server: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: None,
            colour: 0,
            storage: Storage::None,
            is_relay_only: false,
            patience: PATIENCE,
            server: None,
        }
    }
}
