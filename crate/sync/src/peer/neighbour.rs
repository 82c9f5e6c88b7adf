//! All that is kept for one directly connected peer. It goes when the connection goes.

use std::collections::{BTreeSet, VecDeque};

use cairn_world::WriterId;
use litemap::LiteMap;

use super::fetch::Fetch;
use super::history::Backfill;
use super::serve::Jobs;
use crate::channel::Lane;
use crate::connection::Connection;
use crate::keys::Certificate;
use crate::limits::{FRAME_BYTES_MAX, INBOX_BYTES_MAX, INBOX_FRAMES_MAX, SEGMENT_BYTES_MAX};
use crate::message::{Message, StoreState};
use crate::operation::Operation;
use crate::replica::Summary;
use crate::{PeerId, Via};

pub(super) struct Neighbour {
    pub via: Via,
    pub inbox: Inbox,
    pub connection: Connection,
    /// The version of its last envelope, if that was not ours.
    pub other_version: Option<u8>,
    /// Its writer, if it has proved that it holds the write key.
    pub editor: Option<WriterId>,
    /// What it last said of its replica.
    pub summary: Option<Summary>,
    /// Whom it last said it is connected to.
    pub neighbours: Option<Vec<PeerId>>,
    /// How many of our own operations it last said are in a store.
    pub confirmed: u64,
    /// What it last said of its store.
    pub store: Option<StoreState>,
    /// What we last confirmed to it, and said of our store.
    pub assured: Option<(u64, StoreState)>,
    /// What we last said of our replica, and when.
    pub told: Option<(Summary, u64)>,
    pub fetch: Fetch,
    pub backfill: Backfill,
    pub jobs: Jobs,
    /// The certificates that have gone out, in each lane, since lanes overtake each other.
    certified: BTreeSet<(Lane, WriterId)>,
    pub bytes_sent: u64,
}

impl Neighbour {
    pub fn new(via: Via, connection: Connection) -> Self {
        Self {
            via,
            inbox: Inbox::default(),
            connection,
            other_version: None,
            editor: None,
            summary: None,
            neighbours: None,
            confirmed: 0,
            store: None,
            assured: None,
            told: None,
            fetch: Fetch::default(),
            backfill: Backfill::default(),
            jobs: Jobs::default(),
            certified: BTreeSet::new(),
            bytes_sent: 0,
        }
    }

    /// Nothing is asked or answered without room, so one that never acknowledges costs no memory.
    pub fn has_room(&self, lane: Lane) -> bool {
        self.connection.sender.queued_bytes(lane) < SEGMENT_BYTES_MAX
    }

    /// Returns whether it had yet to be sent.
    pub fn send_certificate(
        &mut self,
        lane: Lane,
        writer: WriterId,
        certificate: &Certificate,
    ) -> bool {
        let is_new = self.certified.insert((lane, writer));
        if is_new {
            self.connection.send(lane, &Message::Certificate(certificate.clone()));
        }
        is_new
    }

    pub fn send_operation(&mut self, lane: Lane, operation: &Operation, certificate: &Certificate) {
        self.send_certificate(lane, operation.writer(), certificate);
        self.connection.send(lane, &Message::Operation(operation.clone()));
    }
}

/// Not a method of `Peer`, so that its other fields stay free to borrow.
pub(super) fn find(neighbours: &mut LiteMap<PeerId, Neighbour>, id: PeerId) -> &mut Neighbour {
    neighbours.get_mut(&id).expect("only the caller removes neighbours, and not during a call")
}

/// Frames that wait for their turn. What does not fit is not acknowledged, so it comes again.
#[derive(Default)]
pub(super) struct Inbox {
    frames: VecDeque<Vec<u8>>,
    bytes: usize,
    pub bytes_received: u64,
    pub has_overflowed: bool,
}

impl Inbox {
    pub fn push(&mut self, frame: Vec<u8>) {
        self.bytes_received += frame.len() as u64;
        let has_room = self.frames.len() < INBOX_FRAMES_MAX && self.bytes < INBOX_BYTES_MAX;
        self.has_overflowed |= !has_room;
        if has_room && frame.len() <= FRAME_BYTES_MAX {
            self.bytes += frame.len();
            self.frames.push_back(frame);
        }
    }

    pub fn pop(&mut self) -> Option<Vec<u8>> {
        self.frames.pop_front().inspect(|frame| self.bytes -= frame.len())
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }
}
