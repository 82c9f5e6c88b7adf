//! Smooth motion from news that comes in steps.

use std::ops::{Add, Mul, Sub};

/// A value that moves steadily from wherever it is to the last one heard of, and then rests
/// exactly there. An exponential ease would never arrive, and so never let drawing stop.
#[derive(Clone, Copy)]
pub struct Glide<T> {
    from: T,
    to: T,
    start_ms: f64,
    duration_ms: f64,
}

impl<T: Copy + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Glide<T> {
    pub fn new(value: T, duration_ms: f64) -> Self {
        Self { from: value, to: value, start_ms: f64::NEG_INFINITY, duration_ms }
    }

    pub fn aim(&mut self, to: T, now_ms: f64) {
        self.aim_within(to, self.duration_ms, now_ms);
    }

    /// The same, in a time of its own.
    pub fn aim_within(&mut self, to: T, duration_ms: f64, now_ms: f64) {
        if to != self.to {
            *self = Self { from: self.at(now_ms), to, start_ms: now_ms, duration_ms };
        }
    }

    /// Goes there at once.
    pub fn jump(&mut self, to: T) {
        *self = Self::new(to, self.duration_ms);
    }

    pub fn at(&self, now_ms: f64) -> T {
        match now_ms - self.start_ms {
            elapsed_ms if elapsed_ms >= self.duration_ms => self.to,
            elapsed_ms => self.from + (self.to - self.from) * (elapsed_ms / self.duration_ms),
        }
    }

    pub fn goal(&self) -> T {
        self.to
    }

    pub fn is_moving(&self, now_ms: f64) -> bool {
        now_ms - self.start_ms < self.duration_ms
    }
}
