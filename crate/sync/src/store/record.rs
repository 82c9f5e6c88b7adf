//! What a store holds, and under which keys.
//!
//! An operation of the history lies under its writer and `seq`, so that it can be found again, and
//! ends in a checksum. Any other record lies under a hash of its own bytes. Either way, two tabs
//! can only ever write the same bytes to the same key. A key's first byte is the record's kind, so
//! that one can tell what a damaged record was.

use cairn_world::{CodedRegion, Page, RegionPos, WriterId, decode_exactly};
use serde::{Deserialize, Serialize};

use crate::identity::certificate::Certificate;
use crate::identity::keys::{RoomId, derive};
use crate::members::act::Act;
use crate::replica::Coverage;
use crate::replica::contents::Piece;
use crate::replica::document::Updates;
use crate::replica::frontier::Frontier;
use crate::wire::version_1;
use crate::{
    FORMAT_DRAFT, FORMAT_VERSION, Operation, OperationId, Source, Stream, UnknownFormat, encode,
};

const OPERATION: u8 = 1;
const FIRST_OF_CHECKPOINT: u8 = PAGE;
/// The first byte of the keys in the log. They come last, since a room can be played without them.
const LOG: u8 = 16;
const PAGE: u8 = 2;
const COVERAGE: u8 = 4;
const ACT: u8 = 5;
const REGION: u8 = 7;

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
    /// The record's kind, and then its hash or its place in the log.
    pub hash: [u8; 16],
}

impl Key {
    /// The keys of the history checkpoint, which must be read in one transaction.
    pub const HISTORY_CHECKPOINT: std::ops::Range<Self> =
        Self::first_of(FIRST_OF_CHECKPOINT)..Self::first_of(LOG);

    /// The keys of the state's regions, which come after all its others.
    pub const REGIONS: std::ops::Range<Self> =
        Self { section: Section::State, ..Self::first_of(REGION) }..Self::first_of(0);

    /// Of those, the ones in the district of a region.
    pub fn district(at: RegionPos) -> std::ops::RangeInclusive<Self> {
        let mut first = Self::REGIONS.start;
        first.hash[1..5].copy_from_slice(&district_bytes(at));
        first..=first.last_of_district()
    }

    /// For the key of a region. Another tab may replace a region with one under another key of its
    /// district, so each district must be read in one transaction.
    pub fn last_of_district(mut self) -> Self {
        self.hash[5..].fill(0xff);
        self
    }

    /// Whether its record is a coverage, which claims what the others of its section hold.
    pub fn is_of_coverage(self) -> bool {
        self.hash[0] == COVERAGE
    }

    const fn first_of(kind: u8) -> Self {
        Self { section: Section::History, hash: ((kind as u128) << 120).to_be_bytes() }
    }

    /// The key in a store that holds several rooms: the room's id, the section, the hash.
    pub fn in_room(self, room: RoomId) -> Vec<u8> {
        [&room.to_bytes()[..], &[self.section as u8], &self.hash].concat()
    }

    /// `LOG`, the stream, the writer, and 48 bits of `seq`: more than a writer can ever sign.
    pub(crate) fn in_log(OperationId { source, seq }: OperationId) -> Self {
        let head = u128::from(LOG) << 120 | (source.stream as u128) << 112;
        let place = u128::from(source.writer.0) << 48 | u128::from(seq.min((1 << 48) - 1));
        Self { section: Section::History, hash: (head | place).to_be_bytes() }
    }

    /// The reverse of [`Self::in_log`].
    pub(crate) fn operation(self) -> Option<OperationId> {
        let bits = u128::from_be_bytes(self.hash);
        let stream = *Stream::ALL.get(usize::from(self.hash[1]))?;
        let source = Source { stream, writer: WriterId((bits >> 48) as u64) };
        let is_in_log = self.section == Section::History && self.hash[0] == LOG;
        is_in_log.then_some(OperationId { source, seq: bits as u64 & ((1 << 48) - 1) })
    }

    /// Whether its record is an operation that lies under its hash.
    pub(crate) fn is_of_hashed_operation(self) -> bool {
        self.hash[0] == OPERATION
    }

