//! Whom to be connected to: everyone in a small room, and a few by lot in a crowd.
//!
//! A peer asks another by sending it a first frame, and is declined if that one has no place. Places
//! come free as peers with more than they need let go of each other. See `docs/contributors/crowds.md`.

use cairn_sync::limits::{FULL_MESH_MAX, NEIGHBOURS_MAX, TREES_MAX};
use cairn_sync::{Entropy, Outlook, PeerId, Role};
use litemap::LiteMap;

use crate::meeting::Profile;

/// How many outside connections a browser or a program seeks in a crowd, and how many it allows.
const STURDY: (usize, usize) = (FULL_MESH_MAX, 12);
/// The same for a phone or a hidden tab.
const FRAIL: (usize, usize) = (4, 6);
/// Editors keep this many of each other, since viewers pass on neither chat nor snapshots.
const EDITORS_MIN: usize = 3;
/// With this many barred, a builder asks no more viewers, and an outcast or a viewer only keepers.
const BARRED_MAX: usize = 16;
/// More who are barred are let go of, or an audience would leave no connection for a friend.
const BARRED_KEPT_MAX: usize = NEIGHBOURS_MAX / 2;
/// Peers that may wait at the gate for places that are yet to be made. More would swamp a Nostr relay.
const PLEADING_MAX: usize = 2;
/// A newcomer to a crowd hears greetings for this long, or all would pick the same quickest ones.
const LISTEN_MS: u64 = 200;
/// After a parting, frames of that peer are late ones for this long. Asking again waits longer each time.
const REST_MS: u64 = 2000;
const REST_DOUBLINGS_MAX: u32 = 5;
/// Between steps that can wait. Chance adds as much again, so that neighbours do not act together.
const STEP_MS: u64 = 1000;
/// The same for one who waits for an editor.
const URGENT_STEP_MS: u64 = 300;
/// A connection is not let go of before it has had time to fetch something.
const YOUNG_MS: u64 = 1000;
/// One who has been at the meeting place this long, and whom no news reaches, is in a room apart.
const APART_MS: u64 = 5000;
/// About this many of a room ask such a one at each step.
const BRIDGES: u64 = 4;

/// How a connection is doing, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Health {
    Tab,
    Direct,
    /// Being made, or relayed because one side is a viewer.
    Fair,
    /// Relayed, for want of a call that connects.
    Detour,
    Hushed,
    Dead,
    /// It has asked us, and has yet to be let in. Anyone can do that, so nothing gives way to it.
    Knocking,
    /// One side does not let the other in, or only by a relay that there is not. It costs nothing.
    Barred,
}

/// A connection.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub peer: PeerId,
    pub health: Health,
    pub since_ms: u64,
}

impl Tie {
    fn takes_place(&self) -> bool {
        !matches!(self.health, Health::Tab | Health::Knocking | Health::Barred)
    }

    fn is_live(&self) -> bool {
        self.takes_place() && self.health < Health::Hushed
    }
}

/// What the mesh should do next.
pub(super) enum Step {
    Ask {
        peer: PeerId,
        /// Whether it should make a place if it has none.
        pleads: bool,
    },
    Part(PeerId),
    /// Nobody is left to ask.
    Search,
}

/// Someone at a meeting place.
struct Known {
    profile: Profile,
    lot: u64,
    /// When it was met, or news last reached it.
    seen_ms: u64,
    is_reached: bool,
    parted_ms: Option<u64>,
    partings: u32,
}

impl Known {
    fn has_rested(&self, doublings: u32, now_ms: u64) -> bool {
        self.parted_ms.is_none_or(|ms| now_ms - ms >= REST_MS << doublings.min(REST_DOUBLINGS_MAX))
    }
}

pub(super) struct Circle {
    known: LiteMap<PeerId, Known>,
    outlook: Outlook,
    entropy: Entropy,
    listens_until_ms: Option<u64>,
    step_ms: u64,
}

