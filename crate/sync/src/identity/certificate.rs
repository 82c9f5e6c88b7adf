//! Whose a writer is, and that it may write here.
//!
//! A player vouches for a writer in one room, and the room's write key certifies that. A world
//! moves to a new link by certifying the same vouches again, so each still names the room in which
//! its operations were signed.

use cairn_world::WriterId;
use serde::{Deserialize, Serialize};

use super::keys::{PublicKey, Purpose, RoomKey, RoomMark, SecretKey, Signature};
use crate::{Player, PlayerId};

/// A player's word that a writer is theirs. Files keep this much.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Vouch {
    pub writer: PublicKey,
    pub player: PublicKey,
    /// `None` for a writer of format version 1, whose signatures name no room.
    pub room: Option<RoomMark>,
    pub by_player: Signature,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Certificate {
    pub vouch: Vouch,
    pub by_room: Signature,
}

impl Vouch {
    pub fn is_signed(&self) -> bool {
        self.player.has_signed(Purpose::Vouch, self.room, &self.writer, self.by_player)
    }

    pub fn certify(self, write_key: &SecretKey) -> Certificate {
        let room = RoomKey::new(write_key.public()).mark();
        Certificate { by_room: write_key.sign(Purpose::Certify, room, &self), vouch: self }
    }
}

impl Certificate {
    pub fn issue(writer: PublicKey, player: &Player, write_key: &SecretKey) -> Self {
        let room = RoomKey::new(write_key.public()).mark();
        let by_player = player.key().sign(Purpose::Vouch, room, &writer);
        Vouch { writer, player: player.key().public(), room: Some(room), by_player }
            .certify(write_key)
    }

    pub fn writer_id(&self) -> WriterId {
        self.vouch.writer.writer_id()
    }

    pub fn player_id(&self) -> PlayerId {
        self.vouch.player.player_id()
    }

    pub fn is_valid(&self, room: RoomKey) -> bool {
        let Self { vouch, by_room } = *self;
        let keys = (vouch.writer, vouch.player);
        let is_of_version_1 =
            vouch.room.is_none() && room.key().has_signed(Purpose::Certify, None, &keys, by_room);
        (is_of_version_1 || room.has_signed(Purpose::Certify, &vouch, by_room)) && vouch.is_signed()
    }
}
