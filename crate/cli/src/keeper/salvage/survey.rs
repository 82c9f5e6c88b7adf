//! Which records of a store its checksums vouch for, and which keys lie in the gaps between them.

use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use super::pages::{Leaf, Node, PAGE_BYTES, Pages, Pointer, RawKey};
use crate::commands::failure::Result;

type Keys = (Bound<RawKey>, Bound<RawKey>);
const ALL: Keys = (Unbounded, Unbounded);

pub struct Survey {
    /// The keys under each node that is damaged, in order.
    gaps: Vec<Keys>,
    /// For each page of the file, whether it is in a sound node.
    is_sound: Vec<bool>,
    /// How many records there should be, if the file still says.
    pub expected: Option<u64>,
    pub sound: u64,
}

impl Survey {
    /// Walks the newest commit, and hands over each sound leaf.
    pub fn take(pages: &Pages, mut visit: impl FnMut(&Leaf) -> Result<()>) -> Result<Self> {
        let tables = pages.tables();
        let mut survey = Self {
            gaps: tables.is_none().then_some(ALL).into_iter().collect(),
            is_sound: vec![false; pages.len.div_ceil(PAGE_BYTES) as usize],
            expected: tables.as_ref().map(|tables| tables.count),
            sound: 0,
        };
        let mut due = Vec::from_iter(tables.and_then(|tables| Some((tables.records?, ALL))));
        while let Some((pointer, (first, last))) = due.pop() {
            match pages.sound_node(pointer) {
                None => {
                    survey.gaps.push((first, last));
                    continue;
                }
                Some(Node::Leaf(leaf)) => {
                    survey.sound += leaf.keys.len() as u64;
                    visit(&leaf)?;
                }
                Some(Node::Branch { children, keys }) => {
                    due.extend(children.into_iter().enumerate().rev().map(|(index, child)| {
                        let first = index.checked_sub(1).map_or(first, |left| Excluded(keys[left]));
                        (child, (first, keys.get(index).map_or(last, |&key| Included(key))))
                    }));
                }
            }
            survey.mark_sound(pointer);
        }
        Ok(survey)
    }

    fn mark_sound(&mut self, Pointer { offset, len, .. }: Pointer) {
        let pages = self.is_sound.iter_mut().skip((offset / PAGE_BYTES) as usize);
        pages.take((len / PAGE_BYTES) as usize).for_each(|page| *page = true);
    }

    pub fn is_whole(&self) -> bool {
        self.gaps.is_empty()
    }

    pub fn lacks(&self, key: RawKey) -> bool {
        self.first_gap_from(key).is_some_and(|gap| gap.contains(&key))
    }

    /// Whether a gap reaches into this section, at or after `from`.
    pub fn lacks_any_from(&self, from: RawKey) -> bool {
        self.first_gap_from(from).is_some_and(|(first, _)| match first {
            Included(key) | Excluded(key) => key[0] <= from[0],
            Unbounded => true,
        })
    }

    fn first_gap_from(&self, key: RawKey) -> Option<&Keys> {
        let is_before = |(_, last): &Keys| matches!(last, Included(last) if *last < key);
        self.gaps.get(self.gaps.partition_point(is_before))
    }

    /// The offsets at which lost leaves may be.
    pub fn other_pages(&self) -> impl Iterator<Item = u64> {
        let pages = (0..).zip(&self.is_sound).skip(1);
        pages.filter(|(_, is_sound)| !**is_sound).map(|(page, _)| page * PAGE_BYTES)
    }
}
