//! The frames between two peers, and how they notice that the other has started over.
//!
//! Each side names its present state with a random *session*, and echoes the other's. A frame
//! counts only if it echoes ours, so none from before a restart or a time-out is taken for new.
//! Whoever hears of a new session starts over too, but keeps its own: taking a new one would make
//! the other side start over again, and so on for ever.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::channel::{Lane, Oversized, Receiver, Segment, Sender};
use crate::limits::{HEARTBEAT_MS, RETIRED_SESSIONS_MAX, SIGHTINGS_QUEUED_MAX, SILENCE_MS_MAX};
use crate::{PeerId, Presence};

pub(crate) type Session = [u8; 8];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Frame {
    from: Session,
    to: Option<Session>,
    pub body: FrameBody,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum FrameBody {
    Hello,
    /// `expected` acknowledges every segment before it.
    Data {
        expected: u64,
        segment: Option<Segment>,
    },
    Sighting(Sighting),
}

/// A player's presence, from them or passed on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub peer: PeerId,
    /// Grows with each, so that late and repeated ones are told from news.
    pub number: u64,
    pub presence: Presence,
}

/// How a frame relates to the sessions that we know.
#[derive(PartialEq, Eq)]
pub(crate) enum Fit {
    /// It is from or to a session that is over, and is ignored but for a greeting.
    Stale,
    /// It completes the handshake.
    First,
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

    /// Our session and theirs, once the handshake is done.
    pub fn sessions(&self) -> Option<[Session; 2]> {
        Some([self.ours, self.theirs?])
    }

    pub fn is_open(&self) -> bool {
        self.theirs.is_some()
    }

    pub fn heard_ms(&self) -> u64 {
        self.heard_ms
    }

    pub fn is_silent(&self, now_ms: u64) -> bool {
        now_ms - self.heard_ms >= SILENCE_MS_MAX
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
        let fit = match self.theirs {
            _ if self.retired.contains(&frame.from) => return Fit::Stale,
            Some(theirs) if theirs != frame.from => return Fit::Restarted,
            Some(_) => Fit::Current,
            None => Fit::First,
        };
        (self.theirs, self.heard_ms) = (Some(frame.from), now_ms);
        fit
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

    pub fn poll_frame(&mut self, now_ms: u64) -> Option<Frame> {
        let from = self.ours;
        if self.greet.is_some() || (self.theirs.is_none() && now_ms >= self.hello_after_ms) {
            self.hello_after_ms = now_ms + HEARTBEAT_MS;
            return Some(Frame { from, to: self.greet.take(), body: FrameBody::Hello });
        }
        let to = Some(self.theirs?);
        if let Some(sighting) = self.sightings.pop_front() {
            return Some(Frame { from, to, body: FrameBody::Sighting(sighting) });
        }
        let segment = self.sender.poll_segment(now_ms);
        let is_due = std::mem::take(&mut self.is_ack_due) || segment.is_some();
        let body = FrameBody::Data { expected: self.receiver.expected(), segment };
        is_due.then_some(Frame { from, to, body })
    }
}
