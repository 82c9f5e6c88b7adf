//! The events that one relay has yet to accept.

use std::collections::VecDeque;

use super::event::Event;

/// By then the handshake that an event belongs to has been given up.
const AGE_MS_MAX: u64 = 20_000;
/// More than can be sent in that time.
const EVENTS_MAX: usize = 128;

struct Entry {
    event: Event,
    queued_ms: u64,
    is_sent: bool,
}

#[derive(Default)]
pub(super) struct Queue(VecDeque<Entry>);

impl Queue {
    pub fn push(&mut self, event: Event, now_ms: u64) {
        if self.0.len() < EVENTS_MAX {
            self.0.push_back(Entry { event, queued_ms: now_ms, is_sent: false });
        }
    }

    /// Returns whether it was one of ours.
    pub fn handle_accepted(&mut self, id: &str) -> bool {
        let at = self.0.iter().position(|entry| entry.event.id == id);
        at.and_then(|at| self.0.remove(at)).is_some()
    }

    /// Not every relay says which event it refused, so all that it has not accepted go again.
    pub fn take_back(&mut self) {
        self.0.iter_mut().for_each(|entry| entry.is_sent = false);
    }

    pub fn awaits_answer(&self) -> bool {
        self.0.iter().any(|entry| entry.is_sent)
    }

    pub fn has_unsent(&self) -> bool {
        self.0.iter().any(|entry| !entry.is_sent)
    }

    pub fn poll_message(&mut self) -> Option<String> {
        let entry = self.0.iter_mut().find(|entry| !entry.is_sent)?;
        entry.is_sent = true;
        Some(entry.event.message.clone())
    }

    /// Returns whether any was lost. One that was sent is not: some relays acknowledge nothing.
    pub fn expire(&mut self, now_ms: u64) -> bool {
        let mut has_lost = false;
        while let Some(old) = self.0.pop_front_if(|entry| now_ms >= entry.queued_ms + AGE_MS_MAX) {
            has_lost |= !old.is_sent;
        }
        has_lost
    }
}
