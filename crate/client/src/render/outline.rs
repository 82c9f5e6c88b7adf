//! Boxes drawn by their edges: targets, selections, ghosts' frames and claims; and handles and rings.

use cairn_world::contact::Span;
use cairn_world::{Bounds, Face};
use glam::{Vec3, Vec4};

use super::camera::{Camera, Extent};
use super::gl::{Geometry, Gl, Layer, Program, QuadIndices};
use super::model::{self, Block};
use super::quality::Quality;
use super::source::shader;
use crate::scene::{HANDLE_RADIANS, OWN_GHOST, OWN_SELECTION, Outline, Style, View, handle_place};

const OWN_TARGET: u32 = 0xff_ffff;
/// A box is this much larger than its voxels, or their faces would flicker through it.
const CLEARANCE: f32 = 0.012;
/// Depths are coarser far away, so the clearance grows by this much for each voxel of distance.
const CLEARANCE_PER_VOXEL: f32 = 0.001;

pub struct Outlines {
    program: Program,
    cube: Geometry,
}

impl Outlines {
    pub fn new(gl: &Gl, quality: Quality, indices: &QuadIndices) -> Result<Self, String> {
        Ok(Self {
            program: quality.program(gl, shader!("outline"))?,
            cube: model::build(indices, [Block::plain(Vec3::ZERO, Vec3::ONE)].into_iter())?,
        })
    }

    /// Draws `others`, and the view's own over them, on a canvas that is `height` pixels high.
    pub fn draw(&self, gl: &Gl, others: &[Outline], view: &View, camera: &Camera, height: f32) {
        let (program, mut all) = (camera.bind(&self.program), Vec::new());
        for &Outline { bounds, colour, style } in others {
            let [min, max] = span(bounds);
            match style {
                Style::Handles(lit) => all.extend(Face::ALL.map(|face| {
                    let (middle, is_lit) = (handle_place(bounds, face), lit == Some(face));
                    let half = middle.distance(view.eye)
                        * HANDLE_RADIANS
                        * if is_lit { 0.42 } else { 0.26 };
                    (
                        Some([middle - half, middle + half]),
                        if is_lit { OWN_TARGET } else { colour },
                        style,
                    )
                })),
                Style::Ring => all.push((Some([min.with_y(max.y), max]), colour, style)),
                _ => all.push((Some([min, max]), colour, style)),
            }
        }
        all.extend(own(view));
        for (span, colour, style) in all {
            let Some([min, max]) = span else { continue };
            let (extent, size) = (Extent { min, max }, max - min);
            if style != Style::Frame && !view.reaches(min, max) || !camera.may_see(extent) {
                continue;
            }
            let (tint, line, layer) = match style {
                Style::Target | Style::Selection => (0.1, 0.0, Layer::Translucent),
                Style::Frame => (0.02, 0.0, Layer::Translucent),
                Style::Claim => (0.0, 1.0, Layer::Translucent),
                Style::Handles(_) => (0.8, 0.0, Layer::Overlay),
                Style::Ring => (0.0, 2.0, Layer::Overlay),
            };
            gl.set_layer(layer);
            let [_, rgb @ ..] = colour.to_be_bytes().map(f32::from);
            program
                .set("u_centre", camera.relative(min + size / 2.0).extend(height))
                .set("u_ink", (Vec3::from(rgb) / 255.0).extend(tint));
            let away = view.eye.distance(view.eye.clamp(extent.min, extent.max)) as f32;
            let size = size.as_vec3() + CLEARANCE.max(away * CLEARANCE_PER_VOXEL);
            // Drawn inside out as well, a box shows its far edges, and shows from within.
            for side in [-1.0, 1.0]
                .into_iter()
                .skip(usize::from(style == Style::Target || layer == Layer::Overlay))
            {
                program.set("u_size", Vec4::from((size * side, line)));
                self.cube.draw();
            }
        }
    }
}

fn span(bounds: Bounds) -> Span {
    [bounds.min().vector().as_dvec3(), bounds.max().vector().as_dvec3() + 1.0]
}

fn own(view: &View) -> [(Option<Span>, u32, Style); 3] {
    [
        (view.target, OWN_TARGET, Style::Target),
        (view.selection.map(span), OWN_SELECTION, Style::Selection),
        (view.frame.map(span), OWN_GHOST, Style::Frame),
    ]
}
