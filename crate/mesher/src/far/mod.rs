//! Far terrain: the world beyond the view distance, as boxes that are fewer the further off they are.
//!
//! The world is cut into square [tiles](TilePos) of 32×32 cells, and a cell of level *n* is 2ⁿ voxels
//! wide. Each cell has a stack of boxes. The ground gives one, from a few samples. A written
//! region gives those of its [`Summary`], which fit tightly, so that a slim tower stays slim.
//! A [`Horizon`] keeps a renderer's [`FarSurface`]s in step with the eye and the world.

mod atlas;
mod caves;
mod coat;
mod faces;
mod horizon;
mod land;
mod stack;
mod summary;
mod surface;
mod tile;

pub use horizon::Horizon;
pub use summary::{Piece, Summary};
pub use surface::FarSurface;
pub use tile::TilePos;
