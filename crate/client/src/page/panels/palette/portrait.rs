//! Puts pictures of voxels on the page.

use cairn_palette::{PICTURE_SIDE, label, picture};
use cairn_world::Voxel;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use crate::page::dom;
use crate::page::panels::hotbar::swatch;
use crate::page::panels::pictures::put_pixels;

/// A [`Portrayer`](crate::page::panels::hotbar::Portrayer).
pub fn portray(element: &HtmlElement, voxel: Voxel) -> String {
    swatch(element, voxel);
    erase(element);
    put_pixels(
        dom::append(element, "canvas", "", "").unchecked_ref(),
        &picture(voxel),
        PICTURE_SIDE,
    );
    label(voxel)
}

pub fn erase(element: &Element) {
    if let Ok(Some(old)) = element.query_selector("canvas, .cube") {
        old.remove();
    }
}
