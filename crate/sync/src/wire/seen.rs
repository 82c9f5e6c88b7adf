//! What the author of an operation had seen. No clock can tell "overwrote on purpose" from "built
//! while apart", and this can.

use std::collections::BTreeMap;

use cairn_world::{Edit, Stamp, World, WriterId};
use serde::{Deserialize, Serialize};

use crate::limits::SEEN_MAX;

/// It names only what the operation replaces or answers, so it is most often three bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    /// For each other writer whose voxels it overwrites, the greatest time among those.
    writes: Vec<(WriterId, u64)>,
    /// Every write up to this time counts as seen. It stands for the writers that did not fit.
    floor: u64,
    /// Entries of the room document, each as its key and its time.
    entries: Vec<(u64, u64)>,
}

impl Seen {
    pub(crate) fn of_entries(mut entries: Vec<(u64, u64)>) -> Self {
        entries.truncate(SEEN_MAX);
        Self { entries, ..Self::default() }
    }

    /// Adds the writes that `edit` is about to replace.
    pub(crate) fn under(self, edit: &Edit, world: &World, author: WriterId) -> Self {
        let mut latest = BTreeMap::new();
        edit.visit_stamps_under(world, |Stamp { time, writer }| {
            if writer != author {
                latest.entry(writer).and_modify(|known| *known = time.max(*known)).or_insert(time);
            }
        });
        let mut writes: Vec<_> = latest.into_iter().collect();
        tiny_sort::stable::sort_by_key(&mut writes, |&(_, time)| std::cmp::Reverse(time));
        let floor = writes.get(SEEN_MAX).map_or(0, |&(_, time)| time);
        writes.truncate(SEEN_MAX);
        Self { writes, floor, ..self }
    }

    /// Whether the author saw a write of someone else's that the operation replaces.
    pub fn includes(&self, stamp: Stamp) -> bool {
        let is_named = |&(writer, time): &(_, _)| writer == stamp.writer && stamp.time <= time;
        stamp.time <= self.floor || self.writes.iter().any(is_named)
    }

    /// The entries that bear on it, each as its key and its time: the claims that an edit touches,
    /// or the line that a line of chat follows.
    pub fn entries(&self) -> &[(u64, u64)] {
        &self.entries
    }

    pub(crate) fn len(&self) -> usize {
        self.writes.len() + self.entries.len()
    }
}
