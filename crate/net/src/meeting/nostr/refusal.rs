//! What a relay means by saying no.

/// A relay's words are kept up to this length.
const WORDS_CHARS_MAX: usize = 120;

/// NIP-01 has one prefix for every invalid event, so these are told from the rest by their words.
const ABOUT_CLOCK: [&str; 8] = [
    "created_at",
    "creation date",
    "timestamp",
    "too old",
    "future",
    "expired",
    "too late",
    "too early",
];
const ABOUT_PACE: [&str; 6] =
    ["rate-limit", "rate limit", "slow down", "too fast", "too many", "error:"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// It may soon pass.
    Busy,
    /// The time on our events is too far from the relay's.
    Clock,
    /// It wants payment, a login or proof of work, or does not want us.
    Policy,
}

pub(super) struct Refusal {
    pub reason: Reason,
    pub words: String,
}

impl Refusal {
    /// `otherwise` is the reason if the words give none that we know.
    pub fn new(words: &str, otherwise: Reason) -> Self {
        let words: String = words.chars().take(WORDS_CHARS_MAX).collect();
        let lower = words.to_ascii_lowercase();
        let has_any = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
        let is_policy = ["blocked:", "restricted:"].iter().any(|it| lower.starts_with(it));
        let reason = match () {
            () if is_policy => Reason::Policy,
            () if has_any(&ABOUT_PACE) => Reason::Busy,
            () if has_any(&ABOUT_CLOCK) => Reason::Clock,
            () => otherwise,
        };
        Self { reason, words }
    }

    pub fn first_pause_ms(&self) -> u64 {
        match self.reason {
            Reason::Busy => 2000,
            Reason::Clock | Reason::Policy => 60_000,
        }
    }
}
