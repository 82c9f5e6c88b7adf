//! How much a peer keeps, and where.

use cairn_world::CACHE_BYTES;

use crate::limits::{HISTORY_BYTES_MAX, WORLD_BYTES_MAX};

/// What becomes of old operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// A browser's way. The store keeps all, and past this many bytes in memory, the oldest fold
    /// into the history checkpoint.
    Cached(usize),
    /// A keeper's way. The store keeps all, and memory none. It also fetches what others have folded.
    Stored,
    /// Past this many bytes, the oldest are folded and let go.
    Latest(usize),
}

/// How much a peer may keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budgets {
    /// Of the log.
    pub history: Keeping,
    /// What may stand in the world, in bytes of memory. All peers of a room should agree on it.
    pub world_bytes: u64,
    /// What the regions that are unpacked may take.
    pub cache_bytes: u64,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            history: Keeping::Cached(HISTORY_BYTES_MAX),
            world_bytes: WORLD_BYTES_MAX,
            cache_bytes: CACHE_BYTES,
        }
    }
}

impl Keeping {
    /// How much of the log may be in memory before any is folded.
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Cached(bytes) | Self::Latest(bytes) => bytes,
            Self::Stored => usize::MAX,
        }
    }

    /// Folding goes this far below the budget, since each round writes a checkpoint.
    pub(super) fn slack_bytes(self) -> usize {
        self.bytes() / 8
    }
}
