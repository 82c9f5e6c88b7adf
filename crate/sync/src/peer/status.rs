//! The truth about a peer, for status lines and scripts.

use cairn_world::physics::Look;
use serde::{Deserialize, Serialize};

use super::{Notice, Peer};
use crate::limits::NOTICE_MS;
use crate::{Now, PeerId, PlayerId, Presence, Via, is_bot_name};

/// How a peer is doing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Status {
    /// A hash of the stamped voxels and the room document.
    pub digest: u128,
    /// Voxels that players have built, air aside.
    pub voxels: u64,
    /// The world's name, if it has been given one.
    pub name: Option<String>,
    /// Whether we created the room, or have caught up with someone who is complete.
    pub is_complete: bool,
    /// Complete, and matching every neighbour.
    pub is_synced: bool,
    /// Whether the store has committed all that we hold.
    pub is_saved: bool,
    /// Whom we need, if nobody here can give us what we lack.
    pub waiting: Option<Waiting>,
    /// How far the snapshot that we are getting has come.
    pub progress: Option<Progress>,
    /// Everyone else who is here.
    pub peers: Vec<PeerStatus>,
    /// How many peers are connected. A keeper is, and has no avatar.
    pub connections: usize,
    /// What has gone wrong lately.
    pub notices: Vec<Notice>,
    /// Stored records that failed their checksum, and were set aside.
    pub damaged_records: usize,
    /// Operations whose effect we have, and which have neither arrived nor been folded.
    pub history_missing: u64,
    /// Operations that came from neighbours, repeats included.
    pub operations_received: u64,
}

/// Whom a peer is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Waiting {
    /// Anyone who has the world.
    World,
    /// Someone with an edit link: those here have more than they can prove.
    Editor,
}

/// How far a snapshot has come, in regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// Merged so far.
    pub done: u32,
    /// In the whole snapshot.
    pub total: u32,
}

/// Another player, and how we reach them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PeerStatus {
    /// Their peer.
    pub id: PeerId,
    /// Whose it is, by its own word.
    pub player: PlayerId,
    /// The name to show.
    pub name: String,
    /// Whether that is marked as a bot's.
    pub is_bot: bool,
    /// `0xRRGGBB`.
    pub colour: u32,
    /// Where they stand.
    pub feet: [f64; 3],
    /// Where they look.
    pub look: Look,
    /// The transport.
    pub via: Via,
    /// Their digest at their last heartbeat.
    pub digest: Option<u128>,
    /// The time that the last timed frame took to be acknowledged.
    pub round_trip_ms: Option<u64>,
    /// To them, on this connection.
    pub bytes_sent: u64,
    /// From them, on this connection.
    pub bytes_received: u64,
}

impl Peer {
    /// How we are doing.
    pub fn status(&mut self, now: Now) -> Status {
        self.notices.retain(|_, raised_ms| now.ms - *raised_ms < NOTICE_MS);
        let ours = self.replica.summary();
        let open = || self.neighbours.values().filter(|neighbour| neighbour.connection.is_open());

        let knows_source = open().any(|n| n.summary.is_some_and(|theirs| theirs.is_complete));
        let needs_editor =
            open().any(|n| n.fetch.needs_snapshot) && open().all(|n| n.editor.is_none());
        let waiting = match () {
            () if needs_editor => Some(Waiting::Editor),
            () if !ours.is_complete && !knows_source => Some(Waiting::World),
            () => None,
        };
        Status {
            digest: ours.digest,
            name: self.replica.present.document.name(),
            is_complete: ours.is_complete,
            is_synced: ours.is_complete
                && open().all(|n| n.summary.is_some_and(|theirs| ours.matches(theirs))),
            is_saved: self.journal.is_saved(),
            waiting,
            progress: open().find_map(|neighbour| neighbour.fetch.progress()),
            peers: self
                .others()
                .map(|(id, name, presence)| self.peer_status(id, name, presence))
                .collect(),
            connections: open().count(),
            notices: self.notices.keys().copied().collect(),
            damaged_records: self.journal.damaged(),
            history_missing: self.replica.unlogged,
            operations_received: self.operations_received,
            voxels: self.replica.present.world.built(),
        }
    }

    fn peer_status(&self, id: PeerId, name: String, presence: &Presence) -> PeerStatus {
        let neighbour = self.neighbours.get(&id).filter(|neighbour| neighbour.connection.is_open());
        PeerStatus {
            id,
            player: presence.player,
            name,
            is_bot: is_bot_name(&presence.name),
            colour: presence.colour,
            feet: presence.feet,
            look: presence.look,
            via: neighbour.map_or(Via::Indirect, |neighbour| neighbour.via),
            digest: neighbour.and_then(|neighbour| neighbour.summary).map(|summary| summary.digest),
            round_trip_ms: neighbour
                .and_then(|neighbour| neighbour.connection.sender.round_trip_ms),
            bytes_sent: neighbour.map_or(0, |neighbour| neighbour.bytes_sent),
            bytes_received: neighbour.map_or(0, |neighbour| neighbour.inbox.bytes_received),
        }
    }
}
