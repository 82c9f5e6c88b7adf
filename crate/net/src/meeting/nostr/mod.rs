//! Meeting through Nostr relays, which belong to strangers.
//!
//! A peer announces itself when it joins, reconnects or has lost a neighbour, and those present
//! greet it. In a crowd only some do, by lot. Nothing is periodic, so a settled room is silent.
//!
//! ```text
//! newcomer ── announcement ──▶ room         may be a replay, so nobody is met yet
//!          ◀───── greeting ─── each peer    names the newcomer's key of this run: it is met
//!          ───── notes ──────▶              likewise, and may begin the handshake
//! ```
//!
//! Announcements and greetings keep to one relay each, so that one which replays them only makes
//! work for itself. Notes go through all, so that any one is enough.

mod advice;
mod contact;
mod event;
mod letter;
mod pace;
mod queue;
mod refusal;
mod relay;
mod senders;

use cairn_sync::limits::NEIGHBOURS_MAX;
use cairn_sync::{Admission, Entropy, Link, Now, OpenError, PeerId};
use litemap::LiteMap;

use self::contact::{Contact, HANDSHAKE_MS_MAX};
use self::event::{Address, Heard};
use self::letter::{Body, Letter, Post};
use self::pace::Allowance;
use self::refusal::{Reason, Refusal};
use self::relay::Relay;
use self::senders::Senders;
use super::{Actions, Mail, Note, Profile, Source, Way};
use crate::{Action, ServerState, SocketId};

/// A lost neighbour's goodbye may still be on its way, so the search for it waits this long.
const SEARCH_AFTER_MS: u64 = 1500;
/// How often a peer that was met, and then fell silent, is searched for.
const SEARCHES_MAX: u32 = 2;
/// About this many of a crowd greet an announcer, which is as many as it can be connected to.
const GREETERS: u64 = 12;
/// An announcement this far from our time is a replay, or one of the two clocks is wrong.
const FRESH_S_MAX: u64 = 120;
/// A jump of the wall clock by this much means that it has been set.
const CLOCK_JUMP_MS_MIN: u64 = 30_000;
/// Nobody tells us when a peer of another version leaves, so it is reported for this long.
const OTHER_VERSION_MS: u64 = 60_000;

pub(super) struct Nostr {
    post: Post,
    relays: Vec<Relay>,
    senders: Senders,
    contacts: LiteMap<PeerId, Contact>,
    /// Those with a route, wherever they were met, and those that lost it, with when to search.
    neighbours: LiteMap<PeerId, Option<u64>>,
    /// The wall clock, less the time that we are given.
    clock_offset_ms: u64,
    profile: Profile,
    others: usize,
    greetings: Allowance,
    entropy: Entropy,
    has_stun: bool,
    /// With when it was heard.
    other_version: Option<(u8, u64)>,
}

impl Nostr {
    pub fn new(
        id: PeerId,
        link: &Link,
        urls: Vec<String>,
        has_stun: bool,
        mut entropy: Entropy,
    ) -> Self {
        let post = Post::new(id, link, &mut entropy);
        let greetings = Allowance::new(GREETERS * urls.len() as u64, 1000 / urls.len() as u64);
        let relay = |(index, url)| Relay::new(SocketId::Nostr(index), url, entropy.bytes());
        Self {
            post,
            relays: urls.into_iter().enumerate().map(relay).collect(),
            senders: Senders::default(),
            contacts: LiteMap::new(),
            neighbours: LiteMap::new(),
            clock_offset_ms: 0,
            profile: Profile::default(),
            others: 0,
            greetings,
            entropy,
            has_stun,
            other_version: None,
        }
    }

    fn index_of(&self, socket: SocketId) -> Option<usize> {
        match socket {
            SocketId::Nostr(index) if index < self.relays.len() => Some(index),
            _ => None,
        }
    }

    fn unix_s(&self, now_ms: u64) -> u64 {
        now_ms.wrapping_add(self.clock_offset_ms) / 1000
    }

