//! What a peer with altered code can do, for tests and fuzzing.

use super::{Peer, neighbour};
use crate::channel::Lane;
use crate::keys::Purpose;
use crate::message::{Message, Part};
use crate::operation::Operation;
use crate::{Now, PeerId, encode};

impl Peer {
    /// Sends any bytes as a message.
    pub(crate) fn send_unchecked(&mut self, to: PeerId, message: &[u8]) {
        neighbour::find(&mut self.neighbours, to).connection.sender.queue(Lane::Bulk, message);
    }

    /// Seals any bytes as a frame of the present sessions.
    pub(crate) fn frame_around(&mut self, to: PeerId, body: &[u8]) -> Vec<u8> {
        let [ours, theirs] = self.neighbours[&to].connection.sessions().expect("it is open");
        let frame = [&encode(&(ours, Some(theirs))), body].concat();
        self.sealer.seal(&encode(&(self.id, to)), &frame)
    }

    /// Signs anything as a part of a snapshot.
    pub(crate) fn signed_part(&self, part: Part) -> Message {
        let editor = self.editor.as_ref().expect("it is an editor");
        Message::SnapshotPart { signature: editor.write_key.sign(Purpose::Page, &part), part }
    }

    /// Signs any bytes as its next operation, and logs that.
    pub(crate) fn signed_operation(&mut self, body: &[u8], time: u64, now: Now) -> Operation {
        let writer = &mut self.editor.as_mut().expect("it is an editor").writer;
        let operation = writer.sign(body.to_vec(), time, now.unix_ms);
        let certificate = writer.certificate.clone();
        self.keep_certificate(&certificate);
        self.keep_operation(operation.clone(), operation.body());
        operation
    }
}
