//! For each writer in the room, whom we take its news from, and who takes it from us.
//!
//! Neighbours tell each other how far they are from each writer, and each follows the one that is
//! nearest. That makes a tree of shortest paths for every writer, so all arrives once and early.

use cairn_world::WriterId;
use litemap::LiteMap;
use serde::{Deserialize, Serialize};

use crate::connection::Connections;
use crate::connection::channel::Lane;
use crate::limits::{
    DISTANCE_MAX, FAR_PRESENCE_MS, FULL_MESH_MAX, HOLD_MS, HUSH_MS, LOST_MS, MIDDLE_FOLLOWED_MAX,
    NEAR_FOLLOWED_MAX, REVIEW_MS, SHUN_MS, TREES_MAX,
};
use crate::wire::message::Message;
use crate::{Now, PeerId, Via};

/// What a hop by WebRTC counts.
const CALL_LENGTH: u8 = 2;
/// The longest way in a crowd of browsers that can all call each other.
const USUAL_DISTANCE: u8 = 4 * CALL_LENGTH;
/// What a phone or a hidden tab adds to each way through it.
const FRAIL_TOLL: u8 = 5;
/// What an editor adds to a way through a viewer, who may not be given the chat.
const VIEWER_TOLL: u8 = 16;
/// How much longer a way may be, to go round a neighbour that has passed nothing on.
const SHUNNED_TOLL: u8 = 12;
/// Between reviews while neighbours keep bringing news, so that one message answers many.
const REVIEW_MS_MIN: u64 = 20;

/// How often a follower wants a player's sightings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Pace {
    Far,
    Middle,
    Near,
}

/// What a peer tells a neighbour of one writer. It stands until the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Lead {
    #[default]
    Lacks,
    /// The sender is this far from it.
    Offers(u8),
    /// The sender takes it from the receiver.
    Follows(Pace),
}

/// What we and one neighbour have said of one writer.
#[derive(Default)]
struct Branch {
    heard: Lead,
    told: Lead,
    shunned_until_ms: u64,
}

#[derive(Clone, Copy)]
struct Upstream {
    peer: PeerId,
    distance: u8,
    since_ms: u64,
}

struct Tree {
    branches: LiteMap<PeerId, Branch>,
    upstream: Option<Upstream>,
    /// Having lost its way, it takes no longer one before this: that may lead back through us.
    held_until_ms: u64,
    /// Ways lost in a row. Old offers for a writer who has left go round until a wait outlasts them.
    losses: u32,
    /// What our own player wants.
    pace: Pace,
}

/// An open connection, as of the last review.
#[derive(PartialEq)]
struct Neighbour {
    peer: PeerId,
    writer: WriterId,
    length: u8,
    is_hushed: bool,
}

pub(crate) struct Trees {
    ours: WriterId,
    trees: LiteMap<WriterId, Tree>,
    neighbours: Vec<Neighbour>,
    /// Whether a review may find something to do, even if no news has come.
    is_unsettled: bool,
    is_frail: bool,
    is_stale: bool,
    reviewed_ms: u64,
    version: u64,
}

impl Trees {
    pub fn new(ours: WriterId) -> Self {
        let mut trees = LiteMap::new();
        trees.insert(ours, Tree::new());
        Self {
            ours,
            trees,
            neighbours: Vec::new(),
            is_unsettled: false,
            is_frail: false,
            is_stale: false,
            reviewed_ms: 0,
            version: 0,
        }
    }

    pub fn is_frail(&self) -> bool {
        self.is_frail
    }

    pub fn set_frail(&mut self, is_frail: bool) {
        (self.is_frail, self.is_unsettled) = (is_frail, true);
    }

    /// Whether there are more others than a full mesh has.
    pub fn is_crowd(&self) -> bool {
        self.trees.len() > FULL_MESH_MAX + 1
    }

