//! The ids of players and claims, as `window.cairn` writes them.

use crate::Error;

pub(super) fn text(id: u64) -> String {
    format!("{id:016x}")
}

/// The reverse of [`text`]. An id that has lost a digit is refused, and not taken for another.
pub(super) fn parse(given: &str) -> Result<u64, Error> {
    let id = u64::from_str_radix(given, 16).ok().filter(|&id| text(id) == given);
    id.ok_or_else(|| {
        Error::invalid("an id is 16 hexadecimal digits, as claims and players give it")
    })
}
