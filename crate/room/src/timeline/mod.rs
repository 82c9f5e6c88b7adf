//! Looking at the past and bringing it back: the world that a builder is shown in place of the
//! present, and the replay or revert that is under way.

mod reverting;

use cairn_sync::{MemberError, Now, PlayerId, Role, id_text};
use cairn_tools::Unwanted;
use cairn_world::{Bounds, Edit, RegionPos, Stamp, Voxel, World, WriterId};
use serde::{Deserialize, Serialize};

pub use self::reverting::Reverted;
use self::reverting::{Reverting, Search};
use crate::commands::Answer;
use crate::history::{self, Deed, Replay};
use crate::{ClaimId, EditError, Participant, Workshop, views};

/// A preview's edits stay here, and must beat every real one.
pub(crate) const PREVIEW_STAMP: Stamp = Stamp::new(u64::MAX, WriterId(0));

/// What a builder is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Viewing {
    /// The present.
    Now,
    /// The past, after this many actions.
    Step(u32),
    /// What a revert would leave.
    Preview,
}

/// Some of a player's changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Changes {
    player: PlayerId,
    since_unix_ms: u64,
    after_step: u32,
    with_restores: bool,
}

impl Changes {
    pub fn new(
        player: PlayerId,
        since: Option<u64>,
        after: Option<u32>,
        restores: Option<bool>,
    ) -> Self {
        let (since_unix_ms, after_step) = (since.unwrap_or(0), after.unwrap_or(0));
        Self { player, since_unix_ms, after_step, with_restores: restores == Some(true) }
    }
}

/// What a preview was asked for, and the actions that this came to.
type Asked = Box<(Changes, Unwanted)>;

enum Shown {
    /// With its step.
    Replay(Replay, u32),
    Preview(World, Asked),
}

enum Work {
    /// Takes the replay that is shown to just after an action.
    Seek(Option<Deed>),
    /// Replays a box up to an action, in order to restore it.
    Recall(Box<Replay>, Stamp, Bounds),
    /// For a preview, with what to keep of the request.
    Search(Search, Option<Asked>),
    Revert(Box<Reverting>),
}

#[derive(Default)]
pub(crate) struct Timeline {
    shown: Option<Shown>,
    /// Another world has been shown since the changes were last taken.
    has_switched: bool,
    work: Option<Work>,
}

fn deed_at(step: u32, me: &Participant) -> Result<Option<Deed>, EditError> {
    let Some(index) = step.checked_sub(1) else { return Ok(None) };
    let missing = || EditError::NoSuchStep(step, history::deeds(&me.peer).count());
    history::deeds(&me.peer).nth(index as usize).map(Some).ok_or_else(missing)
}

impl Timeline {
    /// The world that is shown, unless that is the present.
    pub fn instead(&self) -> Option<&World> {
        self.shown.as_ref().map(|shown| match shown {
            Shown::Replay(replay, _) => replay.world(),
            Shown::Preview(world, _) => world,
        })
    }

    pub fn viewing(&self) -> Viewing {
        match self.shown {
            Some(Shown::Replay(_, step)) => Viewing::Step(step),
            Some(Shown::Preview(..)) => Viewing::Preview,
            None => Viewing::Now,
        }
    }

    pub fn is_seeking(&self) -> bool {
        matches!(self.work, Some(Work::Seek(_)))
    }

    /// A search cannot tell how far it has come.
    pub fn progress(&self) -> Option<f32> {
        self.work.as_ref().map(|work| match work {
            Work::Revert(reverting) => reverting.progress(),
            _ => 0.0,
        })
    }

    pub fn take_changes(&mut self, present: &World) -> Vec<Bounds> {
        let is_seeking = self.is_seeking();
        let mut changes = match &mut self.shown {
            Some(Shown::Replay(replay, _)) if !is_seeking => replay.take_changes(),
            Some(Shown::Preview(world, _)) => world.take_changes(),
            _ => Vec::new(),
        };
        // The present has every region that any other has.
        if std::mem::take(&mut self.has_switched) {
            changes.extend(present.regions().map(RegionPos::bounds));
        }
        changes
    }

