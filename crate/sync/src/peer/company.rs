//! Presence: telling where we are, and hearing of the others, directly or through a neighbour.

use cairn_world::WorldPos;
use litemap::LiteMap;

use super::Peer;
use crate::connection::{Connection, Sighting};
use crate::limits::{HEARTBEAT_MS, PRESENCE_EXPIRY_MS, PRESENCE_MS_MIN, PRESENCES_MAX};
use crate::{Now, PeerId, Presence};

#[derive(Default)]
pub(super) struct Company {
    ours: Option<Sighting>,
    is_ours_news: bool,
    shared_ms: u64,
    /// Each with when it came.
    others: LiteMap<PeerId, (Sighting, u64)>,
}

impl Company {
    pub fn our_place(&self) -> Option<WorldPos> {
        let settled = self.ours.as_ref().filter(|ours| !ours.presence.is_arriving);
        settled.map(|ours| WorldPos::containing(ours.presence.feet.into()))
    }

    pub fn show_ourselves_to(&self, connection: &mut Connection) {
        if let Some(ours) = &self.ours {
            connection.send_sighting(ours.clone());
        }
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.others.remove(&peer);
    }

    /// The name to show for a peer: a player's second and later tabs get a number.
    fn label(&self, of: &Sighting) -> String {
        let order = |sighting: &Sighting| (sighting.presence.since_unix_ms, sighting.peer);
        let everyone = self.others.values().map(|(sighting, _)| sighting).chain(&self.ours);
        let is_earlier_tab = |other: &&Sighting| {
            other.presence.player == of.presence.player && order(other) < order(of)
        };
        match everyone.filter(is_earlier_tab).count() {
            0 => of.presence.name.clone(),
            earlier => format!("{} {}", of.presence.name, earlier + 1),
        }
    }
}

impl Peer {
    /// Says who and where our player is. Call it as often as that may have changed.
    pub fn set_presence(&mut self, presence: Presence, now: Now) {
        let (company, Some(presence)) = (&mut self.company, presence.cleaned()) else { return };
        if company.ours.as_ref().is_none_or(|ours| ours.presence != presence) {
            // Starting from the wall clock, the numbers keep growing across a restart.
            let number = company.ours.as_ref().map_or(now.unix_ms, |ours| ours.number);
            company.ours = Some(Sighting { peer: self.id, number, presence });
            company.is_ours_news = true;
        }
    }

    /// Our own name as the others see it, with its number if we are a second tab.
    pub fn label(&self) -> Option<String> {
        self.company.ours.as_ref().map(|ours| self.company.label(ours))
    }

    /// Everyone else who is here, each with the name to show.
    pub fn others(&self) -> impl Iterator<Item = (PeerId, String, &Presence)> {
        let sightings = self.company.others.values().map(|(sighting, _)| sighting);
        sightings.map(|sighting| (sighting.peer, self.company.label(sighting), &sighting.presence))
    }

    pub(super) fn share_presence(&mut self, now: Now) {
        let company = &mut self.company;
        let is_connected = |id| self.neighbours.get(&id).is_some_and(|n| n.connection.is_open());
        company.others.retain(|&id, (_, heard_ms)| {
            is_connected(id) || now.ms - *heard_ms < PRESENCE_EXPIRY_MS
        });

        let pause_ms = if company.is_ours_news { PRESENCE_MS_MIN } else { HEARTBEAT_MS };
        let Some(ours) = company.ours.as_mut().filter(|_| now.ms - company.shared_ms >= pause_ms)
        else {
            return;
        };
        ours.number += 1;
        (company.shared_ms, company.is_ours_news) = (now.ms, false);
        for (_, neighbour) in self.neighbours.iter_mut().filter(|(_, n)| n.connection.is_open()) {
            company.show_ourselves_to(&mut neighbour.connection);
        }
    }

    pub(super) fn receive_sighting(&mut self, from: PeerId, sighting: Sighting, now: Now) {
        let Sighting { peer, number, presence } = sighting;
        let others = &mut self.company.others;
        let is_news = others
            .get(&peer)
            .map_or(others.len() < PRESENCES_MAX, |(known, _)| number > known.number);
        // Of a neighbour, only its own word counts.
        let is_hearsay =
            peer != from && self.neighbours.get(&peer).is_some_and(|n| n.connection.is_open());
        let Some(presence) =
            presence.cleaned().filter(|_| is_news && !is_hearsay && peer != self.id)
        else {
            return;
        };
        let sighting = Sighting { peer, number, presence };
        for (&id, neighbour) in &mut self.neighbours {
            let lacks_them =
                neighbour.neighbours.as_ref().is_some_and(|theirs| !theirs.contains(&peer));
            if lacks_them && id != from && id != peer {
                neighbour.connection.send_sighting(sighting.clone());
            }
        }
        others.insert(peer, (sighting, now.ms));
    }
}
