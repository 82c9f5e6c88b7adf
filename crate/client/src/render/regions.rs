//! The meshes of regions, on the GPU.

use std::collections::BTreeMap;
use std::ops::Range;

use cairn_mesher::{Face, Mesh, Quad};
use cairn_world::RegionPos;
use glam::{DVec3, IVec3};

use super::camera::{Camera, Extent};
use super::gl::{Attribute, Geometry, Program, QuadIndices};

/// The shader's patterns repeat after this many voxels.
const PATTERN_PERIOD: i32 = 256;

/// The two parts of a mesh.
#[derive(Clone, Copy)]
pub enum Surface {
    Opaque,
    Glass,
}

pub struct Region {
    geometry: Geometry,
    origin: IVec3,
    /// Where the quads of each face begin, opaque and then glass, and where the last ends.
    starts: [u32; 13],
    pub extent: Extent,
    /// Around the glowing quads, if there are any.
    pub glow: Option<Extent>,
}

impl Region {
    /// `None` if the mesh is empty.
    fn new(indices: &QuadIndices, at: RegionPos, mesh: &Mesh) -> Result<Option<Self>, String> {
        let origin = at.bounds().min().vector();
        let quads = || mesh.opaque.iter().chain(mesh.glass.iter());
        let Some(extent) = extent_of(quads(), origin) else { return Ok(None) };
        let glow = extent_of(quads().filter(|quad| quad.is_glowing), origin);

        let mut starts = [0; 13];
        let mut vertices = Vec::with_capacity(mesh.opaque.len() + mesh.glass.len());
        for (index, quad) in quads().enumerate() {
            starts[1 + quad.face as usize + if index < mesh.opaque.len() { 0 } else { 6 }] += 1;
            vertices.push(vertices_of(quad));
        }
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let bytes = vertices.as_flattened().as_flattened();
        let geometry = Geometry::new(indices, &[Attribute::Bytes; 2], bytes)?;
        Ok(Some(Self { geometry, origin, starts, extent, glow }))
    }

    /// Draws the faces that may be turned toward `viewer`. Returns how many quads that was.
    pub fn draw(&self, surface: Surface, program: &Program, camera: &Camera, viewer: DVec3) -> u32 {
        let mut runs: Vec<Range<u32>> = Vec::new();
        for face in Face::ALL {
            let is_turned_away = match face.is_positive() {
                true => viewer[face.axis()] <= self.extent.min[face.axis()],
                false => viewer[face.axis()] >= self.extent.max[face.axis()],
            };
            let group = surface as usize * Face::ALL.len() + face as usize;
            let quads = self.starts[group]..self.starts[group + 1];
            match runs.last_mut() {
                _ if is_turned_away || quads.is_empty() => {}
                Some(run) if run.end == quads.start => run.end = quads.end,
                _ => runs.push(quads),
            }
        }
        if !runs.is_empty() {
            program.set("u_origin", camera.relative(self.origin.as_dvec3()).extend(0.0));
            program.set("u_pattern", (self.origin & (PATTERN_PERIOD - 1)).as_vec3().extend(0.0));
        }
        runs.iter().for_each(|run| self.geometry.draw_part(run.clone()));
        runs.iter().map(|run| run.len() as u32).sum()
    }
}

fn extent_of(quads: impl Iterator<Item = Quad>, origin: IVec3) -> Option<Extent> {
    let corner = |quad: Quad, corner| origin + IVec3::from(quad.corner(corner).map(i32::from));
    let spans = quads.map(|quad| (corner(quad, 0), corner(quad, 3)));
    let (min, max) = spans.reduce(|all, span| (all.0.min(span.0), all.1.max(span.1)))?;
    Some(Extent { min: min.as_dvec3(), max: max.as_dvec3() })
}

/// In the layout that `shaders/voxel.glsl` reads.
fn vertices_of(quad: Quad) -> [[u8; 8]; 4] {
    let mut corners = quad.face.winding();
    // Cut along the lighter diagonal, or a corner's shade would streak across the face.
    let shade = corners.map(|corner| quad.occlusion[corner]);
    if shade[0] + shade[2] > shade[1] + shade[3] {
        corners.rotate_left(1);
    }
    let [_, red, green, blue] = quad.rgb.to_be_bytes();
    corners.map(|corner| {
        let [x, y, z] = quad.corner(corner);
        let form = quad.face as u8 | (corner as u8) << 3 | quad.occlusion[corner] << 5;
        [x, y, z, form, red, green, blue, quad.is_glowing.into()]
    })
}

#[derive(Default)]
pub struct Regions(BTreeMap<RegionPos, Region>);

impl Regions {
    /// Replaces a region's mesh. Returns where the old and the new one lie.
    pub fn set(
        &mut self,
        indices: &QuadIndices,
        at: RegionPos,
        mesh: &Mesh,
    ) -> Result<Vec<Extent>, String> {
        let old = self.0.remove(&at).map(|region| region.extent);
        let new = Region::new(indices, at, mesh)?;
        let extents = old.into_iter().chain(new.as_ref().map(|region| region.extent)).collect();
        self.0.extend(new.map(|region| (at, region)));
        Ok(extents)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// What a camera may see, nearest first.
    pub fn seen_by(&self, camera: &Camera) -> Vec<&Region> {
        let eye = camera.origin;
        let away = |region: &Region| eye.clamp(region.extent.min, region.extent.max).distance(eye);
        let is_seen = |region: &&Region| camera.may_see(region.extent);
        let mut seen: Vec<_> = self.0.values().filter(is_seen).collect();
        tiny_sort::stable::sort_by_key(&mut seen, |region| away(region) as u32);
        seen
    }
}
