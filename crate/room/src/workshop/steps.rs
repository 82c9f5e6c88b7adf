//! A builder's steps of undo: those of this run, and those of the runs before a reload.
//!
//! Of an earlier step only the stamp is kept. What it overwrote is in the history, and is looked
//! up when its turn comes. So is a step that the reload cut short.

use std::collections::BTreeSet;

use cairn_sync::Peer;
use cairn_tools::UndoStack;
use cairn_world::{Edit, Stamp, World};

use crate::limits::STEPS_KEPT;

#[derive(Default)]
pub(super) struct Steps {
    pub stack: UndoStack,
    /// The next to be undone is last.
    earlier: Vec<Stamp>,
    /// While actions are joined into one step: its stamp, once it has one.
    group: Option<Option<Stamp>>,
}

impl Steps {
    /// The latest of them all, the next to be undone last.
    pub fn all(&self) -> Vec<Stamp> {
        let mut all = self.earlier.clone();
        all.extend(self.stack.actions());
        all.split_off(all.len().saturating_sub(STEPS_KEPT))
    }

    pub fn set_earlier(&mut self, steps: Vec<Stamp>) {
        self.earlier = steps;
    }

    pub fn set_grouping(&mut self, is_on: bool) {
        self.group = is_on.then_some(None);
    }

    /// The step that an action belongs to.
    pub fn of(&mut self, action: Stamp) -> Stamp {
        self.group.as_mut().map_or(action, |group| *group.get_or_insert(action))
    }

    pub fn record(&mut self, world: &World, step: Stamp, stamp: Stamp, edit: &Edit) {
        let count = self.stack.undo_count();
        self.stack.record_part(world, step, stamp, std::slice::from_ref(edit));
        // Once the stack has forgotten a step, those before it are out of turn.
        if self.stack.undo_count() < count {
            self.earlier.clear();
        }
    }

    pub fn is_next_earlier(&self) -> bool {
        self.stack.undo_count() == 0 && !self.earlier.is_empty()
    }

    /// The next earlier step, with all that its writer did from then on. That takes in the rest of
    /// a group, and actions that have been undone already, which show nowhere.
    pub fn next_earlier(&self, peer: &Peer) -> Option<(Stamp, BTreeSet<Stamp>)> {
        let step = *self.earlier.last()?;
        let later = peer.log().between((step, 0)..=(Stamp::LAST, u64::MAX));
        let ours = later.filter(|it| it.stamp().writer == step.writer && it.is_for_voxels());
        Some((step, ours.map(|it| it.stamp()).chain([step]).collect()))
    }

    pub fn take_earlier(&mut self) {
        self.earlier.pop();
    }
}
