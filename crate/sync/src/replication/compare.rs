//! Finding where two vectors differ, by walking down their trees of hashes.
//!
//! Only the branches that differ are opened, so the cost follows the difference, however many
//! writers a room has had.

use crate::Stream;
use crate::limits::{BRANCHES_MAX, LEAF_ENTRIES_MAX, RANGES_MAX};
use crate::replica::Summary;
use crate::replica::vector::{Branch, VersionVector};
use crate::wire::message::Differences;

/// Rounds of one comparison. An honest one of a million writers that all differ takes eighty.
const ROUNDS_MAX: usize = 256;

/// The asker's side.
pub(super) struct Comparison {
    unasked: Vec<Branch>,
    rounds: usize,
    /// The neighbour's entries that are ahead of ours.
    ahead: VersionVector,
    /// Its replica at the first answer. Later answers show at least that much.
    summary: Option<Summary>,
}

pub(super) struct Outcome {
    pub ahead: VersionVector,
    pub summary: Option<Summary>,
    /// `false` if we stopped early, with more than one request's worth found.
    pub is_whole: bool,
}

fn is_large(vector: &VersionVector, branch: Branch) -> bool {
    vector.entries_in(branch).nth(LEAF_ENTRIES_MAX).is_some()
}

impl Comparison {
    pub fn new(ours: &VersionVector, has_talk: bool) -> Self {
        // A root that is large here is so there too, and opening it now saves a round.
        let start = |root: Branch| match is_large(ours, root) {
            true => root.children().collect(),
            false => vec![root],
        };
        let streams = Stream::ALL.into_iter().filter(|stream| has_talk || !stream.is_talk());
        let unasked = streams.map(Branch::root).flat_map(start).collect();
        Self { unasked, rounds: 0, ahead: VersionVector::default(), summary: None }
    }

    /// What to ask next, unless it is over.
    pub fn next_question(&mut self, ours: &VersionVector) -> Option<Vec<(Branch, [u8; 8])>> {
        self.rounds += 1;
        if self.unasked.is_empty() || self.ahead.len() > RANGES_MAX || self.rounds > ROUNDS_MAX {
            return None;
        }
        let branches = self.unasked.split_off(self.unasked.len().saturating_sub(BRANCHES_MAX));
        Some(branches.into_iter().map(|it| (it, ours.hash_of(it).to_le_bytes())).collect())
    }

    pub fn handle_answer(&mut self, answer: Differences, ours: &VersionVector) {
        self.summary.get_or_insert(answer.summary);
        self.ahead.extend(answer.entries.entries().filter(|&(of, seq)| seq > ours.get(of)));
        self.unasked
            .extend(answer.deeper.into_iter().take(BRANCHES_MAX).flat_map(Branch::children));
    }

    pub fn finish(self) -> Outcome {
        Outcome { ahead: self.ahead, summary: self.summary, is_whole: self.unasked.is_empty() }
    }
}

/// The other side.
pub(super) fn answer(
    question: &[(Branch, [u8; 8])],
    ours: &VersionVector,
    summary: Summary,
) -> Differences {
    let (mut entries, mut deeper) = (VersionVector::default(), Vec::new());
    for &(branch, theirs) in question.iter().take(BRANCHES_MAX) {
        if ours.hash_of(branch).to_le_bytes() == theirs {
        } else if is_large(ours, branch) {
            deeper.push(branch);
        } else {
            entries.extend(ours.entries_in(branch));
        }
    }
    Differences { entries, deeper, summary }
}

#[cfg(test)]
mod tests {
    use cairn_world::{Ground, WriterId};

    use super::*;
    use crate::replica::Replica;
    use crate::support::Random;
    use crate::{Source, encode};

    /// What is found, and the bytes that it took.
    fn compare(ours: &VersionVector, theirs: &VersionVector) -> (VersionVector, usize) {
        let (mut comparison, mut bytes) = (Comparison::new(ours, true), 0);
        while let Some(question) = comparison.next_question(ours) {
            let answer = answer(&question, theirs, Replica::new(Ground::VOID).summary());
            bytes += encode(&question).len() + encode(&answer).len();
            comparison.handle_answer(answer, ours);
        }
        (comparison.finish().ahead, bytes)
    }

    #[test]
    fn one_changed_writer_costs_about_the_same_among_a_thousand_and_a_quarter_of_a_million() {
        for writers in [1000, 250_000] {
            let mut random = Random(1);
            let sources = (0..writers).map(|_| Source::world(WriterId(random.number())));
            let ours: VersionVector = sources.map(|source| (source, 5)).collect();
            assert!(compare(&ours, &ours).0.is_empty());

            let news = [ours.entries().nth(17).unwrap().0, Source::world(WriterId(u64::MAX))];
            let news: VersionVector = news.into_iter().map(|source| (source, 6)).collect();
            let mut theirs = ours.clone();
            theirs.extend(news.entries());
            let (found, bytes) = compare(&ours, &theirs);
            assert_eq!(found, news);
            assert!(bytes < 2500, "{bytes} bytes among {writers}");
        }
    }
}
