//! Everyone else who is here, whether a neighbour or heard of through one.

use cairn_world::WriterId;
use litemap::LiteMap;

use super::feed::{Entrance, Feed, Sighting};
use crate::crowd::trees::{Pace, Trees};
use crate::identity::certificate::Certificate;
use crate::limits::{
    MIDDLE_PLAYERS, NEAR_PLAYERS, NEARBY_VOXELS, PRESENCE_EXPIRY_MS, PRESENCE_OVERDUE_MS,
};
use crate::replication::Context;
use crate::{Now, PeerId, PlayerId, Presence};

struct Other {
    feed: Feed,
    /// `None` while the roll does not let it in.
    player: Option<PlayerId>,
    presence: Option<Presence>,
    /// One who has gone is kept for a while, unshown, so that old news cannot bring them back.
    shown_as: Option<PeerId>,
    heard_ms: u64,
}

impl Other {
    fn peer(&self) -> PeerId {
        self.feed.latest.badge.bearer.peer
    }

    fn certificate(&self) -> Option<&Certificate> {
        self.feed.latest.certificate.as_ref()
    }

    /// A keeper has no sightings to miss.
    fn is_silent_for(&self, ms: u64, now: Now) -> bool {
        self.feed.latest.badge.bearer.persona.is_some() && now.ms - self.heard_ms >= ms
    }
}

#[derive(Default)]
pub(super) struct Others {
    all: LiteMap<WriterId, Other>,
    /// Those who are shown.
    here: LiteMap<PeerId, WriterId>,
    version: u64,
    /// That of the roll by which they were last judged.
    roll_version: usize,
}

fn player_of(certificate: &Certificate, context: &Context) -> Option<PlayerId> {
    let standing = context.holdings.roll().standing(certificate, context.identity.certificate());
    Some(standing.ok()?.player)
}

impl Others {
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn presences(&self) -> impl Iterator<Item = (PeerId, &Presence)> {
        self.here.iter().filter_map(|(&id, it)| Some((id, self.all[it].presence.as_ref()?)))
    }

    pub fn certificates(&self) -> impl Iterator<Item = (PeerId, &Certificate)> {
        self.here.iter().filter_map(|(&id, it)| Some((id, self.all[it].certificate()?)))
    }

    /// Those that may be passed on.
    pub fn feeds(&mut self) -> impl Iterator<Item = (WriterId, &mut Feed)> {
        self.all
            .iter_mut()
            .filter(|(_, it)| it.player.is_some())
            .map(|(&id, it)| (id, &mut it.feed))
    }

    /// In a crowd, it has more likely gone to another neighbour than left.
    pub fn handle_closed(&mut self, id: PeerId, trees: &Trees) {
        self.all.iter_mut().for_each(|(_, other)| other.feed.forget(id));
        self.version += 1;
        if !trees.is_crowd() {
            self.hide(id);
        }
    }

    /// It refuses a badge that is on its way, so it needs that again if it comes back.
    pub fn handle_unfollowed(&mut self, writer: WriterId, by: PeerId) {
        if let Some(other) = self.all.get_mut(&writer) {
            other.feed.forget(by);
        }
    }

    /// `proven` is the certificate that the sender has shown at the gate.
    pub fn handle_entrance(
        &mut self,
        (from, proven): (PeerId, &Certificate),
        Entrance { badge, certificate, sighting }: Entrance,
        context: &Context,
    ) {
        let (room, is_own) = (context.identity.room(), certificate.is_none());
        let certificate = certificate.unwrap_or_else(|| proven.clone());
        let writer = certificate.writer_id();
        let sighting = sighting.filter(|it| it.writer == writer && it.is_sane());
        let is_as_sent = [badge.bearer.peer == from, writer == proven.writer_id()] == [is_own; 2];
        if !context.trees.is_followed_through(writer, from) || !is_as_sent {
            return;
        }
        let known = self.all.get(&writer).map(|it| &it.feed.latest);
        if known.is_none_or(|it| it.badge.bearer.serial < badge.bearer.serial) {
            let is_certified = || is_own || certificate.is_of(room) && certificate.is_signed(room);
            if !badge.is_of(&certificate, room) || !is_certified() {
                return;
            }
            let sighting = sighting.or(known.and_then(|it| it.sighting));
            // One who has just left may still be passed on, so hearsay waits for a sign of life.
            let is_alive = is_own
                || badge.bearer.persona.is_none()
                || self.all.get(&writer).is_some_and(|it| it.shown_as.is_some());
            self.hide_writer(writer);
            let other = Other {
                player: player_of(&certificate, context),
                feed: Feed::new(Entrance { badge, certificate: Some(certificate), sighting }),
                presence: None,
                shown_as: None,
                heard_ms: context.now.ms,
            };
            self.all.insert(writer, other);
            if is_alive {
                self.take(writer, sighting, context);
            }
            return;
        }
        let other = &mut self.all[&writer];
        // The last upstream may have made a number up, which nothing would ever pass.
        if !is_own && other.is_silent_for(PRESENCE_OVERDUE_MS, context.now) {
            other.feed.latest.sighting = sighting;
        }
        if is_own || other.feed.latest.badge.bearer.persona.is_none() {
            self.take(writer, sighting, context);
        } else if let Some(sighting) = sighting {
            self.handle_sighting(from, sighting, context);
        }
    }

