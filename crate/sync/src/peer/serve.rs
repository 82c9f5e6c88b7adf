//! Giving a neighbour what it asked for.
//!
//! Answers are made a piece at a time, as the connection takes them. So a slow neighbour costs
//! no memory, and nobody freezes while a snapshot goes out.

use std::cmp::Reverse;

use cairn_world::{RegionPos, WorldPos, WriterId};

use super::Peer;
use super::neighbour::{self, Neighbour};
use crate::PeerId;
use crate::channel::Lane;
use crate::keys::{Purpose, SecretKey};
use crate::limits::{CATCH_UP_BYTES_MAX, RANGES_MAX};
use crate::log::{Log, Range};
use crate::message::{Message, Part, SnapshotRequest, Transcript};
use crate::record::Section;
use crate::replica::{Coverage, Replica};
use crate::vector::VersionVector;

/// What we owe one neighbour. A new request replaces the last of its kind.
#[derive(Default)]
pub(super) struct Jobs {
    pub differences: Option<Message>,
    catch_up: Option<Job>,
    /// With the writers that were asked about.
    history: Option<(Vec<Range>, Vec<WriterId>)>,
}

enum Job {
    Operations(Vec<Range>),
    Snapshot(Snapshot),
}

struct Snapshot {
    section: Section,
    /// As it was at the start. Pages are read later, so they hold at least this much.
    coverage: Coverage,
    /// Until it is sent.
    document: Option<Vec<u8>>,
    /// Nearest last.
    regions: Vec<RegionPos>,
    total: usize,
    transcript: Box<Transcript>,
}

impl Jobs {
    pub fn answer_compare(&mut self, differences: Message) {
        self.differences = Some(differences);
    }

    pub fn start_history(&mut self, mut ranges: Vec<Range>) {
        ranges.truncate(RANGES_MAX);
        let writers = ranges.iter().map(|range| range.writer).collect();
        self.history = Some((ranges, writers));
    }
}

/// Orders regions by how far they are from a place.
pub(super) fn distance_order(region: RegionPos, from: WorldPos) -> i64 {
    let (region, from) = (region.vector().to_array(), from.region().vector().to_array());
    region.into_iter().zip(from).map(|(a, b)| (i64::from(a) - i64::from(b)).pow(2)).sum()
}

impl Peer {
    pub(super) fn start_operations(&mut self, id: PeerId, mut ranges: Vec<Range>) {
        ranges.truncate(RANGES_MAX);
        let log = &self.replica.log;
        let mut bytes = 0;
        let mut sizes =
            ranges.iter().flat_map(|&range| log.range(range)).map(|operation| operation.size());
        let is_small = sizes.all(|size| {
            bytes += size;
            bytes <= CATCH_UP_BYTES_MAX
        });
        drop(sizes);
        // A viewer has no snapshot to offer, so it gives whatever it has.
        if self.editor.is_some() && !(is_small && ranges.iter().all(|&range| log.holds(range))) {
            ranges.clear();
        }
        neighbour::find(&mut self.neighbours, id).jobs.catch_up = Some(Job::Operations(ranges));
    }

    pub(super) fn start_snapshot(&mut self, id: PeerId, request: &SnapshotRequest) {
        let mut theirs = request.have.clone();
        tiny_sort::stable::sort(&mut theirs);
        let section = request.section();
        let hashes = self.replica.contents_mut(section).world.region_hashes();
        let differing =
            hashes.filter(|&(at, hash)| theirs.binary_search(&(at, hash.to_le_bytes())).is_err());
        let mut regions: Vec<RegionPos> = differing.map(|(at, _)| at).collect();
        let near = request.near.or(self.company.our_place()).unwrap_or_default();
        tiny_sort::stable::sort_by_key(&mut regions, |&at| Reverse(distance_order(at, near)));

        neighbour::find(&mut self.neighbours, id).jobs.catch_up = Some(Job::Snapshot(Snapshot {
            section,
            coverage: self.replica.coverage(section),
            document: Some(self.replica.contents(section).document.encode()),
            total: regions.len(),
            regions,
            transcript: Transcript::new(request),
        }));
    }