impl Circle {
    pub fn new(can_edit: bool, seed: [u8; 32]) -> Self {
        let role = if can_edit { Role::Builder } else { Role::Viewer };
        let (reached, idle) = Default::default();
        Self {
            known: LiteMap::new(),
            outlook: Outlook { role, is_frail: false, needs_editor: false, reached, idle },
            entropy: Entropy::new(seed),
            listens_until_ms: None,
            step_ms: 0,
        }
    }

    pub fn profile(&self) -> Profile {
        Profile {
            is_viewer: self.outlook.role == Role::Viewer,
            is_keeper: self.outlook.role == Role::Keeper,
            is_frail: self.outlook.is_frail,
            is_in_crowd: self.is_crowd(),
        }
    }

    /// How many others there are, at least.
    pub fn size(&self) -> usize {
        self.known.len().max(self.outlook.reached.len())
    }

    pub fn known(&self) -> impl Iterator<Item = PeerId> {
        self.known.keys().copied()
    }

    pub fn set_outlook(&mut self, outlook: Outlook, now_ms: u64) {
        for (peer, known) in &mut self.known {
            let is_reached = outlook.reached.binary_search(peer).is_ok();
            if std::mem::replace(&mut known.is_reached, is_reached) {
                known.seen_ms = now_ms;
            }
        }
        self.outlook = outlook;
    }

    pub fn meet(&mut self, peer: PeerId, profile: Option<Profile>, now_ms: u64) {
        if self.known.len() < TREES_MAX && !self.known.contains_key(&peer) {
            let known = Known {
                profile: Profile::default(),
                lot: self.entropy.number(),
                seen_ms: now_ms,
                is_reached: self.outlook.reached.binary_search(&peer).is_ok(),
                parted_ms: None,
                partings: 0,
            };
            self.known.insert(peer, known);
        }
        if let Some((known, profile)) = self.known.get_mut(&peer).zip(profile) {
            known.profile = profile;
            if profile.is_in_crowd {
                self.listens_until_ms.get_or_insert(now_ms + LISTEN_MS);
            }
        }
    }

    pub fn retain(&mut self, is_there: impl Fn(PeerId) -> bool) {
        self.known.retain(|&peer, _| is_there(peer));
    }

    pub fn handle_parted(&mut self, peer: PeerId, now_ms: u64) {
        if let Some(known) = self.known.get_mut(&peer).filter(|it| it.has_rested(0, now_ms)) {
            (known.parted_ms, known.partings) = (Some(now_ms), known.partings.saturating_add(1));
        }
    }

    pub fn handle_let_in(&mut self, peer: PeerId) {
        if let Some(known) = self.known.get_mut(&peer) {
            known.partings = 0;
        }
    }

    /// Whether one who asks may come to the gate. If we have no place, one is made once it is let in.
    pub fn admits(&self, peer: PeerId, pleads: bool, ties: &[Tie], now_ms: u64) -> bool {
        let can_make_way = self.dispensable(ties, now_ms).is_some_and(|it| pleads || !it.is_live());
        let places = self.free_places(ties) + if can_make_way { PLEADING_MAX } else { 0 };
        self.known.get(&peer).is_some_and(|it| it.has_rested(0, now_ms))
            && count(ties, Health::Knocking) < places
    }

