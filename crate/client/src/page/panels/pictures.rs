//! Puts pictures that are drawn on the CPU on the page.

use cairn_map::{Pixel, Vista};
use cairn_world::Ground;
use gloo::utils::document;
use wasm_bindgen::{Clamped, JsCast};
use wasm_bindgen_futures::spawn_local;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, ImageData};

use crate::page::dom;

const VISTA_SIZE: [usize; 2] = [192, 120];
/// A column of the highlands takes a millisecond or two.
const COLUMNS_A_TASK: usize = 3;

/// One that is not on the page.
pub fn new_canvas() -> HtmlCanvasElement {
    document().create_element("canvas").expect("that is a tag").unchecked_into()
}

pub fn pen_of(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    Some(canvas.get_context("2d").ok()??.unchecked_into())
}

/// Gives a canvas the size of some rows of pixels, and fills it with them.
pub fn put_pixels(canvas: &HtmlCanvasElement, pixels: &[Pixel], width: usize) {
    canvas.set_width(width as u32);
    canvas.set_height((pixels.len() / width) as u32);
    let image = ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), width as u32);
    if let (Some(pen), Ok(image)) = (pen_of(canvas), image) {
        pen.put_image_data(&image, 0.0, 0.0).ok();
    }
}

/// Has an `img` show a view over a ground, in a moment.
pub fn show_vista(image: &Element, ground: Ground) {
    let (image, canvas, mut vista) = (image.clone(), new_canvas(), Vista::new(ground, VISTA_SIZE));
    spawn_local(async move {
        for column in 0.. {
            if column % COLUMNS_A_TASK == 0 {
                dom::next_task().await;
            }
            if let Some(pixels) = vista.work() {
                put_pixels(&canvas, pixels, VISTA_SIZE[0]);
                break;
            }
        }
        if let Ok(url) = canvas.to_data_url_with_type("image/png") {
            dom::set_attribute(&image, "src", &url);
        }
    });
}
