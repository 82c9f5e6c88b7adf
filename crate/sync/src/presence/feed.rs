//! The latest of one player, and how much of it each follower has been sent.

use cairn_world::WriterId;
use cairn_world::physics::Look;
use litemap::LiteMap;
use serde::{Deserialize, Serialize};

use super::badge::{Badge, Persona};
use crate::connection::Connections;
use crate::connection::channel::Lane;
use crate::crowd::trees::Pace;
use crate::identity::certificate::Certificate;
use crate::limits::{FAR_PRESENCE_MS, MIDDLE_PRESENCE_MS};
use crate::wire::message::Message;
use crate::{Now, PeerId, PlayerId, Pointing, Presence};

/// A place is sent in this many parts of a voxel, so that one which was typed arrives as typed.
const PARTS: f64 = 1000.0;

/// The part of a [`Presence`] that changes all the time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub writer: WriterId,
    /// Grows with each, so that late and repeated ones are told from news.
    pub number: u64,
    pub feet: [i64; 3],
    look: Look,
    is_arriving: bool,
    is_following: bool,
    pointing: Pointing,
}

impl Sighting {
    pub fn new(writer: WriterId, number: u64, presence: &Presence) -> Self {
        let Presence { look, is_arriving, is_following, pointing, .. } = *presence;
        let feet = presence.feet.map(|it| (it * PARTS).round() as i64);
        Self { writer, number, feet, look, is_arriving, is_following, pointing }
    }

    /// Whether its numbers make sense.
    pub fn is_sane(&self) -> bool {
        super::is_sane(self.feet.map(|it| it as f64 / PARTS), self.look)
    }

    pub fn presence(self, player: PlayerId, persona: &Persona) -> Option<Presence> {
        let Self { look, is_arriving, is_following, pointing, .. } = self;
        let Persona { since_unix_ms, name, colour } = persona.clone();
        let feet = self.feet.map(|it| it as f64 / PARTS);
        Presence {
            player,
            since_unix_ms,
            name,
            colour,
            feet,
            look,
            is_arriving,
            is_following,
            pointing,
        }
        .cleaned()
    }
}

/// What a new follower is sent first, and all are when the badge changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entrance {
    pub badge: Badge,
    /// `None` for the sender's own, which it has shown at the gate.
    pub certificate: Option<Certificate>,
    /// One that is sent by itself could overtake the badge.
    pub sighting: Option<Sighting>,
}

#[derive(Clone, Copy)]
struct Sent {
    serial: u64,
    sighting: Option<Sighting>,
    /// `None` after an entrance. The follower shows the player with the next one, which must not wait.
    ms: Option<u64>,
}

pub(super) struct Feed {
    pub latest: Entrance,
    sent: LiteMap<PeerId, Sent>,
}

impl Feed {
    pub fn new(latest: Entrance) -> Self {
        Self { latest, sent: LiteMap::new() }
    }

    pub fn forget(&mut self, follower: PeerId) {
        self.sent.remove(&follower);
    }

    pub fn enter(&mut self, follower: PeerId, connections: &mut Connections) {
        let Entrance { badge, sighting, .. } = &self.latest;
        let sent = Sent { serial: badge.bearer.serial, sighting: *sighting, ms: None };
        self.sent.insert(follower, sent);
        connections.send(follower, Lane::Live, &Message::Entrance(Box::new(self.latest.clone())));
    }

    /// Sends what is due. Returns whether more is owed. What can wait does so, if we are `hurried`.
    pub fn pass_on(
        &mut self,
        followers: &[(PeerId, Pace)],
        is_hurried: bool,
        connections: &mut Connections,
        now: Now,
    ) -> bool {
        self.sent.retain(|id, _| followers.iter().any(|(it, _)| it == id));
        let Entrance { sighting, .. } = self.latest;
        let serial = self.latest.badge.bearer.serial;
        let mut is_owed = false;
        for &(id, pace) in followers {
            let is_due = |sent: &Sent, new: Sighting| {
                let is_still =
                    sent.sighting.is_some_and(|it| new == Sighting { number: new.number, ..it });
                let pause_ms = [FAR_PRESENCE_MS, MIDDLE_PRESENCE_MS, 0][pace as usize];
                let can_wait = is_hurried && (is_still || pace == Pace::Far);
                sent.ms.is_none_or(|ms| now.ms - ms >= pause_ms && !can_wait)
            };
            match (self.sent.get(&id).filter(|it| it.serial == serial), sighting) {
                (Some(sent), _) if sent.sighting == sighting => {}
                (Some(sent), Some(sighting)) if is_due(sent, sighting) => {
                    connections.send_sighting(id, sighting);
                    self.sent
                        .insert(id, Sent { serial, sighting: Some(sighting), ms: Some(now.ms) });
                }
                (None, _) if connections.has_room(id, Lane::Live) => self.enter(id, connections),
                _ => is_owed = true,
            }
        }
        is_owed
    }
}