    pub fn handle_sighting(&mut self, from: PeerId, sighting: Sighting, context: &Context) {
        let is_news =
            |it: &Other| it.feed.latest.sighting.is_none_or(|it| it.number < sighting.number);
        if context.trees.upstream(sighting.writer) == Some(from)
            && self.all.get(&sighting.writer).is_some_and(is_news)
            && sighting.is_sane()
        {
            self.take(sighting.writer, Some(sighting), context);
        }
    }

    /// Lets go of those who are gone, and of ways that bring nothing.
    pub fn review(&mut self, context: &mut Context) {
        let now = context.now;
        for writer in context.trees.writers() {
            let overdue_ms = PRESENCE_OVERDUE_MS + context.trees.slack_ms(writer);
            let is_stale = |it: &Other| it.is_silent_for(overdue_ms, now);
            if context.trees.followed_for_ms(writer, now) >= Some(overdue_ms)
                && !is_neighbour(writer, context)
                && self.all.get(&writer).is_none_or(is_stale)
            {
                context.trees.shun(writer, now);
            }
        }
        let (mut gone, roll_version) = (Vec::new(), context.holdings.roll().version());
        let is_roll_new = std::mem::replace(&mut self.roll_version, roll_version) != roll_version;
        for (&writer, other) in &mut self.all {
            let judge = || other.certificate().and_then(|it| player_of(it, context));
            let player = if is_roll_new { judge() } else { other.player };
            let is_expired = other
                .is_silent_for(PRESENCE_EXPIRY_MS + context.trees.slack_ms(writer), now)
                && !is_neighbour(writer, context);
            let is_changed = std::mem::replace(&mut other.player, player) != player;
            if is_expired || player.is_none() || !context.trees.reaches(writer) {
                gone.push((writer, false));
            } else if is_changed {
                gone.push((writer, true));
            }
        }
        for (writer, is_back) in gone {
            self.hide_writer(writer);
            if is_back {
                self.take(writer, self.all[&writer].feed.latest.sighting, context);
            }
        }
        self.all.retain(|&writer, it| {
            context.trees.reaches(writer) || now.ms - it.heard_ms < PRESENCE_EXPIRY_MS
        });
    }

    /// Has the nearest players followed most closely.
    pub fn rank(&self, feet: Option<[f64; 3]>, trees: &mut Trees) {
        let distance = |other: &Other| {
            let (ours, theirs) = (feet?, other.shown_as.and(other.presence.as_ref())?.feet);
            let squared = (0..3).map(|it| (ours[it] - theirs[it]).powi(2)).sum::<f64>() as u64;
            (squared <= NEARBY_VOXELS.pow(2)).then_some(squared)
        };
        let mut all: Vec<_> = self
            .all
            .iter()
            .map(|(writer, it)| (distance(it).unwrap_or(u64::MAX), writer.0))
            .collect();
        tiny_sort::stable::sort(&mut all);
        for (place, (distance, writer)) in all.into_iter().enumerate() {
            let pace = match place {
                _ if distance == u64::MAX => Pace::Far,
                ..NEAR_PLAYERS => Pace::Near,
                _ if place < NEAR_PLAYERS + MIDDLE_PLAYERS => Pace::Middle,
                _ => Pace::Far,
            };
            trees.set_pace(WriterId(writer), pace);
        }
    }

    /// Takes a sign of life, and shows whoever gave it.
    fn take(&mut self, writer: WriterId, sighting: Option<Sighting>, context: &Context) {
        let other = &mut self.all[&writer];
        (other.feed.latest.sighting, other.heard_ms) = (sighting, context.now.ms);
        let (peer, Some(player)) = (other.peer(), other.player) else { return };
        let persona = other.feed.latest.badge.bearer.persona.as_ref();
        if let Some(presence) = sighting.zip(persona).and_then(|(it, of)| it.presence(player, of)) {
            self.version += u64::from(other.presence.replace(presence).is_none());
        }
        // Anyone can sign another's peer id. So whoever cannot have theirs is shown under a spare one,
        // and nobody is hidden.
        let is_free = |id: &PeerId| match context.connections.clearance(*id) {
            Some(terms) => terms.writer_id == writer,
            None => {
                *id != context.identity.id() && self.here.get(id).is_none_or(|it| *it == writer)
            }
        };
        let spares = (0..).map(|it| PeerId(writer.0.wrapping_add(it)));
        let id = [peer].into_iter().chain(spares).find(is_free).expect("few ids are taken");
        if other.shown_as != Some(id) {
            self.hide_writer(writer);
            self.hide(id);
            self.here.insert(id, writer);
            (self.all[&writer].shown_as, self.version) = (Some(id), self.version + 1);
        }
    }

    fn hide_writer(&mut self, writer: WriterId) {
        if let Some(id) = self.all.get(&writer).and_then(|it| it.shown_as) {
            self.hide(id);
        }
    }

    fn hide(&mut self, peer: PeerId) {
        if let Some(writer) = self.here.remove(&peer) {
            (self.all[&writer].shown_as, self.version) = (None, self.version + 1);
        }
    }
}

fn is_neighbour(writer: WriterId, context: &Context) -> bool {
    let terms = context.trees.upstream(writer).and_then(|id| context.connections.clearance(id));
    terms.is_some_and(|it| it.writer_id == writer)
}
