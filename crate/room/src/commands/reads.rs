//! What a command reads, and so may have to wait for.

use cairn_sync::Now;
use cairn_sync::limits::CHAT_LINES_KEPT;
use cairn_world::{ACTION_VOXELS_MAX, Bounds, WorldPos};

use crate::{EditError, Participant};

/// What must be here before a command can give a true answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// It only writes, or tells how things stand.
    Nothing,
    /// The voxels of a box.
    Box(Bounds),
    /// The log, as far as this peer holds it.
    History,
    /// That, and what follows from it: covered work and trespass.
    Findings,
}

/// Any other box is refused by the command itself, and without a wait.
fn is_readable(bounds: Bounds) -> bool {
    bounds.validate().is_ok_and(|it| it.volume() <= ACTION_VOXELS_MAX)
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

    /// Refuses a box that has not come, since it would read as the ground.
    pub(crate) fn check(self, me: &Participant, now: Now) -> Result<(), EditError> {
        match self {
            Self::Box(it) if is_readable(it) && me.peer.arrival(now).lacks(it) => {
                Err(EditError::NotArrived)
            }
            _ => Ok(()),
        }
    }

    /// Whether waiting would bring no more of it. So no wait outlasts a transfer that has stalled.
    pub fn is_here(self, me: &Participant, now: Now) -> bool {
        match self {
            Self::Nothing => true,
            Self::Box(bounds) => !is_readable(bounds) || !me.peer.arrival(now).is_awaiting(bounds),
            Self::History => !me.peer.is_history_due() && !me.watch().is_behind(),
            Self::Findings => {
                Self::History.is_here(me, now) && !me.watch().is_searching(&me.peer, now)
            }
        }
    }
}
