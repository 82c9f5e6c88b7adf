//! The one form of yrs update that the board takes: at most one string put in, and some taken out.
//!
//! yrs trusts its input. It reserves memory for any count, keeps what it cannot place yet and merges
//! that again with each update, and may cut a character in two. So each update is read here first,
//! and yrs gets it only once all that it names is there.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Deserialize;

use super::ROOT;
use crate::limits::PAGE_UNITS_MAX;

/// The bits of an item's first byte.
const STRING: u8 = 4;
const HAS_RIGHT: u8 = 0x40;
const HAS_LEFT: u8 = 0x80;

/// A client, and a place among all the UTF-16 units that it has put in.
type Id = (u64, u32);

struct Insertion {
    id: Id,
    /// Its neighbours when it was made.
    left: Option<Id>,
    right: Option<Id>,
    text: String,
}

pub(super) struct Form {
    insertion: Option<Insertion>,
    removals: Vec<(u64, Range<u32>)>,
}

pub(super) fn is_allowed(c: char) -> bool {
    matches!(c, '\n' | '\t') || !cairn_sync::is_command(c)
}

/// Yjs codes numbers and strings just as postcard does.
fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes).ok()?;
    Some(value)
}

impl Insertion {
    fn read(bytes: &mut &[u8], client: u64) -> Option<Self> {
        let (1_u8, id, info): (_, Id, u8) = take(bytes)? else { return None };
        let mut neighbour = |bit| if info & bit == 0 { Some(None) } else { take(bytes).map(Some) };
        let (left, right) = (neighbour(HAS_LEFT)?, neighbour(HAS_RIGHT)?);
        if left.or(right).is_none() {
            take::<(u8, &str)>(bytes).filter(|parent| *parent == (1, ROOT))?;
        }
        let text: &str = take(bytes)?;
        let is_sound = id.0 == client
            && info & !(HAS_LEFT | HAS_RIGHT) == STRING
            && !text.is_empty()
            && text.chars().all(is_allowed);
        is_sound.then(|| Self { id, left, right, text: text.into() })
    }
}

impl Form {
    /// `None` if the update has any other form, or puts text in under another client.
    pub fn read(mut bytes: &[u8], client: u64) -> Option<Self> {
        let insertion = match take::<u8>(&mut bytes)? {
            0 => None,
            1 => Some(Insertion::read(&mut bytes, client)?),
            _ => return None,
        };
        let mut removals = Vec::new();
        for _ in 0..take::<u32>(&mut bytes)? {
            let (of, count): (u64, u32) = take(&mut bytes)?;
            (count > 0).then_some(())?;
            for _ in 0..count {
                let (start, length): (u32, u32) = take(&mut bytes)?;
                removals.push((of, start..start.checked_add(length).filter(|_| length > 0)?));
            }
        }
        // Else one update could walk the whole text a thousand times.
        let is_ascending =
            removals.is_sorted_by(|(a, first), (b, second)| a != b || first.end <= second.start);
        let units: u64 = removals.iter().map(|(_, range)| range.len() as u64).sum();
        (bytes.is_empty() && is_ascending && units <= PAGE_UNITS_MAX)
            .then_some(Self { insertion, removals })
    }

    /// Each place that it needs to be there, and at which it may cut a string.
    fn cuts(&self) -> impl Iterator<Item = (Id, Id)> {
        let put = self.insertion.iter().flat_map(|it| {
            let left = it.left.map(|(client, at)| ((client, at), (client, at.saturating_add(1))));
            left.into_iter().chain(it.right.map(|id| (id, id)))
        });
        let taken = self.removals.iter().flat_map(|(client, range)| {
            [range.start, range.end].map(|cut| ((*client, range.end - 1), (*client, cut)))
        });
        put.chain(taken)
    }
}

#[derive(PartialEq, Eq)]
pub(super) enum Readiness {
    Ready,
    /// For more from this client.
    Waits(u64),
    /// It has been applied, or never can be.
    Never,
}

/// What a page's text has had put in.
#[derive(Default)]
pub(super) struct Clocks {
    ends: BTreeMap<u64, u32>,
    /// The second halves of characters.
    halves: BTreeSet<Id>,
    units: u64,
    /// Each client that is waited for, with one that waits.
    waiters: BTreeSet<(u64, u64)>,
}

impl Clocks {
    pub fn units(&self) -> u64 {
        self.units
    }

    pub fn readiness(&self, form: &Form) -> Readiness {
        let end = |client| self.ends.get(&client).copied().unwrap_or(0);
        match form.insertion.as_ref().map(|it| it.id) {
            Some((client, at)) if at > end(client) => return Readiness::Waits(client),
            Some((client, at)) if at < end(client) || self.units > PAGE_UNITS_MAX => {
                return Readiness::Never;
            }
            _ => {}
        }
        match form.cuts().find(|&((client, at), _)| at >= end(client)) {
            Some(((client, _), _)) => Readiness::Waits(client),
            None if form.cuts().any(|(_, cut)| self.halves.contains(&cut)) => Readiness::Never,
            None => Readiness::Ready,
        }
    }

    pub fn wait(&mut self, client: u64, other: u64) {
        self.waiters.insert((other, client));
    }

    /// The update has been applied. Gives those that waited for its client.
    pub fn advance(&mut self, form: &Form) -> Vec<u64> {
        let Some(Insertion { id: (client, start), text, .. }) = &form.insertion else {
            return Vec::new();
        };
        let mut at = *start;
        for length in text.chars().map(|c| c.len_utf16() as u32) {
            self.halves.extend((length == 2).then_some((*client, at + 1)));
            at += length;
        }
        self.ends.insert(*client, at);
        self.units += u64::from(at - start);
        let waiters = self.waiters.extract_if((*client, 0)..=(*client, u64::MAX), |_| true);
        waiters.map(|(_, waiter)| waiter).collect()
    }
}
