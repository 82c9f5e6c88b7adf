//! Keeping within bounds: folding old history, and holding back what would not fit in memory.

use super::{Notice, Peer};
use crate::Now;
use crate::limits::{FOLD_AGAIN_MS, HISTORY_BYTES_MAX, HISTORY_KEPT_MS, MEMORY_BYTES_MAX};

/// How much a peer may keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budgets {
    /// Past this many bytes of operations, the oldest fold into the history checkpoint.
    pub history_bytes: usize,
    /// Past this estimate of the replica's size, what others send is held back.
    pub memory_bytes: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { history_bytes: HISTORY_BYTES_MAX, memory_bytes: MEMORY_BYTES_MAX }
    }
}

impl Budgets {
    /// Folding goes this far below the budget, since each round writes a whole checkpoint.
    pub(super) fn slack_bytes(self) -> usize {
        self.history_bytes / 8
    }
}

#[derive(Default)]
pub(super) struct Folding {
    /// The size of the log at which this round ends.
    down_to_bytes: Option<usize>,
    is_store_full: bool,
    after_ms: u64,
}

impl Peer {
    /// Replaces the default budgets.
    pub fn set_budgets(&mut self, budgets: Budgets) {
        self.budgets = budgets;
    }

    /// Answers a batch that failed for lack of space, in place of [`Self::handle_save_failed`].
    /// The oldest quarter of the history is folded to make room, however recent it is.
    pub fn handle_store_full(&mut self, now: Now) {
        let may_fit_without_checkpoint = self.journal.handle_save_failed(now);
        let is_making_room = self.folding.is_store_full || self.journal.is_making_room();
        if !may_fit_without_checkpoint && !is_making_room {
            self.folding.is_store_full = true;
            self.folding.down_to_bytes = Some(self.replica.log.bytes() / 4 * 3);
        }
    }

    /// Folds one operation, if any should be. Returns whether it did.
    pub(super) fn fold(&mut self, now: Now) -> bool {
        if self.is_history_due() {
            return false;
        }
        let (log, folding) = (&self.replica.log, &mut self.folding);
        if log.bytes() > self.budgets.history_bytes && now.ms >= folding.after_ms {
            let down_to_bytes = self.budgets.history_bytes - self.budgets.slack_bytes();
            folding.down_to_bytes.get_or_insert(down_to_bytes);
        }
        let Some(down_to_bytes) = folding.down_to_bytes else { return false };

        // The order is by Lamport time and the first recent operation ends the round, so a false
        // date cannot get an operation folded before those that it overwrote.
        let is_recent = |unix_ms: u64| unix_ms.abs_diff(now.unix_ms) < HISTORY_KEPT_MS;
        let next = log.next_to_fold().filter(|next| {
            log.bytes() > down_to_bytes
                && (folding.is_store_full || !is_recent(next.header.unix_ms))
        });
        let Some(operation) = next.cloned() else {
            let ended = Folding { after_ms: now.ms + FOLD_AGAIN_MS, ..Folding::default() };
            if std::mem::replace(folding, ended).is_store_full {
                self.journal.make_room();
            }
            return false;
        };
        if is_recent(operation.header.unix_ms) {
            self.notice(Notice::HistoryShortened, now);
        }
        self.replica.fold(&operation);
        self.journal.fold(operation);
        true
    }

    pub(super) fn check_memory(&self) -> Result<(), Notice> {
        let has_room = self.replica.estimated_bytes() < self.budgets.memory_bytes;
        if has_room { Ok(()) } else { Err(Notice::MemoryFull) }
    }

    /// Whether we can take something of this Lamport time now. What fails is not lost: our vector
    /// stays behind, so it is asked for again.
    pub(super) fn check_room(&self, time: u64, now: Now) -> Result<(), Notice> {
        if time > now.lamport_time_max() { Err(Notice::FromTheFuture) } else { self.check_memory() }
    }
}
