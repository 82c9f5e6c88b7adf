//! Looking at the past and bringing it back: the world that a builder is shown in place of the
//! present, and the replay or revert that is under way.

mod past;
mod reverting;

use cairn_sync::{MemberError, Now, PlayerId, Role, id_text};
use cairn_tools::Unwanted;
use cairn_world::{Bounds, Edit, RegionPos, Stamp, Voxel, World, WriterId};
use serde::{Deserialize, Serialize};

use self::past::Past;
pub use self::reverting::Reverted;
use self::reverting::{Reverting, Search};
use crate::commands::Answer;
use crate::history::{self, Deed, Recall, Replay};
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
    Replay(u32),
    Preview(Box<World>, Asked),
}

enum Work {
    /// Takes the replay that is shown to just after an action.
    Seek(Option<Deed>),
    /// Replays a box up to an action, in order to restore it.
    Recall(Box<Recall>, Bounds),
    /// For a preview, with what to keep of the request.
    Search(Search, Option<Asked>),
    Revert(Box<Reverting>),
    /// Finds what a step of undo from before a reload overwrote.
    Step(Box<history::Revert>, Stamp),
}

#[derive(Default)]
pub(crate) struct Timeline {
    shown: Option<Shown>,
    /// Another world has been shown since the changes were last taken.
    has_switched: bool,
    /// Where the worlds that were shown since then differ from the present.
    switched: Vec<Bounds>,
    past: Past,
    work: Option<Work>,
}

fn deed_at(step: u32, me: &mut Participant) -> Result<Option<Deed>, EditError> {
    me.count_steps();
    let steps = me.watch().steps();
    match steps.stamp(step) {
        None if step > 0 => Err(EditError::NoSuchStep(step, steps.count() as usize)),
        stamp => Ok(stamp.map(|stamp| Deed::of(stamp, &me.peer))),
    }
}

impl Timeline {
    /// The world that is shown, unless that is the present.
    pub fn instead(&self) -> Option<&World> {
        match self.shown.as_ref()? {
            Shown::Replay(_) => self.past.replay().map(Replay::world),
            Shown::Preview(world, _) => Some(world),
        }
    }