    /// It grows when a neighbour may have begun or ceased to follow us.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn upstream(&self, writer: WriterId) -> Option<PeerId> {
        Some(self.trees.get(&writer)?.upstream?.peer)
    }

    /// Whether we follow it through that neighbour, or have yet to tell it that we no longer do.
    pub fn is_followed_through(&self, writer: WriterId, peer: PeerId) -> bool {
        let branch = self.trees.get(&writer).and_then(|it| it.branches.get(&peer));
        self.upstream(writer) == Some(peer)
            || branch.is_some_and(|it| matches!(it.told, Lead::Follows(_)))
    }

    /// For how long we have followed the same neighbour.
    pub fn followed_for_ms(&self, writer: WriterId, now: Now) -> Option<u64> {
        Some(now.ms - self.trees.get(&writer)?.upstream?.since_ms)
    }

    /// How much longer than usual its sightings may be apart, since each hop can hold one back.
    pub fn slack_ms(&self, writer: WriterId) -> u64 {
        let distance =
            self.trees.get(&writer).and_then(|it| it.upstream).map_or(0, |it| it.distance);
        u64::from(distance.saturating_sub(USUAL_DISTANCE) / CALL_LENGTH) * FAR_PRESENCE_MS
    }

    /// Whether there is a way to it, or one is being looked for.
    pub fn reaches(&self, writer: WriterId) -> bool {
        self.trees.get(&writer).is_some_and(|it| it.upstream.is_some() || it.held_until_ms > 0)
    }

    pub fn writers(&self) -> Vec<WriterId> {
        self.trees.keys().copied().collect()
    }

    pub fn followers(&self, writer: WriterId) -> impl Iterator<Item = (PeerId, Pace)> {
        self.trees.get(&writer).into_iter().flat_map(Tree::followers)
    }

    pub fn set_pace(&mut self, writer: WriterId, pace: Pace) {
        if let Some(tree) = self.trees.get_mut(&writer) {
            self.is_unsettled |= std::mem::replace(&mut tree.pace, pace) != pace;
        }
    }

    /// Our upstream passes nothing on, so another way is tried.
    pub fn shun(&mut self, writer: WriterId, now: Now) {
        if let Some(tree) = self.trees.get_mut(&writer)
            && let Some(upstream) = tree.upstream.take()
        {
            tree.branch(upstream.peer).shunned_until_ms = now.ms + SHUN_MS;
            (tree.held_until_ms, self.is_stale) = (now.ms + HOLD_MS, true);
        }
    }

    pub fn handle_opened(&mut self, id: PeerId, writer: WriterId, now: Now) {
        if writer != self.ours {
            let upstream = Upstream { peer: id, distance: 1, since_ms: now.ms };
            self.trees.entry(writer).or_insert_with(Tree::new).upstream = Some(upstream);
        }
        (self.is_stale, self.version) = (true, self.version + 1);
    }

    pub fn handle_closed(&mut self, id: PeerId) {
        self.trees.iter_mut().for_each(|(_, tree)| _ = tree.branches.remove(&id));
        (self.is_stale, self.version) = (true, self.version + 1);
    }

    pub fn receive(&mut self, from: PeerId, leads: Vec<(WriterId, Lead)>) {
        for (writer, lead) in leads {
            if self.trees.len() < TREES_MAX || self.trees.contains_key(&writer) {
                self.trees.entry(writer).or_insert_with(Tree::new).branch(from).heard = lead;
            }
        }
        (self.is_stale, self.version) = (true, self.version + 1);
    }

    pub fn handle_tick(&mut self, connections: &mut Connections, now: Now) {
        if now.ms - self.reviewed_ms < if self.is_stale { REVIEW_MS_MIN } else { REVIEW_MS } {
            return;
        }
        self.reviewed_ms = now.ms;
        let neighbours: Vec<_> =
            connections.ids().filter_map(|id| Neighbour::of(id, connections, now)).collect();
        if self.is_stale || self.is_unsettled || neighbours != self.neighbours {
            self.review(&neighbours, connections, now);
            self.neighbours = neighbours;
        }
    }

    fn review(&mut self, neighbours: &[Neighbour], connections: &mut Connections, now: Now) {
        let mut news = vec![Vec::new(); neighbours.len()];
        let has_room: Vec<_> =
            neighbours.iter().map(|it| connections.has_room(it.peer, Lane::Live)).collect();
        let (mut ration, toll) = (self.ration(), if self.is_frail { FRAIL_TOLL } else { 0 });
        let is_crowd = self.is_crowd();
        (self.is_stale, self.is_unsettled) = (false, has_room.contains(&false));

        for (&writer, tree) in self.trees.iter_mut().filter(|(writer, _)| **writer != self.ours) {
            tree.choose(writer, neighbours, now);
            self.is_unsettled |= tree.has_timer(now);
            let pace = if is_crowd { tree.pace_within(&mut ration) } else { Pace::Near };
            for (at, neighbour) in neighbours.iter().enumerate().filter(|(at, _)| has_room[*at]) {
                let lead = match tree.upstream {
                    Some(it) if it.peer == neighbour.peer => Lead::Follows(pace),
                    Some(it) => Lead::Offers(it.distance + toll),
                    None => Lead::Lacks,
                };
                if std::mem::replace(&mut tree.branch(neighbour.peer).told, lead) != lead {
                    news[at].push((writer, lead));
                }
            }
        }
        self.trees.retain(|&writer, tree| writer == self.ours || !tree.is_bare());
        self.is_unsettled |= self.is_crowd() != is_crowd;
        for (neighbour, leads) in neighbours.iter().zip(news).filter(|(_, it)| !it.is_empty()) {
            connections.send(neighbour.peer, Lane::Live, &Message::Leads(leads));
        }
    }

    /// How many more players we may follow at each pace for the sake of others.
    fn ration(&self) -> [usize; 3] {
        let mut ration = [usize::MAX, MIDDLE_FOLLOWED_MAX, NEAR_FOLLOWED_MAX];
        for tree in self.trees.values() {
            ration[tree.pace as usize] = ration[tree.pace as usize].saturating_sub(1);
        }
        ration
    }
}

