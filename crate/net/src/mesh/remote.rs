//! The ways to one peer.

use cairn_sync::limits::{HUSH_MS, SILENCE_MS_MAX};
use cairn_sync::{Admission, PeerId, Via};

use super::Call;
use super::circle::{Health, Tie};
use super::permit::Permit;
use crate::meeting::Way;

/// WebRTC gets this long to connect before the relay steps in.
const RELAY_AFTER_MS: u64 = 2000;
/// A peer is reported as unreachable after this long without a route.
const UNREACHED_MS_MAX: u64 = 10_000;
/// One who has answered is there, and may only be slow. Each next step of a handshake gets this long.
const STEP_MS_MAX: u64 = 10_000;
/// One who knocks and keeps answering gets this much longer than one who does not.
const KNOCK_MS_EXTRA: u64 = 30_000;
const REDIAL_MS_MIN: u64 = 500;
const REDIAL_MS_MAX: u64 = 8000;

#[derive(Clone, Copy)]
enum Line {
    Idle { until_ms: u64 },
    Ringing { since_ms: u64 },
    Open { heard_ms: u64 },
}

pub(super) struct Remote {
    peer: PeerId,
    pub is_tab: bool,
    pub route: Option<Via>,
    pub permit: Permit,
    since_ms: u64,
    /// It has asked us, and has yet to be let in.
    pub is_knocking: bool,
    /// When anything last came from it, by any way.
    pub heard_ms: u64,
    /// When it was met, or last had a route for the world.
    reached_ms: u64,
    relay_from_ms: u64,
    line: Line,
    /// The number of the present or the last call.
    pub last_call: u64,
    failures: u32,
}

impl Remote {
    pub fn new(peer: PeerId, now_ms: u64) -> Self {
        Self {
            peer,
            is_tab: false,
            route: None,
            permit: Permit::new(),
            since_ms: now_ms,
            is_knocking: false,
            heard_ms: now_ms,
            reached_ms: now_ms,
            relay_from_ms: u64::MAX,
            line: Line::Idle { until_ms: now_ms },
            last_call: 0,
            failures: 0,
        }
    }

    pub fn call(&self) -> Option<Call> {
        let call = Call { peer: self.peer, number: self.last_call };
        (!matches!(self.line, Line::Idle { .. })).then_some(call)
    }

    pub fn should_call(&self, now_ms: u64) -> bool {
        let is_rested = matches!(self.line, Line::Idle { until_ms } if now_ms >= until_ms);
        is_rested && !self.is_tab && self.permit.allows_calls()
    }

    /// An open call outlives the way by which the peer was met; a handshake cannot.
    pub fn should_hang_up(&self, way: Option<Way>, now_ms: u64) -> bool {
        match self.line {
            Line::Idle { .. } => false,
            _ if self.permit.admission == Admission::Relayed => true,
            Line::Open { heard_ms } => self.is_tab || now_ms - heard_ms >= SILENCE_MS_MAX,
            Line::Ringing { since_ms } => {
                self.is_tab || way.is_none_or(|way| now_ms - since_ms >= way.handshake_ms_max)
            }
        }
    }

    pub fn begin_call(&mut self, number: u64, now_ms: u64) -> Call {
        (self.line, self.last_call) = (Line::Ringing { since_ms: now_ms }, number);
        Call { peer: self.peer, number }
    }

    /// The call has opened, or has carried a frame.
    pub fn handle_heard(&mut self, now_ms: u64) {
        (self.line, self.heard_ms, self.failures) = (Line::Open { heard_ms: now_ms }, now_ms, 0);
    }

    pub fn open_call(&self) -> Option<Call> {
        self.call().filter(|_| matches!(self.line, Line::Open { .. }))
    }

    /// Returns the call to hang up, if there was one.
    pub fn end_call(&mut self, now_ms: u64) -> Option<Call> {
        let call = self.call()?;
        let pause_ms = (REDIAL_MS_MIN << self.failures.min(8)).min(REDIAL_MS_MAX);
        self.line = Line::Idle { until_ms: now_ms + pause_ms };
        self.failures = self.failures.saturating_add(1);
        Some(call)
    }

    /// It has turned to the relay, so we do too.
    pub fn handle_relayed(&mut self) {
        self.relay_from_ms = 0;
    }

    /// Whether it has a call that has gone quiet.
    pub fn is_quiet(&self, now_ms: u64) -> bool {
        matches!(self.line, Line::Open { heard_ms } if now_ms - heard_ms >= HUSH_MS)
    }

    pub fn best_route(&mut self, is_met: bool, has_relay: bool, now_ms: u64) -> Option<Via> {
        self.relay_from_ms = match self.permit.admission {
            Admission::Direct(_) => self.relay_from_ms.min(now_ms + RELAY_AFTER_MS),
            Admission::Relayed => 0,
            Admission::Pending | Admission::Refused => self.relay_from_ms,
        };
        let route = match self.line {
            _ if self.is_tab => Via::Tab,
            Line::Open { .. } if !self.is_quiet(now_ms) => Via::WebRtc,
            _ if has_relay && now_ms >= self.relay_from_ms => Via::Relay,
            Line::Open { .. } => Via::WebRtc,
            _ => return is_met.then_some(Via::Meeting),
        };
        self.reached_ms = now_ms;
        Some(route)
    }

    pub fn tie(&self, way: Option<Way>, has_relay: bool, now_ms: u64) -> Tie {
        let (silent_ms, age_ms) = (now_ms - self.heard_ms, now_ms - self.since_ms);
        let answer_ms = way.map_or(HUSH_MS, |it| it.answer_ms_max);
        let patience_ms = match self.heard_ms > self.since_ms {
            _ if self.is_reached() => HUSH_MS,
            true => answer_ms.max(STEP_MS_MAX),
            false => answer_ms,
        };
        let may_knock = silent_ms < 4 * answer_ms && age_ms < 4 * answer_ms + KNOCK_MS_EXTRA;
        let health = match self.route {
            _ if self.is_tab => Health::Tab,
            _ if self.permit.admission == Admission::Refused => Health::Barred,
            _ if self.permit.admission == Admission::Relayed && !has_relay => Health::Barred,
            _ if self.is_knocking && may_knock => Health::Knocking,
            _ if self.is_knocking => Health::Dead,
            _ if silent_ms >= 4 * patience_ms => Health::Dead,
            _ if silent_ms >= patience_ms => Health::Hushed,
            Some(Via::WebRtc) => Health::Direct,
            Some(Via::Relay) if self.permit.allows_calls() => Health::Detour,
            _ => Health::Fair,
        };
        Tie { peer: self.peer, health, since_ms: self.since_ms }
    }

    pub fn is_reached(&self) -> bool {
        self.route.is_some_and(|via| via != Via::Meeting)
    }

    /// Whether a route is still to come.
    pub fn is_awaited(&self) -> bool {
        !self.is_reached()
            && !matches!(self.permit.admission, Admission::Relayed | Admission::Refused)
    }

    pub fn is_overdue(&self, now_ms: u64) -> bool {
        now_ms - self.reached_ms >= UNREACHED_MS_MAX
    }
}