    /// Whether its record is a page or a region.
    pub fn is_of_voxels(self) -> bool {
        self.section != Section::SetAside && matches!(self.hash[0], PAGE | REGION)
    }

    /// Whether its record is an act of the roll, which no checkpoint replaces.
    pub(crate) fn is_of_act(self) -> bool {
        self.section == Section::State && self.hash[0] == ACT
    }

    /// Whether its record is one that checkpoints are made of.
    pub(crate) fn is_of_checkpoint(self) -> bool {
        (FIRST_OF_CHECKPOINT..LOG).contains(&self.hash[0]) && self.hash[0] != ACT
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
    Act(Act),
    Frontier(Frontier),
    /// After its district, which goes into the key.
    Region([u8; 4], CodedRegion),
}

fn district_bytes(at: RegionPos) -> [u8; 4] {
    let [[x_high, x_low], [z_high, z_low]] =
        [at.x, at.z].map(|it| (it.div_euclid(RegionPos::DISTRICT_SIDE) as u16).to_be_bytes());
    [x_high, x_low, z_high, z_low]
}

impl Record {
    pub fn region(coded: CodedRegion) -> Self {
        Self::Region(district_bytes(coded.at()), coded)
    }

    /// `version, kind, draft, fields`. Version 1 finds the kind where it expects it, and so knows
    /// the record for a newer one, and not a damaged one.
    pub fn store(&self, section: Section) -> (Key, Vec<u8>) {
        let mut bytes = encode(&(FORMAT_VERSION, FORMAT_DRAFT, self));
        bytes.swap(1, 2);
        match self {
            Self::Operation(operation) if section == Section::History => {
                bytes.extend(checksum(&bytes));
                (Key::in_log(operation.id()), bytes)
            }
            _ => (Key { section, hash: hash(&bytes) }, bytes),
        }
    }

    /// What a page or a document holds, if that is valid. A region is no such thing: its hash is
    /// taken on trust, so it must not come from a file.
    pub fn piece(&self) -> Option<Piece<'_>> {
        match self {
            Self::Page(bytes) => Some(Piece::Page(Page::decode(bytes).ok()?, bytes)),
            Self::Document(bytes) => Updates::decode(bytes).map(Piece::Document),
            _ => None,
        }
    }

    /// The record, or `None` if it is damaged.
    pub fn load(key: Key, bytes: &[u8]) -> Result<Option<Self>, UnknownFormat> {
        let sound = match bytes.split_last_chunk() {
            _ if key.operation().is_none() => Some(bytes).filter(|bytes| hash(bytes) == key.hash),
            Some((bytes, sum)) if *sum == checksum(bytes) => Some(bytes),
            _ => None,
        };
        let Some(bytes @ [version, ..]) = sound else { return Ok(None) };
        UnknownFormat::check(*version, bytes.get(2).copied())?;
        let record = match bytes {
            [1, record @ ..] => decode_exactly::<version_1::Record>(record).ok().map(Self::from),
            [FORMAT_VERSION, kind, _, fields @ ..] => {
                decode_exactly(&[&[*kind], fields].concat()).ok()
            }
            _ => None,
        };
        Ok(record.filter(|record| match record {
            Self::Operation(operation) if operation.id().seq == 0 => false,
            Self::Region(_, coded) if coded.at() != coded.at().within_world() => false,
            Self::Operation(operation) if key.operation().is_some() => {
                Key::in_log(operation.id()) == key
            }
            _ => key.operation().is_none(),
        }))
    }
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    derive("cairn record", bytes)
}

pub(crate) fn hash(bytes: &[u8]) -> [u8; 16] {
    let mut hash: [u8; 16] = derive("cairn record", bytes);
    hash[0] = bytes.get(1).copied().unwrap_or(0);
    // An act's depth, so that it loads after its parents, or a region's district.
    if let Some(depth) = bytes.get(3..7).filter(|_| matches!(hash[0], ACT | REGION)) {
        hash[1..5].copy_from_slice(depth);
    }
    hash
}