impl Neighbour {
    fn of(peer: PeerId, connections: &Connections, now: Now) -> Option<Self> {
        let (traffic, terms) = (connections.traffic(peer)?, connections.clearance(peer)?);
        let length = match traffic.via {
            Via::Tab => 1,
            Via::WebRtc => CALL_LENGTH,
            _ => 3,
        };
        Some(Self {
            peer,
            writer: terms.writer_id,
            length: length + if terms.are_we_editor && !terms.is_editor { VIEWER_TOLL } else { 0 },
            is_hushed: now.ms.saturating_sub(traffic.heard_ms) >= HUSH_MS,
        })
    }
}

impl Tree {
    fn new() -> Self {
        Self {
            branches: LiteMap::new(),
            upstream: None,
            held_until_ms: 0,
            losses: 0,
            pace: Pace::Far,
        }
    }

    fn branch(&mut self, peer: PeerId) -> &mut Branch {
        self.branches.entry(peer).or_default()
    }

    fn followers(&self) -> impl Iterator<Item = (PeerId, Pace)> {
        self.branches.iter().filter_map(|(&peer, branch)| match branch.heard {
            Lead::Follows(pace) => Some((peer, pace)),
            _ => None,
        })
    }

    fn has_timer(&self, now: Now) -> bool {
        self.held_until_ms > 0 || self.branches.values().any(|it| now.ms < it.shunned_until_ms)
    }

    fn is_bare(&self) -> bool {
        let is_void = |it: &Branch| (it.heard, it.told) == (Lead::Lacks, Lead::Lacks);
        self.upstream.is_none() && self.held_until_ms == 0 && self.branches.values().all(is_void)
    }

    /// The quickest that we or a follower want, as far as the ration lasts.
    fn pace_within(&self, ration: &mut [usize; 3]) -> Pace {
        let wanted = self.followers().fold(self.pace, |most, (_, pace)| most.max(pace));
        for pace in [Pace::Near, Pace::Middle] {
            if self.pace < pace && pace <= wanted && ration[pace as usize] > 0 {
                ration[pace as usize] -= 1;
                return pace;
            }
        }
        self.pace
    }

    fn choose(&mut self, writer: WriterId, neighbours: &[Neighbour], now: Now) {
        let (old, mut best) = (self.upstream, None);
        for &Neighbour { peer, writer: theirs, length, is_hushed } in neighbours {
            let is_held = now.ms < self.held_until_ms;
            let (branch, is_old) = (self.branch(peer), old.is_some_and(|it| it.peer == peer));
            let (rank, distance) = match branch.heard {
                _ if theirs == writer => (0, length),
                Lead::Offers(offer) if !is_hushed && !is_held && offer < DISTANCE_MAX => {
                    // One who is no nearer than we were may have its way through us.
                    if old.is_some_and(|it| offer >= it.distance) {
                        continue;
                    }
                    let toll = if now.ms < branch.shunned_until_ms { SHUNNED_TOLL } else { 0 };
                    (offer + length + toll, offer + length)
                }
                _ => continue,
            };
            // Equal ways are picked by lot, so that no neighbour carries them all.
            let lot = (writer.0 ^ peer.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let key = (rank, distance, !is_old, lot, peer);
            best = Some(best.map_or(key, |best| key.min(best)));
        }
        self.upstream = best.map(|(_, distance, .., peer)| {
            let since_ms = old.filter(|it| it.peer == peer).map_or(now.ms, |it| it.since_ms);
            Upstream { peer, distance, since_ms }
        });
        if let Some(old) = old.filter(|_| self.upstream.is_none()) {
            self.losses = if now.ms - old.since_ms < LOST_MS { self.losses + 1 } else { 1 };
            self.held_until_ms = now.ms + (HOLD_MS << self.losses.saturating_sub(2).min(2));
        } else if self.upstream.is_some() || now.ms >= self.held_until_ms + LOST_MS {
            self.held_until_ms = 0;
        }
    }
}
