//! Which operations to fold into the history checkpoint, so that memory does not grow for ever.

use std::ops::Bound;

use super::budgets::Keeping;
use crate::limits::{FOLD_AGAIN_MS, HISTORY_KEPT_MS, RECENT_HISTORY_BYTES_MAX};
use crate::replica::Replica;
use crate::{Age, Now, OperationId};

/// Operations that one slice may look at without finding one to fold.
const SKIPS_MAX: usize = 1024;

#[derive(Default)]
pub(super) struct Folding {
    round: Option<Round>,
    after_ms: u64,
}

struct Round {
    /// The size of the log at which it ends.
    down_to_bytes: usize,
    /// The last operation that could not be folded.
    skipped: Option<Age>,
    is_for_space: bool,
}

pub(super) enum Choice {
    /// Fold this, unless it is folded already, and let it leave memory.
    Fold(OperationId),
    Busy,
    /// A round for a full store has ended.
    MadeSpace,
    Idle,
}

impl Folding {
    /// Begins a round that takes the oldest quarter, however recent.
    pub fn make_space(&mut self, log_bytes: usize) {
        if !self.is_for_space() {
            let down_to_bytes = log_bytes / 4 * 3;
            self.round = Some(Round { down_to_bytes, skipped: None, is_for_space: true });
        }
    }

    pub fn is_for_space(&self) -> bool {
        self.round.as_ref().is_some_and(|round| round.is_for_space)
    }

    /// Only an operation for which `may_fold` holds is chosen.
    pub fn choose(
        &mut self,
        replica: &Replica,
        keeping: Keeping,
        may_fold: impl Fn(OperationId) -> bool,
        now: Now,
    ) -> Choice {
        let log = replica.log();
        if self.round.is_none() && log.bytes() > keeping.bytes() && now.ms >= self.after_ms {
            let down_to_bytes = keeping.bytes() - keeping.slack_bytes();
            self.round = Some(Round { down_to_bytes, skipped: None, is_for_space: false });
        }
        let Some(round) = &mut self.round else { return Choice::Idle };

        // The order is by stamp and the first recent operation ends the round, so a false date
        // cannot get an operation folded before those that it overwrote.
        let spares_recent = !round.is_for_space && log.bytes() <= RECENT_HISTORY_BYTES_MAX;
        let start = round.skipped.map_or(Bound::Unbounded, Bound::Excluded);
        let oldest = log.between((start, Bound::Unbounded)).take_while(|operation| {
            let is_recent = operation.unix_ms().abs_diff(now.unix_ms) < HISTORY_KEPT_MS;
            log.bytes() > round.down_to_bytes && !(is_recent && spares_recent)
        });
        for (skips, operation) in oldest.enumerate() {
            // A checkpoint covers each source up to some `seq`, so it cannot pass over one.
            let OperationId { source, seq } = operation.id();
            let next = OperationId {
                source,
                seq: seq.min(replica.folded().get(source).saturating_add(1)),
            };
            if log.get(next).is_some() && may_fold(next) {
                return Choice::Fold(next);
            }
            round.skipped = Some(operation.age());
            if skips == SKIPS_MAX {
                return Choice::Busy;
            }
        }
        let was_for_space = round.is_for_space;
        *self = Self { round: None, after_ms: now.ms + FOLD_AGAIN_MS };
        if was_for_space { Choice::MadeSpace } else { Choice::Idle }
    }
}
