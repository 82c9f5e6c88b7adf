//! Draws the text tool's letters with the browser's fonts, which have every script that it shows.

use cairn_tools::Stencil;
use wasm_bindgen::JsValue;

use crate::render::pen;

/// A dot is built if the letters cover this much of it, of 255.
const COVER_MIN: u8 = 112;

/// A [`cairn_room::Scribe`].
pub fn draw(text: &str, size: u16) -> Result<Stencil, String> {
    stencil(text, size.into()).map_err(|_| "this browser cannot draw text here".into())
}

fn stencil(text: &str, size: i32) -> Result<Stencil, JsValue> {
    // A capital is about three quarters of a font's size.
    let ((canvas, pen), font) = (pen()?, format!("600 {}px system-ui, sans-serif", size * 4 / 3));
    pen.set_font(&font);
    let (width, height) = (pen.measure_text(text)?.width() as i32 + 2 * size, 4 * size);
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    // Resizing the canvas reset the font.
    pen.set_font(&font);
    pen.fill_text(text, size.into(), (size * 5 / 2).into())?;
    let pixels = pen.get_image_data(0.0, 0.0, width.into(), height.into())?.data().0;
    Ok(Stencil::new(width, height, |x, y| pixels[4 * (y * width + x) as usize + 3] >= COVER_MIN))
}
