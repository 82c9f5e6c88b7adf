//! The surfaces of regions, on the GPU.

use std::ops::Range;

use cairn_mesher::{Span, Surface};
use cairn_world::RegionPos;
use glam::{DVec3, IVec3};
use litemap::LiteMap;

use super::camera::{Camera, Extent};
use super::gl::{Attribute, Geometry, Program, QuadIndices};

/// The shader's patterns repeat after this many voxels.
const PATTERN_PERIOD: i32 = 256;

/// The two parts of a surface.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Opaque,
    Glass,
}

pub struct Region {
    geometry: Geometry,
    origin: IVec3,
    /// Without its vertices.
    surface: Surface,
    pub extent: Extent,
    /// Around the glowing quads, if there are any.
    pub glow: Option<Extent>,
}

impl Region {
    /// `None` if the surface is empty.
    fn new(
        indices: &QuadIndices,
        at: RegionPos,
        mut surface: Surface,
    ) -> Result<Option<Self>, String> {
        let origin = at.bounds().min().vector();
        let extent = |span: Span| {
            let [min, max] = span.map(|it| origin.as_dvec3() + DVec3::from(it.map(f64::from)));
            Extent { min, max }
        };
        let (Some(extent), glow) = (surface.span.map(extent), surface.glow.map(extent)) else {
            return Ok(None);
        };
        let geometry =
            Geometry::new(indices, &[Attribute::Words], &std::mem::take(&mut surface.vertices))?;
        Ok(Some(Self { geometry, origin, surface, extent, glow }))
    }

    /// Draws the faces that may be turned toward `viewer`. Returns how many quads that was.
    pub fn draw(&self, part: Part, program: &Program, camera: &Camera, viewer: DVec3) -> u32 {
        let is_seen = |(face, quads): &(Option<_>, Range<u32>)| {
            !quads.is_empty() && face.is_none_or(|face| !self.extent.turns_away(face, viewer))
        };
        let runs = self.surface.runs(part == Part::Glass).filter(is_seen);
        let mut runs = runs.map(|(_, quads)| quads).peekable();
        if runs.peek().is_some() {
            program.set("u_origin", camera.relative(self.origin.as_dvec3()).extend(0.0));
            program.set("u_pattern", (self.origin & (PATTERN_PERIOD - 1)).as_vec3().extend(0.0));
        }
        self.geometry.draw_parts(&mut runs)
    }
}

/// Boxed, since an insertion moves the rest.
#[derive(Default)]
pub struct Regions(LiteMap<RegionPos, Box<Region>>);

impl Regions {
    /// Replaces a region's surface. Returns where the old and the new one lie.
    pub fn set(
        &mut self,
        indices: &QuadIndices,
        at: RegionPos,
        surface: Surface,
    ) -> Result<Vec<Extent>, String> {
        let old = self.0.remove(&at).map(|region| region.extent);
        let new = Region::new(indices, at, surface)?;
        let extents = old.into_iter().chain(new.as_ref().map(|region| region.extent)).collect();
        new.map(|region| self.0.insert(at, region.into()));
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
        let mut seen: Vec<_> = self.0.values().map(Box::as_ref).filter(is_seen).collect();
        tiny_sort::stable::sort_by_key(&mut seen, |region| away(region) as u32);
        seen
    }
}
