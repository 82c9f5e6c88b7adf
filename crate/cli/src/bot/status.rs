//! How a bot is doing. As JSON, each type has the form that `window.cairn` gives it.

use cairn_room::Participant;
use cairn_sync::{Now, PeerStatus, Role, id_text};
use cairn_world::physics::Look;
use serde::Serialize;

/// How a bot is doing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    /// Equal on peers that hold the same world.
    pub digest: String,
    /// Voxels that players have built, air and ground aside.
    pub voxels: u64,
    /// The world's name, once it has one.
    pub name: Option<String>,
    /// Whether the bot matches every connected peer.
    pub synced: bool,
    /// The bot's operations that no browser or keeper is known to have saved.
    pub undelivered: u64,
    /// Whether its role lets it build.
    pub can_edit: bool,
    /// `None` once it has been removed.
    pub role: Option<Role>,
    /// Everyone else who is here.
    pub peers: Vec<Peer>,
}

impl Status {
    pub(super) fn of(me: &mut Participant, now: Now) -> Self {
        let status = me.status(now);
        Self {
            digest: format!("{:032x}", status.digest),
            voxels: status.voxels,
            name: status.name,
            synced: status.is_synced,
            undelivered: me.peer.undelivered(),
            can_edit: me.peer.can_edit(),
            role: status.role.ok(),
            peers: status.peers.into_iter().map(Peer::of).collect(),
        }
    }
}

/// Someone else in the room.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Peer {
    /// The [`Player::id`](crate::Player::id) of who it is. Tabs of one browser share it.
    pub player: String,
    /// The name on its label.
    pub name: String,
    /// Whether it says that it is a bot.
    pub bot: bool,
    /// What it may do.
    pub role: Role,
    /// How it is reached.
    pub via: Via,
    /// Where its feet are.
    pub position: [f64; 3],
    /// Where it looks.
    pub look: Look,
}

impl Peer {
    fn of(status: PeerStatus) -> Self {
        let via = match status.via {
            cairn_sync::Via::WebRtc => Via::WebRtc,
            cairn_sync::Via::Relay => Via::Relay,
            cairn_sync::Via::Tab | cairn_sync::Via::Indirect | cairn_sync::Via::Meeting => {
                Via::Indirect
            }
        };
        let PeerStatus { name, is_bot, feet, player, look, role, .. } = status;
        Self { player: id_text(player.0), name, bot: is_bot, role, via, position: feet, look }
    }
}

/// How a [`Peer`] is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Via {
    /// Directly.
    WebRtc,
    /// By sealed frames through the signaling server.
    Relay,
    /// Only through other peers.
    Indirect,
}
