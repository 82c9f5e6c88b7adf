//! One map of the document: the latest update of each key.
//!
//! A key's time only grows, so one that has fallen out of a bounded map can return only with a later
//! update. That makes the outcome the same for every order of arrival, and for any grouping.

use std::collections::{BTreeMap, BTreeSet};

use serde_bytes::Bytes;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::Entry;

/// Its places in both trees, which may be half full.
const KEY_BYTES: u64 = 160;

struct Stored {
    time: u64,
    update: Box<[u8]>,
    value_len: usize,
}

pub(super) struct Table {
    keys_max: usize,
    digest: u128,
    bytes: u64,
    stored: BTreeMap<u64, Stored>,
    /// Each key after its time.
    by_age: BTreeSet<(u64, u64)>,
}

impl Table {
    pub fn new(keys_max: usize) -> Self {
        Self { keys_max, digest: 0, bytes: 0, stored: BTreeMap::new(), by_age: BTreeSet::new() }
    }

    pub fn digest(&self) -> u128 {
        self.digest
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Takes an update that sets `key`. Of two, the later stays, and then the greater.
    pub fn apply(&mut self, key: u64, time: u64, update: &[u8], value_len: usize) {
        if self.stored.get(&key).is_some_and(|it| (it.time, &*it.update) >= (time, update)) {
            return;
        }
        self.remove(key);
        self.digest ^= xxh3_128_with_seed(update, time);
        self.bytes += KEY_BYTES + update.len() as u64;
        self.stored.insert(key, Stored { time, update: update.into(), value_len });
        self.by_age.insert((time, key));
        if let Some(&(_, oldest)) =
            self.by_age.first().filter(|_| self.by_age.len() > self.keys_max)
        {
            self.remove(oldest);
        }
    }

    fn remove(&mut self, key: u64) {
        if let Some(Stored { time, update, .. }) = self.stored.remove(&key) {
            self.digest ^= xxh3_128_with_seed(&update, time);
            self.bytes -= KEY_BYTES + update.len() as u64;
            self.by_age.remove(&(time, key));
        }
    }

    pub fn get(&self, key: u64) -> Option<Entry<'_>> {
        let Stored { time, update, value_len } = self.stored.get(&key)?;
        // One byte follows the value: the count of what the update deletes.
        Some(Entry {
            key,
            time: *time,
            value: &update[update.len() - 1 - value_len..][..*value_len],
        })
    }

    /// Oldest first.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.by_age.iter().filter_map(|&(_, key)| self.get(key))
    }

    pub fn updates(&self) -> impl Iterator<Item = (u64, &Bytes)> {
        self.stored.values().map(|stored| (stored.time, Bytes::new(&stored.update)))
    }
}
