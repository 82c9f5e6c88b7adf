//! The one form of yrs update that is let through: setting one key of a root map to a string.
//!
//! yrs trusts its input. It reserves memory for whatever count an update names, recurses once
//! for each nested value, and assumes that clocks and origins make sense. A signed update is
//! stored, so one that crashed yrs would do so again on every load. This reads it first.

use serde::Deserialize;

use crate::limits::DOCUMENT_UPDATE_BYTES_MAX;

/// Yjs client ids have 53 bits.
pub(super) const CLIENT_BITS: u32 = 53;
/// An item that holds a plain value under a key.
const FIRST_VALUE: u8 = 0x28;
/// The same, following an earlier value of that key.
const LATER_VALUE: u8 = 0xa8;
const STRING: u8 = 119;

/// A client, and its count of the items that it made before this one.
pub(super) type ItemId = (u64, u32);

pub(super) struct Item {
    pub id: ItemId,
    /// The value that it replaces.
    pub origin: Option<ItemId>,
}

/// Yjs codes numbers and strings just as postcard does.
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

    fn id(&mut self) -> Option<ItemId> {
        self.take().filter(|&(client, _): &ItemId| client >> CLIENT_BITS == 0)
    }
}

/// The only item of an update, or `None` if the update has any other form.
pub(super) fn read(update: &[u8]) -> Option<Item> {
    let mut reader = Reader(update);
    (update.len() <= DOCUMENT_UPDATE_BYTES_MAX).then_some(())?;
    // One client, with one item.
    reader.expect([1_u8, 1])?;
    let id = reader.id()?;
    let origin = match reader.take()? {
        LATER_VALUE => Some(reader.id()?),
        FIRST_VALUE => {
            // The parent is a root, and its name and the key follow.
            reader.expect(1_u8)?;
            reader.take::<(&str, &str)>()?;
            None
        }
        _ => return None,
    };
    reader.expect([1, STRING])?;
    reader.take::<&str>()?;
    // It deletes what it replaces, and nothing else.
    match origin {
        Some((client, clock)) => reader.expect((1_u8, client, 1_u8, clock, 1_u8))?,
        None => reader.expect(0_u8)?,
    }
    reader.0.is_empty().then_some(Item { id, origin })
}
