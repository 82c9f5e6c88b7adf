//! The sky, with its sun, moon, stars and clouds. They travel with the eye, as very far things seem to.

use cairn_room::TimeOfDay;
use glam::{Vec2, Vec3};

use super::camera::Camera;
use super::gl::{Geometry, Gl, Program, QuadIndices};
use super::model::{self, Block};
use super::quality::Quality;
use super::source::shader;
use crate::daylight::Daylight;

const CLOUDS: u16 = 64;
/// Above the eye, and out of any view distance.
const CLOUD_HEIGHT: f32 = 560.0;

pub struct Sky {
    dome: Program,
    cloud: Program,
    clouds: Geometry,
}

impl Sky {
    pub fn new(gl: &Gl, quality: Quality, indices: &QuadIndices) -> Result<Self, String> {
        Ok(Self {
            dome: quality.program(gl, shader!("sky"))?,
            cloud: quality.program(gl, shader!("cloud"))?,
            clouds: model::build(indices, (0..CLOUDS).flat_map(cloud))?,
        })
    }

    /// Comes after everything solid, so that only the pixels left over are worked out.
    pub fn draw(&self, gl: &Gl, camera: &Camera, has_clouds: bool) {
        if has_clouds {
            camera.bind(&self.cloud);
            self.clouds.draw();
        }
        camera.bind(&self.dome).set_matrices("u_from_clip", &[camera.matrix.inverse()]);
        gl.draw_rectangle();
    }
}

/// A slab with smaller ones on and around it, or nothing if that would hide the sun.
fn cloud(number: u16) -> impl Iterator<Item = Block> {
    let mut state = u32::from(number).wrapping_mul(0x9e37_79b9);
    let mut random = move |low: f32, high: f32| {
        state = (state ^ state >> 15).wrapping_mul(0x2c1b_3c6d).wrapping_add(0x297a_2d39);
        low + (high - low) * (state >> 16) as f32 / 65536.0
    };
    // A sunflower's spiral spreads them evenly, with no rows.
    let turn = f32::from(number) * 2.4 + random(-0.2, 0.2);
    let place = Vec2::from_angle(turn) * (f32::from(number) + 0.6).sqrt() * 560.0;
    let base = Vec3::new(place.x, CLOUD_HEIGHT + random(0.0, 260.0), place.y);
    let size = Vec3::new(random(220.0, 460.0), random(36.0, 52.0), random(160.0, 300.0));

    let usual_sun = Daylight::at(TimeOfDay::USUAL.0).slant;
    let puffs = if base.angle_between(usual_sun) < 0.35 { 0 } else { 6 };
    (0..puffs).map(move |puff| match puff {
        0 => Block::plain(base, size),
        _ => {
            let shift = Vec3::new(random(-0.55, 0.55), random(0.2, 1.1), random(-0.55, 0.55));
            let scale = Vec3::new(random(0.35, 0.65), random(0.7, 1.3), random(0.35, 0.65));
            Block::plain(base + size * shift, size * scale)
        }
    })
}
