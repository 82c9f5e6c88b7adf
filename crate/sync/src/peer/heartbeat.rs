//! Telling each neighbour how we stand, so that it can tell what it lacks.

use super::Peer;
use super::neighbour::{self, Neighbour};
use crate::Now;
use crate::channel::Lane;
use crate::limits::{HEARTBEAT_MS, HEARTBEAT_MS_MIN};
use crate::message::{Message, StoreState};

impl Peer {
    pub(super) fn send_heartbeats(&mut self, now: Now) {
        // One that queued behind a backlog would be stale when it arrived.
        let may_send = |neighbour: &Neighbour| {
            neighbour.connection.is_open()
                && neighbour.has_room(Lane::Live)
                && neighbour.told.is_none_or(|(_, ms)| now.ms - ms >= HEARTBEAT_MS_MIN)
        };
        let listeners = self.neighbour_ids(may_send);
        if listeners.is_empty() {
            return;
        }
        let summary = self.replica.summary();
        let neighbours = self.neighbour_ids(|neighbour| neighbour.connection.is_open());
        let history = self.replica.history_mark();
        let store = self.store_state();
        for id in listeners {
            let confirmed = self.neighbours[&id].editor.map_or(0, |it| self.seq_stored(it));
            let neighbour = neighbour::find(&mut self.neighbours, id);
            // Only one with no store is waiting to hear of ours.
            let is_awaited = neighbour.store == Some(StoreState::Absent)
                && neighbour.assured != Some((confirmed, store));
            if is_awaited
                || neighbour
                    .told
                    .is_none_or(|(told, ms)| told != summary || now.ms - ms >= HEARTBEAT_MS)
            {
                let neighbours = neighbours.clone();
                let heartbeat =
                    Message::Heartbeat { summary, history, neighbours, confirmed, store };
                neighbour.connection.send(Lane::Live, &heartbeat);
                neighbour.told = Some((summary, now.ms));
                neighbour.assured = Some((confirmed, store));
            }
        }
    }
}