    pub fn poll_step(&mut self, ties: &[Tie], now_ms: u64) -> Option<Step> {
        if self.listens_until_ms.is_some_and(|until_ms| now_ms < until_ms) && ties.is_empty() {
            return None;
        }
        if !self.is_crowd() {
            let peer = self.candidate(ties, now_ms, |_| true)?;
            return Some(Step::Ask { peer, pleads: false });
        }
        let ((wanted, most), strength) = (self.quota(ties), strength(ties));
        let places = ties.iter().filter(|it| it.takes_place());
        let (taken, youngest) = (places.clone().count(), places.max_by_key(|it| it.since_ms));
        let worst = self.dispensable(ties, now_ms).or(youngest).filter(|it| {
            // If nobody at all answers in time, it is we who are slow, and starting anew cannot help.
            let is_in_the_way = it.health == Health::Hushed
                && 2 * strength < wanted
                && !self.outlook.reached.is_empty();
            it.health == Health::Dead || taken > most || is_in_the_way && taken == most
        });
        let mut barred = ties.iter().filter(|it| it.health == Health::Barred);
        if let Some(tie) = worst.or_else(|| barred.nth(BARRED_KEPT_MAX)) {
            return Some(Step::Part(tie.peer));
        }
        let shuns_viewers = count(ties, Health::Barred) >= BARRED_MAX;
        let is_barred = shuns_viewers && (strength == 0 || self.profile().is_viewer);
        let fits = |it: &Known| match is_barred {
            true => it.profile.is_keeper,
            false => !(shuns_viewers && it.profile.is_viewer),
        };
        // Those at the gate may yet be turned away, so they count for half at most.
        if strength + count(ties, Health::Knocking).min(wanted / 2) < wanted
            && self.free_places(ties) > 0
            && let Some(peer) = self.candidate(ties, now_ms, fits)
        {
            let declined = self.known.values().filter(|it| it.partings > 0).count();
            let is_shut_out = self.outlook.reached.is_empty() && declined >= wanted;
            return Some(Step::Ask { peer, pleads: is_shut_out || is_barred });
        }
        if now_ms < self.step_ms || is_barred {
            return None;
        }
        let step_ms = if self.outlook.needs_editor { URGENT_STEP_MS } else { STEP_MS };
        self.step_ms = now_ms + step_ms + self.entropy.number() % step_ms;
        self.leisurely_step(ties, now_ms)
    }

    fn leisurely_step(&mut self, ties: &[Tie], now_ms: u64) -> Option<Step> {
        let (wanted, _) = self.quota(ties);
        let lacks_editors =
            !self.profile().is_viewer && self.editors(ties) < EDITORS_MIN.min(wanted);
        let is_bridging = self.entropy.number() % (self.outlook.reached.len() as u64 + 1) < BRIDGES;
        let is_apart = |it: &Known| !it.is_reached && now_ms - it.seen_ms >= APART_MS;
        let editor = (lacks_editors || self.outlook.needs_editor)
            .then(|| self.candidate(ties, now_ms, |it| !it.profile.is_viewer));
        let stranger = || self.candidate(ties, now_ms, is_apart).filter(|_| is_bridging);
        if let Some(peer) = editor.flatten().or_else(stranger) {
            if self.free_places(ties) > 0 {
                return Some(Step::Ask { peer, pleads: true });
            }
            return self.dispensable(ties, now_ms).map(|it| Step::Part(it.peer));
        }
        if 2 * strength(ties) < wanted || self.outlook.needs_editor {
            return Some(Step::Search);
        }
        // Only one that both ends can do without, or the other would just ask someone else.
        let is_spare = |tie: &&Tie| {
            let rest: Vec<_> = ties.iter().filter(|it| it.peer != tie.peer).copied().collect();
            self.idle_strength(tie, now_ms) > Some(STURDY.0)
                && strength(&rest) >= wanted
                && !self.is_needed_editor(tie, ties)
                && (tie.health != Health::Direct || count(ties, Health::Detour) == 0)
        };
        let spare = ties.iter().filter(is_spare).max_by_key(|it| self.expendability(it, ties));
        spare.map(|it| Step::Part(it.peer))
    }

    fn is_crowd(&self) -> bool {
        self.size() > FULL_MESH_MAX
    }

    /// How many connections we seek, and how many we allow. Tabs of one browser divide them.
    fn quota(&self, ties: &[Tie]) -> (usize, usize) {
        let (wanted, most) = if self.outlook.is_frail { FRAIL } else { STURDY };
        let tabs = 1 + count(ties, Health::Tab);
        let most = (most / tabs).max(1);
        (wanted.div_ceil(tabs).min(most), most)
    }

    fn free_places(&self, ties: &[Tie]) -> usize {
        let most = if self.is_crowd() { self.quota(ties).1 } else { STURDY.1 };
        most.saturating_sub(ties.iter().filter(|it| it.takes_place()).count())
    }

    fn is_editor(&self, tie: &Tie) -> bool {
        self.known.get(&tie.peer).is_none_or(|it| !it.profile.is_viewer)
    }

