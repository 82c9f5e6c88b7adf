//! Rectangles of a camera's picture, so that only part of it need be drawn.

use glam::{Mat4, Vec2, Vec4Swizzles};

use super::camera::{Camera, Extent};
use super::gl::{Gl, Size};

/// Part of a picture that runs from -1 to 1 each way. It is never empty.
#[derive(Clone, Copy)]
pub struct Patch {
    min: Vec2,
    max: Vec2,
}

impl Patch {
    pub const WHOLE: Self = Self { min: Vec2::NEG_ONE, max: Vec2::ONE };

    /// What a box may cover, with a margin. `None` if that is out of the picture.
    pub fn around(camera: &Camera, extent: Extent, margin: Vec2) -> Option<Self> {
        let corners = camera.corners(extent);
        if corners.iter().any(|clip| clip.w <= 0.0) {
            return camera.may_see(extent).then_some(Self::WHOLE);
        }
        let points = corners.map(|clip| clip.xy() / clip.w);
        let min = (points.into_iter().reduce(Vec2::min)? - margin).max(Vec2::NEG_ONE);
        let max = (points.into_iter().reduce(Vec2::max)? + margin).min(Vec2::ONE);
        min.cmplt(max).all().then_some(Self { min, max })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Confines drawing to the pixels of this patch, on a target of `size`.
    pub fn clip(self, gl: &Gl, size: Size) {
        let pixel = |point: Vec2| ((point + 1.0) / 2.0 * size.as_vec2()).round().as_ivec2();
        gl.clip(pixel(self.min), pixel(self.max) - pixel(self.min));
    }

    /// The camera that sees only this patch.
    pub fn crop(self, camera: &Camera) -> Camera {
        let zoom = Mat4::from_scale((2.0 / (self.max - self.min)).extend(1.0));
        let shift = Mat4::from_translation(-self.min.midpoint(self.max).extend(0.0));
        Camera { matrix: zoom * shift * camera.matrix, ..*camera }
    }
}
