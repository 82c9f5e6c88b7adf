//! Telling where we are, and hearing of the others, directly or through a neighbour.

use cairn_world::WorldPos;
use litemap::LiteMap;

use super::badge::Badge;
use crate::connection::Connections;
use crate::connection::session::Sighting;
use crate::identity::certificate::Certificate;
use crate::limits::{HEARTBEAT_MS, PRESENCE_EXPIRY_MS, PRESENCE_MS_MIN, PRESENCES_MAX};
use crate::replication::Context;
use crate::{Now, PeerId, Presence};

struct Other {
    number: u64,
    presence: Presence,
    /// Unless it is a neighbour.
    badge: Option<Box<Badge>>,
    heard_ms: u64,
}

pub(crate) struct Sightings {
    id: PeerId,
    ours: Option<Sighting>,
    is_ours_news: bool,
    shared_ms: u64,
    badge: Option<Box<Badge>>,
    badge_due_ms: u64,
    others: LiteMap<PeerId, Other>,
    version: u64,
}

fn is_same_person(a: &Presence, b: &Presence) -> bool {
    (a.player, a.since_unix_ms, &a.name, a.colour) == (b.player, b.since_unix_ms, &b.name, b.colour)
}

impl Sightings {
    pub fn new(id: PeerId) -> Self {
        Self {
            id,
            ours: None,
            is_ours_news: false,
            shared_ms: 0,
            badge: None,
            badge_due_ms: 0,
            others: LiteMap::new(),
            version: 0,
        }
    }

    pub fn ours(&self) -> Option<&Presence> {
        self.ours.as_ref().map(|ours| &ours.presence)
    }

    pub fn others(&self) -> impl Iterator<Item = (PeerId, &Presence)> {
        self.others.iter().map(|(&id, other)| (id, &other.presence))
    }

    /// Those who are known only through others.
    pub fn heard_of(&self) -> impl Iterator<Item = (PeerId, &Certificate)> {
        self.others.iter().filter_map(|(&id, it)| Some((id, &it.badge.as_ref()?.certificate)))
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
            if self.ours().is_none_or(|it| !is_same_person(it, &presence)) {
                (self.version, self.badge, self.badge_due_ms) = (self.version + 1, None, 0);
            }
            // Starting from the wall clock, the numbers keep growing across a restart.
            let number = self.ours.as_ref().map_or(now.unix_ms, |ours| ours.number);
            self.ours = Some(Sighting { peer: self.id, number, presence, badge: None });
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

    /// A keeper has no presence, and its coming and going is news too.
    pub fn forget(&mut self, id: PeerId) {
        self.others.remove(&id);
        self.version += 1;
    }

    pub fn handle_tick(&mut self, Context { identity, connections, now, .. }: &mut Context) {
        let count = self.others.len();
        self.others.retain(|&id, other| {
            connections.is_open(id) || now.ms - other.heard_ms < PRESENCE_EXPIRY_MS
        });
        self.version += u64::from(self.others.len() != count);

        let pause_ms = if self.is_ours_news { PRESENCE_MS_MIN } else { HEARTBEAT_MS };
        let Some(ours) = self.ours.as_mut().filter(|_| now.ms - self.shared_ms >= pause_ms) else {
            return;
        };
        ours.number += 1;
        (self.shared_ms, self.is_ours_news) = (now.ms, false);
        let mut sighting = ours.clone();
        if now.ms >= self.badge_due_ms && connections.has_peers_beyond() {
            self.badge_due_ms = now.ms + HEARTBEAT_MS;
            let new = || Box::new(Badge::new(&ours.presence, identity));
            sighting.badge = Some(self.badge.get_or_insert_with(new).clone());
        }
        for id in connections.open_ids() {
            connections.send_sighting(id, sighting.clone());
        }
    }

    pub fn receive(&mut self, from: PeerId, sighting: Sighting, context: &mut Context) {
        let (peer, number) = (sighting.peer, sighting.number);
        let is_news = match self.others.get(&peer) {
            Some(known) => number > known.number,
            None => self.others.len() < PRESENCES_MAX,
        };
        // Of a neighbour, only its own word counts.
        let is_hearsay = peer != from && context.connections.is_open(peer);
        if !is_news || is_hearsay || peer == self.id {
            return;
        }
        let Some((presence, badge)) = self.identify(from, &sighting, context) else { return };
        let known = self.others.get(&peer);
        self.version += u64::from(known.is_none_or(|it| !is_same_person(&it.presence, &presence)));
        let sighting = Sighting { presence: presence.clone(), ..sighting };
        for id in context.connections.ids_apart_from(peer).into_iter().filter(|&id| id != from) {
            context.connections.send_sighting(id, sighting.clone());
        }
        self.others.insert(peer, Other { number, presence, badge, heard_ms: context.now.ms });
    }

    /// The presence with the player that it is proven to be, and the badge that proves it.
    fn identify(
        &self,
        from: PeerId,
        Sighting { peer, presence, badge, .. }: &Sighting,
        context: &Context,
    ) -> Option<(Presence, Option<Box<Badge>>)> {
        let presence = presence.clone().cleaned()?;
        if *peer == from {
            let player = context.connections.clearance(from)?.player;
            return Some((Presence { player, ..presence }, None));
        }
        let known = self.others.get(peer).filter(|it| is_same_person(&it.presence, &presence));
        let known = known.and_then(|it| it.badge.as_ref());
        let (room, ours) = (context.identity.room(), context.identity.certificate());
        let badge = match badge {
            Some(new) if known != Some(new) => {
                Some(new).filter(|it| it.is_of(*peer, &presence, room))
            }
            _ => known,
        }?;
        let player = context.holdings.roll().standing(&badge.certificate, ours).ok()?.player;
        Some((Presence { player, ..presence }, Some(badge.clone())))
    }
}
