//! What a command reads, and so may have to wait for.

use cairn_sync::Now;
use cairn_sync::limits::CHAT_LINES_KEPT;
use cairn_world::{Bounds, WorldPos};

use crate::Participant;

/// What must be here before a command can give a true answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// It only writes, or tells how things stand.
    Nothing,
    /// The voxels of a box. While a world arrives, those that have not come look like the ground.
    Box(Bounds),
    /// The log, as far as this peer holds it.
    History,
    /// That, and what follows from it: covered work and trespass.
    Findings,
}

impl Reads {
    pub(super) fn between(from: &WorldPos, to: &WorldPos) -> Self {
        Self::Box(Bounds::new(*from, *to))
    }

    pub(super) fn around(centre: &WorldPos, radius: &u16) -> Self {
        centre.validate().map_or(Self::Nothing, |at| Self::Box(Bounds::point(at).grow(*radius)))
    }

    pub(super) fn column(x: &i32, z: &i32) -> Self {
        Self::Box(Bounds::column(*x, *z))
    }

    /// The latest lines come with the world, and the rest with the history.
    pub(super) fn lines(count: &Option<usize>) -> Self {
        if count.is_some_and(|count| count > CHAT_LINES_KEPT) {
            Self::History
        } else {
            Self::Nothing
        }
    }

    /// Whether waiting would bring no more of it. So no wait outlasts a transfer that has stalled.
    pub fn is_here(self, me: &Participant, now: Now) -> bool {
        match self {
            Self::Nothing => true,
            Self::Box(bounds) => !me.peer.is_awaiting(bounds, now),
            Self::History => !me.peer.is_history_due() && !me.watch().is_behind(),
            Self::Findings => {
                Self::History.is_here(me, now) && !me.watch().is_searching(&me.peer, now)
            }
        }
    }
}
