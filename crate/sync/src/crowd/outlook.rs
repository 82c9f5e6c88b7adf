//! What a peer knows that bears on whom it should be connected to.

use serde::{Deserialize, Serialize};

use crate::limits::REVIEW_MS;
use crate::{Now, PeerId, Role};

/// Further connections that are tried in the hope of replacing relayed ones with calls.
const DETOURS_MAX: usize = 2;

/// How many of a peer's calls and relayed connections count towards those that it seeks in a crowd.
pub fn strength(calls: usize, relayed: usize) -> usize {
    // One that no call of its own has ever connected would gain nothing by trying others.
    let to_replace = if calls > 0 { DETOURS_MAX } else { 0 };
    calls + relayed.saturating_sub(to_replace)
}

/// A peer's place in its room, for whoever chooses its neighbours.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outlook {
    /// Ours. One who is not let in counts as a viewer.
    pub role: Role,
    /// See [`Peer::set_frail`](crate::Peer::set_frail).
    pub is_frail: bool,
    /// Whether we lack something that none of our neighbours can vouch for.
    pub needs_editor: bool,
    /// Everyone whom news reaches, directly or not, in order.
    pub reached: Vec<PeerId>,
    /// The neighbours with whom no transfer is under way, and the [`strength`] of each.
    pub idle: Vec<(PeerId, usize)>,
}

/// Tells of an [`Outlook`] when it has changed.
#[derive(Default)]
pub(crate) struct Lookout {
    told: Option<Outlook>,
    due_ms: u64,
}

impl Lookout {
    pub fn is_due(&self, now: Now) -> bool {
        now.ms >= self.due_ms
    }

    /// Gives it back if it is news.
    pub fn compare(&mut self, outlook: Outlook, now: Now) -> Option<Outlook> {
        self.due_ms = now.ms + REVIEW_MS;
        (self.told.as_ref() != Some(&outlook)).then(|| self.told.insert(outlook).clone())
    }
}
