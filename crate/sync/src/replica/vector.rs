//! How far a replica has come with each source, and how two find where they differ.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use cairn_world::WriterId;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::spans::Range;
use crate::{Source, Stream};

/// For each source, the `seq` up to which all its operations have taken effect.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Lists", into = "Lists")]
pub(crate) struct VersionVector {
    seqs: BTreeMap<Source, u64>,
    /// For each stream, the sum of its entries' hashes.
    hashes: [u64; Stream::ALL.len()],
    total: u64,
}

/// A list of writers for each stream.
type Lists = [Vec<(WriterId, u64)>; Stream::ALL.len()];

/// The writers of a stream whose ids begin alike. It has sixteen children, so a difference among
/// a million writers is found in four rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Branch {
    stream: Stream,
    /// How many hexadecimal digits they share, and those digits.
    depth: u8,
    prefix: u64,
}

impl Branch {
    const DEPTH_MAX: u8 = 16;

    pub fn root(stream: Stream) -> Self {
        Self { stream, depth: 0, prefix: 0 }
    }

    pub fn stream(self) -> Stream {
        self.stream
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let digits = if self.depth < Self::DEPTH_MAX { 0..16 } else { 0..0 };
        digits.map(move |digit| Self {
            depth: self.depth + 1,
            prefix: self.prefix << 4 | digit,
            ..self
        })
    }

    fn sources(self) -> RangeInclusive<Source> {
        let free_bits = 4 * u32::from(Self::DEPTH_MAX.saturating_sub(self.depth));
        let first = self.prefix.unbounded_shl(free_bits);
        let source = |writer| Source { stream: self.stream, writer: WriterId(writer) };
        source(first)..=source(first | !u64::MAX.unbounded_shl(free_bits))
    }
}

fn entry_hash((source, seq): (Source, u64)) -> u64 {
    xxh3_64(&(u128::from(source.writer.0) << 64 | u128::from(seq)).to_le_bytes())
}

impl VersionVector {
    pub fn get(&self, source: Source) -> u64 {
        self.seqs.get(&source).copied().unwrap_or(0)
    }

    pub fn len(&self) -> usize {
        self.seqs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.seqs.is_empty()
    }

    /// How many operations it covers.
    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn entries(&self) -> impl Iterator<Item = (Source, u64)> {
        self.seqs.iter().map(|(&source, &seq)| (source, seq))
    }

    /// Each source's operations from its first.
    pub fn ranges(&self) -> impl Iterator<Item = Range> {
        self.entries().map(|(source, last)| Range::up_to(source, last))
    }

    pub fn raise(&mut self, source: Source, seq: u64) {
        if seq > self.get(source) {
            self.take(source);
            self.seqs.insert(source, seq);
            let hash = &mut self.hashes[source.stream as usize];
            *hash = hash.wrapping_add(entry_hash((source, seq)));
            self.total = self.total.wrapping_add(seq);
        }
    }

    pub fn take(&mut self, source: Source) -> u64 {
        let Some(seq) = self.seqs.remove(&source) else { return 0 };
        let hash = &mut self.hashes[source.stream as usize];
        *hash = hash.wrapping_sub(entry_hash((source, seq)));
        self.total = self.total.wrapping_sub(seq);
        seq
    }

    /// Takes out its first `count` entries, unless those are all that it has.
    pub fn split_off(&mut self, count: usize) -> Option<Self> {
        let first: Self = (self.len() > count).then(|| self.entries().take(count).collect())?;
        first.entries().for_each(|(source, _)| _ = self.take(source));
        Some(first)
    }

    /// Less what members say, unless that may be read.
    pub fn seen(self, has_talk: bool) -> Self {
        if has_talk { self } else { self.entries_in(Branch::root(Stream::World)).collect() }
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.entries().all(|(source, seq)| self.get(source) >= seq)
    }

    pub fn entries_in(&self, branch: Branch) -> impl Iterator<Item = (Source, u64)> {
        self.seqs.range(branch.sources()).map(|(&source, &seq)| (source, seq))
    }

    /// It is 0 for an empty branch.
    pub fn hash_of(&self, branch: Branch) -> u64 {
        match branch.depth {
            0 => self.hashes[branch.stream as usize],
            _ => self.entries_in(branch).map(entry_hash).fold(0, u64::wrapping_add),
        }
    }
}

impl Extend<(Source, u64)> for VersionVector {
    fn extend<T: IntoIterator<Item = (Source, u64)>>(&mut self, entries: T) {
        entries.into_iter().for_each(|(source, seq)| self.raise(source, seq));
    }
}

impl FromIterator<(Source, u64)> for VersionVector {
    fn from_iter<T: IntoIterator<Item = (Source, u64)>>(entries: T) -> Self {
        let mut vector = Self::default();
        vector.extend(entries);
        vector
    }
}

impl From<Lists> for VersionVector {
    fn from(lists: Lists) -> Self {
        let entries = Stream::ALL.into_iter().zip(lists).flat_map(|(stream, list)| {
            list.into_iter().map(move |(writer, seq)| (Source { stream, writer }, seq))
        });
        entries.collect()
    }
}

impl From<VersionVector> for Lists {
    fn from(vector: VersionVector) -> Self {
        let entries = |stream| vector.entries_in(Branch::root(stream));
        Stream::ALL.map(|stream| entries(stream).map(|(of, seq)| (of.writer, seq)).collect())
    }
}
