//! Cairn's greedy mesher: voxels in, quads out.
//!
//! A [`Mesher`] reads one region with a border of one voxel, since the neighbours decide which
//! faces show and how their corners are shaded. Faces that look alike merge into one [`Quad`].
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

mod greedy;
mod mesh;
mod quad;
mod shade;
mod slices;

pub use cairn_world::Face;
pub use greedy::Mesher;
pub use mesh::{Mesh, Quads};
pub use quad::Quad;
