//! A snapshot, from each end: the document, pages nearest first, and then what they cover.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use cairn_world::{Bounds, Page, RegionPos, World, WorldPos, WriterId};

use super::inventory::Inventory;
use crate::identity::Identity;
use crate::identity::keys::{Purpose, Signature, Verifier};
use crate::limits::{
    FRONTIER_REGIONS, NAMED_WRITERS_MAX, NEAR_VOXELS, PACKED_PAGES_MAX, TURN_MS_MIN,
    VECTOR_PART_ENTRIES,
};
use crate::replica::contents::Piece;
use crate::replica::frontier::{Disc, spread};
use crate::replica::vector::VersionVector;
use crate::replica::{Coverage, Replica};
use crate::store::Holdings;
use crate::wire::message::{Message, Part, SnapshotEnd, SnapshotRequest};
use crate::{Now, Progress, Section, Source, encode};

/// A running hash of a snapshot's request and parts. Whoever drops or swaps one changes it.
struct Transcript {
    hasher: blake3::Hasher,
    /// The first of those that its pages have named.
    writers: BTreeSet<WriterId>,
    pages: usize,
}

impl Transcript {
    fn new(request: &SnapshotRequest) -> Box<Self> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&encode(request));
        Box::new(Self { hasher, writers: BTreeSet::new(), pages: 0 })
    }

    fn add(&mut self, part_signature: Signature) {
        self.hasher.update(&encode(&part_signature));
    }

    fn takes_writers(&self) -> bool {
        self.pages < PACKED_PAGES_MAX
    }

    fn add_writers(&mut self, page: &Page) {
        if self.takes_writers() && self.writers.len() < NAMED_WRITERS_MAX {
            self.writers.extend(page.writers());
        }
        self.pages += 1;
    }

    fn hash(&self) -> [u8; 32] {
        self.hasher.finalize().into()
    }

    fn sources(&self) -> impl Iterator<Item = Source> {
        self.writers.iter().copied().map(Source::world)
    }
}

/// `differing` is the sender's answer to an earlier one.
pub(super) fn request(
    (section, differing): (Section, Option<&[RegionPos]>),
    nonce: [u8; 16],
    near: Option<WorldPos>,
    can_wait: bool,
    holdings: &mut Holdings,
) -> SnapshotRequest {
    let centre = near.unwrap_or_default().region();
    let have = Inventory::of(holdings.world_mut(section), centre, differing);
    SnapshotRequest { nonce, is_of_history: section == Section::History, near, have, can_wait }
}

/// One that we have asked for.
pub(super) struct Incoming {
    section: Section,
    is_coarse: bool,
    transcript: Box<Transcript>,
    progress: Option<Progress>,
    vector: VersionVector,
    /// The columns that it has got past, since it last turned.
    passed: Disc,
    /// `None` once a part has been refused, after which we cannot say what has come.
    unnoted_regions: Option<usize>,
    turn_after_ms: u64,
}

impl Incoming {
    pub fn new(request: &SnapshotRequest) -> Self {
        Self {
            section: request.section(),
            is_coarse: request.have.is_coarse(),
            transcript: Transcript::new(request),
            progress: None,
            vector: VersionVector::default(),
            passed: Disc { centre: RegionPos::default(), reach: 0 },
            unnoted_regions: Some(0),
            turn_after_ms: 0,
        }
    }

    pub fn section(&self) -> Section {
        self.section
    }

    pub fn progress(&self) -> Option<Progress> {
        self.progress
    }

    /// Whether the sender may still ask to hear more of what we have.
    pub fn is_coarse(&self) -> bool {
        self.is_coarse && self.progress.is_none()
    }

    pub fn may_bring(&self, bounds: Bounds) -> bool {
        !self.passed.contains(bounds)
    }

    /// What it has got past, with whether enough has come since the last time to note that in the store.
    pub fn take_passed(&mut self) -> Option<(Disc, bool)> {
        let unnoted = self.unnoted_regions.as_mut().filter(|_| self.progress.is_some())?;
        let is_to_last = *unnoted >= FRONTIER_REGIONS;
        *unnoted %= FRONTIER_REGIONS;
        Some((self.passed, is_to_last)).filter(|_| self.section == Section::State)
    }

