//! Lowers the picture's quality while frames are late, and raises it again when there is time.

/// Each step of thrift draws about half the pixels of the one before.
pub const THRIFT_MAX: u8 = 3;

/// Frames are judged in runs, by their median, so that one stall changes nothing.
const RUN: usize = 15;
/// Slower than the 30 a second to which a phone that saves power keeps by choice.
const LATE_MS: f64 = 40.0;
const EASY_MS: f64 = 20.0;
/// Some ten seconds of movement.
const EASY_RUNS_MIN: u32 = 40;

/// Tell it the time between frames that were drawn one after the other.
#[derive(Debug, Default)]
pub struct Governor {
    thrift: u8,
    frames: usize,
    late: usize,
    easy: usize,
    easy_runs: u32,
    /// Each doubles the wait for the next, or a GPU on the edge would go up and down for ever.
    rises: u32,
}

impl Governor {
    /// From 0 for the best picture to [`THRIFT_MAX`].
    pub fn thrift(&self) -> u8 {
        self.thrift
    }

    /// Takes one interval.
    pub fn handle_frame(&mut self, after_ms: f64) {
        self.frames += 1;
        self.late += usize::from(after_ms > LATE_MS);
        self.easy += usize::from(after_ms < EASY_MS);
        if self.frames < RUN {
            return;
        }
        self.easy_runs = if self.easy > RUN / 2 { self.easy_runs + 1 } else { 0 };
        if self.late > RUN / 2 {
            self.thrift = THRIFT_MAX.min(self.thrift + 1);
        } else if self.thrift > 0 && self.easy_runs >= EASY_RUNS_MIN << self.rises.min(16) {
            (self.thrift, self.easy_runs, self.rises) = (self.thrift - 1, 0, self.rises + 1);
        }
        (self.frames, self.late, self.easy) = (0, 0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often the quality changed, for a GPU that takes this long at each thrift.
    fn run(governor: &mut Governor, frames: usize, cost_ms: [f64; 4]) -> usize {
        let has_changed = |_: &usize| {
            let before = governor.thrift();
            governor.handle_frame(cost_ms[usize::from(before)]);
            governor.thrift() != before
        };
        (0..frames).filter(has_changed).count()
    }

    #[test]
    fn it_goes_down_as_far_as_it_must_and_comes_back() {
        let mut governor = Governor::default();
        run(&mut governor, 100, [120.0, 60.0, 30.0, 16.0]);
        assert_eq!(governor.thrift(), 2);
        run(&mut governor, 2000, [16.0; 4]);
        assert_eq!(governor.thrift(), 0);
    }

    #[test]
    fn stalls_and_a_steady_thirty_a_second_change_nothing() {
        let mut governor = Governor::default();
        (0..1000)
            .for_each(|frame| governor.handle_frame(if frame % 5 == 0 { 900.0 } else { 33.4 }));
        assert_eq!(governor.thrift(), 0);
    }

    #[test]
    fn a_gpu_on_the_edge_settles() {
        let an_hour = 60 * 60 * 60;
        assert!(run(&mut Governor::default(), an_hour, [45.0, 17.0, 17.0, 17.0]) < 20);
    }
}
