//! The room document: what a room holds besides voxels, in yrs.

use xxhash_rust::xxh3::xxh3_128;
use yrs::updates::decoder::Decode;
use yrs::{Any, ClientID, Doc, Map, MapRef, Options, Out, ReadTxn, StateVector, Transact, Update};

use crate::{clean_name, encode};

const NAME: &str = "name";

pub(crate) struct Document {
    doc: Doc,
    about: MapRef,
}

impl Document {
    /// `client` must be random, and new for each run.
    pub fn new(client: u64) -> Self {
        // Yjs client ids have 53 bits.
        let options = Options::with_guid_and_client_id("room".into(), ClientID::new(client >> 11));
        let doc = Doc::with_options(options);
        Self { about: doc.get_or_insert_map("about"), doc }
    }

    /// The world's name, if anyone has given it one.
    pub fn name(&self) -> Option<String> {
        match self.about.get(&self.doc.transact(), NAME)? {
            Out::Any(Any::String(name)) => Some(clean_name(&name)).filter(|name| !name.is_empty()),
            _ => None,
        }
    }

    /// Returns the update that tells the others.
    pub fn set_name(&mut self, name: &str) -> Vec<u8> {
        let mut transaction = self.doc.transact_mut();
        self.about.insert(&mut transaction, NAME, name);
        transaction.encode_update_v1()
    }

    /// Merges an update. One that does not decode does nothing.
    pub fn apply(&mut self, update: &[u8]) {
        if let Ok(update) = Update::decode_v1(update) {
            self.doc.transact_mut().apply_update(update).ok();
        }
    }

    /// All of it as one update, with any parts that still wait for an earlier one.
    pub fn to_update(&self) -> Vec<u8> {
        self.doc.transact().encode_state_as_update_v1(&StateVector::default())
    }

    /// Equal documents need not encode alike, so this hashes their progress and their content.
    pub fn digest(&self) -> u128 {
        let vector = self.doc.transact().state_vector();
        let mut clocks: Vec<_> =
            vector.iter().map(|(client, &clock)| (client.get(), clock)).collect();
        clocks.retain(|&(_, clock)| clock > 0);
        clocks.sort_unstable();
        xxh3_128(&encode(&(clocks, self.name())))
    }
}
