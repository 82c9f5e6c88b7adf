//! One signed entry of the log.

use cairn_world::{Edit, Stamp, WriterId, decode_exactly};
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::seen::Seen;
use crate::identity::Identity;
use crate::identity::certificate::Vouch;
use crate::identity::keys::{Purpose, Signature};
use crate::limits::{BOARD_UPDATE_BYTES_MAX, BODY_BYTES_MAX, SEEN_MAX};
use crate::replica::document::{Entry, Map, update};

/// A part of the log with its own sequences, digest and rule for what it may hold. So who may read
/// and write can differ from one to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stream {
    /// Voxels, and all of the room document but the chat.
    World,
    /// The chat. It is never folded.
    Chat,
    /// The notice board. Nor is that.
    Board,
}

impl Stream {
    pub(crate) const ALL: [Self; 3] = [Self::World, Self::Chat, Self::Board];

    /// Whether it is what members say among themselves, which viewers may be kept from.
    pub(crate) fn is_talk(self) -> bool {
        self != Self::World
    }
}

/// One writer in one stream: a sequence of operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Source {
    /// Which stream.
    pub stream: Stream,
    /// Whose.
    pub writer: WriterId,
}

impl Source {
    /// A writer's edits.
    pub const fn world(writer: WriterId) -> Self {
        Self { stream: Stream::World, writer }
    }
}

/// Names an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OperationId {
    /// Its sequence.
    pub source: Source,
    /// Its number there, from 1 and without gaps.
    pub seq: u64,
}

/// An operation's place in the history of the world: its stamp and `seq`.
pub type Age = (Stamp, u64);

/// What an operation does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Body {
    Voxels(Edit),
    /// A yrs update of the room document.
    Document(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A yrs update of the notice board. Only the room's rules read it.
    Board(#[serde(with = "serde_bytes")] Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub stamp: Stamp,
    pub stream: Stream,
    pub seq: u64,
    pub unix_ms: u64,
}

/// One signed entry of the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operation {
    header: Header,
    /// `None` in format version 1.
    seen: Option<Box<Seen>>,
    /// Kept as bytes, so that a body which does not decode can still be logged and passed on.
    #[serde(with = "serde_bytes")]
    body: Vec<u8>,
    signature: Signature,
}

impl Operation {
    pub(crate) fn sign(header: Header, seen: Seen, body: Vec<u8>, by: &Identity) -> Self {
        let signature = by.sign(Purpose::Operation, &(header, &seen, Bytes::new(&body)));
        Self { header, seen: Some(Box::new(seen)), body, signature }
    }

    pub(super) fn of_version_1(header: Header, body: Vec<u8>, signature: Signature) -> Self {
        Self { header, seen: None, body, signature }
    }

    /// Its name.
    pub fn id(&self) -> OperationId {
        let Header { stamp, stream, seq, .. } = self.header;
        OperationId { source: Source { stream, writer: stamp.writer }, seq }
    }

    /// The operations of one action share it.
    pub fn stamp(&self) -> Stamp {
        self.header.stamp
    }

    /// Its place in the history.
    pub fn age(&self) -> Age {
        (self.header.stamp, self.header.seq)
    }

    /// What its author's wall clock said.
    pub fn unix_ms(&self) -> u64 {
        self.header.unix_ms
    }

    /// What its author had seen. Format version 1 does not tell.
    pub fn seen(&self) -> Option<&Seen> {
        self.seen.as_deref()
    }

    /// Told by the body's first byte, which is its variant, so that nothing need be inflated.
    pub fn is_for_voxels(&self) -> bool {
        self.header.stream == Stream::World && self.body.first() == Some(&0)
    }

    /// About what it takes in a store.
    pub fn size(&self) -> usize {
        self.body.len() + size_of::<Signature>() + 40 + 16 * self.seen().map_or(0, Seen::len)
    }

    /// What it does to voxels, if anything.
    pub fn edit(&self) -> Option<Edit> {
        let Body::Voxels(edit) = self.body()? else { return None };
        Some(edit)
    }

    /// What it sets in the room document, if anything.
    pub fn entry(&self) -> Option<(Map, Entry<'_>)> {
        let (1_u8, update) = postcard::from_bytes::<(_, &[u8])>(&self.body).ok()? else {
            return None;
        };
        let (map, key, value) = update::read(update)?;
        self.body().map(|_| (map, Entry { key, time: self.header.stamp.time, value }))
    }

    /// What it does to the notice board, if anything.
    pub fn board_update(&self) -> Option<Vec<u8>> {
        let is_on_board = self.header.stream == Stream::Board;
        let Body::Board(update) = is_on_board.then(|| self.body())?? else { return None };
        Some(update)
    }

    /// Format version 1 had its chat in the world's stream.
    pub(crate) fn is_talk(&self) -> bool {
        let is_old_line = || self.entry().is_some_and(|(map, _)| map == Map::Chat);
        self.header.stream.is_talk() || (self.seen.is_none() && is_old_line())
    }

    pub(crate) fn is_signed_by(&self, vouch: &Vouch) -> bool {
        let (Header { stamp, stream, seq, unix_ms }, body) = (self.header, Bytes::new(&self.body));
        let (purpose, signature) = (Purpose::Operation, self.signature);
        seq > 0
            && self.body.len() <= BODY_BYTES_MAX
            && match (self.seen(), vouch.room) {
                (Some(seen), room @ Some(_)) if seen.len() <= 2 * SEEN_MAX => {
                    vouch.writer.has_signed(purpose, room, &(self.header, seen, body), signature)
                }
                (None, None) if stream == Stream::World => {
                    vouch.writer.has_signed(purpose, None, &(stamp, seq, unix_ms, body), signature)
                }
                _ => false,
            }
    }

    /// What it does, or `None` if that is not valid. The verdict depends on the bytes alone, so
    /// on every peer an invalid operation uses up its `seq` and does nothing.
    pub(crate) fn body(&self) -> Option<Body> {
        let Header { stamp, stream, .. } = self.header;
        decode_exactly(&self.body).ok().filter(|body| match body {
            Body::Voxels(edit) => {
                stream == Stream::World && stamp.time > 0 && edit.validate().is_ok()
            }
            // Version 1 had one stream for all.
            Body::Document(update) => update::read(update)
                .is_some_and(|(map, ..)| map.stream() == stream || self.seen.is_none()),
            Body::Board(update) => {
                stream == Stream::Board && update.len() <= BOARD_UPDATE_BYTES_MAX
            }
        })
    }
}
