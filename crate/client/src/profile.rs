//! A player's name and colour.

use cairn_room::PlayerName;
use cairn_sync::PlayerId;
use serde::{Deserialize, Serialize};

/// How a player appears to others. Web Storage holds it by these field names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// What they are called.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
}

impl Profile {
    /// One made from the player's key, so that nobody has to fill in a form.
    pub fn of(player: PlayerId) -> Self {
        let PlayerName { name, colour } = PlayerName::of(player);
        Self { name, colour }
    }
}
