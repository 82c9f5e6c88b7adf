//! The name that someone most likely meant.

use cairn_world::{Material, Shape};

use crate::{Entry, Table};

/// Longer than any name, so nothing is near.
const NAME_BYTES_MAX: usize = 48;

/// The name that takes the fewest edits, if those are few, or else the first that holds this one.
pub(crate) fn nearest(name: &str) -> Option<String> {
    if !(3..=NAME_BYTES_MAX).contains(&name.len()) {
        return None;
    }
    let mut best = (name.len() / 3 + 1, None);
    let mut weigh = |other: &str| {
        let edits = distance(name.as_bytes(), other.as_bytes());
        if edits < best.0 {
            best = (edits, Some(other.into()));
        }
    };
    let entries = Table::get().entries();
    entries.iter().for_each(|it| weigh(&it.name));
    for material in Material::ALL {
        Shape::ALL.into_iter().for_each(|it| weigh(&Entry::own(material, it, Vec::new()).name));
    }
    let holds =
        |it: &&Entry| it.name.as_bytes().windows(name.len()).any(|it| it == name.as_bytes());
    best.1.or_else(|| Some(entries.iter().find(holds)?.name.clone()))
}

/// How many edits make one word of another, as Levenshtein counts them.
pub fn distance(ours: &[u8], theirs: &[u8]) -> usize {
    let mut row: Vec<_> = (0..=theirs.len()).collect();
    for our in ours {
        let mut diagonal = row[0];
        row[0] += 1;
        for (at, their) in theirs.iter().enumerate() {
            let edits = (diagonal + usize::from(our != their)).min(row[at].min(row[at + 1]) + 1);
            diagonal = std::mem::replace(&mut row[at + 1], edits);
        }
    }
    row[theirs.len()]
}
