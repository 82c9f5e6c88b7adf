//! The room document, as the game uses it.

use cairn_sync::Now;
use cairn_world::Bounds;

use super::Game;

/// What the page was last told of the room document.
#[derive(Default)]
pub(super) struct Room {}

impl Game {
    /// Tells the page what has changed in the room document.
    pub(super) fn publish_room(&mut self, now: Now) {
        self.peer.set_player_name(&self.profile.name, self.profile.colour, now);
    }

    /// The claims to outline, each with its owner's colour.
    pub(super) fn claim_outlines(&self) -> Vec<(Bounds, u32)> {
        Vec::new()
    }
}
