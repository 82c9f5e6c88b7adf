//! The orbit camera, which needs no pointer lock.
//!
//! It is another way to move the player: their eye hangs at a distance from a pivot, and faces it.
//! So friends see them where they look from, and the view stays as it is when the camera changes.
//!
//! Places in the view are measured from its middle, to the right and up, in halves of its height.

use std::ops::Range;

use cairn_world::COORDINATE_MAX;
use cairn_world::physics::Look;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::scene::Lens;

/// From the eye to the pivot, in voxels. The first is for a view with nothing near in its middle.
const DISTANCE_AT_FIRST: f64 = 16.0;
const DISTANCE_MIN: f64 = 1.5;
/// Far enough to see the largest action whole.
const DISTANCE_MAX: f64 = 320.0;
/// Past this share of the view distance, the fog is too thick to build in.
const CLEAR_SHARE: f64 = 0.875;

/// What the page tells the world worker about the orbit camera. Turns come as for the other one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Orbit {
    /// The camera is on, and the cursor is here.
    Point(DVec2),
    /// Drag what is at the pivot this far across the view.
    Pan(DVec2),
    /// Multiply the distance by this.
    Zoom(f64),
    /// The camera is off.
    End,
}

/// Where an orbit camera hangs.
#[derive(Clone, Copy, Debug)]
pub struct Rig {
    /// What it turns about.
    pub pivot: DVec3,
    /// From the eye to the pivot.
    pub distance: f64,
}

impl Rig {
    /// One with its eye here.
    pub fn at(eye: DVec3, look: Look) -> Self {
        Self { pivot: eye + look.direction() * DISTANCE_AT_FIRST, distance: DISTANCE_AT_FIRST }
    }

    /// Where it sees from.
    pub fn eye(self, look: Look) -> DVec3 {
        self.pivot - look.direction() * self.distance
    }

    /// The distances along a ray from the eye at which voxels show: fog hides all but a ball around
    /// the pivot. It is empty if the ray misses that.
    pub fn clear_span(self, look: Look, lens: Lens, ray: DVec3) -> Range<f64> {
        let radius = f64::from(lens.distance) * CLEAR_SHARE;
        let nearest = self.distance * look.direction().dot(ray);
        let half = (radius.powi(2) - self.distance.powi(2) + nearest.powi(2)).max(0.0).sqrt();
        (nearest - half).max(0.0)..nearest + half
    }

    /// How far to look for something to turn about. Further, a drag would fling the eye away.
    pub fn focus_reach(self) -> f64 {
        (2.0 * self.distance + DISTANCE_AT_FIRST).min(DISTANCE_MAX)
    }

    /// Slides the pivot along the line of sight, and leaves the eye where it is.
    pub fn focus(&mut self, look: Look, distance: f64) {
        let distance = distance.clamp(DISTANCE_MIN, DISTANCE_MAX);
        *self = Self { pivot: self.eye(look) + look.direction() * distance, distance };
    }

    /// Multiplies the distance.
    pub fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance * factor).clamp(DISTANCE_MIN, DISTANCE_MAX);
    }

    /// Moves so that what was at the pivot follows a drag.
    pub fn pan(&mut self, look: Look, lens: Lens, drag: DVec2) {
        self.shift(-aside(look, lens, drag) * self.distance);
    }

    /// Moves the pivot and the eye alike.
    pub fn shift(&mut self, by: DVec3) {
        let edge = DVec3::splat(COORDINATE_MAX.into());
        self.pivot = (self.pivot + by).clamp(-edge, edge);
    }
}

/// From the line of sight to a place in the view, one voxel ahead of the eye.
fn aside(look: Look, lens: Lens, place: DVec2) -> DVec3 {
    let half_height = (f64::from(lens.field_of_view_degrees).to_radians() / 2.0).tan();
    (look.right() * place.x + look.right().cross(look.direction()) * place.y) * half_height
}

/// The direction from the eye through a place in the view.
pub fn through(look: Look, lens: Lens, place: DVec2) -> Look {
    let ray = (look.direction() + aside(look, lens, place)).normalize();
    Look { yaw: (-ray.x).atan2(-ray.z) as f32, pitch: ray.y.atan2(ray.x.hypot(ray.z)) as f32 }
}

#[cfg(test)]
mod tests {
    use cairn_world::physics::PITCH_MAX;

    use super::*;

    const LENS: Lens = Lens {
        distance: 96,
        horizon: 0,
        field_of_view_degrees: 90,
        brightness_percent: 0,
        time: None,
    };

    #[test]
    fn the_top_right_of_a_square_view_is_up_and_to_the_right() {
        let ray = through(Look::default(), LENS, DVec2::ONE).direction();
        assert!(ray.abs_diff_eq(DVec3::new(1.0, 1.0, -1.0).normalize(), 1e-6), "{ray}");
    }

    #[test]
    fn what_was_at_the_pivot_stays_under_a_panning_cursor() {
        for pitch in [-PITCH_MAX, -0.6, 0.0, PITCH_MAX] {
            let (look, drag) = (Look { yaw: 2.0, pitch }, DVec2::new(-0.7, 0.4));
            let mut rig = Rig::at(DVec3::new(1e6, 5.0, -3.0), look);
            let held = rig.pivot;
            rig.pan(look, LENS, drag);
            let ray = through(look, LENS, drag).direction();
            assert!(ray.abs_diff_eq((held - rig.eye(look)).normalize(), 1e-5), "{pitch}");
        }
    }

    #[test]
    fn only_what_is_around_the_pivot_is_clear() {
        let look = Look::default();
        let span = |distance, ray| Rig { pivot: DVec3::ZERO, distance }.clear_span(look, LENS, ray);
        assert_eq!(span(16.0, DVec3::NEG_Z), 0.0..100.0);
        assert_eq!(span(200.0, DVec3::NEG_Z), 116.0..284.0);
        assert!(span(200.0, DVec3::new(0.6, 0.0, -0.8)).is_empty());
    }

    #[test]
    fn focusing_leaves_the_eye_and_zooming_never_passes_the_pivot() {
        let (eye, look) = (DVec3::new(3.0, 4.0, 5.0), Look { yaw: 1.0, pitch: -0.5 });
        let mut rig = Rig::at(eye, look);
        rig.focus(look, 0.0);
        assert!(rig.eye(look).abs_diff_eq(eye, 1e-9));
        for (factor, distance) in [(f64::INFINITY, DISTANCE_MAX), (0.0, DISTANCE_MIN)] {
            rig.zoom(factor);
            assert_eq!(rig.distance, distance);
        }
    }
}
