//! Getting what one neighbour has and we lack.
//!
//! New operations are pushed along trees; everything else is pulled. When a neighbour's heartbeat
//! differs from our replica for more than a moment:
//!
//! - with different vectors, we compare them and ask for the missing operations;
//! - if it has too many or no longer has them, we ask for a snapshot;
//! - with equal vectors, the worlds have diverged, and we ask for a snapshot. So does it.

use super::compare::{Comparison, Outcome};
use super::snapshot::Incoming;
use crate::identity::keys::Verifier;
use crate::limits::{ASK_AGAIN_MS, COMPARE_AGAIN_MS, DIFFERENCE_GRACE_MS, HEARTBEAT_MS, STALL_MS};
use crate::replica::spans::Range;
use crate::replica::vector::VersionVector;
use crate::replica::{Coverage, Summary};
use crate::store::Holdings;
use crate::wire::message::{Differences, Message, SnapshotEnd, SnapshotRequest};
use crate::{Now, Section};

#[derive(Default)]
enum Step {
    #[default]
    Idle,
    Comparing(Comparison),
    Operations(Vec<Range>),
    /// With what the sender last said of its replica when we asked.
    Snapshot(Incoming, Option<Summary>),
}

/// What bears on the next step, besides the two summaries.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub are_we_editor: bool,
    pub are_they_editor: bool,
    pub is_empty: bool,
    pub has_memory: bool,
    /// We fetch from one neighbour at a time, so that little arrives twice.
    pub is_busy: bool,
}

pub(super) enum Decision {
    /// We have all that it has.
    Level,
    Wait,
    Compare,
    Snapshot,
}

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
    /// A summary of its replica of which we have taken all that we have memory for.
    exhausted: Option<Summary>,
    /// Operations did not get us there.
    needs_snapshot: bool,
}

impl Fetch {
    pub fn is_idle(&self) -> bool {
        matches!(self.step, Step::Idle)
    }

    pub fn is_due(&self, now: Now) -> bool {
        self.is_idle() && self.due_ms.is_none_or(|due_ms| now.ms >= due_ms)
    }

    pub fn active_ms(&self) -> u64 {
        self.active_ms
    }

    pub fn needs_snapshot(&self) -> bool {
        self.needs_snapshot
    }

    pub fn snapshot(&self) -> Option<&Incoming> {
        if let Step::Snapshot(snapshot, _) = &self.step { Some(snapshot) } else { None }
    }

    pub fn snapshot_mut(&mut self) -> Option<&mut Incoming> {
        if let Step::Snapshot(snapshot, _) = &mut self.step { Some(snapshot) } else { None }
    }

    /// What a snapshot has got past has all come, if its sender has the whole world.
    pub fn note_frontier(&mut self, holdings: &mut Holdings) {
        if let Step::Snapshot(snapshot, Some(Summary { is_complete: true, .. })) = &mut self.step
            && let Some((disc, is_to_last)) = snapshot.take_passed()
        {
            holdings.reach(disc, is_to_last);
        }
    }

    /// Only a part that was news keeps the others waiting, or a sender could do so for ever.
    pub fn handle_news(&mut self, now: Now) {
        self.active_ms = now.ms;
    }

    /// Whether others should wait for what this neighbour is sending.
    pub fn is_getting(&self, section: Section, now: Now) -> bool {
        let is_asked = match &self.step {
            Step::Operations(_) => section == Section::State,
            Step::Snapshot(snapshot, _) => snapshot.section() == section,
            Step::Idle | Step::Comparing(_) => false,
        };
        is_asked && now.ms - self.active_ms < STALL_MS
    }

