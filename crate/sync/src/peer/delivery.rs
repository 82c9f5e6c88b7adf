//! Whether others have our operations: what a peer with no store must know before it leaves.

use super::{Neighbour, Peer};
use crate::channel::Lane;
use crate::limits::WINDOW_BYTES_MAX;

impl Peer {
    /// How many of our operations no neighbour, past or present, has said it holds.
    pub fn undelivered(&self) -> u64 {
        self.written().saturating_sub(self.delivered)
    }

    /// How many of our operations the present neighbours have yet to confirm, summed over them.
    pub fn unconfirmed(&self) -> u64 {
        let written = self.written();
        self.neighbours.values().map(|neighbour| written.saturating_sub(neighbour.confirmed)).sum()
    }

    /// Whether there are neighbours, and each has a window's worth waiting. A script should pause.
    pub fn is_backlogged(&self) -> bool {
        let is_full = |neighbour: &Neighbour| {
            let queued = |lane| neighbour.connection.sender.queued_bytes(lane);
            queued(Lane::Live) + queued(Lane::Bulk) >= WINDOW_BYTES_MAX
        };
        let open = self.neighbours.values().filter(|neighbour| neighbour.connection.is_open());
        open.map(is_full).min().unwrap_or(false)
    }

    /// Whether there is no neighbour, not even one that has yet to answer our greeting.
    pub fn is_alone(&self) -> bool {
        self.neighbours.is_empty()
    }

    fn written(&self) -> u64 {
        self.editor.as_ref().map_or(0, |editor| self.seq_reached(editor.writer.id))
    }
}
