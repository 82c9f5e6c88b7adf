//! Who is in which room. A room exists only while it has members.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::ws::Utf8Bytes;
use matchbox_protocol::{JsonPeerEvent, PeerId};
use uuid::Uuid;

use crate::outbox::Outbox;
use crate::state::lock;

type Members = HashMap<PeerId, Arc<Outbox>>;

pub(crate) struct Rooms {
    by_name: Mutex<HashMap<String, Members>>,
    size_max: usize,
}

impl Rooms {
    pub fn new(size_max: u32) -> Self {
        Self { by_name: Mutex::default(), size_max: size_max as usize }
    }

    pub fn count(&self) -> usize {
        lock(&self.by_name).len()
    }

    /// Gives `None` if the room is full.
    ///
    /// Announcing and entering happen under one lock, so of any two joiners exactly one is told
    /// of the other, and nothing reaches a joiner before its id.
    pub fn join(&self, room: String, outbox: Arc<Outbox>) -> Option<Seat<'_>> {
        let id = PeerId(Uuid::new_v4());
        let mut rooms = lock(&self.by_name);
        if rooms.get(&room).map_or(0, Members::len) >= self.size_max {
            return None;
        }
        let members = rooms.entry(room.clone()).or_default();
        outbox.send_notice(JsonPeerEvent::IdAssigned(id).to_string().into());
        announce(members, &JsonPeerEvent::NewPeer(id));
        members.insert(id, outbox);
        Some(Seat { rooms: self, room, id })
    }
}

fn announce(members: &Members, event: &JsonPeerEvent) {
    let text = Utf8Bytes::from(event.to_string());
    for outbox in members.values() {
        outbox.send_notice(text.clone());
    }
}

/// A member's place in a room. Dropping it leaves the room.
pub(crate) struct Seat<'a> {
    rooms: &'a Rooms,
    room: String,
    id: PeerId,
}

impl Seat<'_> {
    pub fn id(&self) -> PeerId {
        self.id
    }

    /// Another member of the same room.
    pub fn neighbour(&self, id: PeerId) -> Option<Arc<Outbox>> {
        lock(&self.rooms.by_name).get(&self.room)?.get(&id).filter(|_| id != self.id).cloned()
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        let mut rooms = lock(&self.rooms.by_name);
        let Some(members) = rooms.get_mut(&self.room) else { return };
        members.remove(&self.id);
        announce(members, &JsonPeerEvent::PeerLeft(self.id));
        if members.is_empty() {
            rooms.remove(&self.room);
        }
    }
}
