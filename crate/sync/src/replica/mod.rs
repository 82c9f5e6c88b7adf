//! One copy of a room: voxels, document, log, and how far it has come.

pub(crate) mod capacity;
pub(crate) mod changes;
pub(crate) mod contents;
pub(crate) mod document;
pub(crate) mod frontier;
pub(crate) mod log;
pub(crate) mod spans;
pub(crate) mod vector;

use std::collections::BTreeSet;

use cairn_world::{Bounds, Ground, World, WriterId};
use serde::{Deserialize, Serialize};

use self::changes::{Changed, Changes};
use self::contents::{Contents, Piece};
use self::frontier::{Disc, Frontier};
use self::log::Log;
use self::spans::{Range, Spans};
use self::vector::{Branch, VersionVector};
use crate::identity::certificate::Certificate;
use crate::wire::operation::Body;
use crate::{Operation, OperationId, PlayerId, Section, Source, Stream};

/// One stream of a replica in a few bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct StreamMark {
    #[serde(with = "postcard::fixint::le")]
    vector_hash: u64,
    #[serde(with = "postcard::fixint::le")]
    digest: u128,
}

/// A replica in a few bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// `None` for a stream with nothing in it.
    streams: [Option<StreamMark>; Stream::ALL.len()],
    pub is_complete: bool,
}

impl Summary {
    /// Whether both hold the same room.
    pub fn matches(self, other: Self) -> bool {
        self.streams == other.streams
    }

    /// As one who may not read what members say would have it, unless they may.
    pub fn seen(mut self, has_talk: bool) -> Self {
        for stream in Stream::ALL.into_iter().filter(|it| it.is_talk() && !has_talk) {
            self.streams[stream as usize] = None;
        }
        self
    }

    pub fn vector_hashes(self) -> [u64; Stream::ALL.len()] {
        self.streams.map(|mark| mark.unwrap_or_default().vector_hash)
    }

    pub fn digest(self) -> u128 {
        self.streams.iter().flatten().fold(0, |digest, mark| digest ^ mark.digest)
    }
}

/// A replica's history in a few bytes. Under one vector, it changes whenever that history does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HistoryMark {
    pub lacking: u64,
    pub folded: u64,
    certificates: u32,
}

/// What a replica may count as held once it holds all the pages that were made with this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Coverage {
    pub vector: VersionVector,
    pub is_complete: bool,
}

/// Every change is a merge, so changes may come in any order and more than once.
pub(crate) struct Replica {
    present: Contents,
    /// The history checkpoint. All of it is in `present` too.
    past: Contents,
    changes: Changes,
    log: Log,
    vector: VersionVector,
    /// The operations whose effect is in `past`. Some may still be held.
    folded: VersionVector,
    /// Those that the vector covers and the log does not hold.
    lacking: Spans,
    /// Of those, the ones that are not folded either: the holes in the history.
    missing: Spans,
    /// Writers of the vector whose certificates have yet to come.
    uncertified: BTreeSet<WriterId>,
    /// The greatest time in it.
    time_max: u64,
    is_complete: bool,
    /// Until then.
    frontier: Frontier,
}

impl Replica {
    pub fn new(ground: Ground) -> Self {
        Self {
            present: Contents::new(ground),
            past: Contents::new(ground),
            changes: Changes::default(),
            log: Log::default(),
            vector: VersionVector::default(),
            folded: VersionVector::default(),
            lacking: Spans::default(),
            missing: Spans::default(),
            uncertified: BTreeSet::new(),
            time_max: 0,
            is_complete: false,
            frontier: Frontier::default(),
        }
    }

    /// The present for the state, and the past for the history.
    pub fn contents(&self, section: Section) -> &Contents {
        if section == Section::History { &self.past } else { &self.present }
    }

    pub fn present(&self) -> &Contents {
        &self.present
    }

    /// For what a world works out when asked: hashes and sizes.
    pub fn world_mut(&mut self, section: Section) -> &mut World {
        &mut self.contents_mut(section).world
    }

