//! How far a replica has come with each writer.

use std::collections::BTreeMap;

use cairn_world::WriterId;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// About as many entries share a bucket. Fewer would spend more on hashes than they save.
const BUCKET_ENTRIES: usize = 8;

/// For each writer, the `seq` up to which all its operations have taken effect.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct VersionVector(BTreeMap<WriterId, u64>);

fn entry_hash((writer, seq): (WriterId, u64)) -> u64 {
    xxh3_64(&(u128::from(writer.0) << 64 | u128::from(seq)).to_le_bytes())
}

impl VersionVector {
    pub fn get(&self, writer: WriterId) -> u64 {
        self.0.get(&writer).copied().unwrap_or(0)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn entries(&self) -> impl Iterator<Item = (WriterId, u64)> {
        self.0.iter().map(|(&writer, &seq)| (writer, seq))
    }

    pub fn raise(&mut self, writer: WriterId, seq: u64) {
        if seq > self.get(writer) {
            self.0.insert(writer, seq);
        }
    }

    pub fn take(&mut self, writer: WriterId) -> u64 {
        self.0.remove(&writer).unwrap_or(0)
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.entries().all(|(writer, seq)| self.get(writer) >= seq)
    }

    pub fn hash(&self) -> u64 {
        self.entries().map(entry_hash).fold(0, u64::wrapping_add)
    }

    /// A hash for each bucket of writers, for a neighbour's [`Self::differing`].
    pub fn buckets(&self) -> Vec<[u8; 8]> {
        self.bucket_hashes(self.0.len() / BUCKET_ENTRIES + 1)
    }

    /// Our entries in the buckets where a neighbour's hashes are not ours.
    pub fn differing(&self, theirs: &[[u8; 8]]) -> Self {
        if theirs.is_empty() {
            return self.clone();
        }
        let ours = self.bucket_hashes(theirs.len());
        let differs = |bucket: usize| ours[bucket] != theirs[bucket];
        let mut differing = Self::default();
        differing
            .0
            .extend(self.entries().filter(|&(writer, _)| differs(bucket_of(writer, ours.len()))));
        differing
    }

    fn bucket_hashes(&self, count: usize) -> Vec<[u8; 8]> {
        let mut hashes = vec![0_u64; count];
        for entry in self.entries() {
            let hash = &mut hashes[bucket_of(entry.0, count)];
            *hash = hash.wrapping_add(entry_hash(entry));
        }
        hashes.into_iter().map(u64::to_le_bytes).collect()
    }
}

fn bucket_of(writer: WriterId, count: usize) -> usize {
    (writer.0 % count as u64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_changed_writer_among_a_thousand_costs_one_bucket() {
        let mut ours = VersionVector::default();
        let writer = |number| WriterId(entry_hash((WriterId(number), 0)));
        (0..1000).for_each(|number| ours.raise(writer(number), 5));
        let mut theirs = ours.clone();
        assert!(theirs.differing(&ours.buckets()).is_empty());

        theirs.raise(writer(17), 6);
        let differing = theirs.differing(&ours.buckets());
        assert_eq!(differing.get(writer(17)), 6);
        assert!(differing.entries().count() <= 3 * BUCKET_ENTRIES);
        assert_ne!(ours.hash(), theirs.hash());
    }
}
