//! What a store holds: records, each under a hash of its own bytes.
//!
//! The key is thus the checksum, and two tabs can only ever write the same bytes to the same key.
//! Its first byte is the record's kind, so that one can tell what a damaged record was.

use cairn_world::{Page, decode_exactly};
use serde::{Deserialize, Serialize};

use crate::contents::Piece;
use crate::document::Updates;
use crate::encode;
use crate::keys::{Certificate, RoomId, derive};
use crate::operation::Operation;
use crate::replica::Coverage;

const VERSION: u8 = 1;

/// A store was written by a later version, and is left untouched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this world was saved by a newer Cairn (storage format {0}): reload the page, or ask whoever runs the server to update it"
)]
pub struct NewerStore(pub u8);

/// The parts of a room's store. Load them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// A checkpoint and what came since: all that is needed to play.
    State = 0,
    /// The log, and the checkpoint into which its oldest operations have been folded.
    History = 1,
    /// Records that failed their checksum. They are kept, and never loaded.
    SetAside = 2,
}

/// Where a record is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// Which part of the store.
    pub section: Section,
    /// The record's kind, and 15 bytes of its hash.
    pub hash: [u8; 16],
}

impl Key {
    /// The history's certificates and operations come before this key, and its checkpoint after.
    pub const FIRST_OF_HISTORY_CHECKPOINT: Self =
        Self { section: Section::History, hash: (2_u128 << 120).to_be_bytes() };

    /// The key in a store that holds several rooms: the room's id, the section, the hash.
    pub fn in_room(self, room: RoomId) -> Vec<u8> {
        [&room.to_bytes()[..], &[self.section as u8], &self.hash].concat()
    }

    pub(crate) fn is_of_operation(self) -> bool {
        self.hash[0] == 1
    }

    /// Whether its record is a page, a document or a coverage.
    pub(crate) fn is_of_checkpoint(self) -> bool {
        self.hash[0] >= 2
    }
}

/// The order gives the kinds their numbers.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Record {
    Certificate(Certificate),
    Operation(Operation),
    Page(#[serde(with = "serde_bytes")] Vec<u8>),
    Document(#[serde(with = "serde_bytes")] Vec<u8>),
    Coverage(Coverage),
}

impl Record {
    pub fn store(&self, section: Section) -> (Key, Vec<u8>) {
        let bytes = encode(&(VERSION, self));
        (Key { section, hash: hash(&bytes) }, bytes)
    }

    /// What a page or a document holds, if that is valid.
    pub fn piece(&self) -> Option<Piece> {
        match self {
            Self::Page(bytes) => Page::decode(bytes).ok().map(Piece::Page),
            Self::Document(bytes) => Updates::decode(bytes).map(Piece::Document),
            _ => None,
        }
    }

    /// The record, or `None` if it is damaged.
    pub fn load(key: Key, bytes: &[u8]) -> Result<Option<Self>, NewerStore> {
        match bytes {
            _ if hash(bytes) != key.hash => Ok(None),
            [VERSION, record @ ..] => Ok(decode_exactly(record).ok()),
            [version, ..] if *version > VERSION => Err(NewerStore(*version)),
            _ => Ok(None),
        }
    }
}

pub(crate) fn hash(bytes: &[u8]) -> [u8; 16] {
    let mut hash: [u8; 16] = derive("cairn record", bytes);
    hash[0] = bytes.get(1).copied().unwrap_or(0);
    hash
}
