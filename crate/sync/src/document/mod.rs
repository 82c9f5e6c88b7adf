//! The room document: what a room holds besides voxels, in yrs.
//!
//! Peers agree on a bounded set of checked updates, and each lets yrs merge that set in the same
//! order. Merging them as they came would leave peers apart for good if an altered editor sent
//! two updates under one item id, since yrs keeps whichever it sees first.

mod update;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use cairn_world::decode_exactly;
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::xxh3_128;
use yrs::updates::decoder::Decode;
use yrs::{Any, ClientID, Doc, Map, Options, Out, Transact, Update};

use crate::limits::DOCUMENT_UPDATES_MAX;
use crate::{clean_name, encode};

const ABOUT: &str = "about";
const NAME: &str = "name";

/// An update with the Lamport time of its operation, which puts it after those it builds on.
type Timed = (u64, ByteBuf);

/// A whole document as it travels and rests.
pub(crate) struct Updates(Vec<Timed>);

impl Updates {
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (count, _) = postcard::take_from_bytes::<usize>(bytes).ok()?;
        (count <= DOCUMENT_UPDATES_MAX).then(|| decode_exactly(bytes).ok().map(Self))?
    }

    pub fn time_max(&self) -> u64 {
        self.0.iter().map(|&(time, _)| time).max().unwrap_or(0)
    }
}

pub(crate) struct Document {
    client: ClientID,
    updates: BTreeSet<Timed>,
    digest: u128,
    /// What yrs makes of `updates`, once it has been asked for.
    merged: OnceCell<Doc>,
}

impl Document {
    /// `client` must be random, and new for each run.
    pub fn new(client: u64) -> Self {
        let client = ClientID::new(client >> (u64::BITS - update::CLIENT_BITS));
        Self { client, updates: BTreeSet::new(), digest: 0, merged: OnceCell::new() }
    }

    /// The world's name, if anyone has given it one.
    pub fn name(&self) -> Option<String> {
        let doc = self.merged.get_or_init(|| self.merge_updates());
        match doc.get_or_insert_map(ABOUT).get(&doc.transact(), NAME)? {
            Out::Any(Any::String(name)) => Some(clean_name(&name)).filter(|name| !name.is_empty()),
            _ => None,
        }
    }

    /// The update that would give the world a name, or `None` if the document is full.
    pub fn naming(&self, name: &str) -> Option<Vec<u8>> {
        (self.updates.len() < DOCUMENT_UPDATES_MAX).then(|| {
            let doc = self.merge_updates();
            let about = doc.get_or_insert_map(ABOUT);
            let mut transaction = doc.transact_mut();
            about.insert(&mut transaction, NAME, name);
            transaction.encode_update_v1()
        })
    }

    /// Takes an update, unless it has a form that is not let through. Of too many, the earliest
    /// stay, which is the same choice on every peer.
    pub fn apply(&mut self, time: u64, update: &[u8]) {
        let hash = |timed: &Timed| xxh3_128(&encode(timed));
        let timed = update::read(update).map(|_| (time, ByteBuf::from(update)));
        let Some(timed) = timed.filter(|timed| !self.updates.contains(timed)) else { return };
        self.digest ^= hash(&timed);
        self.updates.insert(timed);
        if self.updates.len() > DOCUMENT_UPDATES_MAX {
            self.digest ^= self.updates.pop_last().map_or(0, |latest| hash(&latest));
        }
        self.merged.take();
    }

    /// Returns whether anything was new.
    pub fn merge(&mut self, Updates(updates): &Updates) -> bool {
        let before = self.digest;
        updates.iter().for_each(|(time, update)| self.apply(*time, update));
        self.digest != before
    }

    /// All of it, for [`Updates::decode`].
    pub fn encode(&self) -> Vec<u8> {
        encode(&self.updates)
    }

    pub fn digest(&self) -> u128 {
        self.digest
    }

