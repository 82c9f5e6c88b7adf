//! Getting what a neighbour has and we lack.
//!
//! Authors push to their neighbours; everything else is pulled. When a neighbour's heartbeat
//! differs from our replica for more than a moment:
//!
//! - with different vectors, we compare them and ask for the missing operations;
//! - if it has too many or no longer has them, we ask for a snapshot;
//! - with equal vectors, the worlds have diverged, and we ask for a snapshot. So does it.
//!
//! We fetch from one neighbour at a time, so that little arrives twice.

use cairn_world::WriterId;

use super::neighbour::{self, Neighbour};
use super::serve::distance_order;
use super::{Notice, Peer, Progress};
use crate::channel::Lane;
use crate::contents::Piece;
use crate::keys::{Purpose, Signature};
use crate::limits::{
    ASK_AGAIN_MS, COMPARE_AGAIN_MS, DIFFERENCE_GRACE_MS, HEARTBEAT_MS, RANGES_MAX,
    REGION_HASHES_MAX, STALL_MS, WRITERS_MAX,
};
use crate::log::Range;
use crate::message::{Message, SnapshotRequest, Transcript};
use crate::record::Section;
use crate::replica::{Coverage, Summary};
use crate::vector::VersionVector;
use crate::{Now, PeerId};

#[derive(Default)]
enum Step {
    #[default]
    Idle,
    Comparing,
    Operations(Vec<Range>),
    Snapshot {
        section: Section,
        /// What the sender last said of its replica when we asked.
        of: Option<Summary>,
        transcript: Box<Transcript>,
        progress: Option<Progress>,
    },
}

/// Where we stand with fetching from one neighbour.
#[derive(Default)]
pub(super) struct Fetch {
    step: Step,
    /// When the step began, or last brought news.
    active_ms: u64,
    /// When to take the next step, once a difference has been seen.
    due_ms: Option<u64>,
    /// Whether we have matched or asked it before. A newcomer skips the grace.
    has_met: bool,
    /// A summary of its replica whose vector we are known to cover.
    covered: Option<Summary>,
    /// A summary of its replica all of whose voxels we are known to have merged.
    copied: Option<Summary>,
    /// Operations did not get us there.
    pub needs_snapshot: bool,
}

impl Fetch {
    pub fn is_idle(&self) -> bool {
        matches!(self.step, Step::Idle)
    }

    /// What the snapshot that we are getting is of.
    pub fn section(&self) -> Option<Section> {
        if let Step::Snapshot { section, .. } = self.step { Some(section) } else { None }
    }

    pub fn progress(&self) -> Option<Progress> {
        match self.step {
            Step::Snapshot { section: Section::State, progress, .. } => progress,
            _ => None,
        }
    }

    pub fn handle_start(&mut self, regions: u32) {
        if let Step::Snapshot { progress, .. } = &mut self.step {
            progress.get_or_insert(Progress { done: 0, total: regions });
        }
    }

    pub fn handle_part(&mut self, cursor: Option<u32>, piece: &Piece, signature: Signature) {
        if let Step::Snapshot { transcript, progress: Some(progress), .. } = &mut self.step {
            transcript.add(signature);
            if let Piece::Page(page) = piece {
                transcript.add_writers(page);
            }
            progress.done = cursor.unwrap_or(progress.done).min(progress.total);
        }
    }

    /// Only a part that was news keeps the others waiting, or a sender could do so for ever.
    pub fn handle_news(&mut self, now: Now) {
        self.active_ms = now.ms;
    }

    /// Whether others should wait for what this neighbour is sending.
    pub fn is_getting(&self, section: Section, now: Now) -> bool {
        let is_operations = section == Section::State && matches!(self.step, Step::Operations(_));
        (is_operations || self.section() == Some(section)) && now.ms - self.active_ms < STALL_MS
    }

    fn begin(&mut self, step: Step, now: Now) {
        (self.step, self.active_ms, self.due_ms, self.has_met) = (step, now.ms, None, true);
    }

