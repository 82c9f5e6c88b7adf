//! History: getting the operations that snapshots skipped over.
//!
//! A neighbour is asked again only when its history or ours has changed, so an operation that
//! nobody has costs no traffic. A history checkpoint is the last resort: it stands in for
//! operations that another neighbour may still hold.

use super::Peer;
use super::neighbour::{self, Neighbour};
use crate::channel::Lane;
use crate::limits::{HEARTBEAT_MS, HISTORY_PAUSE_MS_MAX, RANGES_MAX, STALL_MS};
use crate::log::Range;
use crate::message::Message;
use crate::record::Section;
use crate::replica::HistoryMark;
use crate::vector::VersionVector;
use crate::{Now, PeerId};

/// Where we stand with getting history from one neighbour.
#[derive(Default)]
pub(super) struct Backfill {
    pub theirs: Option<HistoryMark>,
    /// Our mark, its mark and the hash of its vector, at the last request.
    asked: Option<(HistoryMark, HistoryMark, u64)>,
    /// When the open request last brought something.
    active_ms: Option<u64>,
    /// It doubles while requests bring nothing.
    pause_ms: u64,
    after_ms: u64,
    /// How far it has folded the writers that we asked about.
    folded: VersionVector,
}

impl Backfill {
    pub fn handle_operation(&mut self, now: Now) {
        if let Some(active_ms) = &mut self.active_ms {
            (*active_ms, self.pause_ms) = (now.ms, 0);
        }
    }

    /// We could not take what it sent.
    pub fn ask_again(&mut self) {
        self.asked = None;
    }

    pub fn handle_done(&mut self, folded: VersionVector, now: Now) {
        if self.active_ms.take().is_some() {
            self.pause_ms = (2 * self.pause_ms).clamp(HEARTBEAT_MS, HISTORY_PAUSE_MS_MAX);
            (self.after_ms, self.folded) = (now.ms + self.pause_ms, folded);
        }
    }
}

impl Peer {
    pub(super) fn fetch_history(&mut self, now: Now) {
        let is_sending = |n: &Neighbour| {
            n.fetch.is_getting(Section::History, now)
                || n.backfill.active_ms.is_some_and(|active_ms| now.ms - active_ms < STALL_MS)
        };
        if !self.replica.is_complete
            || self.is_history_due()
            || self.replica.has_all_history()
            || self.check_memory().is_err()
            || self.is_receiving(now)
            || self.neighbours.values().any(is_sending)
        {
            return;
        }
        let ours = self.replica.history_mark();
        let has_news =
            |(&id, neighbour): (&PeerId, &Neighbour)| {
                let backfill = &neighbour.backfill;
                let marks = (ours, backfill.theirs?, neighbour.summary?.vector_hash);
                let is_due = backfill.active_ms.is_none() && now.ms >= backfill.after_ms;
                (is_due && neighbour.has_room(Lane::Live) && backfill.asked != Some(marks))
                    .then_some((backfill.after_ms, id, marks))
            };
        let next = self.neighbours.iter().filter_map(has_news).min_by_key(|&(ms, ..)| ms);
        let is_anyone_unasked = next.is_some_and(|(after_ms, ..)| after_ms == 0);
        if !is_anyone_unasked && self.ask_for_checkpoint(now) {
            return;
        }
        if let Some((_, id, marks)) = next {
            let request = Message::WantHistory(self.missing_history());
            let neighbour = neighbour::find(&mut self.neighbours, id);
            neighbour.connection.send(Lane::Live, &request);
            (neighbour.backfill.asked, neighbour.backfill.active_ms) = (Some(marks), Some(now.ms));
        }
    }

    /// An empty range asks for a writer's certificate alone.
    fn missing_history(&self) -> Vec<Range> {
        let log = &self.replica.log;
        let all = || Range::all_of(&self.replica.vector);
        let uncertified = all().filter(|range| log.certificate(range.writer).is_none());
        let certificates = uncertified.map(|range| Range { last: 0, ..range });
        all().flat_map(|range| log.gaps(range)).chain(certificates).take(RANGES_MAX).collect()
    }

    /// Asks the editor that has folded least, of those whose checkpoint covers something we lack.
    fn ask_for_checkpoint(&mut self, now: Now) -> bool {
        for (_, Neighbour { backfill, .. }) in &mut self.neighbours {
            if self.replica.log.count_missing(Range::all_of(&backfill.folded)) == 0 {
                backfill.folded = VersionVector::default();
            }
        }
        let can_give = |n: &Neighbour| {
            n.editor.is_some() && n.fetch.is_idle() && !n.backfill.folded.is_empty()
        };
        let folded = |id: &PeerId| self.neighbours[id].backfill.theirs.map(|mark| mark.folded);
        let Some(id) = self.neighbour_ids(can_give).into_iter().min_by_key(folded) else {
            return false;
        };
        let backfill = &mut neighbour::find(&mut self.neighbours, id).backfill;
        (backfill.folded, backfill.asked) = (VersionVector::default(), None);
        self.ask_for_snapshot(id, Section::History, now);
        true
    }
}
