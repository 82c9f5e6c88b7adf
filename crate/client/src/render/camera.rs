//! From the world to the screen, without ever putting a large coordinate in an `f32`.

use cairn_world::Face;
use glam::camera::rh::proj::opengl::perspective;
use glam::{BVec3, DVec3, Mat4, Vec3, Vec4};

use super::gl::{Program, Size};
use crate::daylight::Daylight;
use crate::scene::View;

/// Even on a very wide screen, the near plane's corners stay inside the player's body.
pub const NEAR: f32 = 0.08;
/// Beyond the farthest cloud.
const FAR: f32 = 6000.0;

/// A box that is not on the grid.
#[derive(Clone, Copy)]
pub struct Extent {
    pub min: DVec3,
    pub max: DVec3,
}

impl Extent {
    /// Whether every face in it that looks one way has its back to `viewer`.
    pub fn turns_away(&self, face: Face, viewer: DVec3) -> bool {
        match face.is_positive() {
            true => viewer[face.axis()] <= self.min[face.axis()],
            false => viewer[face.axis()] >= self.max[face.axis()],
        }
    }
}

/// Sees the world relative to `origin`, which is subtracted in `f64`.
#[derive(Clone, Copy)]
pub struct Camera {
    pub origin: DVec3,
    /// From relative places to clip space.
    pub matrix: Mat4,
    pub daylight: Daylight,
}

impl Camera {
    /// Sees nothing that is nearer than `near`.
    pub fn of_player(view: &View, canvas: Size, near: f32) -> Self {
        let field_of_view = f32::from(view.lens.field_of_view_degrees).to_radians();
        let lens = perspective(field_of_view, canvas.x as f32 / canvas.y as f32, near, FAR);
        let turn = Mat4::from_rotation_x(-view.look.pitch) * Mat4::from_rotation_y(-view.look.yaw);
        let daylight = Daylight::at(view.lens.time.unwrap_or(view.time).0);
        let daylight = view.liquid.map_or(daylight, |rgb| daylight.under(rgb));
        Self { origin: view.eye, matrix: lens * turn, daylight }
    }

    pub fn relative(&self, point: DVec3) -> Vec3 {
        (point - self.origin).as_vec3()
    }

    pub fn to_clip(self, point: DVec3) -> Vec4 {
        self.matrix * self.relative(point).extend(1.0)
    }

    /// The corners of a box, in clip space.
    pub fn corners(&self, extent: Extent) -> [Vec4; 8] {
        std::array::from_fn(|bits| {
            let is_high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            self.to_clip(DVec3::select(is_high, extent.max, extent.min))
        })
    }

    /// False if the box is wholly beyond one side of the view.
    pub fn may_see(&self, extent: Extent) -> bool {
        let sides_passed = |clip: Vec4| {
            let edge = Vec4::splat(clip.w);
            clip.cmpgt(edge).bitmask() & 7 | (clip.cmplt(-edge).bitmask() & 7) << 3
        };
        self.corners(extent).into_iter().fold(u32::MAX, |all, clip| all & sides_passed(clip)) == 0
    }

    /// Binds a program to draw through this camera.
    pub fn bind<'a>(&self, program: &'a Program) -> &'a Program {
        program
            .bind()
            .set_matrices("u_camera", &[self.matrix])
            .set_matrices("u_day", &self.daylight.uniforms())
            .set("u_sun", self.daylight.slant.normalize().extend(0.0))
    }
}
