//! Getting, from one neighbour, the operations that snapshots skipped over.
//!
//! It is asked again only when its history or ours has changed, so an operation that nobody has
//! costs no traffic.

use crate::limits::{HEARTBEAT_MS, HISTORY_PAUSE_MS_MAX, RANGES_MAX, STALL_MS};
use crate::replica::spans::{Range, Spans};
use crate::replica::vector::VersionVector;
use crate::replica::{HistoryMark, Replica, Summary};
use crate::store::Holdings;
use crate::wire::message::Message;
use crate::{Now, Source, Stream};

/// Our mark, its mark and the hashes of its vector.
type Marks = (HistoryMark, HistoryMark, [u64; Stream::ALL.len()]);

#[derive(Default)]
pub(super) struct Backfill {
    /// At the last request.
    asked: Option<Marks>,
    /// When the open request last brought something, and whether it has brought anything.
    active: Option<(u64, bool)>,
    /// It doubles while requests bring nothing.
    pause_ms: u64,
    after_ms: u64,
    /// How many of our gaps to pass over, since the last request had no room for all.
    skip: usize,
    /// The last request brought nothing.
    has_run_dry: bool,
    /// How far it has folded the sources that we asked about.
    folded: VersionVector,
}

pub(super) fn marks(replica: &Replica, theirs: HistoryMark, summary: Summary) -> Marks {
    (replica.history_mark(), theirs, summary.vector_hashes())
}

impl Backfill {
    pub fn is_sending(&self, now: Now) -> bool {
        self.active.is_some_and(|(active_ms, _)| now.ms - active_ms < STALL_MS)
    }

    /// Whether it may still have some of what we lack.
    pub fn is_promising(&self, now: Now) -> bool {
        !self.has_run_dry && (self.active.is_none() || self.is_sending(now))
    }

    /// Since when it may be asked, if it may: 0 for one that never has been.
    pub fn due_since(&self, marks: Marks, now: Now) -> Option<u64> {
        let is_due = self.active.is_none() && now.ms >= self.after_ms && self.asked != Some(marks);
        is_due.then_some(self.after_ms)
    }

    /// An empty range asks for a writer's certificate alone. What members say comes first: it is
    /// short, and only its operations prove who said it.
    pub fn ask(&mut self, marks: Marks, has_talk: bool, holdings: &Holdings, now: Now) -> Message {
        let uncertified = holdings.replica().uncertified().iter();
        let certificates = uncertified.map(|&writer| Range::up_to(Source::world(writer), 0));
        let wanted = || holdings.wanted_history().ranges();
        let talk = wanted().filter(|it| has_talk && it.source.stream.is_talk());
        let edits = wanted().filter(|it| !it.source.stream.is_talk());
        let mut all = talk.chain(edits).chain(certificates).skip(self.skip);
        let ranges: Vec<Range> = all.by_ref().take(RANGES_MAX).collect();
        self.skip = if all.next().is_some() { self.skip + RANGES_MAX } else { 0 };
        (self.asked, self.active) = (Some(marks), Some((now.ms, false)));
        Message::WantHistory(ranges)
    }

    pub fn handle_operation(&mut self, now: Now) {
        if let Some(active) = &mut self.active {
            (*active, self.pause_ms, self.has_run_dry) = ((now.ms, true), 0, false);
        }
    }

    /// We could not take what it sent.
    pub fn ask_again(&mut self) {
        self.asked = None;
    }

    /// We want something new.
    pub fn start_over(&mut self) {
        (self.asked, self.pause_ms, self.has_run_dry) = (None, 0, false);
        self.after_ms = self.after_ms.min(1);
    }

    pub fn handle_done(&mut self, folded: VersionVector, now: Now) {
        let Some((_, has_brought)) = self.active.take() else { return };
        self.folded = folded;
        if self.skip > 0 {
            // What it brought is no longer among our gaps.
            self.skip -= if has_brought { RANGES_MAX } else { 0 };
            (self.asked, self.after_ms) = (None, now.ms);
        } else {
            self.pause_ms = (2 * self.pause_ms).clamp(HEARTBEAT_MS, HISTORY_PAUSE_MS_MAX);
            (self.after_ms, self.has_run_dry) = (now.ms + self.pause_ms, !has_brought);
        }
    }

    /// Whether its history checkpoint stands in for any of these.
    pub fn has_folded_any(&self, missing: &Spans) -> bool {
        self.folded.ranges().any(|range| missing.within(range).next().is_some())
    }

    pub fn handle_checkpoint_asked(&mut self) {
        (self.folded, self.asked) = (VersionVector::default(), None);
    }
}
