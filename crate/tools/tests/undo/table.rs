//! Players who share one world, each with their own undo, and the history that they leave.

use cairn_tools::{Restoration, Revert, UndoStack, Unwanted};
use cairn_world::{Edit, Ground, GroundKind, Stamp, World};

pub const FLAT: Ground = Ground { kind: GroundKind::Flat, seed: 0 };

pub struct Table {
    pub world: World,
    pub stacks: [UndoStack; 3],
    pub checkpoint: World,
    /// Oldest first.
    pub history: Vec<(Stamp, Edit)>,
}

impl Table {
    pub fn new() -> Self {
        let (world, checkpoint) = (World::new(FLAT), World::new(FLAT));
        Self { world, stacks: Default::default(), checkpoint, history: Vec::new() }
    }

    /// Through bytes, as a friend would get them.
    pub fn apply(&mut self, stamp: Stamp, edits: &[Edit]) {
        for edit in edits {
            let edit: Edit = postcard::from_bytes(&postcard::to_stdvec(edit).unwrap()).unwrap();
            edit.validate().unwrap();
            self.world.apply(stamp, &edit);
            let index = self.history.partition_point(|&(known, _)| known <= stamp);
            self.history.insert(index, (stamp, edit));
        }
    }

    /// One edit at a time, as a large action goes.
    pub fn act(&mut self, player: usize, stamp: Stamp, edits: &[Edit]) {
        for slice in edits.chunks(1) {
            self.stacks[player].record(&self.world, stamp, slice);
            self.apply(stamp, slice);
        }
    }

    /// Returns how many places were spared.
    pub fn reverse(&mut self, player: usize, stamp: Stamp, is_redo: bool) -> Option<u64> {
        let next = if is_redo { UndoStack::redo } else { UndoStack::undo };
        let mut spared = 0;
        loop {
            let slice = next(&mut self.stacks[player], &self.world, stamp)?;
            self.apply(stamp, &slice.edits);
            spared += slice.spared;
            if slice.quadrants_left == 0 {
                return Some(spared);
            }
        }
    }

    pub fn plan(&self, unwanted: Unwanted) -> Restoration {
        let mut revert = Revert::new(&self.world, unwanted);
        let mut older = self.history.iter().rev().cloned();
        loop {
            if let Some(found) = revert.work(&self.world, &self.checkpoint, &mut older) {
                return found;
            }
        }
    }

    /// Returns how many places were restored.
    pub fn restore(&mut self, player: usize, stamp: Stamp, mut restoration: Restoration) -> u64 {
        let mut restored = 0;
        loop {
            let slice = restoration.take_slice(&self.world);
            self.act(player, stamp, &slice.edits);
            restored += slice.restored;
            if slice.quadrants_left == 0 {
                return restored;
            }
        }
    }

    /// Moves the edits up to a time into the checkpoint.
    pub fn fold(&mut self, time: u64) {
        for (stamp, edit) in self.history.extract_if(.., |(stamp, _)| stamp.time <= time) {
            self.checkpoint.apply(stamp, &edit);
        }
    }
}
