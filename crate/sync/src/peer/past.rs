//! Reading the history: who built what, and what the world was like before.

use std::collections::BTreeSet;
use std::ops::Bound;

use cairn_world::{Bounds, Edit, RegionPos, Stamp, World, WorldPos, WriterId};
use serde::{Deserialize, Serialize};

use super::Peer;
use super::claims::touches;
use crate::PlayerId;
use crate::log::Age;
use crate::replica::HistoryMark;

/// A few milliseconds of replaying. See [`Edit::cost`].
const SLICE_COST_MAX: usize = 100_000;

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
    /// The author's wall clock. `None` until the history has arrived, and once that is folded.
    pub unix_ms: Option<u64>,
}

/// Who is behind a voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blame {
    /// The action that first wrote it, or `None` for the ground.
    pub built: Option<Deed>,
    /// The undo or revert that brought it back, if one did.
    pub restored: Option<Deed>,
}

/// The world as it was after some action. It is worked out a slice at a time, by [`Self::work`].
#[derive(Debug)]
pub struct Replay {
    world: World,
    within: Option<Bounds>,
    goal: Stamp,
    last: Option<Age>,
    /// The history as it was at the start.
    mark: HistoryMark,
    /// Regions that starting again has emptied.
    emptied: BTreeSet<RegionPos>,
}

impl Peer {
    /// The stamped voxels from which [`Self::history`] replays to the present world. That holds
    /// once [`Status::history_missing`](super::Status::history_missing) is 0.
    pub fn history_checkpoint(&self) -> &World {
        &self.replica.past.world
    }

    /// The edits that have not been folded, oldest first.
    pub fn history(&self) -> impl Iterator<Item = PastEdit> {
        self.replica.log.operations().filter_map(|operation| {
            let (header, edit) = (operation.header, operation.edit()?);
            Some(PastEdit { stamp: header.stamp, unix_ms: header.unix_ms, edit })
        })
    }

    /// The actions on voxels that have not been folded, oldest first.
    pub fn deeds(&self) -> impl Iterator<Item = Deed> {
        let mut last = None;
        let operations = self.replica.log.operations().filter(|next| next.is_for_voxels());
        let headers = operations.map(|operation| operation.header);
        headers.filter(move |next| last.replace(next.stamp) != Some(next.stamp)).map(|first| Deed {
            stamp: first.stamp,
            player: self.player_of(first.stamp.writer),
            unix_ms: Some(first.unix_ms),
        })
    }

    /// Who is behind a place of the present world, or of a [`Replay`]'s. Both parts are `None` if
    /// nobody has written there.
    pub fn blame(&self, world: &World, at: WorldPos) -> Blame {
        let cell = world.cell(at);
        let deed = |stamp: Stamp| {
            let first = self.replica.log.between((stamp, 0)..=(stamp, u64::MAX)).next();
            let unix_ms = first.map(|operation| operation.header.unix_ms);
            Deed { stamp, player: self.player_of(stamp.writer), unix_ms }
        };
        Blame {
            built: cell.map(|cell| cell.origin).filter(|&origin| origin != Stamp::NEVER).map(deed),
            restored: cell.filter(|cell| cell.origin != cell.stamp).map(|cell| deed(cell.stamp)),
        }
    }

    /// Whose a writer is, once its certificate has arrived.
    fn player_of(&self, writer: WriterId) -> Option<PlayerId> {
        self.replica.log.certificate(writer).map(|certificate| certificate.player_id())
    }

    /// The history from the newest edit back, going on from `last`, which it moves along.
    pub(super) fn edits_before(
        &self,
        last: &mut Option<Age>,
    ) -> impl Iterator<Item = (Stamp, Edit)> {
        let end = last.map_or(Bound::Unbounded, Bound::Excluded);
        self.replica.log.between((Bound::Unbounded, end)).rev().filter_map(move |operation| {
            *last = Some(operation.age());
            Some((operation.header.stamp, operation.edit()?))
        })
    }
}

impl Replay {
    /// Starts from the history checkpoint. With a box, it is right only inside that.
    pub fn new(peer: &Peer, within: Option<Bounds>) -> Self {
        Self {
            world: peer.history_checkpoint().clone(),
            within,
            goal: Stamp::NEVER,
            last: None,
            mark: peer.replica.history_mark(),
            emptied: BTreeSet::new(),
        }
    }

    /// How far it has come.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, to keep.
    pub fn into_world(self) -> World {
        self.world
    }

    /// Boxes around what has changed since the last call.
    pub fn take_changes(&mut self) -> Vec<Bounds> {
        let emptied = std::mem::take(&mut self.emptied).into_iter().map(RegionPos::bounds);
        emptied.chain(self.world.take_changes()).collect()
    }

    /// Does a few milliseconds of the way to just after the action `goal`, or with
    /// [`Stamp::NEVER`] to the start. Going back is starting again. Returns whether it is there.
    pub fn work(&mut self, peer: &Peer, goal: Stamp) -> bool {
        let mark = peer.replica.history_mark();
        // History that is still arriving would restart it for ever, so that waits for a new goal.
        let is_stale = mark.folded != self.mark.folded || goal != self.goal && mark != self.mark;
        if is_stale || goal < self.goal {
            let old = std::mem::replace(self, Self::new(peer, self.within));
            self.emptied = old.emptied;
            self.emptied.extend(old.world.regions());
        }
        self.goal = goal;
        let start = self.last.map_or(Bound::Unbounded, Bound::Excluded);
        let mut cost = 0;
        for operation in peer.replica.log.between((start, Bound::Included((goal, u64::MAX)))) {
            if cost >= SLICE_COST_MAX {
                return false;
            }
            self.last = Some(operation.age());
            cost += operation.size();
            let is_wanted =
                |edit: &Edit| self.within.is_none_or(|within| touches(edit, within, &[]));
            if let Some(edit) = operation.edit().filter(is_wanted) {
                self.world.apply(operation.header.stamp, &edit);
                cost += edit.cost();
            }
        }
        true
    }
}
