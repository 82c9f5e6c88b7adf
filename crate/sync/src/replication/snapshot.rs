//! A snapshot, from each end: the document, pages nearest first, and then what they cover.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use cairn_world::{ACTION_VOXELS_MAX, Bounds, Page, RegionPos, WorldPos, WriterId};

use crate::identity::Identity;
use crate::identity::keys::{Purpose, Signature, Verifier};
use crate::limits::{NAMED_WRITERS_MAX, REGION_HASHES_MAX, VECTOR_PART_ENTRIES};
use crate::replica::contents::Piece;
use crate::replica::vector::VersionVector;
use crate::replica::{Coverage, Replica};
use crate::store::Holdings;
use crate::wire::message::{Message, Part, SnapshotEnd, SnapshotRequest};
use crate::{Progress, Section, Source, encode};

/// A running hash of a snapshot's request and parts. Whoever drops or swaps one changes it.
struct Transcript {
    hasher: blake3::Hasher,
    /// The first of those that its pages have named.
    writers: BTreeSet<WriterId>,
}

impl Transcript {
    fn new(request: &SnapshotRequest) -> Box<Self> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&encode(request));
        Box::new(Self { hasher, writers: BTreeSet::new() })
    }

    fn add(&mut self, part_signature: Signature) {
        self.hasher.update(&encode(&part_signature));
    }

    fn add_writers(&mut self, page: &Page) {
        if self.writers.len() < NAMED_WRITERS_MAX {
            self.writers.extend(page.writers());
        }
    }

    fn hash(&self) -> [u8; 32] {
        self.hasher.finalize().into()
    }

    fn sources(&self) -> impl Iterator<Item = Source> {
        self.writers.iter().copied().map(Source::world)
    }
}

/// Orders regions by how far they are from a place.
fn distance_order(region: RegionPos, from: WorldPos) -> i64 {
    let (region, from) = (region.vector().to_array(), from.region().vector().to_array());
    region.into_iter().zip(from).map(|(a, b)| (i64::from(a) - i64::from(b)).pow(2)).sum()
}

pub(super) fn request(
    section: Section,
    nonce: [u8; 16],
    near: Option<WorldPos>,
    holdings: &mut Holdings,
) -> SnapshotRequest {
    let hashes = holdings.world_mut(section).region_hashes();
    let mut have: Vec<_> = hashes.map(|(at, hash)| (at, hash.to_le_bytes())).collect();
    if have.len() > REGION_HASHES_MAX {
        let near = near.unwrap_or_default();
        tiny_sort::stable::sort_by_key(&mut have, |&(at, _)| distance_order(at, near));
        have.truncate(REGION_HASHES_MAX);
    }
    SnapshotRequest { nonce, is_of_history: section == Section::History, near, have }
}

/// One that we have asked for.
pub(super) struct Incoming {
    section: Section,
    transcript: Box<Transcript>,
    progress: Option<Progress>,
    vector: VersionVector,
    /// The place that it starts from. Without one of ours, that is the sender's own.
    near: Option<WorldPos>,
    /// The regions that have come, and how far the last is from there.
    arrived: BTreeSet<RegionPos>,
    reached: i64,
}

impl Incoming {
    pub fn new(request: &SnapshotRequest) -> Self {
        let (section, transcript) = (request.section(), Transcript::new(request));
        let (vector, arrived, near) = (VersionVector::default(), BTreeSet::new(), request.near);
        Self { section, transcript, progress: None, vector, near, arrived, reached: 0 }
    }

    pub fn section(&self) -> Section {
        self.section
    }

    pub fn progress(&self) -> Option<Progress> {
        self.progress
    }

    /// Regions come whole and nearest first, so one that has been passed over is not to come.
    pub fn may_bring(&self, bounds: Bounds) -> bool {
        let is_passed = |at| self.near.is_some_and(|near| distance_order(at, near) < self.reached);
        let is_settled = |at| self.arrived.contains(&at) || is_passed(at);
        // No command reads a larger box, so that is refused without a wait.
        let is_readable = bounds.validate().is_ok_and(|it| it.volume() <= ACTION_VOXELS_MAX);
        is_readable && !bounds.regions().all(is_settled)
    }

