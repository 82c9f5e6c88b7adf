//! The state machine. Its methods are split by job:
//!
//! | File | Job |
//! | --- | --- |
//! | `author` | our own edits |
//! | `delivery` | whether a store has them |
//! | `room` | names, chat and places |
//! | `claims` | making claims, and keeping to them |
//! | `trespass` | finding edits that got into ours |
//! | `receive` | frames and messages in, and validation |
//! | `heartbeat` | telling neighbours how we stand |
//! | `fetch` | getting what a neighbour has and we lack |
//! | `history` | getting the operations that snapshots skipped over |
//! | `past` | reading the history: blame, and the world as it was |
//! | `revert` | taking back a player's actions |
//! | `serve` | giving a neighbour what it asked for |
//! | `company` | presence |
//! | `store` | loading and saving |
//! | `budget` | folding old history, and holding back what would not fit |
//! | `notice` | what has gone wrong lately |
//! | `status` | the truth about all of it |
//!
//! `trust` holds the tests against strangers and altered peers.

#[cfg(any(test, feature = "fuzz"))]
mod altered;
mod author;
mod budget;
mod claims;
mod company;
mod delivery;
mod edit_error;
mod fetch;
mod heartbeat;
mod history;
mod neighbour;
mod notice;
mod past;
mod receive;
mod revert;
mod room;
mod serve;
mod status;
mod store;
mod trespass;
#[cfg(test)]
mod trust;

use std::collections::VecDeque;
use std::ops::BitOr;

use cairn_world::{Bounds, World, WriterId};
use litemap::LiteMap;

pub use self::budget::Budgets;
use self::budget::Folding;
use self::company::Company;
use self::delivery::Delivery;
pub use self::edit_error::EditError;
use self::neighbour::Neighbour;
pub use self::notice::Notice;
pub use self::past::{Blame, Deed, PastEdit, Replay};
pub use self::revert::{HistoryMissing, Revert};
pub use self::status::{PeerStatus, Progress, Status, Waiting};
pub use self::trespass::Trespass;
use self::trespass::Watch;
use crate::connection::{Connection, FrameBody};
use crate::journal::Journal;
use crate::keys::{PublicKey, SecretKey};
use crate::limits::NEIGHBOURS_MAX;
use crate::operation::Writer;
use crate::replica::Replica;
use crate::vector::VersionVector;
use crate::{Entropy, Link, Now, PeerId, Player, PlayerId, PlayerName, Sealer, Via, encode};

/// A frame to carry to a neighbour.
#[derive(Debug)]
pub struct Transmit {
    /// Who it is for.
    pub to: PeerId,
    /// `false` for presence, which is better lost than late.
    pub is_reliable: bool,
    /// At most [`FRAME_BYTES_MAX`](crate::limits::FRAME_BYTES_MAX) sealed bytes.
    pub frame: Vec<u8>,
}

/// Something that the caller should act on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// We have made an operation. Until the next batch is saved, this receipt may be its only
    /// other copy: keep it somewhere that outlives the peer, for [`Peer::recover`].
    Authored(Vec<u8>),
}

/// The keys of a peer that came with an edit link.
struct Editor {
    write_key: SecretKey,
    writer: Writer,
}

/// One participant of a room.
///
/// 1. [`load`](Self::load) what is stored.
/// 2. Pass on what happens: `handle_*`, [`edit`](Self::edit), [`set_presence`](Self::set_presence).
/// 3. After that, and at least every 100 ms: call [`work`](Self::work) until it returns `false`
///    or time is short, then [`handle_tick`](Self::handle_tick), and then drain each `poll_*`.
pub struct Peer {
    id: PeerId,
    player: PlayerId,
    name: Option<PlayerName>,
    entropy: Entropy,
    sealer: Sealer,
    write_key: PublicKey,
    editor: Option<Editor>,
    replica: Replica,
    journal: Journal,
    budgets: Budgets,
    folding: Folding,
    neighbours: LiteMap<PeerId, Neighbour>,
    /// Whose turn at [`Self::work`] it was last. Our own id stands for the store.
    last_served: PeerId,
    company: Company,
    watch: Watch,
    /// Reaching this vector makes us complete: a complete neighbour had no more.
    goal: Option<VersionVector>,
    /// Each with when it last came up.
    notices: LiteMap<Notice, u64>,
    events: VecDeque<Event>,
    operations_received: u64,
    delivery: Delivery,
}

impl Peer {
    /// A peer with an empty replica. `seed` must be random, and new for each run.
    pub fn new(id: PeerId, link: &Link, player: &Player, seed: [u8; 32]) -> Self {
        let mut entropy = Entropy::new(seed);
        let editor = link.write_key().map(|write_key| Editor {
            writer: Writer::new(entropy.bytes(), player, &write_key),
            write_key,
        });
        Self {
            id,
            player: player.id(),
            name: None,
            sealer: Sealer::new(link, &mut entropy),
            write_key: link.public_write_key(),
            editor,
            replica: Replica::new(link.ground()),
            journal: Journal::new(),
            budgets: Budgets::default(),
            folding: Folding::default(),
            neighbours: LiteMap::new(),
            last_served: id,
            company: Company::default(),
            watch: Watch::default(),
            goal: None,
            notices: LiteMap::new(),
            events: VecDeque::new(),
            operations_received: 0,
            delivery: Delivery::default(),
            entropy,
        }
    }

