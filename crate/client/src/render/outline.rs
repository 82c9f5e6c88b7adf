//! Boxes drawn by their edges: targets, selections, pastes and claims.

use cairn_world::Bounds;
use cairn_world::contact::Span;
use glam::{Vec3, Vec4};

use super::camera::{Camera, Extent};
use super::gl::{Geometry, Gl, Program, QuadIndices};
use super::model::{self, Block};
use super::quality::Quality;
use super::source::shader;
use crate::scene::{Outline, Style, View};

const OWN_TARGET: u32 = 0xff_ffff;
const OWN_SELECTION: u32 = 0xff_c452;
const OWN_PASTE: u32 = 0x80_d9ff;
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
    pub fn draw(&self, others: &[Outline], view: &View, camera: &Camera, height: f32) {
        let program = camera.bind(&self.program);
        let others = others.iter().map(|it| (Some(span(it.bounds)), it.colour, it.style));
        for (span, colour, style) in others.chain(own(view)) {
            let Some([min, max]) = span else { continue };
            let (extent, size) = (Extent { min, max }, max - min);
            if !view.reaches(extent.min, extent.max) || !camera.may_see(extent) {
                continue;
            }
            let tint = match style {
                Style::Target | Style::Selection => 0.1,
                Style::Paste => 0.04,
                Style::Claim => 0.0,
            };
            let [_, rgb @ ..] = colour.to_be_bytes().map(f32::from);
            program
                .set("u_centre", camera.relative(min + size / 2.0).extend(height))
                .set("u_ink", (Vec3::from(rgb) / 255.0).extend(tint));
            let away = view.eye.distance(view.eye.clamp(extent.min, extent.max)) as f32;
            let size = size.as_vec3() + CLEARANCE.max(away * CLEARANCE_PER_VOXEL);
            // Drawn inside out as well, a box shows its far edges, and shows from within.
            for side in [-1.0, 1.0].into_iter().skip(usize::from(style == Style::Target)) {
                program.set("u_size", Vec4::from((size * side, f32::from(style == Style::Claim))));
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
        (view.paste.map(span), OWN_PASTE, Style::Paste),
    ]
}