    pub fn handle_start(&mut self, regions: u32) {
        self.progress.get_or_insert(Progress { done: 0, total: regions });
    }

    pub fn handle_piece(&mut self, cursor: Option<u32>, piece: &Piece, signature: Signature) {
        if let Some(progress) = &mut self.progress {
            self.transcript.add(signature);
            if let Piece::Page(page) = piece {
                self.transcript.add_writers(page);
                for at in page.regions() {
                    self.arrived.insert(at);
                    self.reached =
                        self.reached.max(distance_order(at, self.near.unwrap_or_default()));
                }
            }
            progress.done = cursor.unwrap_or(progress.done).min(progress.total);
        }
    }

    pub fn handle_vector(&mut self, part: &VersionVector, signature: Signature) {
        self.transcript.add(signature);
        self.vector.extend(part.entries());
    }

    /// What it covers, if every part has come. Only now may the sender's vector become ours:
    /// before, we would count what we lack.
    pub fn finish(self, end: SnapshotEnd, sender: Verifier) -> Option<Coverage> {
        let SnapshotEnd { mut coverage, seqs, signature } = end;
        coverage.vector.extend(self.transcript.sources().zip(seqs));
        let signed = (self.transcript.hash(), &coverage);
        let is_signed = sender.has_signed(Purpose::SnapshotEnd, &signed, signature);
        coverage.vector.extend(self.vector.entries());
        is_signed.then_some(coverage)
    }
}

/// One that we are sending.
pub(super) struct Outgoing {
    section: Section,
    /// As it was at the start. Pages are read later, so they hold at least this much.
    coverage: Coverage,
    document: Vec<Vec<u8>>,
    /// Nearest last.
    regions: Vec<RegionPos>,
    total: usize,
    has_started: bool,
    transcript: Box<Transcript>,
}

impl Outgoing {
    pub fn new(
        request: &SnapshotRequest,
        here: Option<WorldPos>,
        has_talk: bool,
        holdings: &mut Holdings,
    ) -> Self {
        let (section, mut theirs) = (request.section(), request.have.clone());
        tiny_sort::stable::sort(&mut theirs);
        let hashes = holdings.world_mut(section).region_hashes();
        let differing =
            hashes.filter(|&(at, hash)| theirs.binary_search(&(at, hash.to_le_bytes())).is_err());
        let mut regions: Vec<RegionPos> = differing.map(|(at, _)| at).collect();
        let near = request.near.or(here).unwrap_or_default();
        tiny_sort::stable::sort_by_key(&mut regions, |&at| Reverse(distance_order(at, near)));
        let Coverage { vector, is_complete } = holdings.replica().coverage(section);
        Self {
            section,
            coverage: Coverage { vector: vector.seen(has_talk), is_complete },
            document: holdings.replica().contents(section).document.encode_seen(has_talk),
            total: regions.len(),
            regions,
            has_started: false,
            transcript: Transcript::new(request),
        }
    }

    /// The next message, up to a `SnapshotEnd`.
    pub fn next_message(&mut self, replica: &Replica, identity: &Identity) -> Message {
        if !std::mem::replace(&mut self.has_started, true) {
            return Message::SnapshotStart { regions: self.total as u32 };
        }
        let part = if let Some(document) = self.document.pop() {
            Part::Document(document)
        } else if let Some(page) = replica.contents(self.section).world.next_page(&mut self.regions)
        {
            self.transcript.add_writers(&page);
            let regions_sent = (self.total - self.regions.len()) as u32;
            Part::Page { regions_sent, bytes: page.encode() }
        } else if let Some(entries) = self.coverage.vector.split_off(VECTOR_PART_ENTRIES) {
            Part::Vector(entries)
        } else {
            let mut coverage = std::mem::take(&mut self.coverage);
            let signed = (self.transcript.hash(), &coverage);
            let signature = identity.sign(Purpose::SnapshotEnd, &signed);
            let seqs = self.transcript.sources().map(|it| coverage.vector.take(it)).collect();
            return Message::SnapshotEnd(SnapshotEnd { coverage, seqs, signature });
        };
        let signature = identity.sign(Purpose::Page, &part);
        self.transcript.add(signature);
        Message::SnapshotPart { part, signature }
    }
}
