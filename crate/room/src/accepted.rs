//! Others' edits that a player has been told of, and has chosen to leave. It is in the room
//! document, so the matter is closed on all their devices.

use cairn_sync::{Change, Document, Map, OperationId};
use cairn_world::WriterId;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::ClaimId;
use crate::entries::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Topic {
    /// Edits that got into a claim.
    Claim(ClaimId),
    /// Edits that covered the work of this writer.
    WorkOf(WriterId),
}

/// A writer's operations up to `seq`. A time would also pass what a wrong clock has yet to write.
#[derive(Serialize, Deserialize)]
pub(crate) struct Accepted {
    pub topic: Topic,
    pub writer: WriterId,
    pub seq: u64,
}

impl Entry for Accepted {
    const MAP: Map = Map::Accepted;

    fn key(&self) -> u64 {
        xxh3_64(&postcard::to_stdvec(&(self.topic, self.writer)).expect("plain data serializes"))
    }

    fn cleaned(self) -> Option<Self> {
        Some(self)
    }
}

pub(crate) fn includes(document: &Document, topic: Topic, id: OperationId) -> bool {
    let key = Accepted { topic, writer: id.source.writer, seq: 0 }.key();
    Accepted::get(document, key).is_some_and(|accepted| id.seq <= accepted.seq)
}

/// The changes that accept these operations.
pub(crate) fn changes(operations: impl Iterator<Item = (Topic, OperationId)>) -> Vec<Change> {
    let mut last = std::collections::BTreeMap::new();
    for (topic, OperationId { source, seq }) in operations {
        last.entry((topic, source.writer)).and_modify(|it| *it = seq.max(*it)).or_insert(seq);
    }
    last.into_iter()
        .map(|((topic, writer), seq)| Accepted { topic, writer, seq }.setting())
        .collect()
}
