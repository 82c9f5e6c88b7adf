//! The truth about a peer, for status lines and scripts.

use cairn_world::physics::Look;
use serde::{Deserialize, Serialize};

use crate::connection::Connections;
use crate::notice::Notices;
use crate::presence::sightings::Sightings;
use crate::replica::Summary;
use crate::replication::Replication;
use crate::store::Holdings;
use crate::{
    Exclusion, Notice, Now, PeerId, PlayerId, Presence, Present, Role, Section, Via, is_bot_name,
};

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
    /// What we may do, or why we are not let in.
    pub role: Result<Role, Exclusion>,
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

/// How much of the history a peer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct History {
    /// Whether more of it, or of the world, is still being loaded or may come from someone here.
    pub is_arriving: bool,
    /// Operations whose effect we have, and which have neither arrived nor been folded. Once
    /// nothing more is arriving, these are holes.
    pub missing: u64,
    /// Writers whose certificates have not arrived. Their operations cannot be passed on.
    pub uncertified: usize,
    /// Operations that are in the history checkpoint.
    pub folded: u64,
    /// Whether we are trying to bring those back.
    pub is_unfolding: bool,
}

impl History {
    pub(crate) fn of(holdings: &Holdings, is_expected: bool) -> Self {
        let replica = holdings.replica();
        Self {
            is_arriving: !replica.is_complete() || holdings.is_history_due() || is_expected,
            missing: replica.missing().len(),
            uncertified: replica.uncertified().len(),
            folded: replica.folded().total(),
            is_unfolding: holdings.is_unfolding(),
        }
    }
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
    /// Whose it has proven to be.
    pub player: PlayerId,
    /// What they may do.
    pub role: Role,
    /// What they call themselves.
    pub name: String,
    /// Whether that is marked as a bot's.
    pub is_bot: bool,
    /// `0xRRGGBB`.
    pub colour: u32,
    /// Where they stand.
    pub feet: [f64; 3],
    /// Where they look.
    pub look: Look,
    /// See [`Presence::is_following`].
    pub is_following: bool,
    /// The transport.
    pub via: Via,
    /// Whether their heartbeats have stopped. They are given up only much later.
    pub is_quiet: bool,
    /// Their digest at their last heartbeat.
    pub digest: Option<u128>,
    /// The time that the last timed frame took to be acknowledged.
    pub round_trip_ms: Option<u64>,
    /// To them, on this connection.
    pub bytes_sent: u64,
    /// From them, on this connection.
    pub bytes_received: u64,
}

pub(crate) fn gather(
    connections: &Connections,
    replication: &Replication,
    holdings: &mut Holdings,
    sightings: &Sightings,
    notices: &Notices,
    (role, present): (Result<Role, Exclusion>, Vec<Present>),
    now: Now,
) -> Status {
    let (ours, open) = (holdings.summary(), connections.open_ids());
    // Tabs of one browser share its clock, and would outvote a friend.
    let is_elsewhere =
        |id: &&PeerId| connections.traffic(**id).is_some_and(|it| it.via != Via::Tab);
    let leads_ms = open.iter().filter(is_elsewhere).filter_map(|&id| replication.clock_lead_ms(id));
    let other = |(id, presence)| {
        let role = present.iter().find(|it| it.peer == id).map_or(Role::Viewer, |it| it.role);
        of_other((id, role), presence, connections, replication.summary_of(id), now)
    };
    Status {
        digest: ours.digest(),
        voxels: holdings.world_mut(Section::State).built(),
        name: holdings.replica().present().document.name(),
        role,
        is_complete: ours.is_complete,
        is_synced: replication.is_synced(ours) && role.is_ok(),
        is_saved: holdings.is_saved(),
        waiting: replication
            .waiting(ours.is_complete)
            .filter(|_| holdings.loaded_so_far().is_none()),
        progress: replication.progress(),
        peers: sightings.others().map(other).collect(),
        connections: open.len(),
        notices: (notices.standing(now).chain(Notice::of_clock(leads_ms, now)))
            .chain(holdings.is_store_too_small().then_some(Notice::StoreTooSmall))
            .collect(),
        damaged_records: holdings.damaged_records(),
        history_missing: holdings.replica().missing().len(),
        operations_received: replication.operations_received(),
    }
}

fn of_other(
    (id, role): (PeerId, Role),
    presence: &Presence,
    connections: &Connections,
    summary: Option<Summary>,
    now: Now,
) -> PeerStatus {
    let traffic = connections.traffic(id);
    let traffic = traffic.as_ref();
    PeerStatus {
        id,
        player: presence.player,
        role,
        name: presence.name.clone(),
        is_bot: is_bot_name(&presence.name),
        colour: presence.colour,
        feet: presence.feet,
        look: presence.look,
        via: traffic.map_or(Via::Indirect, |traffic| traffic.via),
        is_following: presence.is_following,
        is_quiet: traffic
            .is_some_and(|it| now.ms.saturating_sub(it.heard_ms) >= crate::limits::QUIET_MS_MAX),
        digest: summary.map(Summary::digest),
        round_trip_ms: traffic.and_then(|traffic| traffic.round_trip_ms),
        bytes_sent: traffic.map_or(0, |traffic| traffic.bytes_sent),
        bytes_received: traffic.map_or(0, |traffic| traffic.bytes_received),
    }
}
