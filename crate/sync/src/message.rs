//! What peers say to each other over the reliable channel.

use std::collections::BTreeSet;

use cairn_world::{Page, RegionPos, WorldPos, WriterId};
use serde::{Deserialize, Serialize};

use crate::keys::{Certificate, PublicKey, Signature};
use crate::limits::WRITERS_MAX;
use crate::log::Range;
use crate::operation::Operation;
use crate::record::Section;
use crate::replica::{Coverage, HistoryMark, Summary};
use crate::vector::VersionVector;
use crate::{PeerId, encode};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    /// An editor's first word. Both keys sign it together with both sessions.
    Introduce {
        writer: PublicKey,
        clock: u64,
        by_room: Signature,
        by_writer: Signature,
    },
    Heartbeat {
        summary: Summary,
        history: HistoryMark,
        neighbours: Vec<PeerId>,
        /// The `seq` up to which the sender knows the listener's own operations to be in a store.
        /// In a busy room summaries never match, so only this tells an author that it may leave.
        confirmed: u64,
        store: StoreState,
    },

    /// Comes before the first operation of that writer in a lane.
    Certificate(Certificate),
    Operation(Operation),

    /// The hashes of our vector's buckets. The answer is `Differences`.
    Compare(Vec<[u8; 8]>),
    Differences {
        entries: VersionVector,
        summary: Summary,
    },

    /// The answer is operations and then `Done`, or `Done` alone if a snapshot would serve better.
    WantOperations(Vec<Range>),
    /// For operations whose effect we have. The answer is those that are held, and `HistoryDone`.
    WantHistory(Vec<Range>),
    /// With how far the writers that were asked about are folded.
    HistoryDone(VersionVector),

    /// The answer is `SnapshotStart`, parts and `SnapshotEnd`, or from a viewer `Done`.
    WantSnapshot(SnapshotRequest),
    SnapshotStart {
        regions: u32,
    },
    SnapshotPart {
        part: Part,
        signature: Signature,
    },
    /// Signed together with the [`Transcript`], so it vouches for this very snapshot.
    SnapshotEnd {
        /// Less the writers that the pages have named.
        coverage: Coverage,
        /// The `seq` of each of those, in their order. It saves repeating eight bytes a writer.
        seqs: Vec<u64>,
        signature: Signature,
    },

    Done,
}

/// How a sender's store stands to the summary beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum StoreState {
    Absent,
    Behind,
    Level,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SnapshotRequest {
    pub nonce: [u8; 16],
    /// Whether it is for the history checkpoint, and not the world.
    pub is_of_history: bool,
    /// Pages come nearest to this first. A newcomer has no place yet, and will go to the sender.
    pub near: Option<WorldPos>,
    /// Regions that need not be sent if their hash is the same.
    pub have: Vec<(RegionPos, [u8; 8])>,
}

impl SnapshotRequest {
    pub fn section(&self) -> Section {
        if self.is_of_history { Section::History } else { Section::State }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Part {
    Document(#[serde(with = "serde_bytes")] Vec<u8>),
    Page {
        /// The cursor: how many of the snapshot's regions have been sent, with this page.
        regions_sent: u32,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
}

/// A running hash of a snapshot's request and parts. Whoever drops or swaps one changes it.
pub(crate) struct Transcript {
    hasher: blake3::Hasher,
    /// The first of those that its pages have named.
    writers: BTreeSet<WriterId>,
}

impl Transcript {
    pub fn new(request: &SnapshotRequest) -> Box<Self> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&encode(request));
        Box::new(Self { hasher, writers: BTreeSet::new() })
    }

    pub fn add(&mut self, part_signature: Signature) {
        self.hasher.update(&encode(&part_signature));
    }

    pub fn add_writers(&mut self, page: &Page) {
        if self.writers.len() < WRITERS_MAX {
            self.writers.extend(page.writers());
        }
    }

    pub fn hash(&self) -> [u8; 32] {
        self.hasher.finalize().into()
    }

    /// Takes the writers that the pages have named out of a vector, and gives their `seq`s.
    pub fn abridge(&self, vector: &mut VersionVector) -> Vec<u64> {
        self.writers.iter().map(|&writer| vector.take(writer)).collect()
    }

    pub fn restore(&self, vector: &mut VersionVector, seqs: &[u64]) {
        self.writers.iter().zip(seqs).for_each(|(&writer, &seq)| vector.raise(writer, seq));
    }
}

/// Version 1 of the messages that the recorded join in `tests/fixtures` lacks. Never change these.
#[cfg(test)]
mod tests {
    use cairn_world::decode_exactly;

    use super::*;

    const WRITER: [u8; 8] = [9, 0, 0, 0, 0, 0, 0, 1];

    #[test]
    fn catching_up_keeps_its_bytes() {
        let writer = WriterId(u64::from_le_bytes(WRITER));
        let ranges = || vec![Range { writer, after: 2, last: 3 }];
        let mut entries = VersionVector::default();
        entries.raise(writer, 4);
        let summary = Summary { vector_hash: 5, digest: 6, is_complete: true };
        let request = SnapshotRequest {
            nonce: [7; 16],
            is_of_history: true,
            near: Some(WorldPos::new(1, -1, 2)),
            have: vec![(WorldPos::new(32, 64, -32).region(), [8; 8])],
        };
        let summary_bytes = [&5_u64.to_le_bytes()[..], &6_u128.to_le_bytes(), &[1]].concat();
        let pinned: [(Message, &[&[u8]]); 7] = [
            (Message::Compare(vec![[7; 8]]), &[&[4, 1], &[7; 8]]),
            (
                Message::Differences { entries: entries.clone(), summary },
                &[&[5, 1], &WRITER, &[4], &summary_bytes],
            ),
            (Message::WantOperations(ranges()), &[&[6, 1], &WRITER, &[2, 3]]),
            (Message::WantHistory(ranges()), &[&[7, 1], &WRITER, &[2, 3]]),
            (Message::HistoryDone(entries), &[&[8, 1], &WRITER, &[4]]),
            (
                Message::WantSnapshot(request),
                &[&[9], &[7; 16], &[1, 1, 2, 1, 4, 1, 2, 4, 1], &[8; 8]],
            ),
            (Message::Done, &[&[13]]),
        ];
        for (message, parts) in pinned {
            let bytes = parts.concat();
            assert_eq!(encode(&message), bytes, "{message:?}");
            assert_eq!(encode(&decode_exactly::<Message>(&bytes).unwrap()), bytes);
        }
    }
}
