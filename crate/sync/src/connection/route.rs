//! All that is kept for talking to one neighbour.

use cairn_world::WriterId;
use litemap::LiteMap;

use super::channel::Lane;
use super::inbox::Inbox;
use super::session::Connection;
use super::{Clearance, Verdict};
use crate::limits::SILENCE_MS_MAX;
use crate::{PeerId, Via};

pub(super) struct Route {
    pub via: Via,
    pub inbox: Inbox,
    pub connection: Connection,
    pub verdict: Verdict,
    /// It has said something that is said only once, before we could take it.
    pub has_missed: bool,
    /// The version of its last envelope, if that was not ours.
    pub other_version: Option<u8>,
    /// Whom else it last said it is connected to.
    pub neighbours: Option<Vec<PeerId>>,
    /// What it last said of its [`strength`](crate::strength).
    pub strength: Option<u8>,
    /// The certificates that have gone out, in each lane, since lanes overtake each other.
    pub certified: LiteMap<(Lane, WriterId), ()>,
    /// When its last frame came. Unlike the session's patience, a new transport does not renew it.
    pub frame_ms: u64,
    pub bytes_sent: u64,
    pub bytes_received: u64,
}

impl Route {
    pub fn new(via: Via, connection: Connection) -> Self {
        Self {
            via,
            inbox: Inbox::default(),
            connection,
            verdict: Verdict::Pending,
            has_missed: false,
            other_version: None,
            neighbours: None,
            strength: None,
            certified: LiteMap::new(),
            frame_ms: 0,
            bytes_sent: 0,
            bytes_received: 0,
        }
    }

    pub fn clearance(&self) -> Option<Clearance> {
        if let Verdict::Cleared(clearance) = self.verdict { Some(clearance) } else { None }
    }

    /// Whether the world may pass.
    pub fn is_open(&self) -> bool {
        self.clearance().is_some() && self.via != Via::Meeting
    }

    /// Whether it is time to start over. A handshake too can stick, on a session that is over.
    pub fn is_silent(&self, now_ms: u64) -> bool {
        let patience_ms = match (self.verdict, self.via) {
            (Verdict::Pending, Via::Meeting) => 4 * SILENCE_MS_MAX,
            // These have no heartbeats to miss.
            (Verdict::Refused, _) | (_, Via::Meeting) => return false,
            _ => SILENCE_MS_MAX,
        };
        self.inbox.is_empty() && now_ms - self.connection.heard_ms() >= patience_ms
    }

    /// Forgets all that was said, but not the frames that wait.
    pub fn restart(&mut self, connection: Connection) {
        let (inbox, bytes_received) = (std::mem::take(&mut self.inbox), self.bytes_received);
        *self = Self { inbox, bytes_received, ..Self::new(self.via, connection) };
    }
}
