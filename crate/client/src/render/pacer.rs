//! When to draw: never faster than frames are finished, and sparingly when the CPU draws them.

use super::gl::Fence;

/// A browser reports a finished frame late, so a GPU needs some slack to keep its rate.
const GPU_FRAMES_IN_FLIGHT_MAX: usize = 3;
/// In software, new meshes wait until no more have come for this long, or for this long in all.
const MESH_QUIET_MS: f64 = 40.0;
const MESH_WAIT_MS_MAX: f64 = 600.0;
const REST_MS_MAX: f64 = 2000.0;
/// Some drivers never say that a frame is finished, which would freeze the picture.
const FENCE_MS_MAX: f64 = 3000.0;

/// How what should be shown differs from what is, meshes aside.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// The player has moved or turned, and is waiting to see it.
    View,
    /// Avatars or outlines have changed.
    Others,
}

#[derive(Default)]
pub struct Pacer {
    /// Unfinished frames, and when each was begun.
    in_flight: Vec<(Fence, f64)>,
    /// When the first and the last of the meshes that are not on screen came.
    meshes_ms: Option<(f64, f64)>,
    /// A software renderer rests for as long as its last frame took, unless the view changes.
    /// That leaves the CPU to the work of which the frames would only show a part.
    rest_until_ms: f64,
    /// A fence that was given up. Until it passes after all, no other is waited for.
    overdue: Option<Fence>,
}

impl Pacer {
    pub fn handle_mesh(&mut self, now_ms: f64) {
        self.meshes_ms.get_or_insert((now_ms, now_ms)).1 = now_ms;
    }

    pub fn handle_frame(&mut self, fence: Fence, start_ms: f64) {
        self.in_flight.extend(self.overdue.is_none().then_some((fence, start_ms)));
        self.meshes_ms = None;
    }

    /// Whether to draw now.
    pub fn is_due(&mut self, change: Option<Change>, is_software: bool, now_ms: f64) -> bool {
        for (_, start_ms) in self.in_flight.extract_if(.., |(fence, _)| fence.is_passed()) {
            self.rest_until_ms = now_ms + (now_ms - start_ms).min(REST_MS_MAX);
        }
        self.overdue.take_if(|fence| fence.is_passed());
        if self.in_flight.first().is_some_and(|(_, start_ms)| now_ms - start_ms > FENCE_MS_MAX) {
            self.overdue = self.in_flight.drain(..).next().map(|(fence, _)| fence);
        }
        if !is_software {
            let is_stale = change.is_some() || self.meshes_ms.is_some();
            return is_stale && self.in_flight.len() < GPU_FRAMES_IN_FLIGHT_MAX;
        }
        let are_meshes_ripe = self.meshes_ms.is_some_and(|(first_ms, last_ms)| {
            now_ms - last_ms >= MESH_QUIET_MS || now_ms - first_ms >= MESH_WAIT_MS_MAX
        });
        let is_rested = now_ms >= self.rest_until_ms;
        self.in_flight.is_empty()
            && (change == Some(Change::View) || is_rested && (change.is_some() || are_meshes_ripe))
    }

    /// Whether a mesh is still to be drawn, or a frame to be finished.
    pub fn is_busy(&self) -> bool {
        self.meshes_ms.is_some() || !self.in_flight.is_empty()
    }
}
