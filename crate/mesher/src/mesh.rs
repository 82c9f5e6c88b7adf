//! The surface of a region.

use cairn_world::{PaddedRegion, RegionPos, World};

use crate::slices::Slicer;
use crate::{Facet, Quad, greedy, shapes};

/// The visible surface of one region.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mesh {
    /// The faces of whole matte and glowing voxels, where no such voxel covers them. In the order
    /// of their faces.
    pub opaque: Vec<Quad>,
    /// The faces of whole glass, where no whole voxel covers them. In the same order.
    pub glass: Vec<Quad>,
    /// The faces of blocks that do not fill their voxels.
    pub facets: Vec<Facet>,
    /// Whether those would have been too many, so that such blocks are cubes here, or left out.
    pub is_crowded: bool,
}

impl Mesh {
    /// The most quads and facets in a mesh. No two quads share the boundary between two voxels.
    pub const QUADS_MAX: usize = 3 * 33 * 32 * 32 + Self::FACETS_MAX;
    /// The most facets that a region gets in full. Else a fill of fences would stop any GPU.
    pub const FACETS_MAX: usize = 1 << 16;

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.opaque.is_empty() && self.glass.is_empty() && self.facets.is_empty()
    }
}

/// Turns regions into meshes. Keep one: it holds the buffers that the work needs.
#[derive(Debug, Default)]
pub struct Mesher {
    region: PaddedRegion,
    slicer: Slicer,
    quads: Vec<Quad>,
}

impl Mesher {
    /// Meshes one region of a world, ground included.
    pub fn mesh(&mut self, world: &World, at: RegionPos) -> Mesh {
        self.mesh_within(world, at, Mesh::FACETS_MAX)
    }

    /// The same, with a lower bound than [`Mesh::FACETS_MAX`].
    pub fn mesh_within(&mut self, world: &World, at: RegionPos, facets_max: usize) -> Mesh {
        self.region.read(world, at);
        let (region, quads) = (&self.region, &mut self.quads);
        let slices = self.slicer.cut(region.kinds());
        let (facets, is_crowded) = shapes::facets(region, world, at, facets_max);
        Mesh {
            opaque: greedy::surface(region, slices, |row| row.opaque, |row| row.opaque, quads),
            glass: greedy::surface(region, slices, |row| row.glass(), |row| row.solid(), quads),
            facets,
            is_crowded,
        }
    }
}
