//! A token bucket.

use std::time::Duration;

use tokio::time::Instant;

use crate::Rate;

/// Kept as the time at which it will be full again, so it needs no timer.
#[derive(Clone)]
pub(crate) struct Bucket {
    rate: Rate,
    full_at: Option<Instant>,
}

impl Bucket {
    pub fn new(rate: Rate) -> Self {
        Self { rate, full_at: None }
    }

    /// Spends `cost` even into debt, and gives the pause that pays the debt off.
    pub fn spend(&mut self, cost: u32, now: Instant) -> Duration {
        let full_at = self.full_at.map_or(now, |at| at.max(now)) + self.time_to_earn(cost);
        self.full_at = Some(full_at);
        (full_at - now).saturating_sub(self.time_to_earn(self.rate.burst))
    }

    /// Spends `cost` only if that makes no debt.
    pub fn try_spend(&mut self, cost: u32, now: Instant) -> bool {
        let before = self.full_at;
        let is_affordable = self.spend(cost, now).is_zero();
        if !is_affordable {
            self.full_at = before;
        }
        is_affordable
    }

    fn time_to_earn(&self, amount: u32) -> Duration {
        Duration::from_secs(amount.into()) / self.rate.per_second.max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: Rate = Rate { per_second: 10, burst: 20 };

    #[test]
    fn debt_is_paid_at_the_rate_and_idleness_earns_only_the_burst() {
        let (mut bucket, start) = (Bucket::new(RATE), Instant::now());
        for now in [start, start + Duration::from_secs(1000)] {
            assert_eq!(bucket.spend(20, now), Duration::ZERO);
            assert_eq!(bucket.spend(5, now), Duration::from_millis(500));
        }
    }

    #[test]
    fn a_refusal_costs_nothing() {
        let (mut bucket, now) = (Bucket::new(RATE), Instant::now());
        assert_eq!((0..100).filter(|_| bucket.try_spend(1, now)).count(), 20);
        assert!(bucket.try_spend(1, now + Duration::from_millis(100)));
    }
}
