//! Whether a store has our operations: what a peer with no store must know before it leaves.
//!
//! A peer confirms only what its store has committed. One with no store passes on the word of a
//! neighbour that has saved just what it holds itself, which needs a quiet moment in the room.

use cairn_world::WriterId;

use super::{Neighbour, Peer};
use crate::channel::Lane;
use crate::limits::WINDOW_BYTES_MAX;
use crate::message::StoreState;
use crate::replica::Summary;
use crate::vector::VersionVector;

#[derive(Default)]
pub(super) struct Delivery {
    is_storeless: bool,
    /// What our store has committed, or if we have none, a neighbour's.
    stored: VersionVector,
    /// What our store will have once the open batch is committed.
    storing: Option<VersionVector>,
    /// The most of our own operations that any neighbour has confirmed.
    delivered: u64,
}

impl Delivery {
    pub fn handle_batch(&mut self, held: &VersionVector) {
        self.storing = (!self.is_storeless).then(|| held.clone());
    }

    pub fn handle_saved(&mut self) {
        if let Some(stored) = self.storing.take() {
            self.stored = stored;
        }
    }

    pub fn handle_wiped(&mut self) {
        (self.stored, self.storing) = Default::default();
    }
}

impl Peer {
    /// Says that batches are discarded, so that no author takes its operations to be safe with us.
    pub fn declare_storeless(&mut self) {
        self.delivery.is_storeless = true;
        self.delivery.handle_wiped();
    }

    /// How many of our operations no neighbour, past or present, has said are in a store.
    pub fn undelivered(&self) -> u64 {
        self.written().saturating_sub(self.delivery.delivered)
    }

    /// How many of our operations the present neighbours with stores have yet to confirm, summed.
    pub fn unconfirmed(&self) -> u64 {
        let written = self.written();
        let stores = self.neighbours.values().filter(|it| it.store != Some(StoreState::Absent));
        stores.map(|neighbour| written.saturating_sub(neighbour.confirmed)).sum()
    }

    /// Whether there are neighbours, and each has a window's worth waiting. A script should pause.
    pub fn is_backlogged(&self) -> bool {
        let is_full = |neighbour: &Neighbour| {
            let queued = |lane| neighbour.connection.sender.queued_bytes(lane);
            queued(Lane::Live) + queued(Lane::Bulk) >= WINDOW_BYTES_MAX
        };
        let open = self.neighbours.values().filter(|neighbour| neighbour.connection.is_open());
        open.map(is_full).min().unwrap_or(false)
    }

    /// Whether there is no neighbour, not even one that has yet to answer our greeting.
    pub fn is_alone(&self) -> bool {
        self.neighbours.is_empty()
    }

    pub(super) fn store_state(&self) -> StoreState {
        match (self.delivery.is_storeless, self.is_saved()) {
            (true, _) => StoreState::Absent,
            (false, false) => StoreState::Behind,
            (false, true) => StoreState::Level,
        }
    }

    /// The `seq` up to which we know a writer's operations to be in a store.
    pub(super) fn seq_stored(&self, writer: WriterId) -> u64 {
        match self.store_state() {
            StoreState::Level => self.seq_reached(writer),
            StoreState::Absent | StoreState::Behind => self.delivery.stored.get(writer),
        }
    }

    pub(super) fn receive_confirmation(&mut self, seq: u64, store: StoreState, theirs: Summary) {
        self.delivery.delivered = self.delivery.delivered.max(seq.min(self.written()));
        if self.delivery.is_storeless
            && store == StoreState::Level
            && theirs == self.replica.summary()
        {
            self.delivery.stored.clone_from(&self.replica.vector);
        }
    }

    fn written(&self) -> u64 {
        self.editor.as_ref().map_or(0, |editor| self.seq_reached(editor.writer.id))
    }
}
