//! Keeps an eye on what others build: where, in which of our claims, and over which of our work.

use std::collections::VecDeque;

use cairn_sync::{Age, Now, Operation, Peer, PlayerId};
use cairn_world::{Stamp, World, WorldPos, WriterId};
use litemap::LiteMap;

use crate::Trespass;
use crate::claims::trespass::Trespasses;
use crate::history::covered::Covers;
use crate::history::index::Index;
use crate::history::steps::Steps;
use crate::history::{self, Activity, CoveredWork, Removal};

/// A few milliseconds of indexing. See [`Edit::cost`](cairn_world::Edit::cost).
const SLICE_COST_MAX: usize = 20_000;

/// What has been read off the log. It is empty unless the participant attends to building.
#[derive(Default)]
pub struct Watch {
    unindexed: VecDeque<Age>,
    /// The edits of writers whose certificates were damaged in the store. They are read again once
    /// those have come, and say whose they are.
    unattributed: LiteMap<WriterId, Vec<Age>>,
    index: Index,
    steps: Steps,
    /// How many operations were folded when the index was last pruned.
    folded: u64,
    trespasses: Trespasses,
    covers: Covers,
}

/// With an operation still to come, its absence would look like an author who had not seen it.
fn can_tell_covers(peer: &Peer, now: Now) -> bool {
    peer.can_edit() && !peer.history(now).is_arriving
}

impl Watch {
    /// What has got into our claims. Each stands until it is accepted, or its claim is released.
    pub fn trespasses(&self) -> &[Trespass] {
        self.trespasses.all()
    }

    /// What others have covered of our work. Each stands until it is brought back or accepted.
    pub fn covered(&self) -> &[CoveredWork] {
        self.covers.all()
    }

    /// Whether some edits have yet to be found by place. The next two need them all.
    pub fn is_behind(&self) -> bool {
        !self.unindexed.is_empty()
    }

    /// Whether it has yet to look through something for covered work or trespass.
    pub fn is_searching(&self, peer: &Peer, now: Now) -> bool {
        self.newly_known(peer).is_some()
            || self.trespasses.has_work()
            || (can_tell_covers(peer, now) && self.covers.has_work(peer))
    }

    /// What was removed from an empty place of the present world, or of a replay's.
    pub fn removal_at(&self, peer: &Peer, world: &World, at: WorldPos) -> Option<Removal> {
        history::removal_at(peer, &self.index, world, at)
    }

    /// Up to `count` recent changes, of one player or of all.
    pub fn recent(
        &self,
        peer: &Peer,
        only: Option<PlayerId>,
        count: usize,
        now: Now,
    ) -> Vec<Activity> {
        history::recent::activities(peer, &self.index, (only, count), now)
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }

    /// Counts whatever is left to count. Unless it has been told of each edit, that is all.
    pub(crate) fn count_steps(&mut self, peer: &Peer, has_followed: bool) {
        if !has_followed {
            self.steps.handle_edit(Stamp::NEVER);
        }
        while self.steps.work(peer.log()) {}
    }

    pub(crate) fn steps(&self) -> &Steps {
        &self.steps
    }

    pub(crate) fn covers(&self) -> &Covers {
        &self.covers
    }

    pub(crate) fn accept_covered(&mut self, by: PlayerId) -> Vec<cairn_sync::Change> {
        self.covers.accept(by)
    }

    pub(crate) fn accepting_trespass(&self, id: crate::ClaimId) -> Vec<cairn_sync::Change> {
        self.trespasses.accepting(id)
    }

    pub(crate) fn handle_edit(&mut self, operation: &Operation) {
        self.unindexed.push_back(operation.age());
        self.steps.handle_edit(operation.stamp());
        self.trespasses.handle_operation(operation);
    }

    pub(crate) fn refresh(&mut self, peer: &Peer) {
        self.trespasses.refresh(peer);
    }

    /// Does a few milliseconds of reading. Returns whether there was any to do.
    pub(crate) fn work(&mut self, peer: &Peer, is_peer_idle: bool, now: Now) -> bool {
        // A round of folding is over once the peer is idle.
        if is_peer_idle && std::mem::replace(&mut self.folded, peer.folded()) != self.folded {
            self.index.prune(peer.log());
        }
        self.index_some(peer)
            // Each operation that is folded starts the count again.
            || (is_peer_idle && self.steps.work(peer.log()))
            || self.trespasses.work(peer)
            || (can_tell_covers(peer, now) && self.covers.work(peer, &self.index))
    }

    pub(crate) fn index_some(&mut self, peer: &Peer) -> bool {
        let mut cost = 0;
        while let Some(writer) = self.newly_known(peer) {
            let ages = self.unattributed.remove(&writer).unwrap_or_default();
            for operation in ages.into_iter().filter_map(|age| peer.log().at(age)) {
                self.unindexed.push_back(operation.age());
                self.trespasses.handle_operation(operation);
            }
        }
        while cost < SLICE_COST_MAX
            && let Some(age) = self.unindexed.pop_front()
        {
            cost += 100;
            let Some(edit) = peer.log().at(age).and_then(Operation::edit) else { continue };
            let (writer, regions) = (age.0.writer, edit.regions());
            let bounds = self.index.add(age, &edit, &regions);
            match (peer.log().player_of(writer), bounds) {
                (None, _) => self.unattributed.entry(writer).or_default().push(age),
                (Some(player), Some(bounds)) => {
                    self.covers.handle_edit((writer, player), bounds, &regions, peer)
                }
                (Some(_), None) => {}
            }
            cost += edit.cost();
        }
        cost > 0
    }

    fn newly_known(&self, peer: &Peer) -> Option<WriterId> {
        self.unattributed.keys().copied().find(|&writer| peer.log().player_of(writer).is_some())
    }
}
