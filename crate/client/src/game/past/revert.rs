//! Takes back a player's changes, in the world or in a preview of it, or brings back our own.

use cairn_room::history::{self, Recovery, Revert};
use cairn_sync::{Now, PlayerId};
use cairn_tools::{Restoration, Unwanted};
use cairn_world::Stamp;

use super::{PREVIEW_STAMP, Shown, Work};
use crate::game::{Failure, Game};
use crate::history::{Changes, Finding, Reverted};
use crate::messages::Answer;

/// What a preview was asked for, and the actions that this came to.
pub(super) type Asked = Box<(Changes, Unwanted)>;

/// What is being looked for in the history.
pub(super) enum Search {
    Revert(Box<Revert>),
    Recovery(Box<Recovery>),
}

pub(super) struct Reverting {
    found: Restoration,
    stamp: Stamp,
    outcome: Reverted,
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
        (self.left == 0).then_some(Finding::Reverted(self.outcome))
    }
}

impl Game {
    pub(super) fn preview(&mut self, changes: Changes, now: Now) -> Result<Answer, Failure> {
        let unwanted = self.unwanted(changes, now)?;
        let search = Search::Revert(Box::new(Revert::new(&self.me.peer, unwanted.clone(), now)?));
        Ok(self.set_work(Work::Search(search, Some(Box::new((changes, unwanted))))))
    }

    pub(super) fn revert(&mut self, changes: Changes, now: Now) -> Result<Answer, Failure> {
        // No more than was shown, whatever they have done since.
        let unwanted = match &self.past.shown {
            Some(Shown::Preview(_, asked)) if asked.0 == changes => asked.1.clone(),
            _ => self.unwanted(changes, now)?,
        };
        self.begin_revert(unwanted, now)
    }

    pub(in crate::game) fn begin_revert(
        &mut self,
        unwanted: Unwanted,
        now: Now,
    ) -> Result<Answer, Failure> {
        self.me.peer.writer()?;
        let search = Search::Revert(Box::new(Revert::new(&self.me.peer, unwanted, now)?));
        Ok(self.set_work(Work::Search(search, None)))
    }

    pub(in crate::game) fn bring_back(&mut self, by: PlayerId) -> Result<Answer, Failure> {
        self.me.peer.writer()?;
        let search = Search::Recovery(Box::new(Recovery::new(&self.me, by)));
        Ok(self.set_work(Work::Search(search, None)))
    }

    /// Looks through a slice of the history for what was built over. Gives the work that is left.
    pub(super) fn search(
        &mut self,
        mut search: Search,
        preview: Option<Asked>,
        now: Now,
    ) -> Result<Work, Failure> {
        let (found, claimed, missing) = match &mut search {
            Search::Revert(it) => (it.work(&self.me.peer), it.claimed(), it.missing()),
            Search::Recovery(it) => (it.work(&self.me), it.claimed(), 0),
        };
        let Some(found) = found else { return Ok(Work::Search(search, preview)) };
        let stamp =
            if preview.is_some() { PREVIEW_STAMP } else { self.me.peer.begin_action(now)? };
        self.show_instead(preview.map(|asked| Shown::Preview(self.me.world().clone(), asked)));
        let outcome = Reverted { voxels: 0, claimed, missing, near: None };
        Ok(Work::Revert(Reverting { found, stamp, outcome, left: 1, total: 1 }))
    }

    pub(super) fn revert_slice(
        &mut self,
        reverting: &mut Reverting,
        now: Now,
    ) -> Result<(), Failure> {
        let slice = reverting.found.take_slice(self.shown_world());
        reverting.outcome.voxels += slice.changed;
        reverting.outcome.near = reverting.outcome.near.or(slice.near);
        (reverting.left, reverting.total) =
            (slice.quadrants_left, reverting.total.max(slice.quadrants_left));
        let Some(Shown::Preview(world, _)) = &mut self.past.shown else {
            return Ok(self.workshop.write(&mut self.me, reverting.stamp, slice.edits, now)?);
        };
        slice.edits.iter().for_each(|edit| _ = world.apply(reverting.stamp, edit));
        world.take_changes().into_iter().for_each(|changed| self.terrain.invalidate(changed));
        Ok(())
    }

    fn unwanted(&self, changes: Changes, now: Now) -> Result<Unwanted, Failure> {
        let (Changes { player, since_unix_ms, after, with_restores }, peer) =
            (changes, &self.me.peer);
        history::check(peer, now)?;
        let mut actions = history::actions_of(peer, player, since_unix_ms);
        actions.retain(|&stamp| stamp > after);
        if actions.is_empty() && history::actions_of(peer, player, 0).is_empty() {
            return Err("the history has nothing by that player".into());
        }
        Ok(Unwanted { actions, with_restores, ..Unwanted::default() })
    }
}
