//! The times that our actions get: the wall clock's, but later than what we have seen.
//!
//! The textbook rule follows every time that it sees, so one clock that is a decade ahead would
//! drag everybody there for good. This follows only times that are near its own wall clock.

use std::collections::BTreeMap;

use crate::Now;
use crate::limits::CLOCK_LEAD_MS_MAX;

/// Runs of used times that are remembered. Only a clock that is set back can meet an older one.
const RUNS_MAX: usize = 4096;

#[derive(Default)]
pub(super) struct Clock {
    followed: u64,
    /// From the last time of each run to its first. Two actions of a writer must not share one.
    used: BTreeMap<u64, u64>,
}

fn is_near(time: u64, now: Now) -> bool {
    time <= now.unix_ms.saturating_add(CLOCK_LEAD_MS_MAX)
}

impl Clock {
    pub fn observe(&mut self, time: u64, now: Now) {
        if is_near(time, now) {
            self.followed = self.followed.max(time);
        }
    }

    /// Every time up to this one has been taken into account.
    pub fn followed(&self) -> u64 {
        self.followed
    }

    /// The time of an action that begins now.
    pub fn take(&mut self, now: Now) -> u64 {
        // The wall clock was ahead, and has been put right.
        if !is_near(self.followed, now) {
            self.followed = 0;
        }
        let time = self.take_after(self.followed.max(now.unix_ms.saturating_sub(1)));
        self.observe(time, now);
        time
    }

    /// The first unused time after `time`, however far from the wall clock that is.
    pub fn take_after(&mut self, time: u64) -> u64 {
        let mut free = time.saturating_add(1);
        while let Some((&last, _)) = self.used.range(free..).next().filter(|(_, it)| **it <= free)
            && last < u64::MAX
        {
            free = last + 1;
        }
        let first = self.used.remove(&(free - 1)).unwrap_or(free);
        self.used.insert(free, first);
        if self.used.len() > RUNS_MAX {
            self.used.pop_first();
        }
        free
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOON: u64 = 1_800_000_000_000;

    fn at(unix_ms: u64) -> Now {
        Now { ms: 0, unix_ms }
    }

    #[test]
    fn it_follows_what_is_near_and_nothing_else() {
        let mut clock = Clock::default();
        clock.observe(NOON + 500, at(NOON));
        clock.observe(NOON + CLOCK_LEAD_MS_MAX + 1, at(NOON));
        assert_eq!([(); 2].map(|()| clock.take(at(NOON))), [NOON + 501, NOON + 502]);
        assert_eq!(clock.take(at(NOON + 9000)), NOON + 9000);
    }

    #[test]
    fn it_comes_back_with_its_wall_clock_and_never_repeats_a_time() {
        let mut clock = Clock::default();
        let walls = [NOON, 2 * NOON, NOON, NOON + 5, 2 * NOON, 0, 0];
        let times = [NOON, 2 * NOON, NOON + 1, NOON + 5, 2 * NOON + 1, 1, 2];
        assert_eq!(walls.map(|wall| clock.take(at(wall))), times);
    }

    #[test]
    fn a_burst_that_outruns_the_wall_clock_stays_in_order() {
        let mut clock = Clock::default();
        let count = 2 * CLOCK_LEAD_MS_MAX;
        assert!((0..count).map(|_| clock.take(at(NOON))).eq(NOON..NOON + count));
    }
}
