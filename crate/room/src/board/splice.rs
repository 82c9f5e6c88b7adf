//! The one stretch in which two texts differ.

/// Places count UTF-16 units, as a text field's do, and never fall inside a character.
#[derive(Debug, PartialEq, Eq)]
pub struct Splice<'a> {
    /// Where it begins.
    pub start: u32,
    /// How much of the old text goes.
    pub removed: u32,
    /// What takes its place.
    pub inserted: &'a str,
}

fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// In bytes.
fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
    pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

impl<'a> Splice<'a> {
    /// The shortest that makes `new` of `old`.
    pub fn between(old: &str, new: &'a str) -> Self {
        let head = shared(old.chars().zip(new.chars()));
        let (start, old, new) = (units(&old[..head]), &old[head..], &new[head..]);
        let tail = shared(old.chars().rev().zip(new.chars().rev()));
        Self { start, removed: units(&old[..old.len() - tail]), inserted: &new[..new.len() - tail] }
    }

    /// Where a caret goes that was at `place` in the old text.
    pub fn moved(&self, place: u32) -> u32 {
        match place.checked_sub(self.start + self.removed) {
            _ if place <= self.start => place,
            past => self.start + units(self.inserted) + past.unwrap_or(0),
        }
    }
}
