//! What a peer with altered code can do, for tests and fuzzing.

use cairn_world::Stamp;

use super::Peer;
use crate::connection::channel::Lane;
use crate::identity::keys::Purpose;
use crate::presence::badge::{Badge, Bearer};
use crate::wire::message::{Message, Part};
use crate::{Now, Operation, PeerId, Seen, Stream};

impl Peer {
    /// Sends any bytes as a message.
    pub(crate) fn send_unchecked(&mut self, to: PeerId, message: &[u8]) {
        self.connections.send_bytes(to, Lane::Bulk, message);
    }

    /// Seals any bytes as a frame of the present sessions.
    pub(crate) fn frame_around(&mut self, to: PeerId, body: &[u8]) -> Vec<u8> {
        self.connections.frame_around(to, body, body.first() != Some(&0))
    }

    /// Signs anything as a part of a snapshot.
    pub(crate) fn signed_part(&self, part: Part) -> Message {
        let signature = self.identity.sign(Purpose::Page, &part);
        Message::SnapshotPart { signature, part }
    }

    /// Signs anything as its badge.
    pub(crate) fn signed_badge(&self, bearer: Bearer) -> Badge {
        Badge::new(bearer, &self.identity)
    }

    /// Signs any bytes as its next operation, and logs that.
    pub(crate) fn signed_operation(&mut self, body: &[u8], time: u64, now: Now) -> Operation {
        let (author, certificate) = (&mut self.author, self.identity.certificate());
        let place = (Stamp::new(time, author.writer()), Stream::World);
        let operation = author.sign(place, Seen::default(), body.to_vec(), &self.identity, now);
        self.holdings.keep_certificate(certificate);
        self.holdings.keep_operation(operation.clone(), operation.body().as_ref());
        operation
    }
}
