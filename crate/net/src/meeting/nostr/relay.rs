//! Our socket on one relay: when to open it, how fast to speak, and when to hold back.

use cairn_sync::Entropy;

use super::event::Event;
use super::pace::{Allowance, Backoff};
use super::queue::Queue;
use super::refusal::{Reason, Refusal};
use crate::meeting::Actions;
use crate::{Action, ServerState, SocketId};

/// For the subscription to stand, and then for an announcement to be accepted or echoed.
const ANSWER_MS_MAX: u64 = 12_000;
const REOPEN_MS_MIN: u64 = 1000;
/// A socket that lasted this long was a good one, so the pauses start again from the shortest.
const STEADY_MS: u64 = 5 * 60_000;
/// The longest pauses after a closed socket and after a refusal, while no other relay works.
const PAUSES_MS_MAX_IF_NEEDED: (u64, u64) = (30_000, 10 * 60_000);
/// The same, while one does.
const PAUSES_MS_MAX: (u64, u64) = (10 * 60_000, 60 * 60_000);
/// A relay that is merely busy counts as refusing after this many times.
const BUSY_MAX: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Closed,
    Opening { since_ms: u64 },
    Listening { since_ms: u64 },
}

enum Announcement {
    None,
    Due,
    Sent { id: String, at_ms: u64 },
}

pub(super) struct Relay {
    socket: SocketId,
    url: String,
    entropy: Entropy,
    phase: Phase,
    /// Whether it has taken an event on this socket, or while that reopens, on the last.
    has_accepted: bool,
    announcement: Announcement,
    queue: Queue,
    refusal: Option<Refusal>,
    reopening: Backoff,
    holding_back: Backoff,
    /// Whether the pause for a refusal still runs.
    is_held: bool,
    events: Allowance,
    announcements: Allowance,
    /// For answering announcements that look replayed, or that we cannot read.
    doubtful: Allowance,
}

impl Relay {
    pub fn new(socket: SocketId, url: String, seed: [u8; 32]) -> Self {
        Self {
            socket,
            url,
            entropy: Entropy::new(seed),
            phase: Phase::Closed,
            has_accepted: false,
            announcement: Announcement::None,
            queue: Queue::default(),
            refusal: None,
            reopening: Backoff::default(),
            holding_back: Backoff::default(),
            is_held: false,
            // Joining a room of eight takes about the burst.
            events: Allowance::new(16, 250),
            announcements: Allowance::new(3, 10_000),
            doubtful: Allowance::new(4, 60_000),
        }
    }

    pub fn state(&self) -> ServerState {
        if self.refusal().is_some() {
            ServerState::Unreachable
        } else if self.has_accepted && self.is_listening() {
            ServerState::Online
        } else if self.has_accepted || self.reopening.failures() == 0 {
            ServerState::Connecting
        } else {
            ServerState::Unreachable
        }
    }

    /// The refusal that keeps it from being of use.
    pub fn refusal(&self) -> Option<&Refusal> {
        let is_lasting = self.holding_back.failures() > BUSY_MAX;
        self.refusal.as_ref().filter(|refusal| refusal.reason != Reason::Busy || is_lasting)
    }

    /// Whether what comes is news, and not from its store.
    pub fn is_listening(&self) -> bool {
        matches!(self.phase, Phase::Listening { .. })
    }

    pub fn announce(&mut self) {
        self.announcement = Announcement::Due;
    }

    pub fn send(&mut self, event: Event, now_ms: u64) {
        self.queue.push(event, now_ms);
    }

    /// For the last words, which cannot wait for their turn.
    pub fn send_at_once(&self, event: &Event, actions: &mut Actions) {
        if self.is_listening() && !self.is_held {
            actions.push_back(Action::SendText(self.socket, event.message.clone()));
        }
    }

    pub fn may_answer_doubtful(&mut self, now_ms: u64) -> bool {
        self.doubtful.try_spend(now_ms)
    }