    fn editors(&self, ties: &[Tie]) -> usize {
        ties.iter().filter(|it| it.is_live() && self.is_editor(it)).count()
    }

    fn is_needed_editor(&self, tie: &Tie, ties: &[Tie]) -> bool {
        !self.profile().is_viewer && self.is_editor(tie) && self.editors(ties) <= EDITORS_MIN
    }

    /// The strength of its other end, if nothing would be cut short by leaving it.
    fn idle_strength(&self, tie: &Tie, now_ms: u64) -> Option<usize> {
        let (_, strength) = self.outlook.idle.iter().find(|(peer, _)| *peer == tie.peer)?;
        (tie.takes_place() && now_ms - tie.since_ms >= YOUNG_MS).then_some(*strength)
    }

    /// The oldest goes first among equals, so that a new bridge between two rooms stays.
    fn expendability(&self, tie: &Tie, ties: &[Tie]) -> (Health, bool, u64) {
        (tie.health.max(Health::Fair), !self.is_needed_editor(tie, ties), u64::MAX - tie.since_ms)
    }

    /// The connection to give up for one that is needed more.
    fn dispensable<'a>(&self, ties: &'a [Tie], now_ms: u64) -> Option<&'a Tie> {
        let can_go = |it: &&Tie| {
            it.takes_place() && (!it.is_live() || self.idle_strength(it, now_ms) > Some(1))
        };
        ties.iter().filter(can_go).max_by_key(|it| self.expendability(it, ties))
    }

    /// The best one to ask, of those who fit.
    fn candidate(
        &self,
        ties: &[Tie],
        now_ms: u64,
        fits: impl Fn(&Known) -> bool,
    ) -> Option<PeerId> {
        let are_we_viewer = self.profile().is_viewer;
        // One who waits for an editor cannot afford to wait longer each time.
        let doublings = |it: &Known| if self.outlook.needs_editor { 0 } else { it.partings };
        let free = self.known.iter().filter(|&(&peer, it)| {
            ties.iter().all(|tie| tie.peer != peer)
                && it.has_rested(doublings(it), now_ms)
                && fits(it)
        });
        let best = free.min_by_key(|(_, Known { profile, partings, is_reached, lot, .. })| {
            // A viewer may have no way to anyone but a keeper.
            let is_second = if are_we_viewer { !profile.is_keeper } else { profile.is_viewer };
            (*partings, is_second, profile.is_frail, !is_reached, *lot)
        });
        best.map(|(&peer, _)| peer)
    }
}

fn count(ties: &[Tie], health: Health) -> usize {
    ties.iter().filter(|it| it.health == health).count()
}

/// How many of the connections count towards those that we seek.
fn strength(ties: &[Tie]) -> usize {
    let count = |health| count(ties, health);
    count(Health::Fair) + cairn_sync::strength(count(Health::Direct), count(Health::Detour))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whom a peer in a crowd lets go of, if all its neighbours have connections to spare.
    fn parted(healths: &[Health]) -> Option<Health> {
        let tie = |(id, &health)| Tie { peer: PeerId(id), health, since_ms: 0 };
        let ties: Vec<_> = (0..).zip(healths).map(tie).collect();
        let mut circle = Circle::new(true, [0; 32]);
        let (reached, idle) = (0..20).map(|id| (PeerId(id), (PeerId(id), 12))).unzip();
        circle.set_outlook(Outlook { reached, idle, ..circle.outlook.clone() }, 0);
        let Step::Part(peer) = circle.poll_step(&ties, YOUNG_MS)? else { panic!("it wants more") };
        Some(healths[peer.0 as usize])
    }

    #[test]
    fn a_relayed_connection_goes_first_and_a_lone_call_stays() {
        let some =
            |calls, relayed| [vec![Health::Direct; calls], vec![Health::Detour; relayed]].concat();
        assert_eq!(parted(&some(9, 0)), Some(Health::Direct));
        assert_eq!(parted(&some(8, 1)), Some(Health::Detour));
        assert_eq!(parted(&some(1, 9)), None);
    }
}
