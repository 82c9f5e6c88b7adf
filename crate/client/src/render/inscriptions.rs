//! The words on signs.

use cairn_world::{Block, Shape};
use glam::{DVec3, Vec2, Vec3};
use wasm_bindgen::JsValue;

use super::camera::Camera;
use super::gl::{Gl, Program, Sampler, Size, Texture};
use super::label::pen;
use super::quality::Quality;
use super::source::shader;
use crate::scene::Inscription;

const IMAGE: Size = Size::new(256, 144);
/// Of a board, in voxels.
const BOARD: Vec2 = Vec2::new(1.0, 9.0 / 16.0);

pub struct Inscriptions {
    program: Program,
    shown: Vec<(Inscription, Texture)>,
}

impl Inscriptions {
    pub fn new(gl: &Gl, quality: Quality) -> Result<Self, String> {
        let program = quality.program(gl, shader!("inscription"))?;
        Ok(Self { program, shown: Vec::new() })
    }

    pub fn clear(&mut self) {
        self.shown.clear();
    }

    pub fn set(&mut self, gl: &Gl, inscriptions: Vec<Inscription>) -> Result<(), String> {
        let mut old = std::mem::take(&mut self.shown);
        for it in inscriptions {
            let texture = match old.iter().position(|(known, _)| known.text == it.text) {
                Some(index) => old.swap_remove(index).1,
                None => {
                    let pixels = letter(&it.text)
                        .map_err(|error| format!("a sign could not be drawn: {error:?}"))?;
                    Texture::shrinking(gl, IMAGE, &pixels)?
                }
            };
            self.shown.push((it, texture));
        }
        Ok(())
    }

    pub fn draw(&self, gl: &Gl, camera: &Camera) {
        for (Inscription { at, voxel, .. }, texture) in &self.shown {
            let Some(block @ Block { shape, pose, .. }) = voxel.block() else { continue };
            let ahead = pose.facing.normal().as_vec3();
            let (aside, ahead_share) =
                (f32::from(pose.step) * std::f32::consts::FRAC_PI_8).sin_cos();
            let out = ahead * ahead_share + pose.facing.right().normal().as_vec3() * aside;
            // A board that stands aslant has its corners on the grid, and so is a little off.
            let lift = if pose.step == 0 { 0.006 } else { 0.045 };
            let (depth, height) = if shape == Shape::Sign { (1.0, 11.5) } else { (-6.0, 8.5) };
            let middle = at.vector().as_dvec3() + DVec3::new(0.5, height / 16.0, 0.5);
            let [_, red, green, blue] = block.rgb.to_be_bytes().map(f32::from);
            let ink = if red + 2.0 * green + blue < 440.0 { 0.93 } else { 0.07 };

            let program = camera.bind(&self.program);
            program.set(
                "u_middle",
                (camera.relative(middle) + out * (depth / 16.0 + lift)).extend(ink),
            );
            program.set("u_across", (Vec3::Y.cross(out) * BOARD.x).extend(BOARD.y));
            texture.bind(Sampler::Image);
            gl.draw_rectangle();
        }
    }
}

/// Fewer and shorter lines get larger letters. Only the alpha counts.
fn letter(text: &str) -> Result<Vec<u8>, JsValue> {
    let (canvas, pen) = pen()?;
    canvas.set_width(IMAGE.x as u32);
    canvas.set_height(IMAGE.y as u32);
    let (size, count) = (IMAGE.as_dvec2(), text.lines().count() as f64);
    let (room, set_font) = (size - 20.0, |height: f64| {
        pen.set_font(&format!("600 {}px system-ui, sans-serif", height as u32))
    });
    set_font(100.0);
    let widths = text.lines().filter_map(|line| Some(pen.measure_text(line).ok()?.width()));
    let line_height =
        (room.y / count).min(130.0 * room.x / widths.fold(1.0, f64::max)).clamp(24.0, 60.0);
    set_font(line_height * 0.86);
    pen.set_text_align("center");
    for (line, number) in text.lines().zip(0..) {
        let baseline = size.y / 2.0 + (f64::from(number) - count / 2.0 + 0.8) * line_height;
        pen.fill_text_with_max_width(line, size.x / 2.0, baseline, room.x)?;
    }
    Ok(pen.get_image_data(0.0, 0.0, size.x, size.y)?.data().0)
}
