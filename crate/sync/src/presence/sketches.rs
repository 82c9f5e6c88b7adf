//! What players are about to build, for their neighbours to see. The bytes are the game's business.

use litemap::LiteMap;
use serde_bytes::ByteBuf;

use crate::connection::Connections;
use crate::connection::channel::Lane;
use crate::limits::{SKETCH_BYTES_MAX, SKETCH_MS_MIN};
use crate::wire::message::Message;
use crate::{Now, PeerId};

#[derive(Default)]
pub(crate) struct Sketches {
    ours: Vec<u8>,
    /// The neighbours who have been sent one that was not empty, and whether it is still ours.
    told: LiteMap<PeerId, bool>,
    due_ms: u64,
    /// Each with a number that is its own.
    others: LiteMap<PeerId, (u64, ByteBuf)>,
    count: u64,
}

impl Sketches {
    pub fn set_ours(&mut self, bytes: Vec<u8>) {
        if bytes != self.ours && bytes.len() <= SKETCH_BYTES_MAX {
            self.ours = bytes;
            self.told.iter_mut().for_each(|(_, is_current)| *is_current = false);
        }
    }

    pub fn others(&self) -> impl Iterator<Item = (PeerId, u64, &[u8])> {
        self.others.iter().map(|(&id, (number, bytes))| (id, *number, &bytes[..]))
    }

    /// Only `players` have a view. A sketch waits behind nothing, so a slow link just gets fewer.
    pub fn handle_tick(
        &mut self,
        players: impl Iterator<Item = PeerId>,
        connections: &mut Connections,
        now: Now,
    ) {
        if now.ms < self.due_ms || self.ours.is_empty() && self.told.is_empty() {
            return;
        }
        for id in players {
            let is_due = self.told.get(&id).map_or(!self.ours.is_empty(), |is_current| !is_current);
            if is_due && connections.is_open(id) && connections.queued_bytes(id, Lane::Bulk) == 0 {
                connections.send(id, Lane::Bulk, &Message::Sketch(self.ours.clone().into()));
                self.due_ms = now.ms + SKETCH_MS_MIN;
                _ = if self.ours.is_empty() {
                    self.told.remove(&id)
                } else {
                    self.told.insert(id, true)
                };
            }
        }
    }

    pub fn receive(&mut self, from: PeerId, bytes: ByteBuf, connections: &Connections) {
        self.others.remove(&from);
        if (1..=SKETCH_BYTES_MAX).contains(&bytes.len())
            && connections.clearance(from).is_some_and(|it| it.is_editor)
        {
            self.count += 1;
            self.others.insert(from, (self.count, bytes));
        }
    }

    pub fn forget(&mut self, id: PeerId) {
        self.told.remove(&id);
        self.others.remove(&id);
    }
}