    pub fn decide(&mut self, ours: Summary, theirs: Summary, at: Situation, now: Now) -> Decision {
        let is_level = ours.vector_hashes() == theirs.vector_hashes();
        let is_ahead = !is_level && self.covered == Some(theirs);
        // A viewer may be ahead by what it cannot pass on. The vectors then never get level, which
        // is how we would otherwise learn that the neighbour has more than its vector shows.
        let is_stranded = is_ahead
            && !at.are_we_editor
            && at.are_they_editor
            && now.ms - self.active_ms >= ASK_AGAIN_MS;

        if ours.matches(theirs) || self.copied == Some(theirs) || (is_ahead && !is_stranded) {
            (self.due_ms, self.has_met, self.needs_snapshot) = (None, true, false);
            return Decision::Level;
        }
        let grace_ms = match (theirs.is_complete, self.has_met) {
            // A complete neighbour may be about to greet us, and is the better source.
            (false, _) => HEARTBEAT_MS,
            (true, true) => DIFFERENCE_GRACE_MS,
            (true, false) => 0,
        };
        let wants_snapshot = is_level || is_stranded || self.needs_snapshot || at.is_empty;
        if now.ms < *self.due_ms.get_or_insert(now.ms + grace_ms) || at.is_busy {
            Decision::Wait
        } else if !at.has_memory {
            let is_futile = is_level || is_ahead || self.exhausted == Some(theirs);
            if is_futile { Decision::Wait } else { Decision::Compare }
        } else if wants_snapshot && at.are_they_editor {
            Decision::Snapshot
        } else if is_level {
            // A viewer cannot sign pages, so it can only wait, as we do, for an editor.
            self.needs_snapshot = true;
            self.rest(ASK_AGAIN_MS, now);
            Decision::Wait
        } else {
            Decision::Compare
        }
    }

    pub fn compare(&mut self, ours: &VersionVector, has_talk: bool, now: Now) -> Message {
        let mut comparison = Comparison::new(ours, has_talk);
        let question = comparison.next_question(ours).unwrap_or_default();
        self.begin(Step::Comparing(comparison), now);
        Message::Compare(question)
    }

    /// Gives the next question, or else what was found. `None` if we did not ask.
    pub fn handle_differences(
        &mut self,
        answer: Differences,
        ours: &VersionVector,
        now: Now,
    ) -> Option<Result<Outcome, Message>> {
        let Step::Comparing(comparison) = &mut self.step else { return None };
        comparison.handle_answer(answer, ours);
        if let Some(question) = comparison.next_question(ours) {
            return Some(Err(Message::Compare(question)));
        }
        let Step::Comparing(comparison) = self.rest(COMPARE_AGAIN_MS, now) else { return None };
        let outcome = comparison.finish();
        if outcome.is_whole && ours.covers(&outcome.ahead) {
            self.covered = outcome.summary;
        }
        Some(Ok(outcome))
    }

    /// There is nothing more of this summary that we have memory for.
    pub fn give_up_on(&mut self, theirs: Option<Summary>) {
        self.exhausted = theirs;
    }

    pub fn ask_for_operations(
        &mut self,
        ranges: Vec<Range>,
        has_memory: bool,
        now: Now,
    ) -> Message {
        self.begin(Step::Operations(ranges.clone()), now);
        Message::WantOperations { ranges, takes_snapshots: has_memory }
    }

    /// Returns whether all that was asked for has come.
    pub fn handle_done(&mut self, ours: &VersionVector, are_they_editor: bool, now: Now) -> bool {
        let has_arrived = |range: &Range| ours.get(range.source) >= range.last;
        self.needs_snapshot =
            !matches!(&self.step, Step::Operations(ranges) if ranges.iter().all(has_arrived));
        let is_stuck = self.needs_snapshot && !are_they_editor;
        self.rest(if is_stuck { ASK_AGAIN_MS } else { 0 }, now);
        !self.needs_snapshot
    }

    pub fn ask_for_snapshot(
        &mut self,
        request: SnapshotRequest,
        theirs: Option<Summary>,
        now: Now,
    ) -> Message {
        self.begin(Step::Snapshot(Incoming::new(&request), theirs), now);
        Message::WantSnapshot(request)
    }

    pub fn handle_busy(&mut self, now: Now) {
        if self.snapshot().is_some() {
            self.rest(HEARTBEAT_MS, now);
        }
    }

    /// What the snapshot covers, if all of it has come.
    pub fn handle_snapshot_end(
        &mut self,
        end: SnapshotEnd,
        sender: Option<Verifier>,
        now: Now,
    ) -> Option<(Section, Coverage)> {
        let Step::Snapshot(snapshot, of) = self.rest(ASK_AGAIN_MS, now) else { return None };
        let (section, coverage) = (snapshot.section(), snapshot.finish(end, sender?)?);
        self.due_ms = None;
        if section == Section::State {
            (self.copied, self.needs_snapshot) = (of, false);
        }
        Some((section, coverage))
    }

    fn begin(&mut self, step: Step, now: Now) {
        (self.step, self.active_ms, self.due_ms, self.has_met) = (step, now.ms, None, true);
    }

    fn rest(&mut self, for_ms: u64, now: Now) -> Step {
        self.due_ms = (for_ms > 0).then_some(now.ms + for_ms);
        std::mem::take(&mut self.step)
    }
}
