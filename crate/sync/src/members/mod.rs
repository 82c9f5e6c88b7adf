//! Who belongs to an owned room, and as what.
//!
//! Nobody leads, so there is no list to ask. There is a [`Roll`] of signed acts: invitations, joins,
//! changes of role. Each names the acts that its author had, and every peer works out the same
//! members from the same acts. A room of format version 1 is *open*: it has no owner and no acts,
//! and its write key lets in whoever has it.
//!
//! | Part | Job |
//! | --- | --- |
//! | `act` | What can be done, as it is signed |
//! | `register` | What a line of acts adds up to, and who may do what then |
//! | `conflicts` | Which of the acts that were made apart are void |
//! | `roll` | The acts that a peer holds, and what they say of a certificate |
//! | `orders` | The acts that carry out what our player asks |
//! | `membership` | Where we stand ourselves |
//! | `gate` | Whom to let in, and getting the acts to them |
//! | `heads` | Where the roll of one at the gate ends |
//! | `trial` | The acts of one who is not let in |

pub(crate) mod act;
mod bits;
mod conflicts;
pub(crate) mod gate;
mod heads;
pub(crate) mod membership;
pub(crate) mod orders;
mod register;
pub(crate) mod roll;
mod trial;

use serde::{Deserialize, Serialize};

use crate::{Grant, PeerId, PlayerId};

/// What a member may do. Each has all the rights of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Looks around.
    Viewer,
    /// Holds the world, and hands it to others.
    Keeper,
    /// Builds, chats and shares the link.
    Builder,
    /// Invites, removes, and overrules claims.
    Admin,
    /// Cannot be removed, and says what viewers may do.
    Owner,
}

impl Role {
    /// From the least to the most.
    pub const ALL: [Self; 5] =
        [Self::Viewer, Self::Keeper, Self::Builder, Self::Admin, Self::Owner];

    /// As scripts have it.
    pub fn name(self) -> &'static str {
        ["viewer", "keeper", "builder", "admin", "owner"][self as usize]
    }

    /// The one with a name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| name.trim().eq_ignore_ascii_case(it.name()))
    }
}

/// What viewers may do besides looking. An owned room starts with none of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rules {
    /// Read the chat and the notice board.
    pub read: bool,
    /// Write in the chat. It takes `read` too.
    pub chat: bool,
    /// Connect straight to other players, which shows each the other's IP address.
    pub direct: bool,
}

impl Rules {
    const OF_OPEN_ROOMS: Self = Self { read: true, chat: false, direct: true };
}

/// Who a peer is, and what it may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Standing {
    pub player: PlayerId,
    pub role: Role,
}

/// Why a device is not let into a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "camelCase")]
pub enum Exclusion {
    /// An admin has taken its player out.
    #[error("you have been removed from this room")]
    Removed,
    /// Its player has taken it off their devices.
    #[error("this device has been signed out of the room: use a new link from your other one")]
    SignedOut,
    /// Its invitation was closed before it had joined.
    #[error("this link has been closed: ask a member for a new one, from Share")]
    Closed,
    /// Its invitation was for one use.
    #[error("this link was for one use, and has been used: ask for a new one")]
    Used,
    /// Those who are here have not heard of its invitation.
    #[error("nobody here knows this link yet: it works once whoever made it has been here")]
    Unknown,
}

/// A player whom the roll names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Who.
    pub player: PlayerId,
    /// `None` once they are removed.
    pub role: Option<Role>,
    /// How many devices are signed in as them.
    pub devices: usize,
    /// How many operations of theirs had been seen by whoever last changed their role.
    pub operations_then: u64,
}

/// A link that has been made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invitation {
    /// No other has it.
    pub id: u64,
    /// Empty for those of Share.
    pub name: String,
    /// What it makes of those who come by it.
    pub grant: Grant,
    /// Whether it is for one use.
    pub is_once: bool,
    /// Whether a newcomer can still come by it.
    pub is_open: bool,
    /// Who made it.
    pub by: PlayerId,
    /// The devices that have joined by it.
    pub used_by: Vec<PlayerId>,
}

/// A peer that is in the room now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Present {
    /// Which.
    pub peer: PeerId,
    /// Whose it is.
    pub player: PlayerId,
    /// What it may do.
    pub role: Role,
}