    fn rest(&mut self, for_ms: u64, now: Now) -> Step {
        self.due_ms = (for_ms > 0).then_some(now.ms + for_ms);
        std::mem::take(&mut self.step)
    }
}

impl Peer {
    pub(super) fn fetch(&mut self, now: Now) {
        if self.goal.take_if(|goal| self.replica.vector.covers(goal)).is_some() {
            self.declare_complete();
        }
        let is_idle =
            |n: &Neighbour| n.summary.is_some() && n.fetch.is_idle() && n.has_room(Lane::Live);
        let is_due = |n: &Neighbour| n.fetch.due_ms.is_none_or(|due_ms| now.ms >= due_ms);
        let mut ids = self.neighbour_ids(|neighbour| is_idle(neighbour) && is_due(neighbour));
        if ids.is_empty() {
            return;
        }
        // Whoever has waited longest goes first, so no neighbour can keep us to itself.
        tiny_sort::stable::sort_by_key(&mut ids, |id| {
            (self.neighbours[id].fetch.active_ms, self.neighbours[id].via)
        });
        let ours = self.replica.summary();
        for id in ids {
            self.fetch_from(id, ours, now);
        }
    }

    fn fetch_from(&mut self, id: PeerId, ours: Summary, now: Now) {
        let (is_busy, memory) = (self.is_receiving(now), self.check_memory());
        let neighbour = neighbour::find(&mut self.neighbours, id);
        let (fetch, Some(theirs)) = (&mut neighbour.fetch, neighbour.summary) else { return };
        let is_level = ours.vector_hash == theirs.vector_hash;
        let is_ahead = !is_level && fetch.covered == Some(theirs);
        // A viewer may be ahead by what it cannot pass on. The vectors then never get level, which
        // is how we would otherwise learn that the neighbour has more than its vector shows.
        let is_stranded = is_ahead
            && self.editor.is_none()
            && neighbour.editor.is_some()
            && now.ms - fetch.active_ms >= ASK_AGAIN_MS;

        if ours.matches(theirs) || fetch.copied == Some(theirs) || (is_ahead && !is_stranded) {
            (fetch.due_ms, fetch.has_met, fetch.needs_snapshot) = (None, true, false);
            if theirs.is_complete {
                self.declare_complete();
            }
            return;
        }
        if let Err(notice) = memory {
            return self.notice(notice, now);
        }

        let grace_ms = match (theirs.is_complete, fetch.has_met) {
            // A complete neighbour may be about to greet us, and is the better source.
            (false, _) => HEARTBEAT_MS,
            (true, true) => DIFFERENCE_GRACE_MS,
            (true, false) => 0,
        };
        if now.ms < *fetch.due_ms.get_or_insert(now.ms + grace_ms) || is_busy {
            return;
        }
        let wants_snapshot =
            is_level || is_stranded || fetch.needs_snapshot || self.replica.vector.is_empty();
        if wants_snapshot && neighbour.editor.is_some() {
            self.ask_for_snapshot(id, Section::State, now);
        } else if is_level {
            // A viewer cannot sign pages, so it can only wait, as we do, for an editor.
            fetch.needs_snapshot = true;
            fetch.rest(ASK_AGAIN_MS, now);
        } else {
            neighbour.connection.send(Lane::Live, &Message::Compare(self.replica.vector.buckets()));
            fetch.begin(Step::Comparing, now);
        }
    }

    pub(super) fn is_receiving(&self, now: Now) -> bool {
        self.neighbours.values().any(|neighbour| neighbour.fetch.is_getting(Section::State, now))
    }

