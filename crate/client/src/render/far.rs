//! The tiles of far terrain, on the GPU.

use cairn_mesher::Face;
use cairn_mesher::far::{FarSurface, TilePos};
use glam::DVec3;

use super::camera::{Camera, Extent};
use super::gl::{Attribute, Geometry, Gl, Program, QuadIndices};
use crate::scene::{Reach, View};

struct Tile {
    at: TilePos,
    geometry: Geometry,
    /// Without its vertices.
    surface: FarSurface,
    extent: Extent,
}

/// What went into a frame.
#[derive(Default)]
pub struct FarDrawn {
    pub quads: u32,
    /// Around each tile that has a lamp.
    pub glows: Vec<Extent>,
}

#[derive(Default)]
pub struct Tiles {
    /// Finest first, which is about nearest first.
    tiles: Vec<Tile>,
    pub reach: Reach,
}

impl Tiles {
    pub fn set(
        &mut self,
        indices: &QuadIndices,
        at: TilePos,
        mut surface: FarSurface,
    ) -> Result<(), String> {
        self.tiles.retain(|tile| tile.at != at);
        if surface.quads() > 0 {
            let vertices = std::mem::take(&mut surface.vertices);
            let geometry = Geometry::new(indices, &[Attribute::Words], &vertices)?;
            let (corner, [bottom, top]) = (at.corner().as_dvec2(), surface.heights.map(f64::from));
            let min = DVec3::new(corner.x, bottom, corner.y);
            let extent = Extent { min, max: (min + f64::from(at.side())).with_y(top) };
            let place = self.tiles.partition_point(|tile| tile.at.level < at.level);
            self.tiles.insert(place, Tile { at, geometry, surface, extent });
        }
        Ok(())
    }

    /// Draws what lies between the two reaches.
    pub fn draw(&self, gl: &Gl, program: &Program, camera: &Camera, view: &View) -> FarDrawn {
        let (eye, centre, near) = (camera.origin, view.centre(), f64::from(self.reach.near));
        // Whole numbers are exact in an `f32`, to well beyond the world's edge.
        program.set("u_cut", (eye - eye.floor()).as_vec3().extend(near as f32));
        let mut drawn = FarDrawn::default();
        for Tile { geometry, surface, extent, .. } in &self.tiles {
            let Extent { min, max } = *extent;
            let nearest = centre.distance(centre.clamp(min, max));
            if nearest > self.reach.far.into() || !camera.may_see(*extent) {
                continue;
            }
            program.set("u_origin", (min.with_y(0.0) - eye.floor()).as_vec3().extend(0.0));
            // Where the regions end, a coarse hill is cut open. Its inside fills what would be a crack.
            let is_cut = nearest < near;
            gl.set_culling(!is_cut);
            let is_seen = |&face: &Face| is_cut || !extent.turns_away(face, eye);
            drawn.quads += geometry
                .draw_parts(&mut Face::ALL.into_iter().filter(is_seen).map(|it| surface.run(it)));
            drawn.glows.extend(surface.is_glowing.then_some(*extent));
        }
        gl.set_culling(true);
        drawn
    }
}
