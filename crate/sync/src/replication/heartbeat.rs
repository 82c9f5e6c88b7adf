//! Telling one neighbour how we stand, and what it has told us.

use crate::Now;
use crate::replica::{HistoryMark, Summary};
use crate::wire::message::Heartbeat;

#[derive(Default)]
pub(super) struct Pulse {
    /// What we last said of our replica, and when.
    told: Option<(Summary, u64)>,
    summary: Option<Summary>,
    history: Option<HistoryMark>,
    /// How far our wall clock is ahead of its own.
    clock_lead_ms: Option<i64>,
}

impl Pulse {
    pub fn summary(&self) -> Option<Summary> {
        self.summary
    }

    pub fn history(&self) -> Option<HistoryMark> {
        self.history
    }

    pub fn clock_lead_ms(&self) -> Option<i64> {
        self.clock_lead_ms
    }

    pub fn handle_heartbeat(&mut self, heartbeat: &Heartbeat, now: Now) {
        (self.summary, self.history) = (Some(heartbeat.summary), Some(heartbeat.history));
        let theirs = heartbeat.unix_s.saturating_mul(1000);
        self.clock_lead_ms = Some(now.unix_ms.checked_signed_diff(theirs).unwrap_or(i64::MIN));
    }

    pub fn handle_summary(&mut self, summary: Summary) {
        self.summary = Some(summary);
    }

    pub fn may_beat(&self, pause_ms: u64, now: Now) -> bool {
        self.told.is_none_or(|(_, ms)| now.ms - ms >= pause_ms)
    }

    /// Returns whether a heartbeat is due, and if so takes it to be sent.
    pub fn beat(&mut self, ours: Summary, repeat_ms: u64, now: Now) -> bool {
        let is_due = self.told.is_none_or(|(told, ms)| told != ours || now.ms - ms >= repeat_ms);
        if is_due {
            self.told = Some((ours, now.ms));
        }
        is_due
    }
}