    fn has_route(&self, peer: PeerId) -> bool {
        self.neighbours.get(&peer) == Some(&None)
    }

    /// Forgets those who seem to have gone. Returns whether any is worth an announcement.
    fn review_peers(&mut self, now_ms: u64) -> bool {
        let count = self.neighbours.len();
        self.neighbours.retain(|_, search_ms| search_ms.is_none_or(|due_ms| now_ms < due_ms));
        let mut should_search = self.neighbours.len() < count;
        self.contacts.retain(|peer, contact| {
            if self.neighbours.get(peer) == Some(&None) {
                return true;
            }
            let is_silent = contact.is_silent(now_ms);
            should_search |=
                is_silent && self.senders.count_silence(contact.address) <= SEARCHES_MAX;
            !is_silent && !contact.is_forgotten(now_ms)
        });
        // In a crowd it is usual to lose some, and the mesh says when to search.
        should_search && !self.profile.is_in_crowd
    }

    /// Always, but in a crowd or a rush, where greeting everyone would leave no events for handshakes.
    fn is_our_turn_to_greet(&mut self, now_ms: u64) -> bool {
        let is_drawn = self.entropy.number() % (self.others as u64 + 1) <= GREETERS;
        self.profile.is_keeper || is_drawn && self.greetings.try_spend(now_ms)
    }

    fn greet(&mut self, relay: usize, to: Address, wants_answer: bool, now_ms: u64) {
        let unix_s = self.unix_s(now_ms);
        let greeting = Body::Greeting { wants_answer, profile: self.profile };
        let greeting = self.post.write(Some(to), greeting, unix_s);
        self.relays[relay].send(greeting, now_ms);
    }

    fn handle_event(
        &mut self,
        relay: usize,
        author: Address,
        topic: &str,
        content: &str,
        now_ms: u64,
    ) -> Mail {
        let is_for_us = topic != self.post.topic(None);
        match self.post.read(author, is_for_us, content) {
            Ok(letter) if self.senders.admit(author, letter.number, now_ms) => {
                return self.handle_letter(relay, author, letter, now_ms);
            }
            Err(OpenError::Version(version)) => {
                self.other_version = Some((version, now_ms));
                // So that they learn of our version too.
                if !is_for_us && self.relays[relay].may_answer_doubtful(now_ms) {
                    self.greet(relay, author, false, now_ms);
                }
            }
            _ => {}
        }
        Vec::new()
    }

    fn handle_letter(
        &mut self,
        relay: usize,
        author: Address,
        letter: Letter,
        now_ms: u64,
    ) -> Mail {
        let (peer, our_unix_s) = (letter.from, self.unix_s(now_ms));
        let known = self.contacts.get_mut(&peer).filter(|contact| contact.address == author);
        let mut notes = Vec::new();
        match letter.body {
            Body::Announcement { neighbours, .. } if neighbours.contains(&self.post.id()) => {}
            Body::Announcement { unix_s, .. } => {
                let is_new = known.map(|contact| contact.handle_greeting(now_ms)).is_none();
                let is_fresh = unix_s.abs_diff(our_unix_s) <= FRESH_S_MAX;
                let is_wanted = is_fresh || self.relays[relay].may_answer_doubtful(now_ms);
                if is_wanted && self.is_our_turn_to_greet(now_ms) {
                    self.greet(relay, author, is_new, now_ms);
                }
            }
            Body::Goodbye => {
                if known.is_some() {
                    self.contacts.remove(&peer);
                    notes.push(Note::Goodbye);
                }
                self.senders.handle_goodbye(author);
                self.neighbours.remove(&peer);
            }
            Body::Greeting { wants_answer, profile } => {
                let has_plenty = self.contacts.len() as u64 > GREETERS;
                if let Some(contact) = self.meet((peer, Some(profile)), author, &mut notes, now_ms)
                {
                    contact.handle_greeting(now_ms);
                    (wants_answer && !has_plenty).then(|| contact.write(None, now_ms));
                }
            }
            Body::Notes(theirs) => {
                if let Some(contact) = self.meet((peer, None), author, &mut notes, now_ms) {
                    (!theirs.is_empty()).then(|| contact.handle_notes(now_ms));
                    notes.extend(theirs);
                }
            }
        }
        notes.into_iter().map(|note| (peer, note)).collect()
    }

