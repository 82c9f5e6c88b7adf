//! Paints the map on its canvas.

use std::f64::consts::TAU;

use cairn_map::{Pixel, View};
use cairn_world::{Bounds, WorldPos, counted};
use glam::DVec2;
use gloo::utils::window;
use js_sys::Array;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::marks::{Area, Marks, Pin};
use crate::page::dom;
use crate::page::panels::pictures::{new_canvas, pen_of, put_pixels};

const INK: &str = "#10141c";
const UNKNOWN: &str = "#5b6270";
/// Lengths are in points. A smaller area would not be seen.
const AREA_SIDE_MIN: f64 = 8.0;
const NAMED_AREA_WIDTH_MIN: f64 = 48.0;
const RULER_MAX: f64 = 120.0;

pub struct Easel {
    canvas: HtmlCanvasElement,
    /// Has a pixel for each of the map's.
    land: HtmlCanvasElement,
}

impl Easel {
    pub fn new() -> Self {
        Self { canvas: dom::by_id("map-view"), land: new_canvas() }
    }

    pub fn canvas(&self) -> &HtmlCanvasElement {
        &self.canvas
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.canvas.client_width().into(), self.canvas.client_height().into())
    }

    /// Takes the pixels of the view's sheet.
    pub fn set_land(&self, view: View, pixels: &[Pixel]) {
        put_pixels(&self.land, pixels, view.sheet().size().x as usize);
    }

    pub fn paint(&self, view: View, marks: &Marks) -> Option<()> {
        let density = window().device_pixel_ratio().min(2.0);
        // This also clears it, and resets its pen.
        self.canvas.set_width((view.size().x * density) as u32);
        self.canvas.set_height((view.size().y * density) as u32);
        let brush = Brush { pen: pen_of(&self.canvas)?, view };
        let pen = &brush.pen;
        pen.scale(density, density).ok()?;

        let (sheet, bounds) = (view.sheet(), view.sheet().bounds());
        let (corner, size) = brush.rectangle(bounds.min(), bounds.max());
        pen.set_image_smoothing_enabled(size.x / f64::from(sheet.size().x) < 2.0);
        pen.draw_image_with_html_canvas_element_and_dw_and_dh(
            &self.land, corner.x, corner.y, size.x, size.y,
        )
        .ok()?;

        pen.set_font("600 12px system-ui, sans-serif");
        pen.set_text_align("center");
        pen.set_line_join("round");
        brush.veil(marks.unknown());
        marks.areas().for_each(|area| brush.area(area));
        marks.pins().for_each(|pin| brush.pin(pin));
        brush.ruler();
        Some(())
    }
}

struct Brush {
    pen: CanvasRenderingContext2d,
    view: View,
}

impl Brush {
    /// The top left corner and the size of a box.
    fn rectangle(&self, min: WorldPos, max: WorldPos) -> (DVec2, DVec2) {
        let [min, max] = [min, max].map(|at| DVec2::new(at.x.into(), at.z.into()));
        (self.view.point_of(min), (max - min + 1.0) * self.view.scale())
    }

    fn set_stroke(&self, colour: &str, width: f64) {
        self.pen.set_stroke_style_str(colour);
        self.pen.set_line_width(width);
    }

    fn text(&self, text: &str, at: DVec2) {
        self.set_stroke(INK, 3.0);
        self.pen.set_fill_style_str("#fff");
        self.pen.stroke_text(text, at.x, at.y).ok();
        self.pen.fill_text(text, at.x, at.y).ok();
    }

    fn veil(&self, parts: &[Bounds]) {
        self.pen.set_fill_style_str(UNKNOWN);
        for part in parts {
            let (corner, size) = self.rectangle(part.min(), part.max());
            self.pen.fill_rect(corner.x, corner.y, size.x + 1.0, size.y + 1.0);
        }
        if !parts.is_empty() {
            self.text(
                "What is grey has not arrived yet",
                DVec2::new(self.view.size().x / 2.0, 20.0),
            );
        }
    }

    fn area(&self, area: &Area) {
        let (corner, size) = self.rectangle(area.bounds.min(), area.bounds.max());
        let margin = (AREA_SIDE_MIN - size).max(DVec2::splat(4.0)) / 2.0;
        // Dashes along a side of millions of points would take for ever.
        let [min, max] = [corner - margin, corner + size + margin]
            .map(|it| it.clamp(DVec2::splat(-9.0), self.view.size() + 9.0));
        let (pen, size, colour) = (&self.pen, max - min, dom::hex(area.colour));
        self.set_stroke("#10141c80", 3.5);
        pen.stroke_rect(min.x, min.y, size.x, size.y);
        self.set_stroke(&colour, 2.0);
        match &area.owner {
            None => drop(pen.set_line_dash(&Array::of1(&3.into()))),
            Some(_) => {
                pen.set_fill_style_str(&(colour + "28"));
                pen.fill_rect(min.x, min.y, size.x, size.y);
            }
        }
        pen.stroke_rect(min.x, min.y, size.x, size.y);
        pen.set_line_dash(&Array::new()).ok();
        if let Some(owner) = &area.owner
            && size.x >= NAMED_AREA_WIDTH_MIN
            && size.y > 20.0
        {
            self.text(owner, DVec2::new(min.x + size.x / 2.0, min.y.max(0.0) + 15.0));
        }
    }

    /// An arrow for a player, and a dot for a place.
    fn pin(&self, pin: &Pin) {
        let (pen, at) = (&self.pen, self.view.point_of(pin.place()));
        pen.begin_path();
        match pin.yaw.map(|yaw| DVec2::from_angle(-f64::from(yaw))) {
            None => drop(pen.arc(at.x, at.y, 4.5, 0.0, TAU)),
            Some(turn) => {
                for corner in [[0.0, -9.0], [7.0, 8.0], [0.0, 4.0], [-7.0, 8.0]] {
                    let corner = at + turn.rotate(corner.into());
                    pen.line_to(corner.x, corner.y);
                }
            }
        }
        pen.close_path();
        self.set_stroke(INK, 3.0);
        pen.set_fill_style_str(&dom::hex(pin.colour));
        pen.stroke();
        pen.fill();
        // So that a player at a place leaves its name readable.
        self.text(&pin.name, at + DVec2::Y * if pin.yaw.is_some() { -14.0 } else { 21.0 });
    }

    fn ruler(&self) {
        let lengths = (0..8).flat_map(|power| [1, 2, 5].map(|it| it * 10u32.pow(power)));
        let fitting = lengths.take_while(|&it| f64::from(it) * self.view.scale() <= RULER_MAX);
        let voxels = fitting.last().unwrap_or(1);
        let (width, y) = (f64::from(voxels) * self.view.scale(), self.view.size().y - 12.0);
        self.pen.set_text_align("left");
        self.text(&counted(voxels.into(), "voxel"), DVec2::new(12.0, y - 6.0));
        self.pen.stroke_rect(12.0, y, width, 2.0);
        self.pen.fill_rect(12.0, y, width, 2.0);
    }
}
