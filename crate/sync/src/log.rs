//! The operations that a replica holds, and their writers' certificates.

use std::collections::BTreeMap;

use cairn_world::WriterId;
use serde::{Deserialize, Serialize};

use crate::keys::Certificate;
use crate::operation::Operation;

/// Some operations of one writer: those after `after`, up to and including `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Range {
    pub writer: WriterId,
    pub after: u64,
    pub last: u64,
}

/// It may have gaps: a snapshot brings the effect of operations before they themselves arrive.
#[derive(Default)]
pub(crate) struct Log {
    operations: BTreeMap<(WriterId, u64), Operation>,
    certificates: BTreeMap<WriterId, Certificate>,
}

impl Log {
    pub fn certificate(&self, writer: WriterId) -> Option<&Certificate> {
        self.certificates.get(&writer)
    }

    pub fn certificates(&self) -> impl Iterator<Item = &Certificate> {
        self.certificates.values()
    }

    pub fn add_certificate(&mut self, certificate: Certificate) {
        self.certificates.entry(certificate.writer_id()).or_insert(certificate);
    }

    pub fn contains(&self, writer: WriterId, seq: u64) -> bool {
        self.operations.contains_key(&(writer, seq))
    }

    pub fn add(&mut self, operation: Operation) {
        self.operations.entry((operation.writer(), operation.header.seq)).or_insert(operation);
    }

    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.operations.values()
    }

    /// Those of a range that we hold, in order.
    pub fn range(&self, range: Range) -> impl Iterator<Item = &Operation> {
        let from = self.operations.range((range.writer, range.after.saturating_add(1))..);
        from.take_while(move |&(&key, _)| key <= (range.writer, range.last)).map(|(_, found)| found)
    }

    /// The parts of a range that we do not hold.
    pub fn gaps(&self, range: Range) -> Vec<Range> {
        let mut gaps = Vec::new();
        let mut after = range.after;
        for operation in self.range(range) {
            gaps.push(Range { after, last: operation.header.seq - 1, ..range });
            gaps.pop_if(|gap| gap.after == gap.last);
            after = operation.header.seq;
        }
        gaps.extend((after < range.last).then_some(Range { after, ..range }));
        gaps
    }
}
