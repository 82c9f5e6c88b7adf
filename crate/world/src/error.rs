//! Why input was refused.

use crate::{ACTION_VOXELS_MAX, COORDINATE_MAX, Grouped};

/// Why an edit or a page was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A coordinate lies outside the world.
    #[error(
        "{axis} = {value} is out of range: use a coordinate from -{most} to {most}", most = Grouped(COORDINATE_MAX as u64)
    )]
    OutOfRange {
        /// `x`, `y` or `z`.
        axis: char,
        /// The coordinate that was given.
        value: i64,
    },
    /// A voxel names no kind, or no shape and material.
    #[error(
        "{0:#010x} is not a voxel: use 0 for air, 0xKKRRGGBB with kind 01 (matte), 02 (glass) or 03 (glowing), or the name of a block"
    )]
    UnknownKind(u32),
    /// An action covers more voxels than one may.
    #[error(
        "{} voxels are too many for one action: the limit is {} (256³), so do it in parts",
        Grouped(*.0), Grouped(ACTION_VOXELS_MAX)
    )]
    TooLarge(u64),
    /// Bytes do not hold what they should.
    #[error("malformed data: {0}")]
    Malformed(&'static str),
}
