//! Our own edits. They take effect at once, and never wait for a peer.

use cairn_world::{Edit, Stamp};

use super::{Event, Peer};
use crate::channel::Lane;
use crate::limits::{DOCUMENT_UPDATES_MAX, PUSH_BYTES_MAX, SEGMENT_BYTES_MAX};
use crate::operation::Body;
use crate::record::{self, Section};
use crate::replica::Claim;
use crate::{Now, clean_name, encode};

/// Why an edit was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// The peer came with a view link.
    #[error("this is a view link, which cannot change the world: ask for an edit link")]
    ViewOnly,
    /// The room document has had all the updates that it can hold.
    #[error(
        "this world's details have been changed {DOCUMENT_UPDATES_MAX} times, which is the limit"
    )]
    DocumentFull,
    /// The edit itself is not valid.
    #[error(transparent)]
    Invalid(#[from] cairn_world::Error),
}

impl Peer {
    /// Whether the peer came with an edit link.
    pub fn can_edit(&self) -> bool {
        self.editor.is_some()
    }

    /// Takes one action: edits that share a Lamport time.
    pub fn edit(&mut self, action: Vec<Edit>, now: Now) -> Result<(), EditError> {
        self.edit_at(self.next_stamp()?, action, now)
    }

    /// The stamp that an action begun now would have.
    pub fn next_stamp(&self) -> Result<Stamp, EditError> {
        let writer = self.editor.as_ref().ok_or(EditError::ViewOnly)?.writer.id;
        Ok(Stamp::new(self.replica.clock.saturating_add(1), writer))
    }

    /// Takes some of an action that is made in slices, all with the same [`Self::next_stamp`].
    pub fn edit_at(&mut self, stamp: Stamp, edits: Vec<Edit>, now: Now) -> Result<(), EditError> {
        edits.iter().try_for_each(Edit::validate)?;
        self.write(stamp.time, edits.into_iter().map(Body::Voxels), now)
    }

    /// Names the world, in the room document.
    pub fn rename(&mut self, name: &str, now: Now) -> Result<(), EditError> {
        let time = self.next_stamp()?.time;
        let update = self.replica.present.document.naming(&clean_name(name));
        self.write(time, [Body::Document(update.ok_or(EditError::DocumentFull)?)], now)
    }

    /// Takes what we hold to be the whole world: for a new room, or to start afresh in one whose
    /// other copies are gone. Should they return, they still merge.
    pub fn declare_complete(&mut self) {
        if !self.replica.is_complete {
            self.adopt(Section::State, Claim { is_complete: true, ..Claim::default() });
        }
    }

    fn write(
        &mut self,
        time: u64,
        bodies: impl IntoIterator<Item = Body>,
        now: Now,
    ) -> Result<(), EditError> {
        let writer = &mut self.editor.as_mut().ok_or(EditError::ViewOnly)?.writer;
        let certificate = writer.certificate.clone();
        let signed: Vec<_> = bodies
            .into_iter()
            .map(|body| (writer.sign(encode(&body), time, now.unix_ms), body))
            .collect();

        for (operation, body) in signed {
            self.keep_certificate(&certificate);
            let lane = if operation.size() > SEGMENT_BYTES_MAX { Lane::Bulk } else { Lane::Live };
            for neighbour in self.neighbours.values_mut() {
                let connection = &neighbour.connection;
                if connection.is_open() && connection.sender.queued_bytes(lane) < PUSH_BYTES_MAX {
                    neighbour.send_operation(lane, &operation, &certificate);
                }
            }
            self.events.push_back(Event::Authored(record::receipt(&certificate, &operation)));
            self.keep_operation(operation, Some(body));
        }
        Ok(())
    }
}
