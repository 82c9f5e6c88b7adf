//! Our own edits. They take effect at once, and never wait for a peer.

use cairn_world::{ACTION_VOXELS_MAX, Edit, Stamp};

use super::{Event, Peer};
use crate::channel::Lane;
use crate::limits::{
    CHAT_CHARS_MAX, CLAIM_GUESTS_MAX, PLACES_MAX, PUSH_BYTES_MAX, SEGMENT_BYTES_MAX,
};
use crate::operation::Body;
use crate::record::{self, Section};
use crate::replica::Coverage;
use crate::{Now, encode};

/// Why an edit was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// The peer came with a view link.
    #[error("this is a view link, which cannot change the world: ask for an edit link")]
    ViewOnly,
    /// The edit touches a claim of the player with this name.
    #[error("that reaches into a claim of {0}: ask them to let you build there")]
    Claimed(String),
    /// The box overlaps a claim of the player with this name.
    #[error("that overlaps a claim of {0}: choose a box clear of it")]
    Overlaps(String),
    /// The box overlaps a claim of our own.
    #[error("that overlaps a claim of yours: release it first, or choose a box clear of it")]
    OverlapsOurs,
    /// The box has this many voxels.
    #[error("{0} voxels are too many for one claim: the limit is {ACTION_VOXELS_MAX} (256³)")]
    ClaimTooLarge(u64),
    /// A player or the world has this many claims already.
    #[error("{0} can have {1} claims: release one first")]
    TooManyClaims(&'static str, usize),
    /// The claim has all the guests that it can.
    #[error("a claim can have {CLAIM_GUESTS_MAX} guests: take one off first")]
    TooManyGuests,
    /// The claim belongs to the player with this name.
    #[error("only {0} can change that claim")]
    NotOurs(String),
    /// No claim has that id.
    #[error("there is no such claim: it may have been released")]
    NoSuchClaim,
    /// No place has this name.
    #[error("there is no place called “{0}”")]
    NoSuchPlace(String),
    /// The world has all the places that it can.
    #[error("a world can have {PLACES_MAX} places: delete one first")]
    TooManyPlaces,
    /// The place's position or direction is out of range.
    #[error("that place is outside the world")]
    PlaceOutside,
    /// This text has nothing in it.
    #[error("{0} cannot be empty")]
    Empty(&'static str),
    /// The message has this many characters.
    #[error("the message has {0} characters, and the limit is {CHAT_CHARS_MAX}")]
    MessageTooLong(usize),
    /// Nothing has been copied.
    #[error("the clipboard is empty: copy something first")]
    NoClipboard,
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
        self.editor.as_ref().ok_or(EditError::ViewOnly)?;
        if !edits.is_empty() {
            self.check_claims(&edits)?;
            self.sign_name(now);
            self.write(stamp.time, edits.into_iter().map(Body::Voxels), now);
        }
        Ok(())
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
            for neighbour in self.neighbours.values_mut() {
                let connection = &neighbour.connection;
                if connection.is_open() && connection.sender.queued_bytes(lane) < PUSH_BYTES_MAX {
                    neighbour.send_operation(lane, &operation, &certificate);
                }
            }
            self.events.push_back(Event::Authored(record::receipt(&certificate, &operation)));
            self.keep_operation(operation, Some(body));
        }
    }
}
