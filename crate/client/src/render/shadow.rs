//! The sun's depth map, of which only the stale part is ever redrawn.
//!
//! The map is level, and the world is sheared onto it along the sunlight. So its pixels line up
//! with the voxels, and a floor has one depth, which cannot shadow itself.

use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};

use super::camera::{Camera, Extent};
use super::gl::{Gl, Program, Sampler, Size, Target, Texture};
use super::patch::Patch;
use super::quality::Quality;
use crate::daylight::Daylight;

/// The map's centre follows the view's in steps of this many voxels.
const STEP: f64 = 16.0;
/// How far above and below its centre the map reaches.
const HALF_HEIGHT: f32 = 256.0;

pub struct ShadowMap {
    depths: Texture,
    target: Target,
    camera: Camera,
    /// Voxels from the centre to an edge.
    radius: f32,
    stale: Option<Patch>,
}

fn camera(origin: DVec3, daylight: Daylight, radius: f32) -> Camera {
    let shear =
        Vec4::new(-daylight.slant.x / radius, daylight.slant.z / radius, -1.0 / HALF_HEIGHT, 0.0);
    let matrix = Mat4::from_cols(Vec4::X / radius, shear, Vec4::NEG_Y / radius, Vec4::W);
    Camera { origin, matrix, daylight }
}

impl ShadowMap {
    pub fn new(gl: &Gl, quality: Quality) -> Result<Self, String> {
        let size = Size::splat(quality.shadow_side);
        let depths = Texture::depths(gl, size)?;
        let target = Target::new(gl, size)?.with_texture(glow::DEPTH_ATTACHMENT, &depths);
        let radius = size.x as f32 / quality.shadow_pixels_per_voxel as f32 / 2.0;
        let camera = camera(DVec3::ZERO, Daylight::at(0), radius);
        Ok(Self { depths, target, camera, radius, stale: Some(Patch::WHOLE) })
    }

    /// Notes that something in a box has come, gone or moved.
    pub fn invalidate(&mut self, extent: Extent) {
        let patch = Patch::around(&self.camera, extent, Vec2::splat(0.5 / self.radius));
        self.stale = self.stale.into_iter().chain(patch).reduce(Patch::union);
    }

    pub fn invalidate_all(&mut self) {
        self.stale = Some(Patch::WHOLE);
    }

    /// If need be, has `draw` draw through the first camera all that the second sees.
    pub fn refresh(
        &mut self,
        gl: &Gl,
        centre: DVec3,
        daylight: Daylight,
        draw: impl FnOnce(&Camera, &Camera),
    ) {
        let centre = (centre / STEP).round() * STEP;
        if (centre, daylight.slant) != (self.camera.origin, self.camera.daylight.slant) {
            self.camera = camera(centre, daylight, self.radius);
            self.invalidate_all();
        }
        if let Some(patch) = self.stale.take() {
            self.target.bind();
            patch.clip(gl, self.target.size);
            gl.clear_depth();
            draw(&self.camera, &patch.crop(&self.camera));
        }
    }

    /// Lets a bound program, which draws through `camera`, look up shadows.
    pub fn share(&self, program: &Program, camera: &Camera) {
        let shift = Mat4::from_translation(self.camera.relative(camera.origin));
        let to_texture =
            Mat4::from_translation(Vec3::splat(0.5)) * Mat4::from_scale(Vec3::splat(0.5));
        program.set_matrices("u_to_shadow", &[to_texture * self.camera.matrix * shift]);

        let pixel = 1.0 / self.target.size.x as f32;
        let reach = self.radius - STEP as f32;
        program
            .set("u_shadow_scale", Vec4::new(pixel, pixel * 2.0 * self.radius, 1.0 / reach, 0.0));
        self.depths.bind(Sampler::Shadow);
    }
}