    /// Where it should go on from, if our player has left its centre for a place that has not come.
    pub fn poll_turn(
        &mut self,
        here: WorldPos,
        holdings: &Holdings,
        now: Now,
    ) -> Option<RegionPos> {
        let is_wanted = now.ms >= self.turn_after_ms
            && spread(here.region(), self.passed.centre) > 2
            && self.progress.is_some_and(|it| it.total as usize > PACKED_PAGES_MAX)
            && holdings.replica().lacks(Bounds::point(here).grow(NEAR_VOXELS));
        is_wanted.then(|| {
            self.turn_after_ms = now.ms + TURN_MS_MIN;
            here.region()
        })
    }

    pub fn handle_start(&mut self, regions: u32, from: RegionPos) {
        self.progress.get_or_insert(Progress { done: 0, total: regions });
        self.handle_turn(from);
    }

    pub fn handle_turn(&mut self, from: RegionPos) {
        self.passed = Disc { centre: from, reach: 0 };
    }

    pub fn handle_refusal(&mut self) {
        self.unnoted_regions = None;
    }

    pub fn handle_piece(&mut self, cursor: Option<u32>, piece: &Piece, signature: Signature) {
        if let Some(progress) = &mut self.progress {
            self.transcript.add(signature);
            let done = cursor.unwrap_or(progress.done).min(progress.total);
            let count = done.saturating_sub(std::mem::replace(&mut progress.done, done));
            self.unnoted_regions.iter_mut().for_each(|it| *it += count as usize);
            if let Piece::Page(page, _) = piece {
                self.transcript.add_writers(page);
                let spreads = page.regions().map(|at| spread(at, self.passed.centre));
                self.passed.reach = spreads.fold(self.passed.reach, i64::max);
            }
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
    /// Where the pages are to come from, until they do.
    turn: Option<RegionPos>,
    has_started: bool,
    transcript: Box<Transcript>,
}

impl Outgoing {
    /// Or else the districts that the asker should say more of.
    pub fn new(
        request: &SnapshotRequest,
        here: Option<WorldPos>,
        has_talk: bool,
        holdings: &mut Holdings,
    ) -> Result<Self, Vec<RegionPos>> {
        let section = request.section();
        let regions = request.have.lacks(holdings.world_mut(section))?;
        let Coverage { vector, is_complete } = holdings.replica().coverage(section);
        Ok(Self {
            section,
            coverage: Coverage { vector: vector.seen(has_talk), is_complete },
            document: holdings.replica().contents(section).document.encode_seen(has_talk),
            total: regions.len(),
            regions,
            turn: Some(request.near.or(here).unwrap_or_default().region()),
            has_started: false,
            transcript: Transcript::new(request),
        })
    }

    pub fn turn_to(&mut self, from: RegionPos) {
        self.turn = Some(from);
    }

    fn next_page(&mut self, world: &World) -> Option<Vec<u8>> {
        if !self.transcript.takes_writers() {
            return world.next_page_bytes(&mut self.regions);
        }
        let page = world.next_page(&mut self.regions)?;
        self.transcript.add_writers(&page);
        Some(page.encode())
    }

    /// The next message, up to a `SnapshotEnd`.
    pub fn next_message(&mut self, replica: &Replica, identity: &Identity) -> Message {
        if let Some(from) = self.turn.take() {
            let order = |at: &RegionPos| Reverse((spread(*at, from), at.y.abs_diff(from.y)));
            tiny_sort::stable::sort_by_key(&mut self.regions, order);
            return match std::mem::replace(&mut self.has_started, true) {
                true => Message::SnapshotTurn(from),
                false => Message::SnapshotStart { regions: self.total as u32, from },
            };
        }
        let part = if let Some(document) = self.document.pop() {
            Part::Document(document)
        } else if let Some(bytes) = self.next_page(&replica.contents(self.section).world) {
            Part::Page { regions_sent: (self.total - self.regions.len()) as u32, bytes }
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
