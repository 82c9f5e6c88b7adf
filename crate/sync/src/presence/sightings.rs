//! Telling where we are, and hearing of the others, directly or through a neighbour.

use cairn_world::WorldPos;
use litemap::LiteMap;

use crate::connection::Connections;
use crate::connection::session::Sighting;
use crate::limits::{HEARTBEAT_MS, PRESENCE_EXPIRY_MS, PRESENCE_MS_MIN, PRESENCES_MAX};
use crate::{Now, PeerId, Presence};

pub(crate) struct Sightings {
    id: PeerId,
    ours: Option<Sighting>,
    is_ours_news: bool,
    shared_ms: u64,
    /// Each with when it came.
    others: LiteMap<PeerId, (Sighting, u64)>,
    version: u64,
}

fn is_same_person(a: &Presence, b: &Presence) -> bool {
    (a.player, &a.name, a.colour) == (b.player, &b.name, b.colour)
}

impl Sightings {
    pub fn new(id: PeerId) -> Self {
        Self {
            id,
            ours: None,
            is_ours_news: false,
            shared_ms: 0,
            others: LiteMap::new(),
            version: 0,
        }
    }

    pub fn ours(&self) -> Option<&Presence> {
        self.ours.as_ref().map(|ours| &ours.presence)
    }

    pub fn others(&self) -> impl Iterator<Item = (PeerId, &Presence)> {
        self.others.iter().map(|(&id, (sighting, _))| (id, &sighting.presence))
    }

    /// It grows when someone comes, goes, or changes their name or colour.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn our_place(&self) -> Option<WorldPos> {
        let settled = self.ours().filter(|ours| !ours.is_arriving);
        settled.map(|ours| WorldPos::containing(ours.feet.into()))
    }

    pub fn set_ours(&mut self, presence: Presence, now: Now) {
        if let Some(presence) = presence.cleaned().filter(|new| self.ours() != Some(new)) {
            self.version += u64::from(self.ours().is_none_or(|it| !is_same_person(it, &presence)));
            // Starting from the wall clock, the numbers keep growing across a restart.
            let number = self.ours.as_ref().map_or(now.unix_ms, |ours| ours.number);
            self.ours = Some(Sighting { peer: self.id, number, presence });
            self.is_ours_news = true;
        }
    }

    pub fn handle_opened(&mut self, id: PeerId, connections: &mut Connections) {
        if let Some(ours) = &self.ours {
            connections.send_sighting(id, ours.clone());
        }
        // What others have said of it must not outlast its own word.
        self.forget(id);
    }

    pub fn forget(&mut self, id: PeerId) {
        self.version += u64::from(self.others.remove(&id).is_some());
    }

    pub fn handle_tick(&mut self, connections: &mut Connections, now: Now) {
        let count = self.others.len();
        self.others.retain(|&id, (_, heard_ms)| {
            connections.is_open(id) || now.ms - *heard_ms < PRESENCE_EXPIRY_MS
        });
        self.version += u64::from(self.others.len() != count);

        let pause_ms = if self.is_ours_news { PRESENCE_MS_MIN } else { HEARTBEAT_MS };
        if let Some(ours) = self.ours.as_mut().filter(|_| now.ms - self.shared_ms >= pause_ms) {
            ours.number += 1;
            (self.shared_ms, self.is_ours_news) = (now.ms, false);
            for id in connections.open_ids() {
                connections.send_sighting(id, ours.clone());
            }
        }
    }

    pub fn receive(
        &mut self,
        from: PeerId,
        Sighting { peer, number, presence }: Sighting,
        connections: &mut Connections,
        now: Now,
    ) {
        let known = self.others.get(&peer).map(|(known, _)| known);
        let is_news = known.map_or(self.others.len() < PRESENCES_MAX, |it| number > it.number);
        // Of a neighbour, only its own word counts.
        let is_hearsay = peer != from && connections.is_open(peer);
        if !is_news || is_hearsay || peer == self.id {
            return;
        }
        let Some(presence) = presence.cleaned() else { return };
        self.version += u64::from(known.is_none_or(|it| !is_same_person(&it.presence, &presence)));
        let sighting = Sighting { peer, number, presence };
        for id in connections.ids_apart_from(peer).into_iter().filter(|&id| id != from) {
            connections.send_sighting(id, sighting.clone());
        }
        self.others.insert(peer, (sighting, now.ms));
    }
}
