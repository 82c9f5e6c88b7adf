//! Two ways of holding back.

/// Allows a burst, and then one thing in each interval.
pub(super) struct Allowance {
    burst: u64,
    interval_ms: u64,
    /// When all that was spent will have come back.
    full_ms: u64,
}

impl Allowance {
    pub fn new(burst: u64, interval_ms: u64) -> Self {
        Self { burst, interval_ms, full_ms: 0 }
    }

    pub fn try_spend(&mut self, now_ms: u64) -> bool {
        let full_ms = self.full_ms.max(now_ms) + self.interval_ms;
        let is_allowed = full_ms <= now_ms + self.burst * self.interval_ms;
        if is_allowed {
            self.full_ms = full_ms;
        }
        is_allowed
    }

    /// Leaves enough for one thing.
    pub fn drain(&mut self, now_ms: u64) {
        self.full_ms = now_ms + (self.burst - 1) * self.interval_ms;
    }
}

/// A pause that doubles with each failure.
#[derive(Default)]
pub(super) struct Backoff {
    failures: u32,
    since_ms: u64,
    pause_ms: u64,
    /// Up to half is added by chance, so that a room does not come back all at once.
    extra_percent: u64,
}

impl Backoff {
    pub fn failures(&self) -> u32 {
        self.failures
    }

    pub fn handle_failure(&mut self, first_pause_ms: u64, random: u64, now_ms: u64) {
        *self = Self {
            failures: self.failures.saturating_add(1),
            since_ms: now_ms,
            pause_ms: first_pause_ms << self.failures.min(16),
            extra_percent: random % 50,
        };
    }

    /// Undoes one failure only, so that a relay which takes every other event still slows us.
    pub fn handle_success(&mut self) {
        self.failures = self.failures.saturating_sub(1);
    }

    pub fn is_over(&self, pause_ms_max: u64, now_ms: u64) -> bool {
        now_ms >= self.since_ms + self.pause_ms.min(pause_ms_max) * (100 + self.extra_percent) / 100
    }
}
