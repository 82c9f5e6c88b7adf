//! Puts pictures of voxels on the page.

use cairn_palette::{PICTURE_SIDE, label, picture};
use cairn_world::Voxel;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlElement, ImageData};

use crate::page::dom;
use crate::page::panels::hotbar::swatch;

const SIDE: u32 = PICTURE_SIDE as u32;

/// A [`Portrayer`](crate::page::panels::hotbar::Portrayer).
pub fn portray(element: &HtmlElement, voxel: Voxel) -> String {
    swatch(element, voxel);
    erase(element);
    let canvas: HtmlCanvasElement = dom::append(element, "canvas", "", "").unchecked_into();
    canvas.set_width(SIDE);
    canvas.set_height(SIDE);
    let pixels = picture(voxel);
    let image = ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), SIDE);
    if let (Ok(Some(context)), Ok(image)) = (canvas.get_context("2d"), image) {
        context.unchecked_into::<CanvasRenderingContext2d>().put_image_data(&image, 0.0, 0.0).ok();
    }
    label(voxel)
}

pub fn erase(element: &Element) {
    if let Ok(Some(old)) = element.query_selector("canvas, .cube") {
        old.remove();
    }
}