    /// The contact for a peer that has written to us, if there is room for it.
    fn meet(
        &mut self,
        (peer, profile): (PeerId, Option<Profile>),
        address: Address,
        notes: &mut Vec<Note>,
        now_ms: u64,
    ) -> Option<&mut Contact> {
        if self.contacts.get(&peer).is_none_or(|contact| contact.address != address) {
            // One address is one peer, however many it claims to be.
            self.contacts.retain(|&id, contact| id != peer && contact.address != address);
            if self.contacts.len() < NEIGHBOURS_MAX {
                self.contacts.insert(peer, Contact::new(address, now_ms));
            }
        }
        self.neighbours.retain(|&id, search_ms| id != peer || search_ms.is_none());
        let contact = self.contacts.get_mut(&peer)?;
        notes.push(Note::Hello { peer, is_reply: true, profile });
        Some(contact)
    }
}

impl Source for Nostr {
    fn handle_tick(&mut self, actions: &mut Actions, now_ms: u64) {
        self.other_version.take_if(|(_, heard_ms)| now_ms >= *heard_ms + OTHER_VERSION_MS);
        if self.review_peers(now_ms) {
            self.search();
        }
        let (unix_s, is_needed) = (self.unix_s(now_ms), self.state() != ServerState::Online);
        for (_, contact) in &mut self.contacts {
            while let Some(notes) = contact.poll_letter(now_ms) {
                let event = self.post.write(Some(contact.address), Body::Notes(notes), unix_s);
                self.relays.iter_mut().for_each(|relay| relay.send(event.clone(), now_ms));
            }
        }
        for relay in &mut self.relays {
            let announcement = || {
                let routed = self.neighbours.iter().filter(|(_, search_ms)| search_ms.is_none());
                let neighbours = routed.map(|(&peer, _)| peer).collect();
                self.post.write(None, Body::Announcement { unix_s, neighbours }, unix_s)
            };
            relay.handle_tick(is_needed, announcement, actions, now_ms);
        }
    }

    fn set_profile(&mut self, profile: Profile, others: usize) {
        (self.profile, self.others) = (profile, others);
    }

    fn search(&mut self) {
        self.relays.iter_mut().for_each(Relay::announce);
    }

    fn handle_open(&mut self, socket: SocketId, actions: &mut Actions) {
        actions.push_back(Action::SendText(socket, self.post.subscription()));
    }

    fn handle_text(
        &mut self,
        socket: SocketId,
        text: &str,
        actions: &mut Actions,
        now_ms: u64,
    ) -> Mail {
        let Some((index, heard)) = self.index_of(socket).zip(Heard::parse(text)) else {
            return Vec::new();
        };
        let relay = &mut self.relays[index];
        match heard {
            Heard::Event { .. } if !relay.is_listening() => {}
            Heard::Event { id, author, .. } if author == self.post.address() => {
                relay.handle_accepted(&id)
            }
            Heard::Event { author, topic, content, .. } => {
                return self.handle_event(index, author, &topic, &content, now_ms);
            }
            Heard::Live => relay.handle_live(now_ms),
            Heard::Accepted { id } => relay.handle_accepted(&id),
            Heard::Notice(words) => relay.handle_notice(&words, now_ms),
            Heard::Refused(words) => {
                relay.handle_refusal(Refusal::new(&words, Reason::Policy), now_ms)
            }
            Heard::Unsubscribed(words) => {
                relay.handle_refusal(Refusal::new(&words, Reason::Policy), now_ms);
                relay.handle_closed(actions, now_ms);
            }
        }
        Vec::new()
    }

