//! Sets of operations, kept as runs. Their size follows the writers and the gaps, not the history.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{OperationId, Source};

/// Some operations of one source: those after `after`, up to and including `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Range {
    pub source: Source,
    pub after: u64,
    pub last: u64,
}

impl Range {
    pub fn of(OperationId { source, seq }: OperationId) -> Self {
        Self { source, after: seq.saturating_sub(1), last: seq }
    }

    pub fn up_to(source: Source, last: u64) -> Self {
        Self { source, after: 0, last }
    }

    pub fn len(self) -> u64 {
        self.last.saturating_sub(self.after)
    }

    pub fn ids(self) -> impl Iterator<Item = OperationId> {
        (self.after..self.last)
            .map(move |before| OperationId { source: self.source, seq: before + 1 })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spans {
    /// From each run's source and `last` to its `after`. No two touch.
    runs: BTreeMap<(Source, u64), u64>,
    /// An altered editor's ranges could overflow 64 bits.
    count: u128,
}

impl Spans {
    /// How many operations.
    pub fn len(&self) -> u64 {
        u64::try_from(self.count).unwrap_or(u64::MAX)
    }

    pub fn runs(&self) -> usize {
        self.runs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range> {
        self.runs.iter().map(|(&(source, last), &after)| Range { source, after, last })
    }

    /// Our part of a range, in order.
    pub fn within(&self, range: Range) -> impl Iterator<Item = Range> {
        self.touching(range)
            .map(move |run| Range {
                after: run.after.max(range.after),
                last: run.last.min(range.last),
                ..run
            })
            .filter(|part| part.len() > 0)
    }

    /// The rest of it.
    pub fn gaps(&self, range: Range) -> Vec<Range> {
        let (mut gaps, mut after) = (Vec::new(), range.after);
        for part in self.within(range) {
            gaps.push(Range { after, last: part.after, ..range });
            after = part.last;
        }
        gaps.push(Range { after, ..range });
        gaps.retain(|gap| gap.len() > 0);
        gaps
    }

    pub fn contains(&self, id: OperationId) -> bool {
        self.within(Range::of(id)).next().is_some()
    }

    pub fn insert(&mut self, mut range: Range) {
        if range.len() > 0 {
            for run in self.take_touching(range) {
                (range.after, range.last) = (range.after.min(run.after), range.last.max(run.last));
            }
            self.put(range);
        }
    }

    pub fn remove(&mut self, range: Range) {
        if range.len() > 0 {
            for run in self.take_touching(range) {
                self.put(Range { last: run.last.min(range.after), ..run });
                self.put(Range { after: run.after.max(range.last), ..run });
            }
        }
    }

    /// The whole runs that overlap a range or lie next to it.
    fn touching(&self, range: Range) -> impl Iterator<Item = Range> {
        let runs = self.runs.range((range.source, range.after)..=(range.source, u64::MAX));
        runs.map(|(&(source, last), &after)| Range { source, after, last })
            .take_while(move |run| run.after <= range.last)
    }

    fn take_touching(&mut self, range: Range) -> Vec<Range> {
        let runs: Vec<Range> = self.touching(range).collect();
        for run in &runs {
            self.runs.remove(&(run.source, run.last));
            self.count -= u128::from(run.len());
        }
        runs
    }

    fn put(&mut self, run: Range) {
        if run.len() > 0 {
            self.runs.insert((run.source, run.last), run.after);
            self.count += u128::from(run.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use cairn_world::WriterId;

    use super::*;
    use crate::support::Random;

    #[test]
    fn they_behave_as_a_set_of_ids() {
        let (mut random, mut spans, mut ids) = (Random(1), Spans::default(), BTreeSet::new());
        for _ in 0..5000 {
            let source = Source::world(WriterId(random.within(0..3)));
            let range = Range { source, after: random.within(0..40), last: random.within(0..40) };
            let (held, lacking): (Vec<_>, Vec<_>) = range.ids().partition(|id| ids.contains(id));
            assert!(spans.within(range).flat_map(Range::ids).eq(held));
            assert!(spans.gaps(range).into_iter().flat_map(Range::ids).eq(lacking));
            if random.percent(50) {
                spans.insert(range);
                ids.extend(range.ids());
            } else {
                spans.remove(range);
                range.ids().for_each(|id| _ = ids.remove(&id));
            }
            assert!(spans.ranges().flat_map(Range::ids).eq(ids.iter().copied()));
            assert_eq!(spans.len(), ids.len() as u64);
        }
    }
}