    /// Queues the next piece for a neighbour, if it has room. Returns whether it did.
    pub(super) fn serve(&mut self, id: PeerId) -> bool {
        let neighbour = neighbour::find(&mut self.neighbours, id);
        let live_has_room = neighbour.has_room(Lane::Live);
        if let Some(differences) = neighbour.jobs.differences.take_if(|_| live_has_room) {
            neighbour.connection.send(Lane::Live, &differences);
            return true;
        }
        if !neighbour.has_room(Lane::Bulk) {
            return false;
        }
        let log = &self.replica.log;
        match (neighbour.jobs.catch_up.take(), &self.editor) {
            (Some(Job::Operations(mut ranges)), _) => {
                match send_next(neighbour, log, &mut ranges) {
                    true => neighbour.jobs.catch_up = Some(Job::Operations(ranges)),
                    false => neighbour.connection.send(Lane::Bulk, &Message::Done),
                }
            }
            (Some(Job::Snapshot(snapshot)), Some(editor)) => {
                let rest = snapshot.send_next(neighbour, &self.replica, &editor.write_key);
                neighbour.jobs.catch_up = rest.map(Job::Snapshot);
            }
            (Some(Job::Snapshot(_)), None) => neighbour.connection.send(Lane::Bulk, &Message::Done),
            (None, _) => {
                let Some((mut ranges, writers)) = neighbour.jobs.history.take() else {
                    return false;
                };
                if send_next(neighbour, log, &mut ranges) {
                    neighbour.jobs.history = Some((ranges, writers));
                } else {
                    let mut folded = VersionVector::default();
                    writers.into_iter().for_each(|of| folded.raise(of, log.folded.get(of)));
                    neighbour.connection.send(Lane::Bulk, &Message::HistoryDone(folded));
                }
            }
        }
        true
    }
}

/// Sends the next certificate or operation that we hold of `ranges`. Returns whether there was one.
fn send_next(to: &mut Neighbour, log: &Log, ranges: &mut Vec<Range>) -> bool {
    while let Some(range) = ranges.last_mut() {
        if let Some(certificate) = log.certificate(range.writer) {
            if to.send_certificate(Lane::Bulk, range.writer, certificate) {
                return true;
            }
            if let Some(operation) = log.range(*range).next() {
                to.send_operation(Lane::Bulk, operation, certificate);
                range.after = operation.header.seq;
                return true;
            }
        }
        ranges.pop();
    }
    false
}

impl Snapshot {
    /// Sends the next part and returns what is left, or sends the end.
    fn send_next(mut self, to: &mut Neighbour, replica: &Replica, key: &SecretKey) -> Option<Self> {
        let part = if let Some(document) = self.document.take() {
            to.connection.send(Lane::Bulk, &Message::SnapshotStart { regions: self.total as u32 });
            Part::Document(document)
        } else if let Some(page) = replica.contents(self.section).world.next_page(&mut self.regions)
        {
            self.transcript.add_writers(&page);
            Part::Page {
                regions_sent: (self.total - self.regions.len()) as u32,
                bytes: page.encode(),
            }
        } else {
            let signature =
                key.sign(Purpose::SnapshotEnd, &(self.transcript.hash(), &self.coverage));
            let seqs = self.transcript.abridge(&mut self.coverage.vector);
            to.connection.send(
                Lane::Bulk,
                &Message::SnapshotEnd { coverage: self.coverage, seqs, signature },
            );
            return None;
        };
        let signature = key.sign(Purpose::Page, &part);
        self.transcript.add(signature);
        to.connection.send(Lane::Bulk, &Message::SnapshotPart { part, signature });
        Some(self)
    }
}