    /// What neighbours know us by.
    pub fn id(&self) -> PeerId {
        self.id
    }

    /// The voxels.
    pub fn world(&self) -> &World {
        &self.replica.present.world
    }

    /// Whether we created the room, or have caught up with someone who is complete.
    pub fn is_complete(&self) -> bool {
        self.replica.is_complete
    }

    /// The `seq` up to which all of a writer's operations have taken effect here.
    pub fn seq_reached(&self, writer: WriterId) -> u64 {
        self.replica.vector.get(writer)
    }

    /// Boxes around the voxels that have changed since the last call, from any cause.
    pub fn take_changes(&mut self) -> Vec<Bounds> {
        self.replica.present.world.take_changes()
    }

    /// A peer can now be reached, or is now reached in another way.
    pub fn handle_connected(&mut self, peer: PeerId, via: Via, now: Now) {
        if let Some(neighbour) = self.neighbours.get_mut(&peer) {
            neighbour.via = via;
            neighbour.connection.resend(now.ms);
        } else if self.neighbours.len() >= NEIGHBOURS_MAX {
            self.notice(Notice::Crowded, now);
        } else if peer != self.id {
            let connection = Connection::new(self.entropy.bytes(), now.ms);
            self.neighbours.insert(peer, Neighbour::new(via, connection));
        }
    }

    /// A peer can no longer be reached. Nothing is kept of it.
    pub fn handle_disconnected(&mut self, peer: PeerId) {
        self.neighbours.remove(&peer);
        self.company.forget(peer);
    }

    /// Queues a frame from a connected peer for [`Self::work`].
    pub fn handle_frame(&mut self, from: PeerId, frame: Vec<u8>) {
        if let Some(neighbour) = self.neighbours.get_mut(&from) {
            neighbour.inbox.push(frame);
        }
    }

    /// Does one short piece of work, such as merging or encoding a page. Returns whether there
    /// was any. Neighbours and the store take turns, so a flood cannot starve the others.
    pub fn work(&mut self, now: Now) -> bool {
        let mut turns: Vec<PeerId> = self.neighbours.keys().copied().collect();
        turns.insert(turns.partition_point(|&id| id < self.id), self.id);
        let next = turns.partition_point(|&id| id <= self.last_served);
        turns.rotate_left(next);
        let served = turns.into_iter().find(|&id| match id == self.id {
            true => {
                self.fold(now)
                    || self.journal.work(&self.replica, self.budgets.slack_bytes() / 2, now)
                    || self.watch_claims()
            }
            false => self.receive_from(id, now) || self.serve(id),
        });
        served.inspect(|&id| self.last_served = id).is_some()
    }

    /// Acts on the time that has passed, and on what [`Self::work`] has learnt.
    pub fn handle_tick(&mut self, now: Now) {
        let is_silent = |n: &Neighbour| n.inbox.is_empty() && n.connection.is_silent(now.ms);
        for id in self.neighbour_ids(is_silent) {
            self.restart(id, None, now);
        }
        let take_overflow =
            |(_, n): (_, &mut Neighbour)| std::mem::take(&mut n.inbox.has_overflowed);
        if self.neighbours.iter_mut().map(take_overflow).fold(false, BitOr::bitor) {
            self.notice(Notice::Flooded, now);
        }
        self.fetch(now);
        self.fetch_history(now);
        self.send_heartbeats(now);
        self.share_presence(now);
    }

    /// The next frame to send.
    pub fn poll_transmit(&mut self, now: Now) -> Option<Transmit> {
        self.neighbours.iter_mut().find_map(|(&to, neighbour)| {
            let frame = neighbour.connection.poll_frame(now.ms)?;
            let is_reliable = !matches!(frame.body, FrameBody::Sighting(_));
            let frame = self.sealer.seal(&encode(&(self.id, to)), &encode(&frame));
            neighbour.bytes_sent += frame.len() as u64;
            Some(Transmit { to, is_reliable, frame })
        })
    }

    /// The next thing to act on.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn neighbour_ids(&self, wanted: impl Fn(&Neighbour) -> bool) -> Vec<PeerId> {
        self.neighbours
            .iter()
            .filter(|(_, neighbour)| wanted(neighbour))
            .map(|(&id, _)| id)
            .collect()
    }

    /// Forgets all that was under way with a neighbour, and goes on with `connection`, or else
    /// greets it afresh.
    fn restart(&mut self, id: PeerId, connection: Option<Connection>, now: Now) {
        let connection =
            connection.unwrap_or_else(|| Connection::new(self.entropy.bytes(), now.ms));
        let neighbour = neighbour::find(&mut self.neighbours, id);
        let inbox = std::mem::take(&mut neighbour.inbox);
        *neighbour = Neighbour::new(neighbour.via, connection);
        neighbour.inbox = inbox;
        self.company.forget(id);
    }
}
