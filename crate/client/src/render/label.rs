//! Names over heads, drawn pixel for pixel so that they are crisp at any distance.

use cairn_sync::limits::FULL_MESH_MAX;
use glam::{DVec2, DVec3, Vec4, Vec4Swizzles};
use litemap::LiteMap;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::OffscreenCanvasRenderingContext2d;

use super::camera::Camera;
use super::gl::{Gl, Layer, Program, Sampler, Size, Texture};
use super::quality::Quality;
use super::source::shader;
use super::stage::Figure;
use super::{Canvas, avatar};
use crate::labels::place;

// In CSS pixels.
const HEIGHT: f64 = 22.0;
const PADDING: f64 = 9.0;
const DOT_RADIUS: f64 = 4.0;
const TEXT_WIDTH_MAX: f64 = 240.0;
const FONT: &str = "600 13px system-ui, sans-serif";

/// The nearest in view get one, and in a crowd only those that no nearer one covers.
const SHOWN_MAX: usize = 16;
/// Images that are kept, of which those out of use are let go.
const KEPT_MAX: usize = 4 * SHOWN_MAX;

pub struct Labels {
    program: Program,
    /// By name and colour.
    images: LiteMap<(String, u32), (Texture, Size)>,
    /// Pixels of the canvas to a CSS pixel, as the images were made.
    scale: f64,
}

impl Labels {
    pub fn new(gl: &Gl, quality: Quality) -> Result<Self, String> {
        let program = quality.program(gl, shader!("label"))?;
        Ok(Self { program, images: LiteMap::new(), scale: 1.0 })
    }

    /// Labels show through walls, which is how friends find each other.
    pub fn draw(
        &mut self,
        gl: &Gl,
        figures: &[&Figure],
        camera: &Camera,
        (canvas, scale): (Size, f64),
    ) -> Result<(), String> {
        let anchor = |figure: &Figure| figure.avatar.feet + DVec3::Y * (avatar::HEIGHT + 0.1);
        let named = figures.iter().filter(|figure| !figure.avatar.name.is_empty());
        let mut labels: Vec<_> = named
            .map(|figure| (camera.to_clip(anchor(figure)), key(figure)))
            .filter(|(clip, _)| clip.xy().abs().max_element() < 2.0 * clip.w)
            .collect();
        let is_outside = |clip: &Vec4| clip.xy().abs().max_element() > clip.w;
        tiny_sort::stable::sort_by_key(&mut labels, |(it, _)| (is_outside(it), it.w.to_bits()));
        labels.truncate(SHOWN_MAX);
        if std::mem::replace(&mut self.scale, scale) != scale {
            self.images.clear();
        } else if self.images.len() > KEPT_MAX {
            self.images.retain(|key, _| labels.iter().any(|(_, it)| it == key));
        }
        for (_, key) in &labels {
            if !self.images.contains_key(key) {
                let (size, pixels) = letter(&key.0, key.1, scale)
                    .map_err(|error| format!("a name could not be drawn: {error:?}"))?;
                self.images.insert(key.clone(), (Texture::from_rgba(gl, size, &pixels)?, size));
            }
        }

        let (half, is_crowd) = (canvas.as_vec2() / 2.0, figures.len() > FULL_MESH_MAX);
        let mut taken = Vec::new();
        gl.set_layer(Layer::Overlay);
        self.program.bind();
        for (clip, key) in &labels {
            let (texture, size) = &self.images[key];
            let size = size.as_vec2();
            let wanted = ((clip.xy() / clip.w + 1.0) * half - size.with_y(0.0) / 2.0).round();
            let Some(corner) = place((wanted, size), &taken, is_crowd) else { continue };
            taken.push((corner, size));
            self.program.set("u_rectangle", Vec4::from((corner / half - 1.0, size / half)));
            texture.bind(Sampler::Image);
            gl.draw_rectangle();
        }
        Ok(())
    }
}

fn key(figure: &Figure) -> (String, u32) {
    (figure.avatar.name.clone(), figure.avatar.colour)
}

/// A new canvas, to draw text on and read back.
pub fn pen() -> Result<(Canvas, OffscreenCanvasRenderingContext2d), JsValue> {
    let on_page = |_| gloo::utils::document().create_element("canvas").map(JsCast::unchecked_into);
    let canvas = Canvas::new(1, 1).or_else(on_page)?;
    let options = crate::browser::object(&[("willReadFrequently", &true.into())]);
    let pen = canvas.get_context_with_context_options("2d", &options)?.ok_or("no 2D context")?;
    Ok((canvas, pen.unchecked_into()))
}

/// A dark pill with a dot of the player's colour and their name, as RGBA from the top down.
fn letter(name: &str, colour: u32, scale: f64) -> Result<(Size, Vec<u8>), JsValue> {
    let (canvas, pen) = pen()?;
    pen.set_font(FONT);
    let text_x = PADDING + 2.0 * DOT_RADIUS + 6.0;
    let width = text_x + pen.measure_text(name)?.width().min(TEXT_WIDTH_MAX) + PADDING;
    let size = (DVec2::new(width, HEIGHT) * scale).ceil();
    canvas.set_width(size.x as u32);
    canvas.set_height(size.y as u32);
    pen.scale(scale, scale)?;

    let middle = HEIGHT / 2.0;
    let pill = |from_x: f64, to_x: f64, radius: f64, style: &str| {
        let quarter = std::f64::consts::FRAC_PI_2;
        pen.begin_path();
        pen.arc(from_x, middle, radius, quarter, -quarter)?;
        pen.arc(to_x, middle, radius, -quarter, quarter)?;
        pen.set_fill_style_str(style);
        pen.fill();
        Ok::<_, JsValue>(())
    };
    pill(middle, width - middle, middle, "rgba(22, 28, 42, 0.74)")?;
    let dot_x = PADDING + DOT_RADIUS;
    pill(dot_x, dot_x, DOT_RADIUS, &format!("#{:06x}", colour & 0xff_ffff))?;

    // Resizing the canvas reset the font.
    pen.set_font(FONT);
    pen.set_fill_style_str("#fff");
    pen.fill_text_with_max_width(name, text_x, middle + 4.5, TEXT_WIDTH_MAX)?;
    Ok((size.as_ivec2(), pen.get_image_data(0.0, 0.0, size.x, size.y)?.data().0))
}
