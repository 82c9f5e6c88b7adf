//! Cairn's voxels, edits and their merge, free of I/O.
//!
//! Each voxel keeps the write with the greatest [`Stamp`]. So [`Edit`]s and [`Page`]s may arrive
//! in any order, any number of times, and still give the same [`World`].
//!
//! ```
//! use cairn_world::{Edit, Ground, Kind, Stamp, Voxel, World, WorldPos, WriterId};
//!
//! let at = WorldPos::new(1, 40, 3);
//! let place = (Stamp::new(1, WriterId(7)), Edit::set(at, Voxel::new(Kind::Glass, 0x88ccff)));
//! let remove = (Stamp::new(2, WriterId(9)), Edit::set(at, Voxel::AIR));
//!
//! let (mut ours, mut theirs) = (World::new(Ground::VOID), World::new(Ground::VOID));
//! ours.apply(place.0, &place.1);
//! ours.apply(remove.0, &remove.1);
//! theirs.apply(remove.0, &remove.1);
//! theirs.apply(place.0, &place.1);
//!
//! assert_eq!(theirs.get(at), Voxel::AIR);
//! assert_eq!(ours.digest(), theirs.digest());
//! ```

mod block;
mod bounds;
mod census;
mod codec;
mod coder;
pub mod contact;
mod edit;
mod error;
mod face;
mod ground;
mod grouped;
mod memo;
mod model;
mod overlap;
pub mod packed;
mod page;
pub mod physics;
mod plane;
mod pos;
mod quadrant;
pub mod ray;
mod read;
mod regions;
mod size;
pub mod spawn;
mod stamp;
mod voxel;
mod world;
mod writes;

pub use block::{Block, Corner, Cuboid, Freedom, Joins, Material, Pose, Shape};
pub use bounds::Bounds;
pub use census::Census;
pub use codec::decode_exactly;
pub use edit::{ACTION_VOXELS_MAX, Edit, check_action_size};
pub use error::Error;
pub use face::Face;
pub use ground::{Filling, Ground, GroundKind, Survey, Top, landscape, landscape_name};
pub use grouped::{Grouped, counted};
pub use model::{Copying, Model, ModelBuilder, Transform};
pub use overlap::Blocked;
pub use page::Page;
pub use pos::{Axis, COORDINATE_MAX, QuadrantPos, RegionPos, WorldPos};
pub use read::{Kinds, PaddedRegion};
pub use regions::{CACHE_BYTES, CodedRegion};
pub use size::{Growth, Size};
pub use stamp::{Cell, Original, Stamp, WriterId};
pub use voxel::{Kind, Voxel};
pub use world::World;
pub use writes::Writes;
