//! Which letters have been read, since each comes by every relay, and may come again later.

use litemap::LiteMap;

use super::event::Address;

/// Several times a full room. Past it, the one that was heard longest ago is forgotten.
const SENDERS_MAX: usize = 1024;

#[derive(Default)]
struct Sender {
    newest: u64,
    /// Bit `n` says that the letter `n` before the newest has been read.
    read: u128,
    has_left: bool,
    heard_ms: u64,
    silences: u32,
}

#[derive(Default)]
pub(super) struct Senders(LiteMap<Address, Sender>);

impl Senders {
    /// Notes a letter. Returns whether it is new, and from someone who has not said goodbye.
    pub fn admit(&mut self, from: Address, number: u64, now_ms: u64) -> bool {
        if self.0.len() >= SENDERS_MAX && !self.0.contains_key(&from) {
            let oldest = self.0.iter().min_by_key(|(_, it)| it.heard_ms).map(|(&it, _)| it);
            oldest.map(|address| self.0.remove(&address));
        }
        let sender = self.0.entry(from).or_default();
        let shifted = |bits: u128, by: u64| if by < 128 { bits << by } else { 0 };
        if number > sender.newest {
            (sender.read, sender.newest) = (shifted(sender.read, number - sender.newest), number);
        }
        let bit = shifted(1, sender.newest - number);
        let is_new = bit & !sender.read != 0 && !sender.has_left;
        if is_new {
            (sender.read, sender.heard_ms) = (sender.read | bit, now_ms);
        }
        is_new
    }

    pub fn handle_goodbye(&mut self, from: Address) {
        if let Some(sender) = self.0.get_mut(&from) {
            sender.has_left = true;
        }
    }

    /// Counts a time that this sender fell silent, and gives how many that makes.
    pub fn count_silence(&mut self, of: Address) -> u32 {
        self.0.get_mut(&of).map_or(u32::MAX, |sender| {
            sender.silences += 1;
            sender.silences
        })
    }
}
