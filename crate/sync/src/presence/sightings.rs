//! Telling where we are, and passing on where the others are, to each follower at its pace.

use cairn_world::{WorldPos, WriterId};

use super::badge::{Badge, Bearer, Persona};
use super::feed::{Entrance, Feed, Sighting};
use super::others::Others;
use crate::crowd::trees::{Lead, Pace, Trees};
use crate::identity::Identity;
use crate::identity::certificate::Certificate;
use crate::limits::{
    CROWD_PRESENCE_MS_MIN, FAR_PRESENCE_MS, HEARTBEAT_MS, PRESENCE_MS_MIN, REVIEW_MS,
};
use crate::replication::Context;
use crate::{PeerId, Presence};

pub(crate) struct Sightings {
    ours: Option<Presence>,
    feed: Feed,
    is_ours_news: bool,
    sighted_ms: u64,
    others: Others,
    /// Whether a follower may lack something, and the version of the trees when that was found.
    is_owed: bool,
    trees_version: u64,
    passed_ms: u64,
    /// When all that was due last went out, and not only what was urgent.
    flushed_ms: u64,
    reviewed_ms: u64,
    ranked_ms: u64,
}

impl Sightings {
    pub fn new(us: &Identity) -> Self {
        let badge = Badge::new(Bearer { peer: us.id(), serial: 0, persona: None }, us);
        Self {
            ours: None,
            feed: Feed::new(Entrance { badge, certificate: None, sighting: None }),
            is_ours_news: false,
            sighted_ms: 0,
            others: Others::default(),
            is_owed: false,
            trees_version: 0,
            passed_ms: 0,
            flushed_ms: 0,
            reviewed_ms: 0,
            ranked_ms: 0,
        }
    }

    pub fn ours(&self) -> Option<&Presence> {
        self.ours.as_ref()
    }

    pub fn others(&self) -> impl Iterator<Item = (PeerId, &Presence)> {
        self.others.presences()
    }

    /// Everyone who has shown a badge, keepers included.
    pub fn certificates(&self) -> impl Iterator<Item = (PeerId, &Certificate)> {
        self.others.certificates()
    }

    /// It grows when someone comes, goes, or changes their name or colour.
    pub fn version(&self) -> u64 {
        self.others.version() + self.feed.latest.badge.bearer.serial
    }

    pub fn our_place(&self) -> Option<WorldPos> {
        let settled = self.ours().filter(|ours| !ours.is_arriving);
        settled.map(|ours| WorldPos::containing(ours.feet.into()))
    }

    pub fn set_ours(&mut self, presence: Presence, us: &Identity) {
        let Some(presence) = presence.cleaned().filter(|new| self.ours() != Some(new)) else {
            return;
        };
        let (badge, persona) = (&mut self.feed.latest.badge, Some(Persona::of(&presence)));
        if badge.bearer.persona != persona
            || self.ours.as_ref().map(|it| it.player) != Some(presence.player)
        {
            *badge =
                Badge::new(Bearer { serial: badge.bearer.serial + 1, persona, ..badge.bearer }, us);
        }
        (self.ours, self.is_ours_news) = (Some(presence), true);
    }

    /// A newcomer goes beside us once it has the world, so our place must not come later than that.
    pub fn handle_opened(&mut self, id: PeerId, context: &mut Context) {
        self.sight(context);
        self.feed.enter(id, context.connections);
    }

    pub fn handle_closed(&mut self, id: PeerId, trees: &Trees) {
        self.feed.forget(id);
        self.others.handle_closed(id, trees);
    }

    pub fn handle_leads(&mut self, from: PeerId, leads: &[(WriterId, Lead)]) {
        for (writer, _) in leads.iter().filter(|(_, lead)| !matches!(lead, Lead::Follows(_))) {
            self.others.handle_unfollowed(*writer, from);
        }
    }

    /// `from` has the certificate that the sender has shown at the gate.
    pub fn handle_entrance(
        &mut self,
        from: (PeerId, &Certificate),
        it: Entrance,
        context: &Context,
    ) {
        self.others.handle_entrance(from, it, context);
        self.is_owed = true;
    }

    pub fn handle_sightings(&mut self, from: PeerId, all: Vec<Sighting>, context: &Context) {
        all.into_iter().for_each(|it| self.others.handle_sighting(from, it, context));
        self.is_owed = true;
    }

    /// Returns whether a crowd's gathered sightings have just gone out.
    pub fn handle_tick(&mut self, context: &mut Context) -> bool {
        let (now, is_crowd) = (context.now, context.trees.is_crowd());
        if now.ms - self.reviewed_ms >= REVIEW_MS {
            self.reviewed_ms = now.ms;
            self.others.review(context);
        }
        if is_crowd && now.ms - self.ranked_ms >= HEARTBEAT_MS {
            self.ranked_ms = now.ms;
            self.others.rank(self.ours().map(|it| it.feet), context.trees);
        }
        let is_flush_due = is_crowd && now.ms - self.flushed_ms >= FAR_PRESENCE_MS;
        let is_ours_due =
            self.is_ours_news || is_flush_due || now.ms - self.sighted_ms >= HEARTBEAT_MS;
        let is_due = self.is_owed
            || self.trees_version != context.trees.version()
            || is_ours_due && self.ours.is_some();
        let pause_ms = if is_crowd { CROWD_PRESENCE_MS_MIN } else { PRESENCE_MS_MIN };
        if is_flush_due || is_due && now.ms - self.passed_ms >= pause_ms {
            self.pass_on(is_ours_due, is_crowd && !is_flush_due, context);
        }
        is_flush_due
    }

    fn sight(&mut self, context: &Context) {
        if let Some(ours) = &self.ours {
            let (writer, latest) = (context.identity.writer(), &mut self.feed.latest);
            let number = latest.sighting.map_or(0, |it| it.number + 1);
            latest.sighting = Some(Sighting::new(writer, number, ours));
            (self.is_ours_news, self.sighted_ms) = (false, context.now.ms);
        }
    }

    fn pass_on(&mut self, is_ours_due: bool, is_hurried: bool, context: &mut Context) {
        if is_ours_due {
            self.sight(context);
        }
        let Context { identity, connections, trees, now, .. } = context;
        let writer = identity.writer();
        (self.passed_ms, self.trees_version) = (now.ms, trees.version());

        if !is_hurried {
            self.flushed_ms = now.ms;
        }

        // Every neighbour follows us, even before it has said how closely.
        let pace = |id| trees.followers(writer).find(|it| it.0 == id).map_or(Pace::Near, |it| it.1);
        let mut followers: Vec<_> =
            connections.open_ids().into_iter().map(|id| (id, pace(id))).collect();
        self.is_owed = self.feed.pass_on(&followers, is_hurried, connections, *now);
        for (writer, feed) in self.others.feeds() {
            followers.clear();
            followers.extend(trees.followers(writer));
            self.is_owed |= feed.pass_on(&followers, is_hurried, connections, *now);
        }
    }
}