    pub fn stop(&mut self) {
        self.work = None;
    }

    /// Gives the last action of the step.
    pub fn show(
        &mut self,
        step: Option<u32>,
        me: &Participant,
    ) -> Result<Option<views::Deed>, EditError> {
        let Some(step) = step else {
            self.show_instead(None);
            return Ok(None);
        };
        let goal = deed_at(step, me)?;
        match &mut self.shown {
            Some(Shown::Replay(_, shown)) => *shown = step,
            _ => self.show_instead(Some(Shown::Replay(Replay::new(&me.peer, None), step))),
        }
        self.work = Some(Work::Seek(goal));
        Ok(goal.map(|deed| views::Deed::of(deed, me)))
    }

    pub fn begin_restore(
        &mut self,
        bounds: Bounds,
        step: u32,
        me: &Participant,
        now: Now,
    ) -> Result<(), EditError> {
        // Refused now, and not after a long replay.
        let all_of_it = Edit::fill(bounds, Voxel::AIR)?;
        me.peer.writer()?;
        history::check(&me.peer, now)?;
        me.check_claims(&all_of_it)?;
        let goal = self.stamp_at(step, me)?;
        let replay = match &self.shown {
            Some(Shown::Replay(replay, shown)) if *shown == step => replay.clone(),
            _ => Replay::new(&me.peer, Some(bounds)),
        };
        self.work = Some(Work::Recall(Box::new(replay), goal, bounds));
        Ok(())
    }

    pub fn begin_preview(
        &mut self,
        changes: Changes,
        me: &Participant,
        now: Now,
    ) -> Result<(), EditError> {
        let unwanted = self.unwanted(changes, me, now)?;
        let search = Search::for_revert(unwanted.clone(), me, now)?;
        self.work = Some(Work::Search(search, Some(Box::new((changes, unwanted)))));
        Ok(())
    }

    pub fn begin_revert(
        &mut self,
        changes: Changes,
        me: &Participant,
        now: Now,
    ) -> Result<(), EditError> {
        // No more than was shown, whatever they have done since.
        let unwanted = match &self.shown {
            Some(Shown::Preview(_, asked)) if asked.0 == changes => asked.1.clone(),
            _ => self.unwanted(changes, me, now)?,
        };
        self.begin_search(Search::for_revert(unwanted, me, now)?, me)
    }

    /// Takes back all that a player has done: to voxels, places, claims and the world's name.
    pub fn begin_clean_up(
        &mut self,
        player: PlayerId,
        me: &mut Participant,
        now: Now,
    ) -> Result<(), EditError> {
        if !crate::claims::are_overruled_by(&me.peer) {
            let is_owned = me.peer.roll().is_owned();
            return Err(if is_owned {
                MemberError::Needs(Role::Admin)
            } else {
                MemberError::OpenRoom
            }
            .into());
        }
        let actions = history::actions_of(&me.peer, player, 0);
        let unwanted = Unwanted { actions, with_restores: true, ..Unwanted::default() };
        let search = Search::for_revert(unwanted, me, now)?;
        me.commit(history::entries::taking_back(player, &me.peer), now)?;
        // Removing them again takes note of what has come since.
        if views::Removed::all(me).iter().any(|it| it.late > 0 && it.player.id == id_text(player.0))
        {
            me.assign(player, None, now)?;
        }
        self.begin_search(search, me)
    }

