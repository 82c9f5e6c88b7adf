//! What has gone wrong lately, in words for the player.

use serde::{Deserialize, Serialize};

use super::Peer;
use crate::limits::NEIGHBOURS_MAX;
use crate::{Now, PROTOCOL_VERSION};

/// Something that the player should know of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Notice {
    /// Someone in the room speaks this other version of the protocol.
    OtherVersion(u8),
    /// Edits were held back, since their Lamport time is past our wall clock.
    FromTheFuture,
    /// A peer sent something unsigned or malformed.
    Refused,
    /// Others' edits are held back, since the replica has reached its memory budget.
    MemoryFull,
    /// A neighbour sent frames faster than we could read them, and must send some again.
    Flooded,
    /// A connection was not taken up, since there are too many.
    Crowded,
    /// Operations of the last seven days were folded, since the store is full.
    HistoryShortened,
}

impl std::fmt::Display for Notice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::OtherVersion(theirs) => {
                let (age, who) = match theirs > PROTOCOL_VERSION {
                    true => ("a newer", "Reload this page"),
                    false => ("an older", "Ask them to reload their page"),
                };
                write!(
                    f,
                    "Someone here runs {age} Cairn (protocol version {theirs}; this is {PROTOCOL_VERSION}), \
                     so you cannot build together yet. {who} from an up-to-date server."
                )
            }
            Self::FromTheFuture => f.write_str(
                "Some edits are dated after this device's clock, and are held back until it gets \
                 there. Check the date and time.",
            ),
            Self::Refused => f.write_str(
                "A peer sent data that was damaged or not signed for this room. It was ignored.",
            ),
            Self::MemoryFull => f.write_str(
                "This world has grown too large for this device, so other people's edits are held \
                 back. They are still on the devices that made them.",
            ),
            Self::Flooded => f.write_str(
                "A peer is sending faster than this device can read, so some of its edits are late.",
            ),
            Self::Crowded => write!(
                f,
                "More than {NEIGHBOURS_MAX} peers are here, so some are reached only through others."
            ),
            Self::HistoryShortened => f.write_str(
                "Storage is full, so some history of the last seven days was given up to make \
                 room. No voxels were lost. Free some space to keep the rest.",
            ),
        }
    }
}

impl Peer {
    /// Shows `notice` in the status for a while.
    pub(super) fn notice(&mut self, notice: Notice, now: Now) {
        self.notices
            .retain(|known, _| std::mem::discriminant(known) != std::mem::discriminant(&notice));
        self.notices.insert(notice, now.ms);
    }
}
