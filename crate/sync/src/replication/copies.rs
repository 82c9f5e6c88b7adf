//! How many newcomers we give the world to, before we send them on to those whom we gave it.

use crate::Now;
use crate::limits::{COPIES_MAX, COPY_AGAIN_MS};

#[derive(Default)]
pub(super) struct Copies {
    given: usize,
    resting_since_ms: u64,
}

impl Copies {
    pub fn are_spent(&self) -> bool {
        self.given >= COPIES_MAX
    }

    pub fn handle_given(&mut self, now: Now) {
        (self.given, self.resting_since_ms) = (COPIES_MAX.min(self.given + 1), now.ms);
    }

    pub fn handle_tick(&mut self, is_giving: bool, now: Now) {
        if is_giving {
            self.resting_since_ms = now.ms;
        } else if now.ms - self.resting_since_ms >= COPY_AGAIN_MS {
            (self.given, self.resting_since_ms) = (self.given.saturating_sub(1), now.ms);
        }
    }
}
