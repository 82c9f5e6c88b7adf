//! Taking back another player's actions.

use std::collections::BTreeSet;
use std::ops::Bound;

use cairn_sync::{Age, Now, Peer, PlayerId};
use cairn_tools::{self as tools, Restoration, Unwanted};
use cairn_world::Stamp;

use super::{Deed, HistoryArriving, deeds};
use crate::claims;
use crate::claims::bars::Bars;

/// Works out a revert from a peer's history, a slice at a time.
#[derive(Debug)]
pub struct Revert {
    search: tools::Revert,
    last: Option<Age>,
    missing: u64,
}

/// A player's actions from a time on, by that player's clock. Where the history has holes, those
/// that still show in the world are found there.
pub fn actions_of(peer: &Peer, player: PlayerId, since_unix_ms: u64) -> BTreeSet<Stamp> {
    let mut shown = BTreeSet::new();
    if peer.missing() > 0 {
        shown.extend(peer.world().regions().flat_map(|region| peer.world().stamps_in(region)));
    }
    let all = deeds(peer).chain(shown.into_iter().map(|stamp| Deed::of(stamp, peer)));
    let theirs = all.filter(|deed| deed.player == Some(player));
    theirs
        .filter(|deed| deed.unix_ms.unwrap_or(0) >= since_unix_ms)
        .map(|deed| deed.stamp)
        .collect()
}

impl Revert {
    /// Begins to look for what some actions built over. Unless the peer is an admin's, it keeps out
    /// of claims in which that may not build, whose owners can restore them.
    pub fn new(peer: &Peer, mut unwanted: Unwanted, now: Now) -> Result<Self, HistoryArriving> {
        let missing = super::check(peer, now)?;
        if !claims::are_overruled_by(peer) {
            let bars = Bars::new(peer, peer.player());
            unwanted.outside.extend(bars.closed().map(|claim| claim.bounds));
        }
        Ok(Self { search: tools::Revert::new(peer.world(), unwanted), last: None, missing })
    }

    /// How many unwanted writes stay, because they are in a claim.
    pub fn claimed(&self) -> u64 {
        self.search.left_out()
    }

    /// How many operations the history lacks. What those built cannot be brought back.
    pub fn missing(&self) -> u64 {
        self.missing
    }

    /// Does a few milliseconds of it. The last call gives the writes to bring back.
    pub fn work(&mut self, peer: &Peer) -> Option<Restoration> {
        let end = self.last.map_or(Bound::Unbounded, Bound::Excluded);
        let older = peer.log().between((Bound::Unbounded, end)).rev().filter_map(|operation| {
            self.last = Some(operation.age());
            Some((operation.stamp(), operation.edit()?))
        });
        self.search.work(peer.world(), peer.history_checkpoint(), older)
    }
}
