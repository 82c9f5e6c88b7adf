//! One copy of a room: voxels, document, log, and how far it has come.

use cairn_world::{Ground, Page, World, WriterId};
use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::log::{Log, Range};
use crate::operation::{Body, Operation};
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

/// What a replica may claim once it holds all the pages that were made with this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub vector: VersionVector,
    pub clock: u64,
    pub is_complete: bool,
}

/// Every change is a merge, so changes may come in any order and more than once.
pub(crate) struct Replica {
    pub world: World,
    pub document: Document,
    pub log: Log,
    pub vector: VersionVector,
    /// The greatest Lamport time seen.
    pub clock: u64,
    pub is_complete: bool,
    /// How many operations the vector covers and the log lacks.
    pub unlogged: u64,
}

impl Replica {
    pub fn new(ground: Ground, document_client: u64) -> Self {
        Self {
            world: World::new(ground),
            document: Document::new(document_client),
            log: Log::default(),
            vector: VersionVector::default(),
            clock: 0,
            is_complete: false,
            unlogged: 0,
        }
    }

    pub fn summary(&mut self) -> Summary {
        let digest = self.world.digest() ^ self.document.digest();
        Summary { vector_hash: self.vector.hash(), digest, is_complete: self.is_complete }
    }

    pub fn claim(&self) -> Claim {
        Claim { vector: self.vector.clone(), clock: self.clock, is_complete: self.is_complete }
    }

    /// Whether the vector already accounts for an operation's effect.
    pub fn covers(&self, operation: &Operation) -> bool {
        operation.header.seq <= self.vector.get(operation.writer())
    }

    /// Lets an operation take effect, even past a gap: only the vector waits.
    pub fn apply(&mut self, operation: Operation, body: Option<&Body>) {
        match body {
            Some(Body::Voxels(edit)) => drop(self.world.apply(operation.header.stamp, edit)),
            Some(Body::Document(update)) => self.document.apply(update),
            None => {}
        }
        self.clock = self.clock.max(operation.header.stamp.time);
        self.record(operation);
    }

    /// Logs an operation that has taken effect.
    pub fn record(&mut self, operation: Operation) {
        let writer = operation.writer();
        if self.covers(&operation) && !self.log.contains(writer, operation.header.seq) {
            self.unlogged = self.unlogged.saturating_sub(1);
        }
        self.log.add(operation);
        self.advance(writer);
    }

    /// Returns whether the page won any voxel.
    pub fn merge(&mut self, page: &Page) -> bool {
        self.clock = self.clock.max(page.time_max());
        self.world.merge(page)
    }

    pub fn adopt(&mut self, claim: &Claim) {
        for (writer, seq) in claim.vector.entries() {
            for gap in self.log.gaps(Range { writer, after: self.vector.get(writer), last: seq }) {
                self.unlogged = self.unlogged.saturating_add(gap.last - gap.after);
            }
            self.vector.raise(writer, seq);
            self.advance(writer);
        }
        self.clock = self.clock.max(claim.clock);
        self.is_complete |= claim.is_complete;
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
