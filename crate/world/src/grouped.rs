//! Large numbers, for people to read.

use std::fmt;

/// Shows a count with commas between its thousands.
///
/// ```
/// assert_eq!([0, 999, 16_007_000].map(|it| cairn_world::Grouped(it).to_string()), ["0", "999", "16,007,000"]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grouped(pub u64);

impl fmt::Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..1000 => write!(f, "{}", self.0),
            count => write!(f, "{},{:03}", Self(count / 1000), count % 1000),
        }
    }
}

/// A number with its noun.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", Grouped(count), if count == 1 { "" } else { "s" })
}
