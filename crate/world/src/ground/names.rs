//! What players call the voxels of the grounds, which have colours of their own and so are no blocks.

use super::{highlands, land, prop};
use crate::Voxel;

/// Each voxel of the land and its trees, with the name of the block that it stands for.
pub fn landscape() -> impl Iterator<Item = (&'static str, Voxel)> {
    land::voxels().chain(highlands::voxels()).chain(prop::voxels())
}

/// The block that one of those stands for.
pub fn landscape_name(voxel: Voxel) -> Option<&'static str> {
    landscape().find(|it| it.1 == voxel).map(|it| it.0)
}