    pub(super) fn receive_differences(
        &mut self,
        id: PeerId,
        entries: VersionVector,
        summary: Summary,
        now: Now,
    ) {
        if !matches!(self.neighbours[&id].fetch.step, Step::Comparing) {
            return;
        }
        // A neighbour's own operations are on their way from it, so nobody else is asked for them.
        let others = self.neighbours.iter().filter(|&(&other, _)| other != id);
        let pushing: Vec<WriterId> = others.filter_map(|(_, other)| other.editor).collect();
        let behind = entries.entries().filter(|(writer, _)| !pushing.contains(writer));
        let ranges = self.missing(behind.map(|(writer, last)| Range {
            writer,
            after: self.replica.vector.get(writer),
            last,
        }));

        let is_busy = self.is_receiving(now);
        let neighbour = neighbour::find(&mut self.neighbours, id);
        neighbour.summary = Some(summary);
        if self.replica.vector.covers(&entries) {
            neighbour.fetch.covered = Some(summary);
        }
        if summary.is_complete && !self.replica.is_complete {
            self.goal = Some(entries);
        }
        if ranges.is_empty() || is_busy {
            neighbour.fetch.rest(COMPARE_AGAIN_MS, now);
        } else {
            neighbour.connection.send(Lane::Live, &Message::WantOperations(ranges.clone()));
            neighbour.fetch.begin(Step::Operations(ranges), now);
        }
    }

    fn missing(&self, ranges: impl Iterator<Item = Range>) -> Vec<Range> {
        ranges.flat_map(|range| self.replica.log.gaps(range)).take(RANGES_MAX).collect()
    }

    pub(super) fn receive_done(&mut self, id: PeerId, now: Now) {
        let neighbour = neighbour::find(&mut self.neighbours, id);
        let fetch = &mut neighbour.fetch;
        let has_arrived = |range: &Range| self.replica.vector.get(range.writer) >= range.last;
        fetch.needs_snapshot =
            !matches!(&fetch.step, Step::Operations(ranges) if ranges.iter().all(has_arrived));
        let is_stuck = fetch.needs_snapshot && neighbour.editor.is_none();
        fetch.rest(if is_stuck { ASK_AGAIN_MS } else { 0 }, now);
    }

    pub(super) fn ask_for_snapshot(&mut self, id: PeerId, section: Section, now: Now) {
        let near = self.company.our_place();
        let hashes = self.replica.contents_mut(section).world.region_hashes();
        let mut have: Vec<_> = hashes.map(|(at, hash)| (at, hash.to_le_bytes())).collect();
        if have.len() > REGION_HASHES_MAX {
            tiny_sort::stable::sort_by_key(&mut have, |&(at, _)| {
                distance_order(at, near.unwrap_or_default())
            });
            have.truncate(REGION_HASHES_MAX);
        }
        let is_of_history = section == Section::History;
        let request = SnapshotRequest { nonce: self.entropy.bytes(), is_of_history, near, have };
        let neighbour = neighbour::find(&mut self.neighbours, id);
        let (of, transcript) = (neighbour.summary, Transcript::new(&request));
        let step = Step::Snapshot { section, of, transcript, progress: None };
        neighbour.connection.send(Lane::Live, &Message::WantSnapshot(request));
        neighbour.fetch.begin(step, now);
    }

    /// Only now may the sender's vector become ours: before, we would count what we lack.
    pub(super) fn receive_snapshot_end(
        &mut self,
        id: PeerId,
        mut coverage: Coverage,
        seqs: &[u64],
        signature: Signature,
        now: Now,
    ) {
        let fetch = &mut neighbour::find(&mut self.neighbours, id).fetch;
        let Step::Snapshot { section, of, transcript, .. } = fetch.rest(ASK_AGAIN_MS, now) else {
            return;
        };
        transcript.restore(&mut coverage.vector, seqs);
        if !self.write_key.has_signed(
            Purpose::SnapshotEnd,
            &(transcript.hash(), &coverage),
            signature,
        ) {
            return;
        }
        let vector = &self.replica.vector;
        let strangers = coverage.vector.entries().filter(|&(writer, _)| vector.get(writer) == 0);
        if vector.len() + strangers.count() > WRITERS_MAX {
            return self.notice(Notice::MemoryFull, now);
        }
        if coverage.clock > now.lamport_time_max() {
            return self.notice(Notice::FromTheFuture, now);
        }
        fetch.due_ms = None;
        if section == Section::State {
            (fetch.copied, fetch.needs_snapshot) = (of, false);
        }
        self.adopt(section, coverage);
    }
}