    /// yrs gets only items that come next for their client, and whose origin it has.
    fn merge_updates(&self) -> Doc {
        let doc = Doc::with_options(Options::with_guid_and_client_id("room".into(), self.client));
        let mut clocks = BTreeMap::new();
        let mut transaction = doc.transact_mut();
        for (_, bytes) in &self.updates {
            let item = update::read(bytes).expect("only checked updates are kept");
            let next = |client| clocks.get(&client).copied().unwrap_or(0);
            let (client, clock) = item.id;
            if clock == next(client) && item.origin.is_none_or(|(of, clock)| clock < next(of)) {
                let update = Update::decode_v1(bytes).ok();
                if update.is_some_and(|update| transaction.apply_update(update).is_ok()) {
                    clocks.insert(client, clock + 1);
                }
            }
        }
        drop(transaction);
        doc
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::{DOCUMENT_UPDATE_BYTES_MAX, MESSAGE_BYTES_MAX, NAME_CHARS_MAX};

    /// Sets the name, as the first item of a client.
    fn first_naming(client: u64, name: &str) -> Vec<u8> {
        Document::new(client << 11).naming(name).unwrap()
    }

    #[test]
    fn the_longest_names_pass_and_the_later_one_wins() {
        let mut document = Document::new(u64::MAX);
        for (time, letter) in [(1, "🪨"), (2, "🌲"), (3, "🏠")] {
            let name = letter.repeat(NAME_CHARS_MAX);
            document.apply(time, &document.naming(&name).unwrap());
            assert_eq!(document.name(), Some(name));
        }
    }

    #[test]
    fn updates_that_would_harm_yrs_do_nothing() {
        let start = [1, 1, 7, 0, 0x28, 1, 1, b'a', 1, b'k', 1];
        let nested = [&start[..], &[117, 1].repeat(200_000), &[126, 0]].concat();
        let four_billion = [0xff, 0xff, 0xff, 0xff, 0x0f];
        let long_array = [&start[..], &[117], &four_billion].concat();
        let not_utf8 = [&start[..], &[119, 1, 0xff, 0]].concat();
        let mut document = Document::new(0);
        for update in [&nested[..], &four_billion, &long_array, &not_utf8] {
            document.apply(1, update);
            assert_eq!(document.digest(), 0);
        }
        let own_origin = [1, 1, 7, 0, 0xa8, 7, 0, 1, 119, 1, b'x', 1, 7, 1, 0, 1];
        document.apply(1, &own_origin);
        assert_eq!(document.name(), None);
    }

    #[test]
    fn two_updates_under_one_id_merge_alike_in_either_order() {
        let updates = [first_naming(7, "One"), first_naming(7, "Other")];
        let [forward, backward] = [[0, 1], [1, 0]].map(|order| {
            let mut document = Document::new(0);
            order.into_iter().for_each(|index| document.apply(1, &updates[index]));
            (document.name().unwrap(), document.digest())
        });
        assert_eq!(forward, backward);
    }

    #[test]
    fn a_full_document_is_the_same_everywhere_and_fits_a_message() {
        let name = "x".repeat(DOCUMENT_UPDATE_BYTES_MAX - 23);
        let updates = (1..DOCUMENT_UPDATES_MAX as u64 + 50)
            .map(|number| (u64::MAX - number, first_naming(number, &name)))
            .collect::<Vec<_>>();
        let (mut ours, mut theirs) = (Document::new(0), Document::new(0));
        updates.iter().for_each(|(time, update)| ours.apply(*time, update));
        updates.iter().rev().for_each(|(time, update)| theirs.apply(*time, update));

        assert_eq!((ours.digest(), ours.encode()), (theirs.digest(), theirs.encode()));
        assert_eq!(ours.name(), Some(clean_name(&name)));
        assert_eq!(ours.naming("More"), None);
        assert!(ours.encode().len() < MESSAGE_BYTES_MAX - 1024);
        assert!(Updates::decode(&ours.encode()).is_some());
    }
}
