//! Drives one peer as the world worker does: slices of work, and saves that take time.

use std::collections::BTreeMap;

use cairn_sync::{Admission, Batch, Event, Keeping, Link, Now, Peer, PeerId};
use cairn_world::Edit;

use super::network::Network;
use super::{Random, Store};

/// The longest that a caller may leave a peer alone.
const TURN_MS_MAX: u64 = 100;
pub const UNIX_MS_AT_START: u64 = 1_800_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Edit,
    View,
}

/// A peer, or something around one.
pub trait Driven {
    /// The peer has been loaded.
    fn around(peer: Peer) -> Self;
    fn peer(&self) -> &Peer;
    fn peer_mut(&mut self) -> &mut Peer;
    fn work(&mut self, now: Now) -> bool;
    fn must_edit(&mut self, action: Vec<Edit>, now: Now);
}

impl Driven for Peer {
    fn around(peer: Peer) -> Self {
        peer
    }

    fn peer(&self) -> &Peer {
        self
    }

    fn peer_mut(&mut self) -> &mut Peer {
        self
    }

    fn work(&mut self, now: Now) -> bool {
        Peer::work(self, now)
    }

    fn must_edit(&mut self, action: Vec<Edit>, now: Now) {
        self.edit(action, now).unwrap();
    }
}

pub struct Tab<P> {
    pub id: PeerId,
    pub access: Access,
    /// In place of the room's.
    pub link: Option<Link>,
    /// What it has last said of each neighbour.
    pub admissions: BTreeMap<PeerId, Admission>,
    pub store: usize,
    /// `None` while it is closed.
    pub running: Option<P>,
    /// In place of what the room's budgets say.
    pub keeping: Option<Keeping>,
    /// It is a bot: its batches are discarded.
    pub is_storeless: bool,
    /// What its wall clock said when virtual time began.
    pub unix_ms_at_start: u64,
    /// Its wall clock stands at 1970.
    pub is_clock_unset: bool,
    pub frozen_until_ms: u64,
    /// Pieces of work in one turn.
    pub slice: usize,
    /// The batch that the store is writing, and when it will be done.
    pub saving: Option<(Batch, u64)>,
    /// Of operations that are not known to be saved.
    pub receipts: Vec<Vec<u8>>,
    pub known_wipes: u32,
    pub next_turn_ms: u64,
}

impl<P: Driven> Tab<P> {
    pub fn new(id: PeerId, access: Access, store: usize) -> Self {
        Self {
            id,
            access,
            link: None,
            admissions: BTreeMap::new(),
            store,
            running: None,
            keeping: None,
            is_storeless: false,
            unix_ms_at_start: UNIX_MS_AT_START,
            is_clock_unset: false,
            frozen_until_ms: 0,
            slice: 64,
            saving: None,
            receipts: Vec::new(),
            known_wipes: 0,
            next_turn_ms: 0,
        }
    }

    pub fn now(&self, ms: u64) -> Now {
        Now { ms, unix_ms: if self.is_clock_unset { 0 } else { self.unix_ms_at_start + ms } }
    }

    pub fn peer_mut(&mut self) -> Option<&mut Peer> {
        self.running.as_mut().map(P::peer_mut)
    }

    pub fn take_receipts(&mut self) {
        while let Some(event) = self.peer_mut().and_then(Peer::poll_event) {
            match event {
                Event::Authored(receipt) if !self.is_storeless => self.receipts.push(receipt),
                Event::Judged(peer, admission) => _ = self.admissions.insert(peer, admission),
                _ => {}
            }
        }
    }

    pub fn turn(&mut self, ms: u64, network: &mut Network, store: &mut Store, random: &mut Random) {
        if ms < self.next_turn_ms.max(self.frozen_until_ms) {
            return;
        }
        let now = self.now(ms);
        let Some(running) = &mut self.running else { return };
        let mut has_more = (0..self.slice).all(|_| running.work(now));
        let peer = running.peer_mut();
        if let Some(keys) = peer.poll_read() {
            peer.handle_read(store.read(keys));
            has_more = true;
        }
        self.next_turn_ms = if has_more { ms } else { ms + TURN_MS_MAX };
        peer.handle_tick(now);
        while let Some(transmit) = peer.poll_transmit(now) {
            network.send(self.id, transmit, ms, random);
        }
        peer.take_changes();
        self.take_receipts();
        self.save(now, store, random);
    }

    fn save(&mut self, now: Now, store: &mut Store, random: &mut Random) {
        let Some(peer) = self.running.as_mut().map(P::peer_mut) else { return };
        if self.is_storeless {
            return peer.poll_batch(now).into_iter().for_each(|_| peer.handle_saved());
        }
        if std::mem::replace(&mut self.known_wipes, store.wipes) != store.wipes {
            self.saving = None;
            peer.handle_store_wiped();
        }
        if let Some((batch, _)) = self.saving.take_if(|(_, done_ms)| now.ms >= *done_ms) {
            if random.percent(store.failure_percent) {
                // A save that reports failure may have been written all the same.
                if random.percent(20) {
                    store.commit(&batch);
                }
                peer.handle_save_failed(now);
            } else if store.commit(&batch) {
                peer.handle_saved();
            } else {
                peer.handle_store_full(now);
            }
        }
        if self.saving.is_none() {
            self.saving = peer.poll_batch(now).map(|batch| (batch, now.ms + random.within(1..300)));
        }
        if peer.is_saved() {
            self.receipts.clear();
        }
    }
}
