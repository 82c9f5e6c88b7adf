//! A room's records as they were at one moment, for those who only read them.

use std::any::Any;

use cairn::node;
use cairn_sync::{Budgets, Keeping, Key, Link, Peer, Player, Read};

use super::store::Records;
use crate::commands::failure::Result;

type Found = Vec<(Key, Vec<u8>)>;

/// A peer that has loaded the records, and leaves its history in them.
pub struct Saved {
    pub peer: Peer,
    /// Damage may have taken more than the peer can tell.
    pub is_doubtful: bool,
    records: Records,
    /// The database, and whatever keeps its file in place. It must outlast `records`.
    _source: Box<dyn Any>,
}

/// An empty peer for a keeper's store.
pub fn peer_keeping(link: &Link, player: &Player, history: Keeping) -> Peer {
    let mut peer = node::new_peer(link, player);
    peer.set_budgets(Budgets { history, ..Budgets::default() });
    peer
}

impl Saved {
    pub(super) fn load(link: &Link, records: Records, source: impl Any) -> Result<Self> {
        let mut peer = peer_keeping(link, &Player::passing(node::random()), Keeping::Stored);
        records.load(&mut peer)?;
        Ok(Self { peer, is_doubtful: false, records, _source: Box::new(source) })
    }

    /// The peer, and what answers its reads.
    pub fn parts(&mut self) -> (&mut Peer, impl FnMut(Read) -> Result<Found>) {
        (&mut self.peer, |keys| self.records.read(keys))
    }
}
