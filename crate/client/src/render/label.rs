//! Names over heads, drawn pixel for pixel so that they are crisp at any distance.

use glam::{DVec2, DVec3, Vec4, Vec4Swizzles};
use litemap::{Entry, LiteMap};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::OffscreenCanvasRenderingContext2d;

use super::camera::Camera;
use super::gl::{Gl, Layer, Program, Sampler, Size, Texture};
use super::quality::Quality;
use super::source::shader;
use super::stage::Figure;
use super::{Canvas, avatar};

// In CSS pixels.
const HEIGHT: f64 = 22.0;
const PADDING: f64 = 9.0;
const DOT_RADIUS: f64 = 4.0;
const TEXT_WIDTH_MAX: f64 = 240.0;
const FONT: &str = "600 13px system-ui, sans-serif";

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

    /// Has a label ready for each of these, and for nobody else.
    pub fn prepare(&mut self, gl: &Gl, figures: &[Figure], scale: f64) -> Result<(), String> {
        let mut old = std::mem::take(&mut self.images);
        if std::mem::replace(&mut self.scale, scale) != scale {
            old.clear();
        }
        for key in figures.iter().map(key).filter(|(name, _)| !name.is_empty()) {
            if let Some(image) = old.remove(&key) {
                self.images.insert(key, image);
            } else if let Entry::Vacant(entry) = self.images.entry(key) {
                let (name, colour) = entry.key();
                let (size, pixels) = letter(name, *colour, scale)
                    .map_err(|error| format!("a name could not be drawn: {error:?}"))?;
                entry.insert((Texture::from_rgba(gl, size, &pixels)?, size));
            }
        }
        Ok(())
    }

    /// Labels show through walls, which is how friends find each other.
    pub fn draw(&self, gl: &Gl, figures: &[&Figure], camera: &Camera, canvas: Size) {
        let anchor = |figure: &Figure| figure.avatar.feet + DVec3::Y * (avatar::HEIGHT + 0.1);
        let mut labels: Vec<_> = figures
            .iter()
            .filter_map(|figure| {
                Some((camera.to_clip(anchor(figure)), self.images.get(&key(figure))?))
            })
            .filter(|(clip, _)| clip.w > 0.0)
            .collect();
        tiny_sort::stable::sort_by_key(&mut labels, |(clip, _)| {
            std::cmp::Reverse(clip.w.to_bits())
        });

        gl.set_layer(Layer::Overlay);
        self.program.bind();
        for (clip, (texture, size)) in labels {
            let (half, size) = (canvas.as_vec2() / 2.0, size.as_vec2());
            let corner = ((clip.xy() / clip.w + 1.0) * half - size.with_y(0.0) / 2.0).round();
            self.program.set("u_rectangle", Vec4::from((corner / half - 1.0, size / half)));
            texture.bind(Sampler::Image);
            gl.draw_rectangle();
        }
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
