//! The ids of players and claims, as scripts and bots see them.

/// An id as text, since JSON's numbers cannot hold it.
pub fn id_text(id: u64) -> String {
    format!("{id:016x}")
}

/// The reverse of [`id_text`]. An id that has lost a digit is refused, and not taken for another.
pub fn parse_id(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|&id| id_text(id) == text)
}
