//! What the renderer would draw of a model, sorted by what it looks like.

use std::collections::BTreeMap;

use cairn_mesher::pattern::{self, Finish, Tile};
use cairn_mesher::{Mesher, Quad};
use cairn_world::{Face, Kind, Model};
use glam::{IVec3, Vec2, Vec3};

use super::{Stage, TRIANGLES};
use crate::Error;

/// Each is a call to the GPU, and may have a texture. Faces that come after them share two more.
const MATERIALS_MAX: usize = 1024;
/// How opaque glass is.
pub const GLASS_ALPHA: f32 = 0.5;

/// A quad, or a triangle with two corners alike.
pub struct Patch {
    /// In voxels from the middle of the model's base, and anticlockwise as seen from outside.
    pub corners: [Vec3; 4],
    face: Face,
    pub finish: Finish,
}

impl Patch {
    /// Which corners each of its triangles has.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        [[0, 1, 2], [0, 2, 3]].into_iter().filter(|&it| self.normal_of(it) != Vec3::ZERO)
    }

    pub fn normal(&self) -> Vec3 {
        self.triangles().next().map_or(Vec3::Y, |it| self.normal_of(it))
    }

    fn normal_of(&self, triangle: [usize; 3]) -> Vec3 {
        let [a, b, c] = triangle.map(|corner| self.corners[corner]);
        (b - a).cross(c - a).normalize_or_zero()
    }

    /// Where a corner is on its tile, which repeats, from the top left.
    pub fn uv(&self, corner: Vec3) -> Vec2 {
        let mut along = self.face.plane().map(|axis| corner[axis]);
        if self.finish.is_turned {
            along.reverse();
        }
        Vec2::new(along[0], -along[1]) / pattern::VOXELS as f32
    }
}

/// The faces of one material.
pub struct Coat {
    pub kind: Kind,
    pub tile: Option<Tile>,
    /// `None` if each face has its own.
    pub rgb: Option<u32>,
    pub patches: Vec<Patch>,
}

impl Coat {
    /// One word, which no other has.
    pub fn name(&self) -> String {
        let kind = match self.kind {
            Kind::Glass => "glass",
            Kind::Glowing => "glowing",
            _ => "matte",
        };
        let colour = self.rgb.map_or("mixed".into(), |rgb| format!("{rgb:06x}"));
        let words = [self.tile.map(Tile::name), Some(kind), Some(&colour)];
        words.into_iter().flatten().collect::<Vec<_>>().join("_")
    }

    /// The pixels of its tile in its colour, in rows from the top.
    pub fn pixels(&self) -> Option<impl Iterator<Item = [u8; 3]>> {
        let (tile, rgb) = self.tile.zip(self.rgb)?;
        let row = move |y| (0..pattern::SIDE).map(move |x| pattern::tint(tile.texel(x, y), rgb));
        Some((0..pattern::SIDE).rev().flat_map(row))
    }
}

pub fn coats(
    model: &Model,
    notes: &mut Vec<String>,
    progress: &mut dyn FnMut(f32),
) -> Result<Vec<Coat>, Error> {
    let Stage { world, regions, size } = Stage::new(model)?;
    let (mut mesher, mut coats, mut count) = (Mesher::default(), BTreeMap::new(), 0);
    for (done, &region) in regions.iter().enumerate() {
        let mesh = mesher.mesh(&world, region);
        count += 2 * (mesh.opaque.len() + mesh.glass.len() + mesh.facets.len()) as u64;
        TRIANGLES.check(count)?;
        let origin = region.bounds().min().vector() - size / 2 * IVec3::new(1, 0, 1);
        let vector = |at: [u8; 3]| Vec3::from(at.map(f32::from));
        let quads =
            mesh.opaque.iter().chain(&mesh.glass).map(|quad @ &Quad { face, voxel, .. }| {
                let corners = face.winding().map(|corner| (origin + quad.corner(corner)).as_vec3());
                Patch { corners, face, finish: Finish::of(voxel, face) }
            });
        let facets = mesh.facets.iter().map(|it| Patch {
            corners: it
                .corners
                .map(|corner| origin.as_vec3() + vector(it.at) + vector(corner) / 16.0),
            face: it.face,
            finish: it.finish,
        });
        for patch in quads.chain(facets).filter(|it| it.triangles().next().is_some()) {
            let Finish { mut kind, mut tile, rgb, .. } = patch.finish;
            let mut rgb = Some(rgb);
            if coats.len() >= MATERIALS_MAX && !coats.contains_key(&(kind as u8, tile, rgb)) {
                (kind, tile, rgb) =
                    (if kind == Kind::Glass { kind } else { Kind::Matte }, None, None);
            }
            let new = || Coat { kind, tile, rgb, patches: Vec::new() };
            coats.entry((kind as u8, tile, rgb)).or_insert_with(new).patches.push(patch);
        }
        progress(0.7 * done as f32 / regions.len() as f32);
    }
    if coats.len() > MATERIALS_MAX {
        notes.push(format!(
            "Beyond the first {MATERIALS_MAX} materials, faces have vertex colours, with no pattern or glow."
        ));
    }
    Ok(coats.into_values().collect())
}