    /// Reverts what has got into a claim of ours.
    pub fn begin_claim_restore(
        &mut self,
        id: ClaimId,
        me: &mut Participant,
        now: Now,
    ) -> Result<(), EditError> {
        let within = Some(me.our_claim(id)?.bounds);
        let trespass = me.watch().trespasses().iter().find(|trespass| trespass.claim == id);
        let actions = trespass.map(|trespass| trespass.actions.clone()).unwrap_or_default();
        let unwanted = Unwanted { actions, within, with_restores: true, ..Unwanted::default() };
        let search = Search::for_revert(unwanted, me, now)?;
        me.accept_trespass(id, now)?;
        self.begin_search(search, me)
    }

    /// Brings back what a player has covered of our work.
    pub fn begin_recovery(&mut self, by: PlayerId, me: &Participant) -> Result<(), EditError> {
        me.covered_by(by)?;
        self.begin_search(Search::for_recovery(by, me), me)
    }

    /// Does one slice of the work, if there is any. The last of a revert gives its answer.
    pub fn work(
        &mut self,
        me: &mut Participant,
        workshop: &mut Workshop,
        now: Now,
    ) -> Result<Option<Answer>, EditError> {
        self.work = match self.work.take() {
            None => None,
            Some(Work::Seek(goal)) => {
                let Some(Shown::Replay(replay, _)) = &mut self.shown else { return Ok(None) };
                let is_there = replay.work(&me.peer, goal.map_or(Stamp::NEVER, |deed| deed.stamp));
                (!is_there).then_some(Work::Seek(goal))
            }
            Some(Work::Recall(mut replay, goal, bounds)) => match replay.work(&me.peer, goal) {
                false => Some(Work::Recall(replay, goal, bounds)),
                true => {
                    self.show_instead(None);
                    let job = cairn_tools::restore(bounds, replay.into_world(), goal)?;
                    workshop.begin_unmirrored(job, me).map(|()| None)?
                }
            },
            Some(Work::Search(mut search, preview)) => match search.work(me) {
                None => Some(Work::Search(search, preview)),
                Some(reverting) => {
                    let preview = preview.map(|asked| Shown::Preview(me.world().clone(), asked));
                    self.show_instead(preview);
                    Some(Work::Revert(Box::new(reverting)))
                }
            },
            Some(Work::Revert(mut reverting)) => {
                match &mut self.shown {
                    Some(Shown::Preview(world, _)) => reverting.preview_slice(world),
                    _ => reverting.write_slice(me, workshop, now)?,
                }
                if let Some(outcome) = reverting.outcome() {
                    return Ok(Some(Answer::Reverted(outcome)));
                }
                Some(Work::Revert(reverting))
            }
        };
        Ok(None)
    }

    fn begin_search(&mut self, search: Search, me: &Participant) -> Result<(), EditError> {
        me.peer.writer()?;
        self.work = Some(Work::Search(search, None));
        Ok(())
    }

    fn show_instead(&mut self, shown: Option<Shown>) {
        self.has_switched |= self.shown.is_some() || shown.is_some();
        self.shown = shown;
    }

    /// The step that is shown stays the one that was seen, though edits made offline may have
    /// arrived since, and moved the steps along.
    fn stamp_at(&self, step: u32, me: &Participant) -> Result<Stamp, EditError> {
        match &self.shown {
            Some(Shown::Replay(replay, shown)) if *shown == step => Ok(replay.goal()),
            _ => Ok(deed_at(step, me)?.map_or(Stamp::NEVER, |deed| deed.stamp)),
        }
    }

    fn unwanted(
        &self,
        changes: Changes,
        me: &Participant,
        now: Now,
    ) -> Result<Unwanted, EditError> {
        let Changes { player, since_unix_ms, after_step, with_restores } = changes;
        history::check(&me.peer, now)?;
        let after = self.stamp_at(after_step, me)?;
        let mut actions = history::actions_of(&me.peer, player, since_unix_ms);
        actions.retain(|&stamp| stamp > after);
        if actions.is_empty() && history::actions_of(&me.peer, player, 0).is_empty() {
            return Err(EditError::NothingByThem);
        }
        Ok(Unwanted { actions, with_restores, ..Unwanted::default() })
    }
}