    /// `is_needed` says that no relay works. `announcement` writes one, if one is to go now.
    pub fn handle_tick(
        &mut self,
        is_needed: bool,
        announcement: impl FnOnce() -> Event,
        actions: &mut Actions,
        now_ms: u64,
    ) {
        let (closed_ms_max, held_ms_max) =
            if is_needed { PAUSES_MS_MAX_IF_NEEDED } else { PAUSES_MS_MAX };
        if self.is_held && self.holding_back.is_over(held_ms_max, now_ms) {
            self.is_held = false;
            self.events.drain(now_ms);
        }
        // Whoever waited for what was lost must get another chance.
        if self.queue.expire(now_ms) {
            self.announce();
        }
        match (self.phase, &self.announcement) {
            (Phase::Closed, _)
                if !self.is_held && self.reopening.is_over(closed_ms_max, now_ms) =>
            {
                self.phase = Phase::Opening { since_ms: now_ms };
                actions.push_back(Action::Open(self.socket, self.url.clone()));
            }
            // A socket can look open long after the network has gone.
            (Phase::Opening { since_ms }, _) | (_, &Announcement::Sent { at_ms: since_ms, .. })
                if now_ms >= since_ms + ANSWER_MS_MAX =>
            {
                self.handle_closed(actions, now_ms)
            }
            (Phase::Listening { .. }, _) if !self.is_held => {
                self.speak(announcement, actions, now_ms)
            }
            _ => {}
        }
    }

    fn speak(&mut self, announcement: impl FnOnce() -> Event, actions: &mut Actions, now_ms: u64) {
        if matches!(self.announcement, Announcement::Due) && self.announcements.try_spend(now_ms) {
            let Event { id, message } = announcement();
            self.events.try_spend(now_ms);
            self.announcement = Announcement::Sent { id, at_ms: now_ms };
            actions.push_back(Action::SendText(self.socket, message));
        }
        while self.queue.has_unsent() && self.events.try_spend(now_ms) {
            actions.extend(self.queue.poll_message().map(|it| Action::SendText(self.socket, it)));
        }
    }

    pub fn handle_live(&mut self, now_ms: u64) {
        if matches!(self.phase, Phase::Opening { .. }) {
            self.phase = Phase::Listening { since_ms: now_ms };
            self.announce();
        }
    }

    pub fn handle_accepted(&mut self, id: &str) {
        let is_announcement =
            matches!(&self.announcement, Announcement::Sent { id: ours, .. } if ours == id);
        if is_announcement {
            self.announcement = Announcement::None;
        }
        if is_announcement || self.queue.handle_accepted(id) {
            self.has_accepted = true;
            // An answer to what went before a refusal does not take that back.
            if !self.is_held {
                self.refusal = None;
                self.holding_back.handle_success();
            }
        }
    }

    pub fn handle_refusal(&mut self, refusal: Refusal, now_ms: u64) {
        // A burst is refused event by event, and that is one refusal.
        if !std::mem::replace(&mut self.is_held, true) {
            let random = self.entropy.number();
            self.holding_back.handle_failure(refusal.first_pause_ms(), random, now_ms);
        }
        self.refusal = Some(refusal);
        self.queue.take_back();
        if matches!(self.announcement, Announcement::Sent { .. }) {
            self.announce();
        }
    }

    /// A notice is free text: a welcome, a warning, or an older relay's way to refuse.
    pub fn handle_notice(&mut self, words: &str, now_ms: u64) {
        let is_awaited =
            self.queue.awaits_answer() || matches!(self.announcement, Announcement::Sent { .. });
        let refusal = Refusal::new(words, if is_awaited { Reason::Busy } else { Reason::Policy });
        if is_awaited || refusal.reason == Reason::Busy {
            self.handle_refusal(refusal, now_ms);
        }
    }

    /// Our clock has been set, so a refusal for the time is worth another try at once.
    pub fn handle_clock_set(&mut self, actions: &mut Actions, now_ms: u64) {
        if self.refusal.take_if(|refusal| refusal.reason == Reason::Clock).is_some() {
            // Events with the old time may still wait here, and their refusals on the socket.
            self.handle_closed(actions, now_ms);
            (self.reopening, self.holding_back, self.queue) = Default::default();
        }
    }

    pub fn handle_closed(&mut self, actions: &mut Actions, now_ms: u64) {
        match std::mem::replace(&mut self.phase, Phase::Closed) {
            Phase::Closed => return,
            Phase::Listening { since_ms } if now_ms >= since_ms + STEADY_MS => {
                self.reopening = Backoff::default();
            }
            _ => self.has_accepted = false,
        }
        actions.push_back(Action::Close(self.socket));
        self.reopening.handle_failure(REOPEN_MS_MIN, self.entropy.number(), now_ms);
        self.announcement = Announcement::None;
        self.queue.take_back();
    }
}
