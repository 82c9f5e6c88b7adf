//! When to draw: never faster than frames are finished, and sparingly when the CPU draws them.

/// A browser reports a finished frame late, so a GPU needs some slack to keep its rate.
const GPU_FRAMES_IN_FLIGHT_MAX: usize = 3;
/// In software, new meshes wait until no more have come for this long, or for this long in all.
const MESH_QUIET_MS: f64 = 40.0;
const MESH_WAIT_MS_MAX: f64 = 600.0;
const REST_MS_MAX: f64 = 2000.0;
/// WebKit calls any renderer a GPU. One whose last two frames were this late is paced as software.
const SLOW_MS: f64 = 250.0;
/// Some drivers never say that a frame is finished, which would freeze the picture for good. It is
/// long, since software on a busy machine takes many seconds, and would be buried in frames.
const FENCE_MS_MAX: f64 = 20_000.0;

/// How what should be shown differs from what is, meshes aside.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// The player has moved or turned, and is waiting to see it.
    View,
    /// Avatars or outlines have changed.
    Others,
}

/// Tell it of meshes and frames, and ask it before each frame. An `F` is a frame's fence.
pub struct Pacer<F> {
    is_passed: fn(&F) -> bool,
    /// Unfinished frames, and when each was begun.
    in_flight: Vec<(F, f64)>,
    /// One that was given up. Until it passes after all, no other is waited for.
    overdue: Option<(F, f64)>,
    /// How long the last finished frame took, and the one before it.
    took_ms: [f64; 2],
    /// When the first and the last of the meshes that are not on screen came.
    meshes_ms: Option<(f64, f64)>,
    /// When the last frame was found to be finished.
    finished_ms: f64,
}

impl<F> Pacer<F> {
    /// `is_passed` says whether a frame is finished.
    pub fn new(is_passed: fn(&F) -> bool) -> Self {
        let (in_flight, overdue, took_ms, meshes_ms, finished_ms) = Default::default();
        Self { is_passed, in_flight, overdue, took_ms, meshes_ms, finished_ms }
    }

    /// A mesh has come.
    pub fn handle_mesh(&mut self, now_ms: f64) {
        self.meshes_ms.get_or_insert((now_ms, now_ms)).1 = now_ms;
    }

    /// A frame has been submitted.
    pub fn handle_frame(&mut self, fence: F, start_ms: f64) {
        self.in_flight.extend(self.overdue.is_none().then_some((fence, start_ms)));
        self.meshes_ms = None;
    }

    /// Whether to draw now.
    pub fn is_due(&mut self, change: Option<Change>, is_software: bool, now_ms: f64) -> bool {
        self.check_fences(now_ms);
        if !is_software && self.took_ms.iter().any(|&ms| ms < SLOW_MS) {
            let is_stale = change.is_some() || self.meshes_ms.is_some();
            return is_stale && self.in_flight.len() < GPU_FRAMES_IN_FLIGHT_MAX;
        }
        let are_meshes_ripe = self.meshes_ms.is_some_and(|(first_ms, last_ms)| {
            now_ms - last_ms >= MESH_QUIET_MS || now_ms - first_ms >= MESH_WAIT_MS_MAX
        });
        // Resting for as long as a frame takes leaves the CPU to the work that it would show a part of.
        let is_rested = now_ms - self.finished_ms >= self.took_ms[0].min(REST_MS_MAX);
        self.in_flight.is_empty()
            && (change == Some(Change::View) || is_rested && (change.is_some() || are_meshes_ripe))
    }

    /// Whether a mesh is still to be drawn, or a frame to be finished.
    pub fn is_busy(&self) -> bool {
        self.meshes_ms.is_some() || !self.in_flight.is_empty()
    }

    fn check_fences(&mut self, now_ms: f64) {
        let is_passed = |(fence, _): &mut (F, f64)| (self.is_passed)(fence);
        let passed = self.in_flight.extract_if(.., is_passed);
        // One look counts once: a tab that was hidden finds all its frames late.
        if let Some((_, start_ms)) = passed.chain(self.overdue.take_if(is_passed)).last() {
            self.took_ms = [now_ms - start_ms, self.took_ms[0]];
            self.finished_ms = now_ms;
        }
        // A frame's time in the queue, behind one that did finish, does not count.
        let is_overdue = |it: &(F, f64)| now_ms - it.1.max(self.finished_ms) > FENCE_MS_MAX;
        if self.in_flight.first().is_some_and(is_overdue) {
            self.overdue = self.in_flight.drain(..).next();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::collections::VecDeque;
    use std::rc::Rc;

    use super::*;

    /// Runs a renderer for a minute, with a new mesh every 20 ms. Gives how many frames it was sent,
    /// and how many of those it has finished.
    fn run(frame_ms: f64, change: Option<Change>, is_software: bool) -> (usize, usize) {
        let mut pacer = Pacer::new(|fence: &Rc<Cell<bool>>| fence.get());
        let (mut queue, mut sent) = (VecDeque::<(Rc<Cell<bool>>, f64)>::new(), 0);
        for now_ms in (0..3000).map(|tick| f64::from(tick) * 20.0) {
            while let Some((fence, _)) = queue.pop_front_if(|it| it.1 <= now_ms) {
                fence.set(true);
            }
            pacer.handle_mesh(now_ms);
            if pacer.is_due(change, is_software, now_ms) {
                let (fence, begun_ms) = (Rc::default(), queue.back().map_or(now_ms, |it| it.1));
                pacer.handle_frame(Rc::clone(&fence), now_ms);
                queue.push_back((fence, begun_ms + frame_ms));
                sent += 1;
            }
        }
        (sent, sent - queue.len())
    }

    #[test]
    fn a_gpu_shows_each_mesh_at_once() {
        assert_eq!(run(10.0, None, false).0, 3000);
    }

    #[test]
    fn a_slow_one_rests_as_software_does_unless_the_view_changes() {
        assert!((55..65).contains(&run(500.0, None, false).1));
        assert!(run(500.0, Some(Change::View), false).1 > 110);
    }

    #[test]
    fn one_that_takes_seconds_is_not_buried_in_frames() {
        for (frame_ms, is_software) in [(2000.0, false), (8000.0, false), (8000.0, true)] {
            let (sent, finished) = run(frame_ms, Some(Change::View), is_software);
            assert!(sent <= finished + 1, "{sent} against {finished}");
        }
    }

    #[test]
    fn a_tab_that_was_hidden_draws_at_once() {
        let mut pacer = Pacer::new(|()| true);
        (0..3).for_each(|_| pacer.handle_frame((), 0.0));
        assert!(pacer.is_due(Some(Change::Others), false, 60_000.0));
    }

    #[test]
    fn fences_that_never_pass_are_given_up() {
        assert!(run(f64::INFINITY, Some(Change::View), false).0 > 1900);
    }
}