    pub fn viewing(&self) -> Viewing {
        match self.shown {
            Some(Shown::Replay(step)) => Viewing::Step(step),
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
        if self.is_seeking() {
            return Vec::new();
        }
        if std::mem::take(&mut self.has_switched) {
            // Until now it was not shown, so only how it differs from the present matters.
            self.take_shown_changes();
            self.note_differences(present);
        }
        [self.take_shown_changes(), std::mem::take(&mut self.switched)].concat()
    }

    /// Has [`Self::rest`] get ready for a drag.
    pub fn prepare(&mut self, now: Now) {
        self.past.prepare(now);
    }

    /// Does a slice of what no command waits for. Returns whether there was any.
    pub fn rest(&mut self, me: &mut Participant, now: Now) -> bool {
        let is_shown = matches!(self.shown, Some(Shown::Replay(_)));
        self.instead_mut().is_some_and(World::rest) || self.past.rest(is_shown, me, now)
    }

    pub fn stop(&mut self) {
        self.work = None;
    }

    /// Gives the last action of the step.
    pub fn show(
        &mut self,
        step: Option<u32>,
        me: &mut Participant,
    ) -> Result<Option<views::Deed>, EditError> {
        let Some(step) = step else {
            self.show_instead(None, me.world());
            return Ok(None);
        };
        let goal = deed_at(step, me)?;
        self.past.begin(me);
        match &mut self.shown {
            Some(Shown::Replay(shown)) => *shown = step,
            _ => self.show_instead(Some(Shown::Replay(step)), me.world()),
        }
        self.work = Some(Work::Seek(goal));
        Ok(goal.map(|deed| views::Deed::of(deed, me)))
    }

    pub fn begin_restore(
        &mut self,
        bounds: Bounds,
        step: u32,
        me: &mut Participant,
        now: Now,
    ) -> Result<(), EditError> {
        // Refused now, and not after a long replay.
        let all_of_it = Edit::fill(bounds, Voxel::AIR)?;
        me.peer.writer()?;
        history::check(&me.peer, now)?;
        me.check_claims(&all_of_it)?;
        let goal = self.stamp_at(step, me)?;
        let recall = match self.shown_at(step).filter(|replay| replay.is_there()) {
            Some(replay) => Recall::of(replay.world(), goal),
            None => Recall::new(me, bounds, goal),
        };
        self.work = Some(Work::Recall(Box::new(recall), bounds));
        Ok(())
    }

    pub fn begin_preview(
        &mut self,
        changes: Changes,
        me: &mut Participant,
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
        me: &mut Participant,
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

    /// Undoes a step from before a reload. Returns `false` if there is none.
    pub fn begin_earlier_undo(
        &mut self,
        workshop: &Workshop,
        me: &Participant,
        now: Now,
    ) -> Result<bool, EditError> {
        let Some((step, actions)) = workshop.earlier_step(me) else { return Ok(false) };
        me.peer.writer()?;
        let unwanted = Unwanted { actions, with_restores: true, ..Unwanted::default() };
        self.work =
            Some(Work::Step(Box::new(history::Revert::new(&me.peer, unwanted, now)?), step));
        Ok(true)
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
                let Some(replay) = self.past.replay_mut() else { return Ok(None) };
                let is_there = replay.work(&me.peer, goal.map_or(Stamp::NEVER, |deed| deed.stamp));
                (!is_there).then_some(Work::Seek(goal))
            }
            // These find edits by where they wrote.
            Some(work @ (Work::Recall(..) | Work::Search(..) | Work::Step(..)))
                if me.index_some() =>
            {
                Some(work)
            }
            Some(Work::Step(mut search, step)) => match search.work(me) {
                None => Some(Work::Step(search, step)),
                Some(found) => workshop.begin_earlier_undo(step, found, me).map(|()| None)?,
            },
            Some(Work::Recall(mut recall, bounds)) => match recall.work(me) {
                false => Some(Work::Recall(recall, bounds)),
                true => {
                    self.show_instead(None, me.world());
                    let (past, goal) = recall.finish();
                    let job = cairn_tools::restore(bounds, past, goal)?;
                    workshop.begin_bare(job, Default::default(), me).map(|()| None)?
                }
            },
            Some(Work::Search(mut search, preview)) => match search.work(me) {
                None => Some(Work::Search(search, preview)),
                Some(reverting) => {
                    let preview =
                        preview.map(|asked| Shown::Preview(me.world().fork().into(), asked));
                    self.show_instead(preview, me.world());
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

    fn show_instead(&mut self, shown: Option<Shown>, present: &World) {
        if !self.has_switched {
            let changes = self.take_shown_changes();
            self.switched.extend(changes);
            self.note_differences(present);
        }
        self.has_switched = shown.is_some();
        self.shown = shown;
    }

    fn instead_mut(&mut self) -> Option<&mut World> {
        match self.shown.as_mut()? {
            Shown::Replay(_) => self.past.replay_mut().map(Replay::world_mut),
            Shown::Preview(world, _) => Some(world),
        }
    }

    fn take_shown_changes(&mut self) -> Vec<Bounds> {
        match (&mut self.shown, self.past.replay_mut()) {
            (Some(Shown::Replay(_)), Some(replay)) => replay.take_changes(),
            (Some(Shown::Preview(world, _)), _) => world.take_changes(),
            _ => Vec::new(),
        }
    }

    fn note_differences(&mut self, present: &World) {
        let differing = self.instead_mut().map(|world| world.regions_unlike(present));
        self.switched.extend(differing.into_iter().flatten().map(RegionPos::bounds));
    }

    /// The replay, if it is shown at this step.
    fn shown_at(&self, step: u32) -> Option<&Replay> {
        self.past.replay().filter(|_| self.viewing() == Viewing::Step(step))
    }

    /// The step that is shown stays the one that was seen, though edits made offline may have
    /// arrived since, and moved the steps along.
    fn stamp_at(&self, step: u32, me: &mut Participant) -> Result<Stamp, EditError> {
        match self.shown_at(step) {
            Some(replay) => Ok(replay.goal()),
            None => Ok(deed_at(step, me)?.map_or(Stamp::NEVER, |deed| deed.stamp)),
        }
    }

    fn unwanted(
        &self,
        changes: Changes,
        me: &mut Participant,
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
