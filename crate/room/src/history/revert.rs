//! Taking back another player's actions.

use std::collections::BTreeSet;

use cairn_sync::{Age, Now, Operation, Peer, PlayerId};
use cairn_tools::{self as tools, Restoration, Unwanted};
use cairn_world::{Edit, RegionPos, Stamp};

use super::replay::SLICE_COST_MAX;
use super::touching::Touching;
use super::{Deed, HistoryArriving};
use crate::claims::bars::Bars;
use crate::{Participant, claims};

/// Works out a revert from a peer's history, a slice at a time. It reads only the regions in which
/// the actions wrote, and the edits there.
#[derive(Debug)]
pub struct Revert {
    search: tools::Revert,
    /// Of each unwanted action, the next operation whose regions are to be noted.
    unplaced: Vec<Age>,
    regions: BTreeSet<RegionPos>,
    is_anywhere: bool,
    /// The edits of those regions.
    edits: Option<Touching>,
    missing: u64,
}

/// A player's actions from a time on, by that player's clock. Where the history has holes, those
/// that still show in the world are found there.
pub fn actions_of(peer: &Peer, player: PlayerId, since_unix_ms: u64) -> BTreeSet<Stamp> {
    let mut shown = BTreeSet::new();
    if peer.missing() > 0 {
        shown.extend(peer.world().regions().flat_map(|region| peer.world().stamps_in(region)));
    }
    shown.retain(|&stamp| {
        let deed = Deed::of(stamp, peer);
        deed.player == Some(player) && deed.unix_ms.unwrap_or(0) >= since_unix_ms
    });
    let mut last = None;
    let edits = peer.log().by_player(player).flatten().filter(|it| it.is_for_voxels());
    let firsts = edits.filter(|it| last.replace(it.stamp()) != Some(it.stamp()));
    shown.extend(firsts.filter(|it| it.unix_ms() >= since_unix_ms).map(Operation::stamp));
    shown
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
        let unplaced = unwanted.actions.iter().map(|&stamp| (stamp, 0)).collect();
        let (search, regions) = (tools::Revert::new(peer.world(), unwanted), BTreeSet::new());
        Ok(Self { search, unplaced, regions, is_anywhere: false, edits: None, missing })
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
    pub fn work(&mut self, me: &Participant) -> Option<Restoration> {
        let peer = &me.peer;
        if !self.unplaced.is_empty() {
            self.place_some(peer);
            return None;
        }
        let edits = self.edits.get_or_insert_with(|| {
            let regions =
                self.search.search_only(|at| self.regions.contains(&at) || self.is_anywhere);
            Touching::new(regions.to_vec())
        });
        edits.gather(me).then_some(())?;
        self.search.work(peer.world(), peer.history_checkpoint(), edits.newest(me))
    }

    fn place_some(&mut self, peer: &Peer) {
        let mut cost = 0;
        while cost < SLICE_COST_MAX
            && let Some(&(stamp, seq)) = self.unplaced.last()
        {
            self.unplaced.pop();
            let mut operations = peer.log().between((stamp, seq)..=(stamp, u64::MAX));
            let first = operations.next();
            self.unplaced.extend(operations.next().map(Operation::age));
            // An action that the log lacks, or has in part, may have written anywhere.
            self.is_anywhere |= first.is_none() || self.missing > 0;
            let edit = first.and_then(Operation::edit);
            let regions = edit.as_ref().map(Edit::regions).unwrap_or_default();
            cost += 200 + edit.map_or(0, |edit| edit.cost());
            self.regions.extend(regions);
        }
    }
}
