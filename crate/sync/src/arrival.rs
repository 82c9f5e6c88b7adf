//! What has come of a world, from the store or from other peers.

use cairn_world::Bounds;

use crate::Now;
use crate::limits::FRONTIER_REGIONS;
use crate::replication::Replication;
use crate::store::Holdings;

/// A region that has not come reads as the ground, and must not be taken for that.
///
/// Until a world has begun to come, nothing is known of it: no box is had, and none is lacked.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    holdings: &'a Holdings,
    replication: &'a Replication,
    now: Now,
}

impl<'a> Arrival<'a> {
    pub(crate) fn new(holdings: &'a Holdings, replication: &'a Replication, now: Now) -> Self {
        Self { holdings, replication, now }
    }

    /// Whether the store has yet to give some of the world.
    pub fn is_loading(self) -> bool {
        self.holdings.loaded_so_far().is_some()
    }

    /// Whether it has yet to give some of a box.
    pub fn is_loading_in(self, bounds: Bounds) -> bool {
        self.holdings.loaded_so_far().is_some_and(|loaded| loaded.union(bounds) != loaded)
    }

    /// Whether some of the world has come, and not all.
    pub fn is_partial(self) -> bool {
        let replica = self.holdings.replica();
        self.is_loading() || (replica.frontier().is_some() && !replica.is_complete())
    }

    /// Whether some of a box is known not to have come.
    pub fn lacks(self, bounds: Bounds) -> bool {
        self.is_loading_in(bounds) || self.holdings.replica().lacks(bounds)
    }

    /// Whether all of a box is known to have.
    pub fn has(self, bounds: Bounds) -> bool {
        let can_tell = self.is_loading() || self.holdings.replica().frontier().is_some();
        self.holdings.replica().is_complete() || (can_tell && !self.lacks(bounds))
    }

    /// Whether more of a box is on its way. So no wait outlasts a transfer that has stalled.
    pub fn is_awaiting(self, bounds: Bounds) -> bool {
        self.is_loading_in(bounds)
            || (!self.has(bounds) && self.replication.is_bringing(bounds, self.now))
    }

    /// Whether a world is lacked in part that is too large to come in a moment.
    pub fn is_slow(self) -> bool {
        let replica = self.holdings.replica();
        let coming = self.replication.progress().map_or(0, |it| it.total as usize);
        let regions = coming.max(replica.present().world.regions().len());
        self.is_loading() || (replica.frontier().is_some() && regions >= FRONTIER_REGIONS)
    }
}
