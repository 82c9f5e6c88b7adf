//! Cairn's mesher: voxels in, lit surfaces out.
//!
//! A [`Mesher`] reads one region with a border of one voxel, since the neighbours decide which
//! faces show and how their corners are shaded. Faces of whole voxels that look alike merge into
//! one [`Quad`], and other shapes become [`Facet`]s. [`Lighting`] works out the light around a
//! region, and a [`Surface`] has both, as the GPU takes them. What lies beyond the view
//! distance is left to [`far`].
//!
//! ```
//! use cairn_mesher::Mesher;
//! use cairn_world::{Ground, GroundKind, RegionPos, World};
//!
//! let world = World::new(Ground { kind: GroundKind::Flat, seed: 0 });
//! let mesh = Mesher::default().mesh(&world, RegionPos::new(0, 0, 0));
//! let sizes: Vec<_> = mesh.opaque.iter().map(|quad| quad.size).collect();
//! assert_eq!(sizes, [[32, 32]]);
//! ```

pub mod far;
mod greedy;
mod light;
mod mesh;
pub mod pattern;
mod quad;
mod shade;
mod shapes;
mod slices;
mod surface;

pub use cairn_world::Face;
pub use light::{Field, LIGHT_MAX, Light, Lighting};
pub use mesh::{Mesh, Mesher};
pub use quad::Quad;
pub use shapes::{Facet, facets_of};
pub use surface::{Span, Surface};

/// A place within a region, as meshes keep it.
#[inline]
fn point([x, y, z]: [u8; 3]) -> glam::IVec3 {
    glam::IVec3::new(x.into(), y.into(), z.into())
}
