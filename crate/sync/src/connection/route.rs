//! All that is kept for talking to one neighbour.

use std::collections::BTreeSet;

use cairn_world::WriterId;

use super::channel::Lane;
use super::inbox::Inbox;
use super::session::Connection;
use crate::{PeerId, Via};

pub(super) struct Route {
    pub via: Via,
    pub inbox: Inbox,
    pub connection: Connection,
    /// The version of its last envelope, if that was not ours.
    pub other_version: Option<u8>,
    /// Whom it last said it is connected to.
    pub neighbours: Option<Vec<PeerId>>,
    /// The certificates that have gone out, in each lane, since lanes overtake each other.
    pub certified: BTreeSet<(Lane, WriterId)>,
    pub bytes_sent: u64,
    pub bytes_received: u64,
}

impl Route {
    pub fn new(via: Via, connection: Connection) -> Self {
        Self {
            via,
            inbox: Inbox::default(),
            connection,
            other_version: None,
            neighbours: None,
            certified: BTreeSet::new(),
            bytes_sent: 0,
            bytes_received: 0,
        }
    }

    /// Forgets all that was said, but not the frames that wait.
    pub fn restart(&mut self, connection: Connection) {
        let (inbox, bytes_received) = (std::mem::take(&mut self.inbox), self.bytes_received);
        *self = Self { inbox, bytes_received, ..Self::new(self.via, connection) };
    }
}
