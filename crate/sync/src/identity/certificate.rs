//! Whose a writer is, and how that device came into the room.
//!
//! A device vouches for a writer in one room, and a warrant ties that to the room. A world moves to
//! a new link by giving the same vouches new warrants, so each still names the room in which its
//! operations were signed.

use cairn_world::WriterId;
use serde::{Deserialize, Serialize};

use super::keys::{PublicKey, Purpose, RoomMark, SecretKey, Signature, Verifier};
use super::pass::Pass;
use crate::{Link, Player, PlayerId};

/// A device's word that a writer is its own. Files keep this much.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Vouch {
    pub writer: PublicKey,
    pub device: PublicKey,
    /// `None` for a writer of format version 1, whose signatures name no room.
    pub room: Option<RoomMark>,
    pub by_device: Signature,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Warrant {
    /// A viewer of an open room has none.
    None,
    /// By an open room's write key.
    WriteKey(Signature),
    /// In an owned room. What it is worth now, the roll says. The writer signs the device's key, so that
    /// no other device can claim its work.
    Pass(Box<Pass>, Signature),
    /// By the founder of an owned room, for this player's work in the world that it was made from.
    Past(PlayerId, Signature),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Certificate {
    pub vouch: Vouch,
    pub warrant: Warrant,
}

impl Vouch {
    pub fn new(writer: PublicKey, device: &Player, room: RoomMark) -> Self {
        let by_device = device.key().sign(Purpose::Vouch, room, &writer);
        Self { writer, device: device.key().public(), room: Some(room), by_device }
    }

    pub fn is_signed(&self) -> bool {
        self.device.has_signed(Purpose::Vouch, self.room, &self.writer, self.by_device)
    }

    pub fn by_write_key(self, write_key: &SecretKey, room: RoomMark) -> Certificate {
        let warrant = Warrant::WriteKey(write_key.sign(Purpose::Certify, room, &self));
        Certificate { vouch: self, warrant }
    }

    pub fn of_the_past(self, player: PlayerId, founder: &Player, room: RoomMark) -> Certificate {
        let signature = founder.key().sign(Purpose::Certify, room, &(self, player));
        Certificate { vouch: self, warrant: Warrant::Past(player, signature) }
    }
}

impl Certificate {
    pub fn issue(writer: &SecretKey, device: &Player, link: &Link) -> Self {
        let room = link.verifier().mark();
        let vouch = Vouch::new(writer.public(), device, room);
        let pass = link.ticket().map(|ticket| {
            let pass = ticket.pass(vouch.device, device.is_keeper(), room);
            Warrant::Pass(Box::new(pass), writer.sign(Purpose::Serve, room, &vouch.device))
        });
        match link.write_key() {
            Some(write_key) => vouch.by_write_key(&write_key, room),
            None => Self { vouch, warrant: pass.unwrap_or(Warrant::None) },
        }
    }

    pub fn writer_id(&self) -> WriterId {
        self.vouch.writer.writer_id()
    }

    /// Its player, unless the roll says that it is another's second device.
    pub fn device_id(&self) -> PlayerId {
        match self.warrant {
            Warrant::Past(player, _) => player,
            _ => self.vouch.device.player_id(),
        }
    }

    pub fn pass(&self) -> Option<&Pass> {
        if let Warrant::Pass(pass, _) = &self.warrant { Some(pass) } else { None }
    }

    /// Whether its signatures hold, and are of a kind that the room knows.
    pub fn is_signed(&self, room: Verifier) -> bool {
        let (vouch, is_of_here) = (self.vouch, self.is_of(room));
        let is_warranted = match self.warrant {
            Warrant::None => !room.is_owned(),
            Warrant::WriteKey(_) if room.is_owned() => false,
            Warrant::WriteKey(by_room) => {
                let keys = (vouch.writer, vouch.device);
                vouch.room.is_none()
                    && room.key().has_signed(Purpose::Certify, None, &keys, by_room)
                    || room.has_signed(Purpose::Certify, &vouch, by_room)
            }
            Warrant::Pass(ref pass, by_writer) => {
                room.is_owned()
                    && is_of_here
                    && pass.is_of(vouch.device, room.mark())
                    && room.with_key(vouch.writer).has_signed(
                        Purpose::Serve,
                        &vouch.device,
                        by_writer,
                    )
            }
            Warrant::Past(player, by_founder) => {
                room.is_owned()
                    && !is_of_here
                    && room.has_signed(Purpose::Certify, &(vouch, player), by_founder)
            }
        };
        is_warranted && vouch.is_signed()
    }

    /// Whether its writer has run in this room, and not in one that the world came from.
    pub fn is_of(&self, room: Verifier) -> bool {
        self.vouch.room == Some(room.mark())
    }
}
