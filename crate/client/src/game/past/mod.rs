//! Answers inquiries about the past, and keeps the world that is shown in place of the present.

mod credit;
mod revert;

use cairn_room::history::{self, Deed, Replay};
use cairn_sync::Now;
use cairn_world::{Bounds, Edit, RegionPos, Stamp, Voxel, World, WriterId};

use self::revert::{Asked, Reverting, Search};
use super::{Failure, Game};
use crate::history::{Finding, Inquiry, Viewing};
use crate::messages::Answer;

/// A preview's edits stay here, and must beat every real one.
const PREVIEW_STAMP: Stamp = Stamp::new(u64::MAX, WriterId(0));

#[derive(Default)]
pub(super) struct Past {
    shown: Option<Shown>,
    work: Option<Work>,
    /// Whether the player was walking, before they were made to hover.
    was_walking: bool,
}

enum Shown {
    /// With its step.
    Replay(Replay, u32),
    Preview(World, Asked),
}

#[allow(clippy::large_enum_variant, reason = "there is only one")]
enum Work {
    /// Takes the replay that is shown to just after an action.
    Seek(Option<Deed>),
    /// Replays a box up to an action, in order to restore it.
    Recall {
        replay: Replay,
        goal: Stamp,
        bounds: Bounds,
    },
    /// For a preview, with what to keep of the request.
    Search(Search, Option<Asked>),
    Revert(Reverting),
}

impl Past {
    /// What the player sees and walks in.
    pub fn world<'a>(&'a self, present: &'a World) -> &'a World {
        self.instead().unwrap_or(present)
    }

    /// The same, unless that is the present.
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

    /// How far the work has come, from 0 to 1. A search cannot tell.
    pub fn progress(&self) -> Option<f32> {
        self.work.as_ref().map(|work| match work {
            Work::Revert(reverting) => reverting.progress(),
            _ => 0.0,
        })
    }

    /// Whether the world that is shown is between two steps, and not fit to be seen or stood on.
    pub fn is_seeking(&self) -> bool {
        matches!(self.work, Some(Work::Seek(_)))
    }
}

impl Game {
    /// Answers an inquiry, or leaves it as work.
    pub(super) fn inquire(&mut self, inquiry: Inquiry, now: Now) -> Result<Answer, Failure> {
        let finding = match inquiry {
            Inquiry::Survey => Finding::Survey(self.survey(now)),
            Inquiry::Blame(at) => self.blame(at),
            Inquiry::BlameTarget => self.blame_target(),
            Inquiry::Recent { only, .. } => self.recent(only, now),
            Inquiry::Unfold => {
                self.me.peer.unfold();
                return Ok(Answer::Done);
            }
            Inquiry::Show(None) => {
                self.show_instead(None);
                Finding::Step(None)
            }
            Inquiry::Show(Some(step)) => {
                let goal = self.deed_at(step)?;
                match &mut self.past.shown {
                    Some(Shown::Replay(_, shown)) => *shown = step,
                    _ => self
                        .show_instead(Some(Shown::Replay(Replay::new(&self.me.peer, None), step))),
                }
                return Ok(self.set_work(Work::Seek(goal)));
            }
            Inquiry::Preview(changes) => return self.preview(changes, now),
            Inquiry::Revert(changes) => return self.revert(changes, now),
            Inquiry::Restore(bounds, step) => return self.restore(bounds, step, now),
        };
        Ok(Answer::History(finding))
    }

    fn restore(&mut self, bounds: Option<Bounds>, step: u32, now: Now) -> Result<Answer, Failure> {
        let bounds = bounds.or(self.hand.selection()).ok_or("mark two corners first")?;
        // Refused now, and not after a long replay.
        let all_of_it = Edit::fill(bounds, Voxel::AIR)?;
        self.me.peer.writer()?;
        history::check(&self.me.peer, now)?;
        self.me.check_claims(&all_of_it)?;
        // Edits made offline may have arrived since it was shown, and moved the steps along.
        if let Some(Shown::Replay(replay, shown)) = &self.past.shown
            && *shown == step
        {
            return self.restore_from(bounds, replay.goal(), replay.world().clone());
        }
        let goal = self.deed_at(step)?.map_or(Stamp::NEVER, |deed| deed.stamp);
        let replay = Replay::new(&self.me.peer, Some(bounds));
        Ok(self.set_work(Work::Recall { replay, goal, bounds }))
    }

    fn restore_from(
        &mut self,
        bounds: Bounds,
        until: Stamp,
        past: World,
    ) -> Result<Answer, Failure> {
        self.show_instead(None);
        self.workshop.begin_unmirrored(cairn_tools::restore(bounds, past, until)?, &mut self.me)?;
        Ok(Answer::Done)
    }

    /// Does one slice of the work, if there is any. The last may give the answer.
    pub(super) fn continue_inquiry(&mut self, now: Now) -> Result<Option<Finding>, Failure> {
        let Some(work) = self.past.work.take() else { return Ok(None) };
        self.past.work = match work {
            Work::Seek(goal) => {
                let Some(Shown::Replay(replay, _)) = &mut self.past.shown else { return Ok(None) };
                if replay.work(&self.me.peer, goal.map_or(Stamp::NEVER, |deed| deed.stamp)) {
                    replay
                        .take_changes()
                        .into_iter()
                        .for_each(|changed| self.terrain.invalidate(changed));
                    return Ok(Some(Finding::Step(goal.map(|deed| self.credit(deed)))));
                }
                Some(work)
            }
            Work::Recall { mut replay, goal, bounds } => match replay.work(&self.me.peer, goal) {
                false => Some(Work::Recall { replay, goal, bounds }),
                true => self.restore_from(bounds, goal, replay.into_world()).map(|_| None)?,
            },
            Work::Search(search, preview) => Some(self.search(search, preview, now)?),
            Work::Revert(mut reverting) => {
                self.revert_slice(&mut reverting, now)?;
                if let Some(finding) = reverting.outcome() {
                    return Ok(Some(finding));
                }
                Some(Work::Revert(reverting))
            }
        };
        Ok(None)
    }

    pub(super) fn shown_world(&self) -> &World {
        self.past.world(self.me.world())
    }

    fn set_work(&mut self, work: Work) -> Answer {
        self.past.work = Some(work);
        Answer::Done
    }

    fn show_instead(&mut self, shown: Option<Shown>) {
        // The present has every region that any other has.
        if self.past.shown.is_some() || shown.is_some() {
            let regions = self.me.world().regions().map(RegionPos::bounds);
            regions.for_each(|region| self.terrain.invalidate(region));
        }
        // The floor that the player stands on may not have been there then.
        match (self.past.shown.is_some(), shown.is_some()) {
            (false, true) => {
                self.past.was_walking = !std::mem::replace(&mut self.body.is_flying, true)
            }
            (true, false) if self.past.was_walking => self.body.is_flying = false,
            _ => {}
        }
        self.past.shown = shown;
    }

    fn deed_at(&self, step: u32) -> Result<Option<Deed>, String> {
        let Some(index) = step.checked_sub(1) else { return Ok(None) };
        history::deeds(&self.me.peer).nth(index as usize).map(Some).ok_or_else(|| {
            format!(
                "there is no step {step}: the history has {}",
                history::deeds(&self.me.peer).count()
            )
        })
    }
}
