//! The room document: what a room holds besides voxels, in yrs.
//!
//! A yrs document only grows, so peers agree on a bounded set of checked updates, and each lets
//! yrs merge that set. An update stands alone, and gives way to a later one for the same key.

mod entries;
mod table;
#[cfg(test)]
mod tests;
mod update;

use cairn_world::{Stamp, decode_exactly};
use xxhash_rust::xxh3::xxh3_64;

use self::entries::SHAPES;
pub use self::entries::{ChatLine, Claim, ClaimId, NamedPlace, PlayerName};
pub(crate) use self::entries::{Entry, Signing, WorldName, clean_line};
use self::table::{Table, Timed};
use crate::encode;

/// A whole document as it travels and rests.
pub(crate) struct Updates(Vec<Timed>);

impl Updates {
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (count, _) = postcard::take_from_bytes::<usize>(bytes).ok()?;
        let count_max = SHAPES.iter().map(|shape| shape.keys_max).sum();
        (count <= count_max).then(|| decode_exactly(bytes).ok().map(Self))?
    }

    pub fn time_max(&self) -> u64 {
        self.0.iter().map(|&(time, _)| time).max().unwrap_or(0)
    }
}

/// The update that adds an entry, or replaces the one with its key, in an operation with `stamp`.
pub(crate) fn setting<T: Entry>(entry: &T, stamp: Stamp) -> Vec<u8> {
    writing(entry, encode(entry), stamp)
}

/// The update that deletes an entry. Its key stays, so that an older copy cannot bring it back.
pub(crate) fn deleting<T: Entry>(entry: &T, stamp: Stamp) -> Vec<u8> {
    writing(entry, Vec::new(), stamp)
}

fn writing<T: Entry>(entry: &T, value: Vec<u8>, stamp: Stamp) -> Vec<u8> {
    let (map, key) = (T::SHAPE.map, entry.key());
    update::write(xxh3_64(&encode(&(stamp, map, key))), map, key, value)
}

pub(crate) struct Document([Table; SHAPES.len()]);

fn index_of<T: Entry>() -> usize {
    SHAPES.iter().position(|shape| shape.map == T::SHAPE.map).expect("every entry's map is listed")
}

impl Document {
    pub fn new() -> Self {
        Self(SHAPES.map(Table::new))
    }

    /// The world's name, if anyone has given it one.
    pub fn name(&self) -> Option<String> {
        self.get(0).map(|WorldName(name)| name)
    }

    pub fn get<T: Entry>(&self, key: u64) -> Option<T> {
        let entry: T = decode_exactly(self.0[index_of::<T>()].value(key)?).ok()?;
        entry.cleaned().filter(|entry| entry.key() == key)
    }

    /// In the order in which they were last written.
    pub fn all<T: Entry>(&self) -> impl Iterator<Item = T> {
        self.0[index_of::<T>()].keys().filter_map(|key| self.get(key))
    }

    /// The oldest entry, if deleted keys have pushed it halfway out. Writing it again saves it.
    pub fn sinking<T: Entry>(&self) -> Option<T> {
        let older = self.0[index_of::<T>()].keys().rev().skip(T::SHAPE.keys_max / 2);
        older.filter_map(|key| self.get(key)).last()
    }

    /// The oldest entry that was written since [`Self::forget_news`], and not yet given out here.
    pub fn poll_news<T: Entry>(&mut self) -> Option<T> {
        loop {
            let table = &mut self.0[index_of::<T>()];
            table.news.first()?;
            let key = table.keys().find(|key| table.news.contains(key))?;
            table.news.remove(&key);
            if let Some(entry) = self.get(key) {
                return Some(entry);
            }
        }
    }

    pub fn forget_news(&mut self) {
        self.0.iter_mut().for_each(|table| table.news.clear());
    }

    /// Takes an update, unless it has a form that is not let through.
    pub fn apply(&mut self, time: u64, update: &[u8]) {
        if let Some((map, key)) = update::read(update)
            && let Some(table) = self.0.iter_mut().find(|table| table.shape.map == map)
        {
            table.apply(key, time, update);
        }
    }

    /// Returns whether anything was new.
    pub fn merge(&mut self, Updates(updates): &Updates) -> bool {
        let before = self.digest();
        updates.iter().for_each(|(time, update)| self.apply(*time, update));
        self.digest() != before
    }

    /// All of it, for [`Updates::decode`].
    pub fn encode(&self) -> Vec<u8> {
        encode(&self.0.iter().flat_map(Table::updates).collect::<Vec<_>>())
    }

    pub fn digest(&self) -> u128 {
        self.0.iter().fold(0, |digest, table| digest ^ table.digest)
    }

    /// It changes whenever the entries of one kind do.
    pub fn digest_of<T: Entry>(&self) -> u128 {
        self.0[index_of::<T>()].digest
    }
}

/// The update that names the world, for tests that need any valid one.
#[cfg(any(test, feature = "fuzz"))]
pub(crate) fn naming(name: &str) -> Vec<u8> {
    setting(&WorldName(name.into()), Stamp::default())
}
