//! Reading the log: who built what, what the world was like before, and how to take something back.

mod blame;
pub(crate) mod covered;
pub(crate) mod entries;
pub(crate) mod index;
mod marks;
mod overwritten;
pub(crate) mod recent;
mod replay;
mod revert;
pub(crate) mod steps;
mod touching;

use cairn_sync::{Now, Peer, PlayerId};
use cairn_world::{Edit, Stamp};
use serde::{Deserialize, Serialize};

pub(crate) use self::blame::removal_at;
pub use self::blame::{Blame, Removal, blame};
pub use self::covered::{CoveredWork, Recovery};
pub use self::recent::Activity;
pub use self::replay::Replay;
pub use self::revert::{Revert, actions_of};
pub(crate) use self::touching::Recall;

/// What lies under a voxel is known only from the history, and more of that is on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the history is still arriving: try again in a moment")]
pub struct HistoryArriving;

/// One operation of the history.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PastEdit {
    /// The operations of one action share it.
    pub stamp: Stamp,
    /// The author's wall clock.
    pub unix_ms: u64,
    /// What it wrote.
    pub edit: Edit,
}

/// Who made an action, and when, as far as that is known here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Deed {
    /// The action's place in the order of all.
    pub stamp: Stamp,
    /// `None` until the history has arrived.
    pub player: Option<PlayerId>,
    /// The author's wall clock. `None` for an action of format version 1 that is not in the log.
    pub unix_ms: Option<u64>,
}

impl Deed {
    pub(crate) fn of(stamp: Stamp, peer: &Peer) -> Self {
        // Version 1 counted actions, and no count comes near a date.
        const COUNT_MAX: u64 = 1 << 39;
        let first =
            peer.log().between((stamp, 0)..=(stamp, u64::MAX)).find(|it| it.is_for_voxels());
        let unix_ms =
            first.map(|it| it.unix_ms()).or((stamp.time > COUNT_MAX).then_some(stamp.time));
        Self { stamp, player: peer.log().player_of(stamp.writer), unix_ms }
    }
}

/// Refuses while more history may come. Otherwise gives how many operations it lacks, which nobody
/// here has: work goes on without them.
pub fn check(peer: &Peer, now: Now) -> Result<u64, HistoryArriving> {
    let history = peer.history(now);
    if history.is_arriving { Err(HistoryArriving) } else { Ok(history.missing) }
}

/// The edits that have not been folded, oldest first.
pub fn edits(peer: &Peer) -> impl Iterator<Item = PastEdit> {
    peer.log().between(..).filter_map(|operation| {
        Some(PastEdit {
            stamp: operation.stamp(),
            unix_ms: operation.unix_ms(),
            edit: operation.edit()?,
        })
    })
}

/// The actions on voxels that have not been folded, oldest first.
pub fn deeds(peer: &Peer) -> impl Iterator<Item = Deed> {
    let (log, mut last) = (peer.log(), None);
    let operations = log.between(..).filter(|next| next.is_for_voxels());
    operations.filter(move |next| last.replace(next.stamp()) != Some(next.stamp())).map(|first| {
        Deed {
            stamp: first.stamp(),
            player: log.player_of(first.stamp().writer),
            unix_ms: Some(first.unix_ms()),
        }
    })
}
