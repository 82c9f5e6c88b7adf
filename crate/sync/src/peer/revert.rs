//! Taking back another player's actions.

use cairn_world::Stamp;
use cairn_world::tools::{self, Restoration, Unwanted};

use super::Peer;
use super::claims::open_and_closed;
use crate::PlayerId;
use crate::log::Age;

/// What lies under a voxel is known only from the whole history, and this peer lacks some.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not all of the history has arrived yet: stay connected to someone who has it")]
pub struct HistoryMissing;

/// Works out a revert from a peer's history, a slice at a time.
#[derive(Debug)]
pub struct Revert {
    search: tools::Revert,
    last: Option<Age>,
}

impl Peer {
    /// Refuses unless the world and all its history are here.
    pub fn check_history(&self) -> Result<(), HistoryMissing> {
        (self.is_complete() && !self.is_history_due() && self.replica.has_all_history())
            .then_some(())
            .ok_or(HistoryMissing)
    }

    /// A player's actions from a time on, by that player's clock.
    pub fn actions_of(&self, player: PlayerId, since_unix_ms: u64) -> impl Iterator<Item = Stamp> {
        let theirs = self.deeds().filter(move |deed| deed.player == Some(player));
        theirs.filter(move |deed| deed.unix_ms >= Some(since_unix_ms)).map(|deed| deed.stamp)
    }
}

impl Revert {
    /// Begins to look for what some actions built over. It keeps out of claims in which the peer
    /// may not build, whose owners can restore them.
    pub fn new(peer: &Peer, mut unwanted: Unwanted) -> Result<Self, HistoryMissing> {
        peer.check_history()?;
        let (_, closed) = open_and_closed(peer.document(), peer.player);
        unwanted.outside.extend(closed.iter().map(|claim| claim.bounds));
        Ok(Self { search: tools::Revert::new(peer.world(), unwanted), last: None })
    }

    /// How many unwanted writes stay, because they are in a claim.
    pub fn claimed(&self) -> u64 {
        self.search.left_out()
    }

    /// Does a few milliseconds of it. The last call gives the writes to bring back.
    pub fn work(&mut self, peer: &Peer) -> Option<Restoration> {
        let older = peer.edits_before(&mut self.last);
        self.search.work(peer.world(), peer.history_checkpoint(), older)
    }
}
