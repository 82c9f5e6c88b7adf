//! What peers say to each other over the reliable channel.

use cairn_world::{RegionPos, WorldPos, WriterId};
use serde::{Deserialize, Serialize};

use super::operation::{Operation, Source};
use crate::crowd::trees::Lead;
use crate::identity::certificate::Certificate;
use crate::identity::keys::{PublicKey, Signature};
use crate::members::gate::Word;
use crate::presence::feed::Entrance;
use crate::replica::spans::Range;
use crate::replica::vector::{Branch, VersionVector};
use crate::replica::{Coverage, HistoryMark, Summary};
use crate::replication::inventory::Inventory;
use crate::{PeerId, Section};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    /// Nothing else is taken until each side has let the other in.
    Gate(Word),
    Heartbeat(Heartbeat),

    /// Comes before the first operation of that writer in a lane.
    Certificate(Certificate),
    Operation(Operation),

    /// Branches of our vector, each with its hash. The answer is `Differences`.
    Compare(Vec<(Branch, [u8; 8])>),
    Differences(Differences),

    /// The answer is operations and then `Done`, or `Done` alone if a snapshot would serve better.
    WantOperations {
        ranges: Vec<Range>,
        takes_snapshots: bool,
    },
    /// For operations whose effect we have. The answer is those that are held, and `HistoryDone`.
    WantHistory(Vec<Range>),
    /// With how far the sources that were asked about are folded.
    HistoryDone(VersionVector),

    /// The answer is `SnapshotStart`, parts and `SnapshotEnd`, or from a viewer `Done`.
    WantSnapshot(SnapshotRequest),
    SnapshotStart {
        regions: u32,
        /// Its pages come nearest to this first.
        from: RegionPos,
    },
    SnapshotPart {
        part: Part,
        signature: Signature,
    },
    SnapshotEnd(SnapshotEnd),

    Done,

    /// It stands until a later one of the same asker, and is passed on towards every store.
    WantConfirmation(Inquiry),
    /// It goes back the way that the inquiry came.
    Confirmation(Confirmation),

    /// In place of `SnapshotStart`: the districts of a coarse inventory that differ.
    Differing(Vec<RegionPos>),
    /// For the rest of a snapshot to come nearest to this first. The answer is `SnapshotTurn`.
    WantTurn(RegionPos),
    /// The pages after this do.
    SnapshotTurn(RegionPos),

    /// What the sender is about to build, in place of the last. It is not passed on.
    Sketch(serde_bytes::ByteBuf),

    /// Those that have changed.
    Leads(Vec<(WriterId, Lead)>),
    /// Of the sender, or of a writer that the receiver follows through it.
    Entrance(Box<Entrance>),
    /// In place of `SnapshotStart`, to one who can wait: others have had their copies.
    Busy,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Heartbeat {
    pub summary: Summary,
    pub history: HistoryMark,
    pub neighbours: Vec<PeerId>,
    /// The sender's [`strength`](crate::strength), which tells whether it can spare a connection.
    pub strength: u8,
    pub has_store: bool,
    /// The sender's wall clock, so that a wrong one can be told.
    pub unix_s: u64,
}

/// For the branches whose hashes differ.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Differences {
    /// All of the small ones.
    pub entries: VersionVector,
    /// The large ones, whose children are to be compared next.
    pub deeper: Vec<Branch>,
    pub summary: Summary,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SnapshotRequest {
    pub nonce: [u8; 16],
    /// Whether it is for the history checkpoint, and not the world.
    pub is_of_history: bool,
    /// Pages come nearest to this first. A newcomer has no place yet, and will go to the sender.
    pub near: Option<WorldPos>,
    pub have: Inventory,
    /// Whether it is from a newcomer who has others to ask.
    pub can_wait: bool,
}

impl SnapshotRequest {
    pub fn section(&self) -> Section {
        if self.is_of_history { Section::History } else { Section::State }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Part {
    /// Some of the room document.
    Document(#[serde(with = "serde_bytes")] Vec<u8>),
    Page {
        /// The cursor: how many of the snapshot's regions have been sent, with this page.
        regions_sent: u32,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// Some of a vector that is too long for the end.
    Vector(VersionVector),
}

/// Signed together with the snapshot's transcript, so it vouches for this very snapshot.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SnapshotEnd {
    /// Less the writers that the pages have named.
    pub coverage: Coverage,
    /// The `seq` of each of those, in their order. It saves repeating eight bytes a writer.
    pub seqs: Vec<u64>,
    pub signature: Signature,
}

/// Asks which operations of some sources are stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Inquiry {
    pub asker: PeerId,
    /// Grows with each, so that one which has gone round is told from news.
    pub number: u64,
    pub sources: Vec<Source>,
    /// The asker's writer, along whose tree it goes to the nearest stores. With none it goes to all.
    pub along: Option<WriterId>,
}

/// A store's signed word that it has committed some operations, and can pass them on.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Confirmation {
    pub statement: Statement,
    pub by_store: Signature,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Statement {
    pub asker: PeerId,
    pub store: PeerId,
    pub key: PublicKey,
    /// From a keeper whose store never lets an operation go: the certificate of that key.
    pub keeper: Option<Box<Certificate>>,
    pub holds: Vec<Range>,
}