    pub fn take_changes(&mut self) -> Vec<Changed> {
        let runs = self.changes.take(&mut self.present.world).into_iter();
        let author = |writer: Option<WriterId>| self.log.player_of(writer?);
        runs.map(|(writer, boxes)| Changed { author: author(writer), boxes }).collect()
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn vector(&self) -> &VersionVector {
        &self.vector
    }

    pub fn folded(&self) -> &VersionVector {
        &self.folded
    }

    pub fn lacking(&self) -> &Spans {
        &self.lacking
    }

    pub fn missing(&self) -> &Spans {
        &self.missing
    }

    pub fn uncertified(&self) -> &BTreeSet<WriterId> {
        &self.uncertified
    }

    pub fn time_max(&self) -> u64 {
        self.time_max
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// `None` unless a part of the world has come, and the rest has not.
    pub fn frontier(&self) -> Option<&Frontier> {
        Some(&self.frontier).filter(|it| !self.is_complete && !it.discs().is_empty())
    }

    /// Whether some of a box is known not to have come.
    pub fn lacks(&self, bounds: Bounds) -> bool {
        self.frontier().is_some_and(|it| it.excludes(bounds))
    }

    pub fn reach(&mut self, disc: Disc) {
        self.frontier.add(disc);
    }

    pub fn set_cache_bytes(&mut self, bytes: u64) {
        self.present.world.set_cache_bytes(bytes);
        // The past is only written, and in no order of place.
        self.past.world.set_cache_bytes(bytes / 4);
    }

    /// See [`World::rest`].
    pub fn rest(&mut self) -> bool {
        self.present.world.rest() || self.past.world.rest()
    }

    pub fn summary(&mut self) -> Summary {
        let streams = Stream::ALL.map(|stream| {
            let vector_hash = self.vector.hash_of(Branch::root(stream));
            let mark = StreamMark { vector_hash, digest: self.present.digest(stream) };
            Some(mark).filter(|&mark| mark != StreamMark::default())
        });
        Summary { streams, is_complete: self.is_complete }
    }

    pub fn history_mark(&self) -> HistoryMark {
        HistoryMark {
            lacking: self.lacking.len(),
            folded: self.folded.total(),
            certificates: self.log.certificates().len() as u32,
        }
    }

    pub fn coverage(&self, section: Section) -> Coverage {
        match section {
            Section::History => Coverage { vector: self.folded.clone(), is_complete: false },
            _ => Coverage { vector: self.vector.clone(), is_complete: self.is_complete },
        }
    }

    /// Whether the vector already accounts for an operation's effect.
    pub fn covers(&self, id: OperationId) -> bool {
        id.seq <= self.vector.get(id.source)
    }

    /// How many of a player's edits have taken effect, as far as certificates have come.
    pub fn operations_of(&self, player: PlayerId) -> u64 {
        let edits = self.vector.entries_in(Branch::root(Stream::World));
        let theirs = edits.filter(|(source, _)| self.log.player_of(source.writer) == Some(player));
        theirs.fold(0, |count, (_, seq)| count.saturating_add(seq))
    }

    pub fn is_folded(&self, id: OperationId) -> bool {
        id.seq <= self.folded.get(id.source)
    }

    /// Says whose the further devices are.
    pub fn set_devices(&mut self, devices: impl Iterator<Item = (PlayerId, PlayerId)>) {
        self.log.set_devices(devices);
    }

    pub fn add_certificate(&mut self, certificate: Certificate) {
        self.uncertified.remove(&certificate.writer_id());
        self.log.add_certificate(certificate);
    }

    /// Lets an operation take effect, even past a gap: only the vector waits.
    pub fn apply(&mut self, operation: &Operation, body: Option<&Body>) {
        self.changes.begin(Some(operation.stamp().writer), &mut self.present.world);
        self.present.apply(operation.stamp(), body);
        self.time_max = self.time_max.max(operation.stamp().time);
    }

    /// Logs an operation that has taken effect, and keeps it in memory.
    pub fn remember(&mut self, operation: Operation) {
        self.hold(operation.id());
        self.log.remember(operation);
    }

    /// Logs one that is only in the store.
    pub fn hold(&mut self, id: OperationId) {
        self.log.hold(id);
        self.lacking.remove(Range::of(id));
        self.missing.remove(Range::of(id));
        self.raise(id.source, 0);
    }

    /// Leaves an operation to the store.
    pub fn forget(&mut self, id: OperationId) {
        self.log.forget(id);
    }

    /// These operations, none of which is in memory, are no longer in the store either.
    pub fn lose(&mut self, range: Range) {
        self.log.lose(range);
        self.lack(Range { last: range.last.min(self.vector.get(range.source)), ..range });
    }

    /// Puts the effect of a source's first unfolded operation into the history checkpoint.
    pub fn fold(&mut self, id: OperationId) {
        let operation = self.log.get(id).expect("only what is in memory is folded");
        self.past.apply(operation.stamp(), operation.body().as_ref());
        self.folded.raise(id.source, id.seq);
    }

    /// Drops the history checkpoint, all of whose operations are in memory again.
    pub fn unfold(&mut self) {
        self.past = Contents::new(self.past.world.ground());
        self.distrust_folded();
    }

    /// Counts the folded operations as missing again, for a checkpoint that turns out to lack some.
    pub fn distrust_folded(&mut self) {
        (self.folded, self.missing) = (VersionVector::default(), self.lacking.clone());
    }

    /// Returns whether the piece changed anything.
    pub fn merge(&mut self, section: Section, piece: &Piece) -> bool {
        self.time_max = self.time_max.max(piece.time_max());
        self.changes.begin(None, &mut self.present.world);
        self.contents_mut(section).merge(piece)
    }

    pub fn adopt(&mut self, section: Section, coverage: &Coverage) {
        for (source, seq) in coverage.vector.entries() {
            self.raise(source, seq);
            if section == Section::History {
                self.folded.raise(source, seq);
                self.missing.remove(Range::up_to(source, seq));
            }
        }
        self.is_complete |= coverage.is_complete;
    }

    fn contents_mut(&mut self, section: Section) -> &mut Contents {
        if section == Section::History { &mut self.past } else { &mut self.present }
    }

    /// Moves the vector to `seq`, and on over the operations that were waiting behind a gap.
    fn raise(&mut self, source: Source, seq: u64) {
        let known = self.vector.get(source);
        let gained = Range { source, after: known, last: seq };
        self.log.held().gaps(gained).into_iter().for_each(|gap| self.lack(gap));
        let after = known.max(seq);
        let next = self.log.held().within(Range { source, after, last: u64::MAX }).next();
        let last = next.filter(|run| run.after == after).map_or(after, |run| run.last);
        self.vector.raise(source, last);
        if known == 0 && last > 0 && self.log.certificate(source.writer).is_none() {
            self.uncertified.insert(source.writer);
        }
    }

    fn lack(&mut self, range: Range) {
        self.lacking.insert(range);
        self.missing
            .insert(Range { after: range.after.max(self.folded.get(range.source)), ..range });
    }
}
