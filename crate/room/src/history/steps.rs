//! Numbers the actions of the log, so that none need be counted to be found.

use std::collections::BTreeMap;
use std::ops::Bound;

use cairn_sync::Log;
use cairn_world::{Stamp, WriterId};

/// A millisecond or two of the log.
const SLICE_OPERATIONS_MAX: usize = 4096;

#[derive(Default)]
pub(crate) struct Steps {
    /// Each action on voxels, oldest first, with how many operations it and those before it have.
    actions: Vec<(Stamp, u32)>,
    /// The steps of each.
    writers: BTreeMap<WriterId, Vec<u32>>,
    is_behind: bool,
    /// [`Log::forgotten`], when the count began.
    forgotten: u64,
}

impl Steps {
    /// An edit has entered the log. If it is not the latest, the steps after it move along.
    pub fn handle_edit(&mut self, stamp: Stamp) {
        while let Some((last, _)) = self.actions.pop_if(|(last, _)| *last >= stamp) {
            self.writers.get_mut(&last.writer).and_then(Vec::pop);
        }
        self.is_behind = true;
    }

    /// Counts a slice of what is new. Returns whether there was any.
    pub fn work(&mut self, log: &Log) -> bool {
        if self.forgotten != log.forgotten() {
            *self = Self { is_behind: true, forgotten: log.forgotten(), ..Self::default() };
        }
        if !std::mem::take(&mut self.is_behind) {
            return false;
        }
        let (mut last, mut count) = self.actions.last().copied().unwrap_or_default();
        let after = if count > 0 { Bound::Excluded((last, u64::MAX)) } else { Bound::Unbounded };
        let edits = log.between((after, Bound::Unbounded)).filter(|it| it.is_for_voxels());
        for (read, stamp) in edits.map(|it| it.stamp()).enumerate() {
            if stamp == last && count > 0 {
                self.actions.pop();
            } else if read >= SLICE_OPERATIONS_MAX {
                self.is_behind = true;
                break;
            } else {
                self.writers.entry(stamp.writer).or_default().push(self.actions.len() as u32 + 1);
            }
            (last, count) = (stamp, count + 1);
            self.actions.push((stamp, count));
        }
        true
    }

    pub fn count(&self) -> u32 {
        self.actions.len() as u32
    }

    /// The action of a step. They count from 1.
    pub fn stamp(&self, step: u32) -> Option<Stamp> {
        Some(self.actions.get(step.checked_sub(1)? as usize)?.0)
    }

    /// How many operations on voxels there are, up to and with an action.
    pub fn operations_through(&self, stamp: Stamp) -> u32 {
        let steps = self.actions.partition_point(|&(other, _)| other <= stamp);
        self.actions[..steps].last().map_or(0, |&(_, count)| count)
    }

    /// Each writer that has made any, with its last step and how many it has.
    pub fn writers(&self) -> impl Iterator<Item = (WriterId, u32, u32)> {
        (self.writers.iter())
            .filter_map(|(&id, steps)| Some((id, *steps.last()?, steps.len() as u32)))
    }
}
