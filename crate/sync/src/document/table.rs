//! One root map of the document: the latest update of each key, for the keys written last.
//!
//! A key's time only grows, so one that has been pushed out can return only with a later update.
//! That makes the outcome the same for every order of arrival, and for any grouping into snapshots.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use litemap::LiteMap;
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::xxh3_128_with_seed;
use yrs::updates::decoder::Decode;
use yrs::{Any, Map, Out, Transact, Update};

use super::update;

/// An update after the Lamport time of its operation. Of two for one key, the greater stays.
pub(super) type Timed = (u64, ByteBuf);

/// A root map's name and bounds.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub map: &'static str,
    pub keys_max: usize,
    pub update_bytes_max: usize,
}

pub(super) struct Table {
    pub shape: Shape,
    pub digest: u128,
    updates: BTreeMap<u64, Timed>,
    /// Each key after its time.
    by_age: BTreeSet<(u64, u64)>,
    /// The keys that have been set since this was last emptied.
    pub news: BTreeSet<u64>,
    /// What yrs makes of `updates`, once it has been asked for.
    values: OnceCell<LiteMap<u64, Arc<[u8]>>>,
}

fn hash((time, update): &Timed) -> u128 {
    xxh3_128_with_seed(update, *time)
}

impl Table {
    pub fn new(shape: Shape) -> Self {
        let (updates, by_age, news, values) = Default::default();
        Self { shape, digest: 0, updates, by_age, news, values }
    }

    /// Takes an update that [`update::read`] has found to set `key` of this map.
    pub fn apply(&mut self, key: u64, time: u64, update: &[u8]) {
        let is_outdated = |(known, bytes): &Timed| (*known, &bytes[..]) >= (time, update);
        if update.len() > self.shape.update_bytes_max
            || self.updates.get(&key).is_some_and(is_outdated)
        {
            return;
        }
        self.remove(key);
        let timed = (time, ByteBuf::from(update));
        self.digest ^= hash(&timed);
        self.updates.insert(key, timed);
        self.by_age.insert((time, key));
        self.news.insert(key);
        if self.updates.len() > self.shape.keys_max {
            let oldest = self.keys().next().expect("it is over its bound");
            self.remove(oldest);
        }
        self.values.take();
    }

    fn remove(&mut self, key: u64) {
        if let Some(timed) = self.updates.remove(&key) {
            self.digest ^= hash(&timed);
            self.by_age.remove(&(timed.0, key));
            self.news.remove(&key);
        }
    }

    /// Oldest first.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.by_age.iter().map(|&(_, key)| key)
    }

    pub fn updates(&self) -> impl Iterator<Item = &Timed> {
        self.updates.values()
    }

    pub fn value(&self, key: u64) -> Option<&[u8]> {
        self.values.get_or_init(|| self.merge_updates()).get(&key).map(|value| &value[..])
    }

    /// Every peer gives them to yrs in the same order. An altered editor may have sent two under
    /// one client id, and yrs keeps whichever it sees first.
    fn merge_updates(&self) -> LiteMap<u64, Arc<[u8]>> {
        let doc = update::doc(0);
        let map = doc.get_or_insert_map(self.shape.map);
        let mut transaction = doc.transact_mut();
        for update in self.updates().filter_map(|(_, bytes)| Update::decode_v1(bytes).ok()) {
            transaction.apply_update(update).ok();
        }
        let value = |key| match map.get(&transaction, &update::key_text(key))? {
            Out::Any(Any::Buffer(value)) => Some((key, value)),
            _ => None,
        };
        LiteMap::from_sorted_store_unchecked(
            self.updates.keys().copied().filter_map(value).collect(),
        )
    }
}
