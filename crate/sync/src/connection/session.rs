//! The frames between two peers, and how they notice that the other has started over.
//!
//! Each side names its present state with a random *session*, and echoes the other's. A frame
//! counts only if it echoes ours, so none from before a restart or a time-out is taken for new.
//! Whoever hears of a new session starts over too, but keeps its own: taking a new one would make
//! the other side start over again, and so on for ever.
//!
//! Greetings also carry the [handshake](super::noise) for that pair of sessions, and are repeated
//! until a frame has come under its keys.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::channel::{Lane, Oversized, Receiver, Segment, Sender};
use super::noise::{Handshake, Keys};
use crate::limits::{
    GUEST_REPEAT_MS, HEARTBEAT_MS, RETIRED_SESSIONS_MAX, SIGHTINGS_A_FRAME, SIGHTINGS_QUEUED_MAX,
};
use crate::presence::feed::Sighting;
use crate::{Entropy, PeerId, encode};

pub(crate) type Session = [u8; 8];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Frame {
    from: Session,
    to: Option<Session>,
    pub body: FrameBody,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum FrameBody {
    /// With the sender's message of the handshake, once it has one.
    Hello(#[serde(with = "serde_bytes")] Vec<u8>),
    /// `expected` acknowledges every segment before it.
    Data {
        expected: u64,
        segment: Option<Segment>,
    },
    Sightings(Vec<Sighting>),
}

/// How a frame relates to the sessions that we know.
#[derive(PartialEq, Eq)]
pub(crate) enum Fit {
    /// It is from or to a session that is over, and is ignored but for a greeting.
    Stale,
    Current,
    /// The other side has started over, and so must we.
    Restarted,
}

pub(crate) struct Connection {
    ours: Session,
    theirs: Option<Session>,
    /// Their earlier sessions, whose late frames must not look like another restart.
    retired: Vec<Session>,
    /// The session of a stale frame, to greet.
    greet: Option<Session>,
    hello_after_ms: u64,
    handshake: Option<Box<Handshake>>,
    pub(super) keys: Option<Keys>,
    /// Whether the other side has shown that it has the keys.
    is_confirmed: bool,
    heard_ms: u64,
    is_ack_due: bool,
    pub sender: Sender,
    receiver: Receiver,
    sightings: VecDeque<Sighting>,
}

impl Connection {
    pub fn new(ours: Session, now_ms: u64) -> Self {
        Self {
            ours,
            theirs: None,
            retired: Vec::new(),
            greet: None,
            hello_after_ms: now_ms,
            handshake: None,
            keys: None,
            is_confirmed: false,
            heard_ms: now_ms,
            is_ack_due: false,
            sender: Sender::default(),
            receiver: Receiver::default(),
            sightings: VecDeque::new(),
        }
    }

    /// A connection for the other side's next session, unless it has had too many.
    pub fn successor(&self, now_ms: u64) -> Option<Self> {
        let retired = self.retired.iter().copied().chain(self.theirs).collect();
        (self.retired.len() < RETIRED_SESSIONS_MAX)
            .then(|| Self { retired, ..Self::new(self.ours, now_ms) })
    }

    /// Our session and theirs, once we know it.
    pub fn sessions(&self) -> Option<[Session; 2]> {
        Some([self.ours, self.theirs?])
    }

    pub fn heard_ms(&self) -> u64 {
        self.heard_ms
    }

    /// For a change of transport: what was in flight on the old one may be lost.
    pub fn resend(&mut self, now_ms: u64) {
        self.sender.rewind(now_ms);
        (self.hello_after_ms, self.heard_ms) = (now_ms, now_ms);
    }

    /// Checks a frame's sessions, and learns from them.
    pub fn admit(&mut self, frame: &Frame, now_ms: u64) -> Fit {
        if frame.to != Some(self.ours) {
            self.greet = Some(frame.from);
            return Fit::Stale;
        }
        match self.theirs {
            _ if self.retired.contains(&frame.from) => return Fit::Stale,
            Some(theirs) if theirs != frame.from => return Fit::Restarted,
            _ => (self.theirs, self.heard_ms) = (Some(frame.from), now_ms),
        }
        self.is_confirmed |= !matches!(frame.body, FrameBody::Hello(_));
        Fit::Current
    }

    /// Takes a greeting of the present sessions. Returns whether that has given us the keys.
    pub fn handle_hello(
        &mut self,
        theirs: &[u8],
        ends: [PeerId; 2],
        entropy: &mut Entropy,
    ) -> bool {
        let Some(sessions) = self.sessions().filter(|_| self.keys.is_none()) else { return false };
        let (is_initiator, mut sides) =
            (ends[0] < ends[1], [0, 1].map(|it| (ends[it], sessions[it])));
        sides.rotate_left(usize::from(!is_initiator));
        let is_first = self.handshake.is_none();
        let new = || Box::new(Handshake::new(is_initiator, &encode(&sides), entropy.bytes()));
        self.keys = self.handshake.get_or_insert_with(new).read(theirs, entropy);
        match (is_initiator, self.keys.is_some()) {
            // Only one who has the keys can make that message.
            (true, true) => self.is_confirmed = true,
            (false, true) => self.hello_after_ms = 0,
            _ if is_first => self.hello_after_ms = 0,
            _ => {}
        }
        self.keys.is_some()
    }

    pub fn handle_opened(&mut self, now_ms: u64) {
        self.heard_ms = now_ms;
    }

    pub fn handle_data(&mut self, expected: u64, segment: Option<Segment>, now_ms: u64) {
        self.sender.handle_ack(expected, now_ms);
        if let Some(segment) = segment {
            self.receiver.handle_segment(segment);
            self.is_ack_due = true;
        }
    }

    pub fn poll_message(&mut self, lane: Lane) -> Result<Option<Vec<u8>>, Oversized> {
        let before = self.receiver.expected();
        let message = self.receiver.poll_message(lane);
        self.is_ack_due |= self.receiver.expected() != before;
        message
    }

    pub fn send_sighting(&mut self, sighting: Sighting) {
        if self.sightings.len() == SIGHTINGS_QUEUED_MAX {
            self.sightings.pop_front();
        }
        self.sightings.push_back(sighting);
    }

    /// A meeting place may be a stranger's: as its guest, we say little, and repeat it late.
    pub fn poll_frame(&mut self, is_guest: bool, now_ms: u64) -> Option<Frame> {
        let from = self.ours;
        if self.greet.is_some() || (!self.is_confirmed && now_ms >= self.hello_after_ms) {
            self.hello_after_ms = now_ms + if is_guest { GUEST_REPEAT_MS } else { HEARTBEAT_MS };
            let to = self.greet.take().or(self.theirs);
            let handshake = self.handshake.as_ref().filter(|_| to == self.theirs);
            let body = FrameBody::Hello(handshake.map(|it| it.ours.clone()).unwrap_or_default());
            return Some(Frame { from, to, body });
        }
        let to = Some(self.theirs.filter(|_| self.keys.is_some())?);
        if !self.sightings.is_empty() {
            let some = self.sightings.drain(..self.sightings.len().min(SIGHTINGS_A_FRAME));
            return Some(Frame { from, to, body: FrameBody::Sightings(some.collect()) });
        }
        let segment = self.sender.poll_segment(is_guest, now_ms);
        let is_due = std::mem::take(&mut self.is_ack_due) || segment.is_some();
        let body = FrameBody::Data { expected: self.receiver.expected(), segment };
        is_due.then_some(Frame { from, to, body })
    }
}
