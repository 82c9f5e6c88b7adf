//! A peer that has written to us, and so was there a moment ago.

use cairn_sync::Admission;

use super::event::Address;
use crate::meeting::Note;

/// Two slow relay crossings, and the pause for a rate limit, fit in this.
pub(super) const HANDSHAKE_MS_MAX: u64 = 20_000;
/// From the start of each failed call to the next. After the last, a call needs a new greeting.
const RECALL_MS: [u64; 3] = [5000, 45_000, 180_000];
/// One that no call reaches is forgotten this long after its last letter.
const UNREACHED_MS_MAX: u64 = 10 * 60_000;
/// Notes wait for others to share a letter with, until none has come for this long.
const GATHER_PAUSE_MS: u64 = 150;
const GATHER_MS_MAX: u64 = 600;
/// Sealed and in base64, this is under 4096 characters, the least that a relay is known to take.
const LETTER_BYTES_MAX: usize = 2900;
const NOTES_MAX: usize = 128;

pub(super) struct Contact {
    pub address: Address,
    admission: Admission,
    judged_ms: u64,
    heard_ms: u64,
    /// Since when it has owed us a note.
    awaited_ms: Option<u64>,
    calls: usize,
    next_call_ms: u64,
    notes: Vec<Note>,
    /// When the next letter was begun, and when it was last added to.
    gathering_ms: Option<(u64, u64)>,
}

impl Contact {
    pub fn new(address: Address, now_ms: u64) -> Self {
        Self {
            address,
            admission: Admission::Pending,
            judged_ms: now_ms,
            heard_ms: now_ms,
            awaited_ms: Some(now_ms),
            calls: 0,
            next_call_ms: now_ms,
            notes: Vec::new(),
            gathering_ms: None,
        }
    }

    pub fn handle_notes(&mut self, now_ms: u64) {
        // If its first call fails, a caller that is still there makes a second.
        let is_first_call = self.calls == 0 && now_ms < self.judged_ms + RECALL_MS[0];
        self.awaited_ms = match self.admission {
            Admission::Pending => Some(now_ms),
            Admission::Direct(_) => is_first_call.then_some(now_ms + RECALL_MS[0]),
            Admission::Relayed | Admission::Refused => None,
        };
        self.heard_ms = now_ms;
    }

    pub fn handle_judged(&mut self, admission: Admission, now_ms: u64) {
        let is_over = matches!(admission, Admission::Relayed | Admission::Refused);
        (self.admission, self.judged_ms) = (admission, now_ms);
        self.awaited_ms = (!is_over).then_some(now_ms);
    }

    /// It or we have announced, perhaps from another network, which is worth one more call.
    pub fn handle_greeting(&mut self, now_ms: u64) {
        (self.calls, self.next_call_ms) = (self.calls.min(RECALL_MS.len()), now_ms);
    }

    pub fn handle_dial(&mut self, now_ms: u64) {
        self.next_call_ms = RECALL_MS.get(self.calls).map_or(u64::MAX, |ms| now_ms + ms);
        self.calls += 1;
        self.awaited_ms.get_or_insert(now_ms);
    }

    pub fn may_call(&self, now_ms: u64) -> bool {
        now_ms >= self.next_call_ms
    }

    /// Whether its notes came this very moment. A route that ends then gives way to a new call.
    pub fn is_calling(&self, now_ms: u64) -> bool {
        self.heard_ms == now_ms
    }

    pub fn is_silent(&self, now_ms: u64) -> bool {
        self.awaited_ms.is_some_and(|since_ms| now_ms >= since_ms + HANDSHAKE_MS_MAX)
    }

    pub fn is_forgotten(&self, now_ms: u64) -> bool {
        now_ms >= self.heard_ms + UNREACHED_MS_MAX
    }

    /// Has a letter go to it soon, with or without a note.
    pub fn write(&mut self, note: Option<Note>, now_ms: u64) {
        self.notes.extend(note.filter(|_| self.notes.len() < NOTES_MAX));
        self.gathering_ms.get_or_insert((now_ms, now_ms)).1 = now_ms;
    }

    /// The notes of the next letter that is due.
    pub fn poll_letter(&mut self, now_ms: u64) -> Option<Vec<Note>> {
        let (first_ms, last_ms) = self.gathering_ms?;
        if now_ms < (last_ms + GATHER_PAUSE_MS).min(first_ms + GATHER_MS_MAX) {
            return None;
        }
        let mut bytes = 0;
        let too_many = self.notes.iter().position(|note| {
            bytes += postcard::to_stdvec(note).expect("plain data serializes").len();
            bytes > LETTER_BYTES_MAX
        });
        let rest = self.notes.split_off(too_many.map_or(self.notes.len(), |count| count.max(1)));
        self.gathering_ms.take_if(|_| rest.is_empty());
        Some(std::mem::replace(&mut self.notes, rest))
    }
}
