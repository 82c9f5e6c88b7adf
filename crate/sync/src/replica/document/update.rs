//! The one form of yrs update that is let through: a new client sets one key of a root map.
//!
//! yrs trusts its input. It reserves memory for whatever count an update names, recurses once
//! for each nested value, and assumes that clocks and origins make sense. A signed update is
//! stored, so one that crashed yrs would do so again on every load. This reads it first.
//!
//! An update of this form builds on no other, so any can be let go without harm to the rest. It is
//! written here too, which keeps yrs out of a page's first download.

use cairn_world::Stamp;
use serde::Deserialize;
use serde_bytes::Bytes;
use xxhash_rust::xxh3::xxh3_64;

use super::Map;
use crate::encode;

/// Yjs client ids have 53 bits.
const CLIENT_BITS: u32 = 53;
/// An item that holds a plain value under a key, and has no origin.
const FIRST_VALUE: u8 = 0x28;
const BUFFER: u8 = 116;

/// A key as yrs has it.
fn key_text(key: u64) -> String {
    format!("{key:x}")
}

/// The update that sets a key in an operation with `stamp`, from which it gets a client of its own.
pub(crate) fn write(stamp: Stamp, map: Map, key: u64, value: Vec<u8>) -> Vec<u8> {
    let client = xxh3_64(&encode(&(stamp, map.name(), key))) >> (u64::BITS - CLIENT_BITS);
    let (start, item) = (([1_u8, 1], client), [0, FIRST_VALUE, 1]);
    encode(&(start, item, map.name(), key_text(key), [1, BUFFER], Bytes::new(&value), 0_u8))
}

/// Yjs codes numbers, strings and bytes just as postcard does.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take<T: Deserialize<'a>>(&mut self) -> Option<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).ok()?;
        self.0 = rest;
        Some(value)
    }

    fn expect<T: Deserialize<'a> + PartialEq>(&mut self, value: T) -> Option<()> {
        (self.take::<T>()? == value).then_some(())
    }
}

/// The map, the key and the value that an update sets, or `None` if it has any other form.
pub(crate) fn read(update: &[u8]) -> Option<(Map, u64, &[u8])> {
    let mut reader = Reader(update);
    // One client, with one item.
    reader.expect([1_u8, 1])?;
    reader.take().filter(|client: &u64| client >> CLIENT_BITS == 0)?;
    // It is that client's first, and its parent is a root.
    reader.expect([0, FIRST_VALUE, 1])?;
    let (name, text) = reader.take::<(&str, &str)>()?;
    let map = Map::ALL.into_iter().find(|map| map.name() == name)?;
    let key = u64::from_str_radix(text, 16).ok().filter(|&key| key_text(key) == text)?;
    reader.expect([1, BUFFER])?;
    let value = reader.take()?;
    // It deletes nothing.
    (reader.0 == [0] && update.len() <= map.update_bytes_max()).then_some((map, key, value))
}

#[cfg(test)]
mod tests {
    use yrs::updates::decoder::Decode;
    use yrs::{Any, Doc, Map as _, Out, Transact, Update};

    use super::*;

    #[test]
    fn yrs_reads_what_we_write_and_writes_it_alike() {
        let update = write(Stamp::default(), Map::Places, 0xab, vec![7; 300]);
        let doc = Doc::new();
        let (map, mut transaction) = (doc.get_or_insert_map("places"), doc.transact_mut());
        transaction.apply_update(Update::decode_v1(&update).unwrap()).unwrap();
        assert_eq!(map.get(&transaction, "ab"), Some(Out::Any(Any::Buffer([7; 300].into()))));
        assert_eq!(transaction.encode_update_v1(), update);
    }
}
