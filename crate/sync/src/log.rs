//! The operations that a replica holds, and their writers' certificates.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeBounds;

use cairn_world::{Stamp, WriterId};
use serde::{Deserialize, Serialize};

use crate::keys::Certificate;
use crate::operation::Operation;
use crate::vector::VersionVector;

/// Some operations of one writer: those after `after`, up to and including `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Range {
    pub writer: WriterId,
    pub after: u64,
    pub last: u64,
}

impl Range {
    /// Each writer's operations from its first.
    pub fn all_of(vector: &VersionVector) -> impl Iterator<Item = Self> {
        vector.entries().map(|(writer, last)| Self { writer, after: 0, last })
    }
}

/// An operation's place in the history: its stamp and `seq`.
pub(crate) type Age = (Stamp, u64);

/// It may have gaps: a snapshot brings the effect of operations before they themselves arrive.
#[derive(Default)]
pub(crate) struct Log {
    operations: BTreeMap<(WriterId, u64), Operation>,
    by_age: BTreeSet<Age>,
    bytes: usize,
    certificates: BTreeMap<WriterId, Certificate>,
    /// The operations whose effect is in the history checkpoint. Some may still be held.
    pub folded: VersionVector,
}

impl Log {
    pub fn certificate(&self, writer: WriterId) -> Option<&Certificate> {
        self.certificates.get(&writer)
    }

    pub fn certificates(&self) -> impl ExactSizeIterator<Item = &Certificate> {
        self.certificates.values()
    }

    pub fn add_certificate(&mut self, certificate: Certificate) {
        self.certificates.entry(certificate.writer_id()).or_insert(certificate);
    }

    pub fn contains(&self, writer: WriterId, seq: u64) -> bool {
        self.operations.contains_key(&(writer, seq))
    }

    pub fn add(&mut self, operation: Operation) {
        let (writer, seq) = (operation.writer(), operation.header.seq);
        if !self.contains(writer, seq) {
            self.bytes += operation.size();
            self.by_age.insert(operation.age());
            self.operations.insert((writer, seq), operation);
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Oldest first.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.between(..)
    }

    pub fn between(
        &self,
        ages: impl RangeBounds<Age>,
    ) -> impl DoubleEndedIterator<Item = &Operation> {
        self.by_age.range(ages).map(|&(stamp, seq)| &self.operations[&(stamp.writer, seq)])
    }

    /// The oldest that comes after no gap, for a checkpoint must not claim what it lacks.
    pub fn next_to_fold(&self) -> Option<&Operation> {
        self.operations().find(|next| next.header.seq - 1 <= self.folded.get(next.writer()))
    }

    /// Lets go of an operation whose effect is in the history checkpoint.
    pub fn fold(&mut self, operation: &Operation) {
        let (writer, seq) = (operation.writer(), operation.header.seq);
        self.operations.remove(&(writer, seq));
        self.by_age.remove(&operation.age());
        self.bytes -= operation.size();
        self.folded.raise(writer, seq);
    }

    /// Those of a range that we hold, in order.
    pub fn range(&self, range: Range) -> impl Iterator<Item = &Operation> {
        let from = self.operations.range((range.writer, range.after)..);
        from.take_while(move |&(&key, _)| key <= (range.writer, range.last))
            .filter(move |&(&(_, seq), _)| seq > range.after)
            .map(|(_, found)| found)
    }

    pub fn holds(&self, range: Range) -> bool {
        self.range(range).count() as u64 == range.last.saturating_sub(range.after)
    }

    /// The parts of a range that are neither held nor folded.
    pub fn gaps(&self, range: Range) -> Vec<Range> {
        let mut gaps = Vec::new();
        let mut after = range.after.max(self.folded.get(range.writer));
        for operation in self.range(Range { after, ..range }) {
            gaps.push(Range { after, last: operation.header.seq - 1, ..range });
            gaps.pop_if(|gap| gap.after == gap.last);
            after = operation.header.seq;
        }
        gaps.extend((after < range.last).then_some(Range { after, ..range }));
        gaps
    }

    /// How many operations are in the gaps of these ranges.
    pub fn count_missing(&self, ranges: impl IntoIterator<Item = Range>) -> u64 {
        let gaps = ranges.into_iter().flat_map(|range| self.gaps(range));
        gaps.map(|gap| gap.last - gap.after).fold(0, u64::saturating_add)
    }
}