    fn handle_closed(
        &mut self,
        socket: SocketId,
        _: Option<u16>,
        actions: &mut Actions,
        now_ms: u64,
    ) {
        if let Some(index) = self.index_of(socket) {
            self.relays[index].handle_closed(actions, now_ms);
        }
    }

    fn handle_clock(&mut self, now: Now, actions: &mut Actions) {
        let offset_ms = now.unix_ms.wrapping_sub(now.ms);
        let jump_ms = offset_ms.wrapping_sub(self.clock_offset_ms).cast_signed().unsigned_abs();
        self.clock_offset_ms = offset_ms;
        if jump_ms >= CLOCK_JUMP_MS_MIN {
            self.relays.iter_mut().for_each(|relay| relay.handle_clock_set(actions, now.ms));
        }
    }

    fn handle_route(&mut self, peer: PeerId, has_route: bool, now_ms: u64) {
        if has_route {
            self.neighbours.insert(peer, None);
        } else if self.has_route(peer) {
            self.neighbours.remove(&peer);
            if !self.contacts.get(&peer).is_some_and(|contact| contact.is_calling(now_ms)) {
                self.contacts.remove(&peer);
                self.neighbours.insert(peer, Some(now_ms + SEARCH_AFTER_MS));
            }
        }
    }

    fn handle_judged(&mut self, peer: PeerId, admission: Admission, now_ms: u64) {
        if let Some(contact) = self.contacts.get_mut(&peer) {
            contact.handle_judged(admission, now_ms);
        }
    }

    fn handle_dial(&mut self, peer: PeerId, now_ms: u64) {
        if let Some(contact) = self.contacts.get_mut(&peer) {
            contact.handle_dial(now_ms);
        }
    }

    fn way_to(&self, peer: PeerId, now_ms: u64) -> Option<Way> {
        let advice = if self.has_stun { advice::NO_ROUTE } else { advice::NO_ROUTE_WITHOUT_STUN };
        let may_call = self.contacts.get(&peer)?.may_call(now_ms);
        let (handshake_ms_max, answer_ms_max) = (HANDSHAKE_MS_MAX, HANDSHAKE_MS_MAX);
        Some(Way { may_call, handshake_ms_max, answer_ms_max, advice: Some(advice) })
    }

    fn send(&mut self, to: PeerId, note: Note, _: &mut Actions, now_ms: u64) {
        if let Some(contact) = self.contacts.get_mut(&to) {
            contact.write(Some(note), now_ms);
        }
    }

    fn say_goodbye(&mut self, actions: &mut Actions, now_ms: u64) {
        if !self.contacts.is_empty() || !self.neighbours.is_empty() {
            let goodbye = self.post.write(None, Body::Goodbye, self.unix_s(now_ms));
            self.relays.iter().for_each(|relay| relay.send_at_once(&goodbye, actions));
        }
    }

    fn state(&self) -> ServerState {
        let is_any = |state: &_| self.relays.iter().any(|relay| relay.state() == *state);
        let best_first = [ServerState::Online, ServerState::Connecting];
        best_first.into_iter().find(is_any).unwrap_or(ServerState::Unreachable)
    }

    fn other_version(&self) -> Option<u8> {
        self.other_version.map(|(version, _)| version)
    }

    fn trouble(&self) -> Option<&'static str> {
        let mut refusals = self.relays.iter().filter_map(Relay::refusal);
        if refusals.clone().any(|refusal| refusal.reason == Reason::Clock) {
            return Some(advice::WRONG_CLOCK);
        }
        let advice = if refusals.next().is_some() { advice::REFUSED } else { advice::NO_ANSWER };
        (self.state() == ServerState::Unreachable).then_some(advice)
    }

    fn refusal(&self, socket: SocketId) -> Option<&str> {
        Some(&self.relays[self.index_of(socket)?].refusal()?.words)
    }
}
