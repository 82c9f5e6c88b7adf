//! Which part of the world a window shows. North is up.

use cairn_world::{Bounds, COORDINATE_MAX};
use glam::DVec2;

use crate::Sheet;

/// In points for each voxel.
const SCALE_MAX: f64 = 32.0;
const WORLD_RADIUS: f64 = COORDINATE_MAX as f64;
/// The least width of a pixel of the map, in points.
const PIXEL_MIN: f64 = 1.25;
/// Along either side of a sheet. In a large window they grow, so that its tiles fit the atlas.
const PIXELS_MAX: f64 = 900.0;

/// A window on the map. A *point* counts from its top left corner, and a *place* is an x and a z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    centre: DVec2,
    scale: f64,
    size: DVec2,
}

impl View {
    /// On the origin, at two points for each voxel.
    pub fn new(size: DVec2) -> Self {
        Self { centre: DVec2::ZERO, scale: 2.0, size: size.max(DVec2::ONE) }
    }

    /// In points.
    pub fn size(self) -> DVec2 {
        self.size
    }

    /// Points for each voxel.
    pub fn scale(self) -> f64 {
        self.scale
    }

    /// Keeps the middle, and the scale.
    pub fn resize(&mut self, size: DVec2) {
        self.size = size.max(DVec2::ONE);
    }

    /// Where a place is shown.
    pub fn point_of(self, place: DVec2) -> DVec2 {
        (place - self.centre) * self.scale + self.size / 2.0
    }

    /// What a point shows.
    pub fn place_at(self, point: DVec2) -> DVec2 {
        (point - self.size / 2.0) / self.scale + self.centre
    }

    /// Puts a place in the middle.
    pub fn centre_on(&mut self, place: DVec2) {
        self.centre = place.clamp(DVec2::splat(-WORLD_RADIUS), DVec2::splat(WORLD_RADIUS));
    }

    /// Moves the map by some points.
    pub fn drag(&mut self, by: DVec2) {
        self.centre_on(self.centre - by / self.scale);
    }

    /// Magnifies around a point, from single voxels out to the whole world.
    pub fn zoom(&mut self, factor: f64, around: DVec2) {
        let place = self.place_at(around);
        let scale_min = self.size.min_element() / (2.2 * WORLD_RADIUS);
        self.scale = (self.scale * factor).clamp(scale_min, SCALE_MAX);
        self.drag(around - self.point_of(place));
    }

    /// Shows all of a box, with a margin.
    pub fn fit(&mut self, bounds: Bounds) {
        let [min, size] =
            [bounds.min().vector(), bounds.size()].map(|it| DVec2::new(it.x.into(), it.z.into()));
        self.zoom((self.size / (size * 1.2 + 32.0)).min_element() / self.scale, self.size / 2.0);
        self.centre_on(min + size / 2.0);
    }

    /// The pixels that cover it.
    pub fn sheet(self) -> Sheet {
        let pixel_min = PIXEL_MIN.max(self.size.max_element() / PIXELS_MAX);
        let level = ((pixel_min / self.scale).ceil() as u32).next_power_of_two().ilog2() as u8;
        // The smallest window could otherwise look past what a number holds.
        let limit = DVec2::splat(64.0 * WORLD_RADIUS);
        let pixel = |point| self.place_at(point).clamp(-limit, limit).floor().as_ivec2() >> level;
        Sheet { level, min: pixel(DVec2::ZERO), max: pixel(self.size) }
    }
}
