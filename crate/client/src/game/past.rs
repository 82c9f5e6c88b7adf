//! Answers inquiries about the past, and keeps the world that is shown in place of the present.

use std::collections::BTreeMap;

use cairn_sync::{Deed, Now, Replay, Revert};
use cairn_world::tools::{Job, Restoration, Unwanted};
use cairn_world::{Bounds, Edit, RegionPos, Stamp, Voxel, World, WorldPos, WriterId};

use super::{Failure, Game};
use crate::history::{Changes, Credit, Finding, Inquiry, Survey};
use crate::messages::Answer;

/// A preview's edits stay here, and must beat every real one.
const PREVIEW_STAMP: Stamp = Stamp::new(u64::MAX, WriterId(0));

#[derive(Default)]
pub(super) struct Past {
    shown: Option<Shown>,
    work: Option<Work>,
}

enum Shown {
    Replay(Replay),
    Preview(World),
}

enum Work {
    /// Takes the replay that is shown to just after an action.
    Seek(Option<Deed>),
    /// Replays a box up to an action, in order to restore it.
    Recall {
        replay: Replay,
        goal: Stamp,
        bounds: Bounds,
    },
    Search {
        revert: Revert,
        is_preview: bool,
    },
    Revert {
        found: Restoration,
        stamp: Stamp,
        voxels: u64,
        claimed: u64,
        near: Option<Bounds>,
    },
}

impl Past {
    /// What the player sees and walks in.
    pub fn world<'a>(&'a self, present: &'a World) -> &'a World {
        match &self.shown {
            Some(Shown::Replay(replay)) => replay.world(),
            Some(Shown::Preview(world)) => world,
            None => present,
        }
    }

    pub fn is_shown(&self) -> bool {
        self.shown.is_some()
    }

    pub fn is_working(&self) -> bool {
        self.work.is_some()
    }

    /// Whether the world that is shown is between two steps, and not fit to be seen or stood on.
    pub fn is_seeking(&self) -> bool {
        matches!(self.work, Some(Work::Seek(_)))
    }
}

impl Game {
    /// Answers an inquiry, or leaves it as work.
    pub(super) fn inquire(&mut self, inquiry: Inquiry) -> Result<Answer, Failure> {
        let finding = match inquiry {
            Inquiry::Survey => Finding::Survey(self.survey()),
            Inquiry::Blame(at) => self.blame(self.peer.world(), at),
            Inquiry::BlameTarget => match self.far_target() {
                Some(at) => self.blame(self.shown_world(), at),
                None => return Ok(Answer::Nothing),
            },
            Inquiry::Show(None) => {
                self.show_instead(None);
                Finding::Step(None)
            }
            Inquiry::Show(Some(step)) => {
                let goal = self.deed_at(step)?;
                if !matches!(self.past.shown, Some(Shown::Replay(_))) {
                    self.show_instead(Some(Shown::Replay(Replay::new(&self.peer, None))));
                }
                return Ok(self.set_work(Work::Seek(goal)));
            }
            Inquiry::Preview(changes) => return self.begin_revert(self.unwanted(changes), true),
            Inquiry::Revert(changes) => return self.begin_revert(self.unwanted(changes), false),
            Inquiry::Restore(bounds, step) => {
                let bounds = bounds.or(self.hand.selection()).ok_or("mark two corners first")?;
                // Refused now, and not after a long replay.
                Job::restore(bounds, World::new(self.peer.world().ground()))?;
                self.peer.next_stamp()?;
                self.peer.check_history()?;
                self.peer.check_claims(&[Edit::Fill(bounds, Voxel::AIR)])?;
                let goal = self.deed_at(step)?.map_or(Stamp::NEVER, |deed| deed.stamp);
                let replay = Replay::new(&self.peer, Some(bounds));
                return Ok(self.set_work(Work::Recall { replay, goal, bounds }));
            }
        };
        Ok(Answer::History(finding))
    }

    pub(super) fn begin_revert(
        &mut self,
        unwanted: Unwanted,
        is_preview: bool,
    ) -> Result<Answer, Failure> {
        if !is_preview {
            self.peer.next_stamp()?;
        }
        let revert = Revert::new(&self.peer, unwanted)?;
        Ok(self.set_work(Work::Search { revert, is_preview }))
    }

