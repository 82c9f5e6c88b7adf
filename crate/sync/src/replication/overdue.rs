//! Tells operations that a tree has failed to bring from those that are still on their way.

use litemap::LiteMap;

use crate::limits::{STALL_MS, TREE_DELAY_MS, TREES_MAX};
use crate::replica::spans::Range;
use crate::{Now, Source, Stream};

/// What a neighbour was first seen to have, and we did not.
struct Lack {
    range: Range,
    since_ms: u64,
    /// When some of it last came.
    gained_ms: u64,
}

#[derive(Default)]
pub(super) struct Overdue(LiteMap<Source, Lack>);

impl Overdue {
    /// Whether to ask for a range that a neighbour has, which begins where our vector ends.
    pub fn includes(&mut self, range: Range, now: Now) -> bool {
        if range.last <= range.after {
            return false;
        }
        if self.0.len() >= TREES_MAX * Stream::ALL.len() {
            self.0.clear();
        }
        let new = || Lack { range, since_ms: now.ms, gained_ms: now.ms };
        let lack = self.0.entry(range.source).or_insert_with(new);
        if lack.range.last <= range.after {
            *lack = new();
        } else if lack.range.after < range.after {
            (lack.range.after, lack.gained_ms) = (range.after, now.ms);
        }
        // A long transfer is waited for, but not a trickle.
        now.ms - lack.gained_ms >= TREE_DELAY_MS || now.ms - lack.since_ms >= STALL_MS
    }
}
