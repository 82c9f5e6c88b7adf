//! The world as it was.

use std::collections::BTreeSet;
use std::ops::Bound;

use cairn_sync::{Age, Peer};
use cairn_world::{Bounds, Edit, RegionPos, Stamp, World};

use crate::claims::bars::touches;

/// A few milliseconds of replaying. See [`Edit::cost`].
const SLICE_COST_MAX: usize = 100_000;

/// The world as it was after some action. It is worked out a slice at a time, by [`Self::work`].
#[derive(Clone, Debug)]
pub struct Replay {
    world: World,
    within: Option<Bounds>,
    goal: Stamp,
    last: Option<Age>,
    /// How many operations were folded at the start, and how many were missing.
    mark: (u64, u64),
    /// Regions that starting again has emptied.
    emptied: BTreeSet<RegionPos>,
}

impl Replay {
    /// Starts from the history checkpoint. With a box, it is right only inside that.
    pub fn new(peer: &Peer, within: Option<Bounds>) -> Self {
        Self {
            world: peer.history_checkpoint().clone(),
            within,
            goal: Stamp::NEVER,
            last: None,
            mark: (peer.folded(), peer.missing()),
            emptied: BTreeSet::new(),
        }
    }

    /// How far it has come.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The action that it was last sent to.
    pub fn goal(&self) -> Stamp {
        self.goal
    }

    /// Its world, to keep.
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
        let mark = (peer.folded(), peer.missing());
        // History that is still arriving would restart it for ever, so that waits for a new goal.
        let is_stale = mark.0 != self.mark.0 || goal != self.goal && mark != self.mark;
        if is_stale || goal < self.goal {
            let old = std::mem::replace(self, Self::new(peer, self.within));
            self.emptied = old.emptied;
            self.emptied.extend(old.world.regions());
        }
        self.goal = goal;
        let start = self.last.map_or(Bound::Unbounded, Bound::Excluded);
        let mut cost = 0;
        for operation in peer.log().between((start, Bound::Included((goal, u64::MAX)))) {
            if cost >= SLICE_COST_MAX {
                return false;
            }
            self.last = Some(operation.age());
            cost += operation.size();
            let is_wanted =
                |edit: &Edit| self.within.is_none_or(|within| touches(edit, within, &[]));
            if let Some(edit) = operation.edit().filter(is_wanted) {
                self.world.apply(operation.stamp(), &edit);
                cost += edit.cost();
            }
        }
        true
    }
}