    /// Does one slice of the work, if there is any. The last may give the answer.
    pub(super) fn continue_inquiry(&mut self, now: Now) -> Result<Option<Finding>, Failure> {
        let Some(work) = self.past.work.take() else { return Ok(None) };
        self.past.work = match work {
            Work::Seek(goal) => {
                let Some(Shown::Replay(replay)) = &mut self.past.shown else { return Ok(None) };
                if replay.work(&self.peer, goal.map_or(Stamp::NEVER, |deed| deed.stamp)) {
                    replay
                        .take_changes()
                        .into_iter()
                        .for_each(|box_| self.terrain.invalidate(box_));
                    return Ok(Some(Finding::Step(goal.map(|deed| self.credit(deed)))));
                }
                Some(work)
            }
            Work::Recall { mut replay, goal, bounds } => match replay.work(&self.peer, goal) {
                false => Some(Work::Recall { replay, goal, bounds }),
                true => {
                    let job = Job::restore(bounds, replay.into_world())?;
                    self.workshop.begin_unmirrored(job, &self.peer)?;
                    self.show_instead(None);
                    None
                }
            },
            Work::Search { mut revert, is_preview } => Some(match revert.work(&self.peer) {
                None => Work::Search { revert, is_preview },
                Some(found) => {
                    let stamp = if is_preview { PREVIEW_STAMP } else { self.peer.next_stamp()? };
                    self.show_instead(
                        is_preview.then(|| Shown::Preview(self.peer.world().clone())),
                    );
                    Work::Revert { found, stamp, voxels: 0, claimed: revert.claimed(), near: None }
                }
            }),
            Work::Revert { mut found, stamp, mut voxels, claimed, mut near } => {
                let slice = found.take_slice(self.shown_world());
                voxels += slice.restored;
                match &mut self.past.shown {
                    Some(Shown::Preview(world)) => {
                        slice.edits.iter().for_each(|edit| _ = world.apply(stamp, edit));
                        let changes = world.take_changes();
                        near = near.or(changes.first().copied());
                        changes.into_iter().for_each(|changed| self.terrain.invalidate(changed));
                    }
                    _ => self.workshop.write(&mut self.peer, stamp, slice.edits, now)?,
                }
                if slice.quadrants_left == 0 {
                    return Ok(Some(Finding::Reverted { voxels, claimed, near }));
                }
                Some(Work::Revert { found, stamp, voxels, claimed, near })
            }
        };
        Ok(None)
    }

    pub(super) fn shown_world(&self) -> &World {
        self.past.world(self.peer.world())
    }

    fn set_work(&mut self, work: Work) -> Answer {
        self.past.work = Some(work);
        Answer::Done
    }

    fn show_instead(&mut self, shown: Option<Shown>) {
        // The present has every region that any other has.
        if self.past.shown.is_some() || shown.is_some() {
            let regions = self.peer.world().regions().map(RegionPos::bounds);
            regions.for_each(|region| self.terrain.invalidate(region));
        }
        self.past.shown = shown;
    }

    fn unwanted(&self, Changes { player, since_unix_ms, with_restores }: Changes) -> Unwanted {
        let actions = self.peer.actions_of(player, since_unix_ms).collect();
        Unwanted { actions, with_restores, ..Unwanted::default() }
    }

    fn deed_at(&self, step: u32) -> Result<Option<Deed>, String> {
        let Some(index) = step.checked_sub(1) else { return Ok(None) };
        self.peer.deeds().nth(index as usize).map(Some).ok_or_else(|| {
            format!("there is no step {step}: the history has {}", self.peer.deeds().count())
        })
    }

    fn survey(&self) -> Survey {
        let (mut steps, mut builders) = (0, BTreeMap::new());
        for deed in self.peer.deeds() {
            steps += 1;
            let (last, count) = builders.entry(deed.player).or_insert((deed, 0));
            (*last, *count) = (deed, *count + 1);
        }
        builders.remove(&None);
        let mut builders: Vec<_> = builders.into_values().collect();
        builders.sort_by_key(|(last, _)| std::cmp::Reverse(last.stamp));
        let builders = builders.into_iter().map(|(last, count)| (self.credit(last), count));
        Survey { steps, builders: builders.collect(), is_whole: self.peer.check_history().is_ok() }
    }

    fn blame(&self, world: &World, at: WorldPos) -> Finding {
        let blame = self.peer.blame(world, at);
        let restored = blame.restored.filter(|deed| deed.stamp != PREVIEW_STAMP);
        let [built, restored] = [blame.built, restored].map(|deed| Some(self.credit(deed?)));
        Finding::Blame { built, restored }
    }

    fn credit(&self, deed: Deed) -> Credit {
        let named = |player| (player, self.person(player).name);
        Credit { player: deed.player.map(named), unix_ms: deed.unix_ms }
    }
}
