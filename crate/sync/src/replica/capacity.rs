//! How large a world may grow.
//!
//! Authors keep to a limit, and receivers take far more, so that what was built apart still merges.
//! A cleared place must remember its stamp for ever, so the limit is on what stands, and looser
//! ones are on all that has been written.

use cairn_world::{Growth, Size};

const MIB: u64 = 1 << 20;

/// Why an action was refused for its size, with the limit that it met, in MiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorldFull {
    /// What stands in the world is at its limit.
    #[error(
        "the world has no room for that: what is built would take {would_take} MiB of memory, and the limit is {limit}. Remove or undo something to make room"
    )]
    Built {
        /// With the action.
        would_take: u64,
        /// For what stands.
        limit: u64,
    },
    /// All that has been written is at its limit.
    #[error(
        "the world has no room to spread: with all that was cleared again, it would pass {0} MiB of memory. Build where something has been built or dug before"
    )]
    Ground(u64),
    /// Even within what has been written, there is no room for more detail.
    #[error(
        "the world has no room for more detail: it would pass {0} MiB of memory. Clear a large build, or fill it with one colour, to make room"
    )]
    Detail(u64),
}

/// The limit on what stands, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Capacity(pub u64);

impl Capacity {
    fn quarters(self, count: u64) -> u64 {
        (self.0 / 4).saturating_mul(count)
    }

    /// Whether a world of this size is within every limit.
    pub fn is_ample_for(self, bytes: u64) -> bool {
        bytes <= self.0
    }

    /// The author's rule.
    pub fn check(self, size: Size, growth: Growth) -> Result<(), WorldFull> {
        let all = size.all.saturating_add_signed(growth.all);
        let built = size.built.saturating_add_signed(growth.built);
        let (ground, detail) = (self.quarters(6), self.quarters(7));
        if !growth.breaks_ground && !growth.places_voxels {
            Ok(())
        } else if growth.spreads && built > self.0 {
            Err(WorldFull::Built { would_take: built.div_ceil(MIB), limit: self.0 / MIB })
        } else if growth.breaks_ground && all > ground {
            Err(WorldFull::Ground(ground / MIB))
        } else if growth.all > 0 && all > detail {
            Err(WorldFull::Detail(detail / MIB))
        } else {
            Ok(())
        }
    }

    /// Whether a receiver of this size takes anything that comes.
    pub fn takes_all(self, bytes: u64) -> bool {
        bytes < self.quarters(8)
    }

    /// Whether a receiver that is larger still takes something.
    pub fn takes(self, bytes: u64, growth: Growth) -> bool {
        !growth.breaks_ground && (!growth.places_voxels || bytes < self.quarters(9))
    }
}
