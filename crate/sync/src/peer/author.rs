//! Our own edits. They take effect at once, and never wait for a peer.

use cairn_world::{Edit, Stamp};

use super::{EditError, Event, Peer};
use crate::channel::Lane;
use crate::limits::{PUSH_BYTES_MAX, SEGMENT_BYTES_MAX};
use crate::operation::Body;
use crate::record::Section;
use crate::replica::Coverage;
use crate::{Now, encode, receipt};

impl Peer {
    /// Whether the peer came with an edit link.
    pub fn can_edit(&self) -> bool {
        self.editor.is_some()
    }

    /// Takes one action: edits that share a Lamport time.
    pub fn edit(&mut self, action: Vec<Edit>, now: Now) -> Result<(), EditError> {
        let stamp = self.next_stamp()?;
        self.check_edits(&action)?;
        self.write_edits(stamp, action, now);
        Ok(())
    }

    /// The stamp that an action begun now would have.
    pub fn next_stamp(&self) -> Result<Stamp, EditError> {
        let writer = self.editor.as_ref().ok_or(EditError::ViewOnly)?.writer.id;
        Ok(Stamp::new(self.replica.clock.saturating_add(1), writer))
    }

    /// Refuses edits that are not valid, or not ours to make.
    pub(crate) fn check_edits(&self, edits: &[Edit]) -> Result<(), EditError> {
        self.next_stamp()?;
        edits.iter().try_for_each(Edit::validate)?;
        self.check_claims(edits)
    }

    /// Takes [checked](Self::check_edits) edits. All slices of an action have the same stamp.
    pub(crate) fn write_edits(&mut self, stamp: Stamp, edits: Vec<Edit>, now: Now) {
        if !edits.is_empty() {
            self.sign_name(now);
            self.write(stamp.time, edits.into_iter().map(Body::Voxels), now);
        }
    }

    /// Takes what we hold to be the whole world: for a new room, or to start afresh in one whose
    /// other copies are gone. Should they return, they still merge.
    pub fn declare_complete(&mut self) {
        if !self.replica.is_complete {
            self.adopt(Section::State, Coverage { is_complete: true, ..Coverage::default() });
        }
    }

    pub(super) fn write(&mut self, time: u64, bodies: impl IntoIterator<Item = Body>, now: Now) {
        let writer = &mut self.editor.as_mut().expect("only an editor has a stamp").writer;
        let certificate = writer.certificate.clone();
        let signed: Vec<_> = bodies
            .into_iter()
            .map(|body| (writer.sign(encode(&body), time, now.unix_ms), body))
            .collect();

        for (operation, body) in signed {
            self.keep_certificate(&certificate);
            let lane = if operation.size() > SEGMENT_BYTES_MAX { Lane::Bulk } else { Lane::Live };
            for (_, neighbour) in &mut self.neighbours {
                let connection = &neighbour.connection;
                if connection.is_open() && connection.sender.queued_bytes(lane) < PUSH_BYTES_MAX {
                    neighbour.send_operation(lane, &operation, &certificate);
                }
            }
            self.events.push_back(Event::Authored(receipt::write(&certificate, &operation)));
            self.keep_operation(operation, Some(body));
        }
    }
}
