//! Searches one box for our writes that another player overwrote without having seen them.
//!
//! It reads the box's edits from the newest back. At each place, what counts is our last write and
//! the write that came straight after it.

use cairn_sync::{Age, Operation, OperationId, Peer, PlayerId};
use cairn_world::{Bounds, Cell, Original, Stamp, WorldPos};

use super::index::Index;
use crate::accepted::{self, Topic};

/// A few milliseconds' worth of voxels.
const SLICE_COST_MAX: usize = 100_000;

/// A write of ours that is hidden.
#[derive(Clone, Copy)]
pub(super) struct Hidden {
    pub ours: Cell,
    /// Which of the search's edits hid it.
    by: usize,
}

#[derive(Clone, Copy)]
enum Place {
    Unmet,
    /// Only others have been met. With the oldest of their edits so far.
    Theirs(usize),
    /// It counts if it differs from what lay there before we went apart. A voxel that we placed and
    /// removed again was no work.
    Suspect(Hidden),
    Found(Hidden),
    Clear,
}

pub(super) struct Search {
    within: Bounds,
    /// Newest first, each with its player.
    edits: Vec<(Age, PlayerId)>,
    next: usize,
    /// Past this edit, only suspects are left to settle.
    oldest_of_ours: usize,
    suspects: usize,
    places: Vec<Place>,
}

/// One place that was found.
pub(super) struct Finding<'a> {
    pub at: WorldPos,
    pub ours: Original,
    pub topic: Topic,
    pub by: PlayerId,
    pub operation: &'a Operation,
}

fn has_seen(operation: &Operation, stamp: Stamp) -> bool {
    operation.seen().is_none_or(|seen| seen.includes(stamp))
}

impl Search {
    pub fn new(within: Bounds, peer: &Peer, index: &Index) -> Self {
        let with_player = |age: Age| Some((age, peer.log().player_of(age.0.writer)?));
        let mut edits: Vec<_> =
            index.touching(within).into_iter().filter_map(with_player).collect();
        let is_ours = |&(_, player): &(Age, PlayerId)| player == peer.player();
        let oldest_of_ours = edits.iter().rposition(is_ours).unwrap_or(0);
        if edits[..oldest_of_ours].iter().all(is_ours) {
            edits.clear();
        }
        let count = if edits.is_empty() { 0 } else { within.volume() as usize };
        Self {
            within,
            edits,
            next: 0,
            oldest_of_ours,
            suspects: 0,
            places: vec![Place::Unmet; count],
        }
    }

    pub fn within(&self) -> Bounds {
        self.within
    }

    /// Does a few milliseconds of it. Returns whether it is over.
    pub fn work(&mut self, peer: &Peer) -> bool {
        let mut cost = 0;
        while let Some(&(age, player)) = self.edits.get(self.next)
            && (self.next <= self.oldest_of_ours || self.suspects > 0)
        {
            if cost >= SLICE_COST_MAX {
                return false;
            }
            if let Some(edit) = peer.log().at(age).and_then(Operation::edit) {
                cost += 100 + edit.cost();
                edit.visit_within(age.0, self.within, |at, cell| {
                    self.meet(at, cell, player == peer.player(), peer);
                    cost += 1;
                });
            }
            self.next += 1;
        }
        true
    }

    pub fn findings<'a>(&self, peer: &'a Peer) -> impl Iterator<Item = Finding<'a>> {
        let places = self.within.voxels().zip(&self.places);
        places.filter_map(|(at, place)| {
            let is_work = |it: &Hidden| {
                peer.history_checkpoint().get(at) != peer.world().shown_as(at, it.ours.voxel)
            };
            let Hidden { ours, by } = match *place {
                Place::Found(hidden) => hidden,
                Place::Suspect(hidden) if is_work(&hidden) => hidden,
                _ => return None,
            };
            let (age, by) = self.edits[by];
            let (operation, topic) = (peer.log().at(age)?, Topic::WorkOf(ours.stamp.writer));
            Some(Finding { at, ours: ours.original(), topic, by, operation })
        })
    }

    fn meet(&mut self, at: WorldPos, cell: Cell, is_ours: bool, peer: &Peer) {
        let shown = |cell: Cell| peer.world().shown_as(at, cell.voxel);
        let operation = |edit: usize| peer.log().at(self.edits[edit].0);
        let is_unseen_by = |edit| operation(edit).is_some_and(|it| !has_seen(it, cell.stamp));
        let is_accepted = |id: OperationId| {
            accepted::includes(peer.document(), Topic::WorkOf(cell.stamp.writer), id)
        };
        let index = self.within.index_of(at);
        let place = match self.places[index] {
            Place::Unmet | Place::Theirs(_) if !is_ours => Place::Theirs(self.next),
            Place::Theirs(by)
                if is_unseen_by(by)
                    && (shown(cell) != peer.world().get(at)
                        || cell.voxel.is_sign()
                            && peer
                                .world()
                                .cell(at)
                                .is_some_and(|it| it.origin != cell.origin))
                    && !operation(by).map(Operation::id).is_some_and(is_accepted) =>
            {
                self.suspects += 1;
                Place::Suspect(Hidden { ours: cell, by })
            }
            Place::Unmet | Place::Theirs(_) => Place::Clear,
            Place::Suspect(hidden) if !(is_ours && is_unseen_by(hidden.by)) => {
                self.suspects -= 1;
                let is_rewritten = cell.voxel.is_sign() && cell.origin != hidden.ours.origin;
                if shown(cell) == shown(hidden.ours) && !is_rewritten {
                    Place::Clear
                } else {
                    Place::Found(hidden)
                }
            }
            place => place,
        };
        self.places[index] = place;
    }
}
