//! One copy of a room: voxels, document, log, and how far it has come.

use cairn_world::{Ground, WriterId};
use serde::{Deserialize, Serialize};

use crate::contents::{Contents, Piece};
use crate::limits::REGION_BYTES_ESTIMATE;
use crate::log::{Log, Range};
use crate::operation::{Body, Operation};
use crate::record::Section;
use crate::vector::VersionVector;

/// A replica in a few bytes. Two with the same hash and digest hold the same room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Summary {
    #[serde(with = "postcard::fixint::le")]
    pub vector_hash: u64,
    #[serde(with = "postcard::fixint::le")]
    pub digest: u128,
    pub is_complete: bool,
}

impl Summary {
    pub fn matches(self, other: Self) -> bool {
        (self.vector_hash, self.digest) == (other.vector_hash, other.digest)
    }
}

/// A replica's history in a few bytes. Under one vector, it changes whenever that history grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HistoryMark {
    missing: u64,
    /// How many operations are in the history checkpoint.
    pub folded: u64,
    certificates: u32,
}

/// What a replica may count as held once it holds all the pages that were made with this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Coverage {
    pub vector: VersionVector,
    pub clock: u64,
    pub is_complete: bool,
}

/// Every change is a merge, so changes may come in any order and more than once.
pub(crate) struct Replica {
    pub present: Contents,
    /// The history checkpoint. All of it is in `present` too.
    pub past: Contents,
    pub log: Log,
    pub vector: VersionVector,
    /// The greatest Lamport time seen.
    pub clock: u64,
    pub is_complete: bool,
    /// How many operations the vector covers that are neither logged nor folded.
    pub unlogged: u64,
}

impl Replica {
    pub fn new(ground: Ground) -> Self {
        Self {
            present: Contents::new(ground),
            past: Contents::new(ground),
            log: Log::default(),
            vector: VersionVector::default(),
            clock: 0,
            is_complete: false,
            unlogged: 0,
        }
    }

    pub fn summary(&mut self) -> Summary {
        let digest = self.present.digest();
        Summary { vector_hash: self.vector.hash(), digest, is_complete: self.is_complete }
    }

    pub fn history_mark(&self) -> HistoryMark {
        HistoryMark {
            missing: self.unlogged,
            folded: self.log.folded.entries().map(|(_, seq)| seq).fold(0, u64::saturating_add),
            certificates: self.log.certificates().len() as u32,
        }
    }

    pub fn has_all_history(&self) -> bool {
        self.unlogged == 0
            && self.vector.entries().all(|(writer, _)| self.log.certificate(writer).is_some())
    }

    /// The log counts double: for its indexes, and for the colours that it brought to regions.
    pub fn estimated_bytes(&self) -> usize {
        let regions = self.present.world.regions().len() + self.past.world.regions().len();
        regions.saturating_mul(REGION_BYTES_ESTIMATE).saturating_add(2 * self.log.bytes())
    }

    /// The present for the state, and the past for the history.
    pub fn contents(&self, section: Section) -> &Contents {
        if section == Section::History { &self.past } else { &self.present }
    }

    pub fn contents_mut(&mut self, section: Section) -> &mut Contents {
        if section == Section::History { &mut self.past } else { &mut self.present }
    }

    pub fn coverage(&self, section: Section) -> Coverage {
        if section == Section::History {
            return Coverage { vector: self.log.folded.clone(), ..Coverage::default() };
        }
        Coverage { vector: self.vector.clone(), clock: self.clock, is_complete: self.is_complete }
    }

    /// Whether the vector already accounts for an operation's effect.
    pub fn covers(&self, operation: &Operation) -> bool {
        operation.header.seq <= self.vector.get(operation.writer())
    }

    /// Lets an operation take effect, even past a gap: only the vector waits.
    pub fn apply(&mut self, operation: Operation, body: Option<&Body>) {
        self.present.apply(operation.header, body);
        self.clock = self.clock.max(operation.header.stamp.time);
        self.record(operation);
    }

    /// Logs an operation that has taken effect.
    pub fn record(&mut self, operation: Operation) {
        let (writer, seq) = (operation.writer(), operation.header.seq);
        let was_missing = seq > self.log.folded.get(writer) && !self.log.contains(writer, seq);
        if was_missing && self.covers(&operation) {
            self.unlogged = self.unlogged.saturating_sub(1);
        }
        self.log.add(operation);
        self.advance(writer);
    }

    /// Moves a logged operation into the history checkpoint.
    pub fn fold(&mut self, operation: &Operation) {
        self.past.apply(operation.header, operation.body().as_ref());
        self.log.fold(operation);
    }

    /// Counts the folded operations as missing again, for a checkpoint that turns out to lack some.
    pub fn forget_folded(&mut self) {
        self.log.folded = VersionVector::default();
        self.unlogged = self.log.count_missing(Range::all_of(&self.vector));
    }

    /// Returns whether the piece changed anything.
    pub fn merge(&mut self, section: Section, piece: &Piece) -> bool {
        self.clock = self.clock.max(piece.time_max());
        self.contents_mut(section).merge(piece)
    }

    pub fn adopt(&mut self, section: Section, coverage: &Coverage) {
        for (writer, seq) in coverage.vector.entries() {
            let gained = Range { writer, after: self.vector.get(writer), last: seq };
            self.unlogged = self.unlogged.saturating_add(self.log.count_missing([gained]));
            self.vector.raise(writer, seq);
            self.advance(writer);
        }
        if section == Section::History {
            coverage.vector.entries().for_each(|(writer, seq)| self.log.folded.raise(writer, seq));
            self.unlogged = self.log.count_missing(Range::all_of(&self.vector));
        }
        self.clock = self.clock.max(coverage.clock);
        self.is_complete |= coverage.is_complete;
    }

    /// Moves the vector over the operations that were waiting behind a gap.
    fn advance(&mut self, writer: WriterId) {
        let mut seq = self.vector.get(writer);
        while seq < u64::MAX && self.log.contains(writer, seq + 1) {
            seq += 1;
        }
        self.vector.raise(writer, seq);
    }
}
