//! One signed entry of the roll.

use serde::{Deserialize, Serialize};

use crate::identity::keys::{PublicKey, Purpose, RoomMark, Signature, derive};
use crate::identity::pass::Pass;
use crate::limits::ACT_BYTES_MAX;
use crate::{Grant, Player, PlayerId, Role, Rules, clean_name, encode};

/// A hash of an act, and so of all that came before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ActId([u8; 16]);

impl ActId {
    /// Enough to pick an invitation from a list.
    pub fn short(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub key: PublicKey,
    /// From this its maker gets its secret.
    pub salt: u64,
    pub grant: Grant,
    pub is_once: bool,
    pub name: String,
}

impl Terms {
    /// Whether it is one that Share gives, which any builder may make and pass on.
    pub fn is_plain(&self) -> bool {
        matches!(self.grant, Grant::Role(Role::Viewer | Role::Builder))
            && !self.is_once
            && self.name.is_empty()
    }

    /// Whether it is Share's view link.
    pub fn is_public(&self) -> bool {
        self.is_plain() && self.grant == Grant::Role(Role::Viewer)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Deed {
    Invite(Terms),
    /// By the device itself, or by an admin who lets it stay.
    Join {
        device: PublicKey,
        pass: Pass,
    },
    /// Those whose joins came before it stay.
    Close(ActId),
    Assign(Assignment),
    /// Of the author's own devices. Its player's device links close with them.
    SignOut {
        devices: Vec<PlayerId>,
        closes: Vec<ActId>,
    },
    Rules(Rules),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub player: PlayerId,
    /// `None` removes them. An owner who names another becomes an admin.
    pub role: Option<Role>,
    /// The invitations by which they could get their old role back.
    pub closes: Vec<ActId>,
    /// How many operations of theirs the author had.
    pub operations: u64,
}

impl Deed {
    pub fn closes(&self) -> &[ActId] {
        match self {
            Self::Close(id) => std::slice::from_ref(id),
            Self::Assign(Assignment { closes, .. }) | Self::SignOut { closes, .. } => closes,
            _ => &[],
        }
    }

    /// Whether it can take something from someone.
    pub fn is_cut(&self) -> bool {
        matches!(self, Self::Close(_) | Self::Assign(_) | Self::SignOut { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Act {
    /// One more than its deepest parent's. A store sorts by it, so parents load first.
    #[serde(with = "postcard::fixint::be")]
    pub depth: u32,
    /// The latest acts that its author had.
    pub parents: Vec<ActId>,
    pub author: PublicKey,
    pub deed: Deed,
    signature: Signature,
}

impl Act {
    pub fn sign(depth: u32, parents: Vec<ActId>, deed: Deed, by: &Player, room: RoomMark) -> Self {
        let signature = by.key().sign(Purpose::Act, room, &(depth, &parents, &deed));
        Self { depth, parents, author: by.key().public(), deed, signature }
    }

    pub fn id(&self) -> ActId {
        ActId(derive("cairn 2 act", &encode(self)))
    }

    /// All that can be told without the other acts.
    pub fn is_sound(&self, room: RoomMark) -> bool {
        let signed = (self.depth, &self.parents, &self.deed);
        encode(self).len() <= ACT_BYTES_MAX
            && self.author.has_signed(Purpose::Act, Some(room), &signed, self.signature)
            && match &self.deed {
                Deed::Invite(terms) => clean_name(&terms.name) == terms.name,
                Deed::Join { device, pass } => pass.is_of(*device, room),
                _ => true,
            }
    }
}
