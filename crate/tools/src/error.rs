//! Why a tool refuses.

use cairn_world::Grouped;

/// Why a tool that has limits of its own refuses.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It reaches out of the world, or is larger than any action may be.
    #[error(transparent)]
    World(#[from] cairn_world::Error),
    /// What there is too much of, and how much there may be.
    #[error("that is too much for this tool, which takes {} {}: do it in parts", Grouped(*.1), .0)]
    TooMuch(&'static str, u64),
}

/// The most voxels that a tool may look at in one piece. The player's walk stalls for that.
pub const SURVEY_VOXELS_MAX: u64 = 1 << 22;

pub(crate) fn at_most(count: u64, limit: u64, what: &'static str) -> Result<(), Error> {
    if count > limit { Err(Error::TooMuch(what, limit)) } else { Ok(()) }
}

/// Refuses a box that is out of range, or too large to be looked at in one piece.
pub(crate) fn check_survey(bounds: cairn_world::Bounds) -> Result<(), Error> {
    at_most(bounds.validate()?.volume(), SURVEY_VOXELS_MAX, "voxels in its box")
}
