//! When to open, check and give up on the socket to the signaling server.

use serde::Serialize;

const CONNECT_MS_MAX: u64 = 8000;
const KEEP_ALIVE_MS: u64 = 10_000;
/// An unanswered keep-alive means that the network has gone, though the socket looks open.
const ANSWER_MS_MAX: u64 = 10_000;
const RETRY_MS_MIN: u64 = 400;
const RETRY_MS_MAX: u64 = 5000;

/// Whether the signaling server, or else any Nostr relay, can be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ServerState {
    /// The first try is under way.
    Connecting,
    /// Newcomers can find us.
    Online,
    /// The server has turned us away, since the room is full. Tries go on.
    Full,
    /// The last try failed. Tries go on.
    Unreachable,
}

pub(crate) enum Duty {
    Open,
    KeepAlive,
    GiveUp,
}

#[derive(Default)]
pub(crate) struct Schedule {
    phase: Phase,
    /// When the phase runs out.
    due_ms: u64,
    failures: u32,
    is_full: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Closed,
    Opening,
    Open,
    Asking,
}

impl Schedule {
    pub fn state(&self) -> ServerState {
        match self.phase {
            Phase::Open | Phase::Asking => ServerState::Online,
            _ if self.is_full => ServerState::Full,
            _ if self.failures == 0 => ServerState::Connecting,
            _ => ServerState::Unreachable,
        }
    }

    /// The server has let us in, or has answered a keep-alive.
    pub fn handle_answer(&mut self, now_ms: u64) {
        *self = Self { phase: Phase::Open, due_ms: now_ms + KEEP_ALIVE_MS, ..Self::default() };
    }

    /// `jitter` is random, so that the peers of a restarted server do not all come at once.
    pub fn handle_closed(&mut self, is_full: bool, jitter: u64, now_ms: u64) {
        let pause_ms = (RETRY_MS_MIN << self.failures.min(8)).min(RETRY_MS_MAX);
        let due_ms = now_ms + pause_ms / 2 + jitter % (pause_ms / 2);
        *self = Self {
            phase: Phase::Closed,
            due_ms,
            failures: self.failures.saturating_add(1),
            is_full,
        };
    }

    /// `answers` says whether this server answers keep-alives.
    pub fn poll_duty(&mut self, answers: bool, now_ms: u64) -> Option<Duty> {
        let (duty, phase, for_ms) = match self.phase {
            _ if now_ms < self.due_ms => return None,
            Phase::Closed => (Duty::Open, Phase::Opening, CONNECT_MS_MAX),
            Phase::Open if answers => (Duty::KeepAlive, Phase::Asking, ANSWER_MS_MAX),
            Phase::Open => (Duty::KeepAlive, Phase::Open, KEEP_ALIVE_MS),
            Phase::Opening | Phase::Asking => return Some(Duty::GiveUp),
        };
        (self.phase, self.due_ms) = (phase, now_ms + for_ms);
        Some(duty)
    }
}
