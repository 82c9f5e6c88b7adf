//! Takes back a player's changes, in the world or in a preview of it.

use cairn_sync::{Now, Revert};
use cairn_world::tools::{Restoration, Unwanted};
use cairn_world::{Bounds, Stamp};

use super::{PREVIEW_STAMP, Shown, Work};
use crate::game::{Failure, Game};
use crate::history::{Changes, Finding};
use crate::messages::Answer;

/// What a preview was asked for, and the actions that this came to.
pub(super) type Asked = Box<(Changes, Unwanted)>;

pub(super) struct Reverting {
    found: Restoration,
    stamp: Stamp,
    voxels: u64,
    claimed: u64,
    near: Option<Bounds>,
    /// In quadrants.
    left: usize,
    total: usize,
}

impl Reverting {
    pub fn progress(&self) -> f32 {
        1.0 - self.left as f32 / self.total.max(1) as f32
    }

    /// `None` until it is over.
    pub fn outcome(&self) -> Option<Finding> {
        let Self { voxels, claimed, near, left, .. } = *self;
        (left == 0).then_some(Finding::Reverted { voxels, claimed, near })
    }
}

impl Game {
    pub(super) fn preview(&mut self, changes: Changes) -> Result<Answer, Failure> {
        let unwanted = self.unwanted(changes)?;
        let revert = Revert::new(&self.peer, unwanted.clone())?;
        Ok(self.set_work(Work::Search(revert, Some(Box::new((changes, unwanted))))))
    }

    pub(super) fn revert(&mut self, changes: Changes) -> Result<Answer, Failure> {
        // No more than was shown, whatever they have done since.
        let unwanted = match &self.past.shown {
            Some(Shown::Preview(_, asked)) if asked.0 == changes => asked.1.clone(),
            _ => self.unwanted(changes)?,
        };
        self.begin_revert(unwanted)
    }

    pub(in crate::game) fn begin_revert(&mut self, unwanted: Unwanted) -> Result<Answer, Failure> {
        self.peer.next_stamp()?;
        let revert = Revert::new(&self.peer, unwanted)?;
        Ok(self.set_work(Work::Search(revert, None)))
    }

    /// Looks through a slice of the history for what was built over. Gives the work that is left.
    pub(super) fn search(
        &mut self,
        mut revert: Revert,
        preview: Option<Asked>,
    ) -> Result<Work, Failure> {
        let Some(found) = revert.work(&self.peer) else { return Ok(Work::Search(revert, preview)) };
        let stamp = if preview.is_some() { PREVIEW_STAMP } else { self.peer.next_stamp()? };
        self.show_instead(preview.map(|asked| Shown::Preview(self.peer.world().clone(), asked)));
        let (voxels, claimed) = (0, revert.claimed());
        Ok(Work::Revert(Reverting { found, stamp, voxels, claimed, near: None, left: 1, total: 1 }))
    }

    pub(super) fn revert_slice(
        &mut self,
        reverting: &mut Reverting,
        now: Now,
    ) -> Result<(), Failure> {
        let slice = reverting.found.take_slice(self.shown_world());
        reverting.voxels += slice.changed;
        (reverting.left, reverting.total) =
            (slice.quadrants_left, reverting.total.max(slice.quadrants_left));
        let Some(Shown::Preview(world, _)) = &mut self.past.shown else {
            return Ok(self.workshop.write(&mut self.peer, reverting.stamp, slice.edits, now)?);
        };
        slice.edits.iter().for_each(|edit| _ = world.apply(reverting.stamp, edit));
        for changed in world.take_changes() {
            reverting.near.get_or_insert(changed);
            self.terrain.invalidate(changed);
        }
        Ok(())
    }

    fn unwanted(&self, changes: Changes) -> Result<Unwanted, Failure> {
        let Changes { player, since_unix_ms, after, with_restores } = changes;
        self.peer.check_history()?;
        let actions = self.peer.actions_of(player, since_unix_ms).filter(|&stamp| stamp > after);
        let mut unwanted = Unwanted { with_restores, ..Unwanted::default() };
        unwanted.actions.extend(actions);
        if unwanted.actions.is_empty() && self.peer.actions_of(player, 0).next().is_none() {
            return Err("the history has nothing by that player".into());
        }
        Ok(unwanted)
    }
}
