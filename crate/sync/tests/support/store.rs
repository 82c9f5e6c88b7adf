//! One browser's database, which its tabs share.

use std::collections::BTreeMap;

use cairn_sync::{Batch, Key, Peer, Read, Section};

#[derive(Clone, Default)]
pub struct Store {
    pub records: BTreeMap<Key, Vec<u8>>,
    /// Tabs that remember another count know that it has been wiped.
    pub wipes: u32,
    pub failure_percent: u64,
    pub bytes_max: Option<usize>,
    /// Keys and records, of all batches so far.
    pub written_bytes: usize,
}

impl Store {
    pub fn load_into(&self, peer: &mut Peer) {
        for (&key, bytes) in self.records.iter().filter(|(key, _)| key.section != Section::SetAside)
        {
            peer.load(key, bytes).expect("the store is of this version");
        }
    }

    /// All of a batch, or none if it does not fit. Returns whether it did.
    pub fn commit(&mut self, batch: &Batch) -> bool {
        let before = self.bytes_max.map(|bytes_max| (bytes_max, self.records.clone()));
        let keys = size_of::<Key>() * (batch.put.len() + batch.delete.len());
        self.written_bytes += keys + batch.put.iter().map(|(_, bytes)| bytes.len()).sum::<usize>();
        self.records.extend(batch.put.iter().cloned());
        for key in &batch.delete {
            assert!(batch.put.iter().all(|(put, _)| put != key), "a batch puts what it deletes");
            self.records.remove(key);
        }
        let undone = before.filter(|&(bytes_max, _)| self.bytes() > bytes_max);
        undone.map(|(_, records)| self.records = records).is_none()
    }

    pub fn read(&self, keys: Read) -> Vec<(Key, Vec<u8>)> {
        self.records.range(keys).map(|(&key, bytes)| (key, bytes.clone())).collect()
    }

    pub fn wipe(&mut self) {
        self.records.clear();
        self.wipes += 1;
    }

    pub fn bytes(&self) -> usize {
        self.records.values().map(Vec::len).sum()
    }

    pub fn section(&self, section: Section) -> impl Iterator<Item = (Key, &Vec<u8>)> {
        let records = self.records.iter().map(|(&key, bytes)| (key, bytes));
        records.filter(move |(key, _)| key.section == section)
    }
}
