//! The sign that a move leaves in the old room. It says who to ask, and never where the world went:
//! a move is how someone is left behind.

use cairn_sync::{Change, Map, Peer, PlayerId, Role};
use serde::{Deserialize, Serialize};

use crate::claims::room_mark;
use crate::entries::Entry;

#[derive(Serialize, Deserialize)]
struct Move {
    player: PlayerId,
    /// A copy of the world has the sign too, and there it does not stand.
    room: [u8; 4],
}

impl Entry for Move {
    const MAP: Map = Map::Moves;

    fn key(&self) -> u64 {
        self.player.0
    }

    fn cleaned(self) -> Option<Self> {
        Some(self)
    }
}

pub(crate) fn signing(peer: &Peer) -> Change {
    Move { player: peer.player(), room: room_mark(peer) }.setting()
}

/// Who has last moved the world. In an owned room, only an admin speaks for the group.
pub(crate) fn mover(peer: &Peer) -> Option<PlayerId> {
    let (roll, here) = (peer.roll(), room_mark(peer));
    let counts = |it: &Move| !roll.is_owned() || roll.role_of(it.player) >= Some(Role::Admin);
    Move::all(peer.document()).filter(|it| it.room == here && counts(it)).last().map(|it| it.player)
}

/// What takes every sign down.
pub(crate) fn clearing(peer: &Peer) -> Vec<Change> {
    Move::all(peer.document()).map(|it| it.deleting()).collect()
}
