//! How the holder of an owned room's link shows that they were invited.
//!
//! An invitation is a key pair. Its secret is the [`Ticket`] in a link, and the holder signs their
//! own key with it, which makes a [`Pass`]. So a peer can show where it came from without giving
//! the link away.

use serde::{Deserialize, Serialize};

use super::keys::{PublicKey, Purpose, RoomMark, SecretKey, Signature, derive};
use crate::{Player, PlayerId, Role, encode};

/// What an invitation makes of those who come by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grant {
    /// A player with this role.
    Role(Role),
    /// One more device of this player.
    Device(PlayerId),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ticket {
    secret: [u8; 16],
    pub grant: Grant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pass {
    pub invitation: PublicKey,
    pub grant: Grant,
    /// It asks for no more than a keeper's role.
    pub is_keeper: bool,
    signature: Signature,
}

impl Ticket {
    /// The maker can work it out again from the salt, so no secret is stored.
    pub fn of(maker: &Player, room: RoomMark, salt: u64, grant: Grant) -> Self {
        Self { secret: maker.key().derive("cairn 2 ticket", &encode(&(room, salt))), grant }
    }

    pub fn invitation(self) -> PublicKey {
        self.key().public()
    }

    pub fn pass(self, device: PublicKey, is_keeper: bool, room: RoomMark) -> Pass {
        let (key, grant) = (self.key(), self.grant);
        let signature = key.sign(Purpose::Pass, room, &(device, grant, is_keeper));
        Pass { invitation: key.public(), grant, is_keeper, signature }
    }

    fn key(self) -> SecretKey {
        SecretKey::new(derive("cairn 2 invitation key", &self.secret))
    }
}

impl Pass {
    pub fn is_of(&self, device: PublicKey, room: RoomMark) -> bool {
        let signed = (device, self.grant, self.is_keeper);
        self.invitation.has_signed(Purpose::Pass, Some(room), &signed, self.signature)
    }

    /// `None` for a device, which has its player's.
    pub fn role(&self) -> Option<Role> {
        match self.grant {
            Grant::Role(role) if self.is_keeper => Some(role.min(Role::Keeper)),
            Grant::Role(role) => Some(role),
            Grant::Device(_) => None,
        }
    }
}
