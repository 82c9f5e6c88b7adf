//! Carries out actions. A large one goes a slice at a time, so that nobody freezes.

mod action;
mod task;

use cairn_sync::Now;
use cairn_tools::{self as tools, Job, Mirroring, UndoStack};
use cairn_world::{Axis, Copying, Edit, Growth, Model, Stamp, Voxel, World, WorldPos};

pub use self::action::Action;
use self::task::{Rehearsal, Task, Work};
use crate::{EditError, Participant};

/// One builder's clipboard, mirror and undo.
///
/// [`begin`](Self::begin) an action, then call [`work`](Self::work) for as long as there is
/// [`progress`](Self::progress). Beginning another ends it where it is.
#[derive(Default)]
pub struct Workshop {
    /// What a paste would place.
    pub clipboard: Option<Model>,
    /// The axis across the mirror, and the coordinate of the voxels that it runs through.
    pub mirror: Option<(Axis, i32)>,
    task: Option<Task>,
    history: UndoStack,
}

impl Workshop {
    /// Checks an action, and does it or leaves it for [`Self::work`]. Returns `false` if there
    /// is nothing to undo or redo.
    pub fn begin(&mut self, action: Action, me: &mut Participant) -> Result<bool, EditError> {
        self.task = None;
        match action {
            Action::Fill(bounds, voxel) => self.begin_edits(Edit::fill(bounds, voxel)?, me)?,
            Action::SetMany(writes) => self.begin_edits(Edit::writes(writes)?, me)?,
            Action::Walls(bounds, voxel) => self.begin_edits(tools::walls(bounds, voxel)?, me)?,
            Action::Line(from, to, voxel) => self.begin_edits(tools::line(from, to, voxel)?, me)?,
            Action::Sphere(centre, radius, voxel) => {
                self.begin_edits(tools::sphere(centre, radius, voxel)?, me)?
            }
            Action::Cylinder(base, radius, height, voxel) => {
                self.begin_edits(tools::cylinder(base, Axis::Y, height, radius, voxel)?, me)?
            }
            Action::Replace(bounds, from, to) => {
                self.begin_job(tools::replace(bounds, from, to)?, me)?
            }
            Action::Paint(centre, radius, voxel) => {
                self.begin_job(tools::paint(centre, radius, voxel)?, me)?
            }
            Action::Stack(bounds, axis, times) => {
                self.begin_job(tools::stack(bounds, axis, times)?, me)?
            }
            Action::Paste(at) => {
                let job = tools::placing(self.copied()?, at)?;
                self.begin_job(job, me)?
            }
            Action::Undo if self.history.undo_count() == 0 => return Ok(false),
            Action::Redo if self.history.redo_count() == 0 => return Ok(false),
            Action::Undo => self.apply(Work::Reversal { is_undo: true, total: None }, me)?,
            Action::Redo => self.apply(Work::Reversal { is_undo: false, total: None }, me)?,
            Action::Copy(bounds) => self.task = Some(Task::Copying(Copying::new(bounds)?, None)),
            Action::Cut(bounds) => {
                self.task = Some(Task::Copying(Copying::new(bounds)?, Some(bounds)))
            }
            Action::Rotate => self.copied()?.rotate(),
            Action::Flip(axis) => self.copied()?.flip(axis),
            Action::Mirror(mirror) => {
                if let Some((axis, at)) = mirror {
                    WorldPos::from(axis.unit() * at).validate()?;
                }
                self.mirror = mirror;
            }
        }
        Ok(true)
    }

    /// As [`Self::begin`], for any job.
    pub fn begin_job(&mut self, job: Job, me: &mut Participant) -> Result<(), EditError> {
        self.start(Work::Job(Box::new(job)), self.mirror, me)
    }

    /// As [`Self::begin_job`], whatever the mirror.
    pub fn begin_unmirrored(&mut self, job: Job, me: &mut Participant) -> Result<(), EditError> {
        self.start(Work::Job(Box::new(job)), None, me)
    }

    /// How far the action under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.task.as_ref().map(|task| match task {
            Task::Copying(copying, _) => copying.progress(),
            Task::Rehearsing(_) | Task::Mirroring(_) => 0.0,
            Task::Applying { progress, .. } => *progress,
        })
    }

    /// Does one slice of the action under way. That is over once it has ended or failed.
    /// A copy reads `shown`, if the builder is looking at some other world than the present.
    pub fn work(
        &mut self,
        me: &mut Participant,
        shown: Option<&World>,
        now: Now,
    ) -> Result<(), EditError> {
        match self.task.take() {
            None => {}
            Some(Task::Copying(mut copying, cut)) => {
                match copying.work(shown.unwrap_or(me.world())) {
                    None => self.task = Some(Task::Copying(copying, cut)),
                    copy => {
                        self.clipboard = copy;
                        cut.map(|bounds| self.begin(Action::Fill(bounds, Voxel::AIR), me))
                            .transpose()?;
                    }
                }
            }
            Some(Task::Rehearsing(mut rehearsal)) => {
                let Rehearsal { work, edits, mirror, growth } = &mut *rehearsal;
                let (slice, left) = work.slice(me.world(), &mut self.history, Stamp::NEVER);
                me.check_claims(&slice)?;
                if let Some(growth) = growth {
                    slice.iter().for_each(|edit| growth.add(edit, me.world()));
                }
                edits.extend(slice);
                match *mirror {
                    _ if left > 0.0 => self.task = Some(Task::Rehearsing(rehearsal)),
                    Some((axis, at)) => {
                        let mirroring = Mirroring::new(rehearsal.edits, axis, 2 * at + 1)?;
                        self.task = Some(Task::Mirroring(Box::new(mirroring)));
                    }
                    None => {
                        growth.map(|growth| me.peer.check_growth(growth)).transpose()?;
                        self.apply(Work::edits(rehearsal.edits), me)?;
                    }
                }
            }
            Some(Task::Mirroring(mut mirroring)) => match mirroring.work()? {
                None => self.task = Some(Task::Mirroring(mirroring)),
                Some(edits) => self.start(Work::edits(edits), None, me)?,
            },
            Some(Task::Applying { mut work, stamp, .. }) => {
                let stamp = stamp.map_or_else(|| me.peer.begin_action(now), Ok)?;
                let (edits, left) = work.slice(me.world(), &mut self.history, stamp);
                if let Work::Reversal { .. } = work {
                    // Refused, a step would block all earlier ones for as long as the claim stands.
                    let bars = me.bars();
                    let edits = edits.into_iter().flat_map(|edit| bars.spare(edit)).collect();
                    me.write(stamp, edits, |_, _, _| {}, now)?;
                } else {
                    self.write(me, stamp, edits, now)?;
                }
                let (stamp, progress) = (Some(stamp), 1.0 - left);
                self.task = (left > 0.0).then_some(Task::Applying { work, stamp, progress });
            }
        }
        Ok(())
    }

    /// Applies a slice of an action that cannot make the world too large, and notes it for undo.
    pub fn write(
        &mut self,
        me: &mut Participant,
        stamp: Stamp,
        edits: Vec<Edit>,
        now: Now,
    ) -> Result<(), EditError> {
        // A slice that is refused must leave no step behind.
        edits.iter().try_for_each(Edit::validate)?;
        me.check_claims(&edits)?;
        let note = |world: &World, part: Stamp, edit: &Edit| {
            self.history.record_part(world, stamp, part, std::slice::from_ref(edit));
        };
        me.write(stamp, edits, note, now)
    }

    /// The clipboard, unless it is empty.
    pub fn copied(&mut self) -> Result<&mut Model, EditError> {
        self.clipboard.as_mut().ok_or(EditError::NoClipboard)
    }

    fn begin_edits(&mut self, edits: Vec<Edit>, me: &mut Participant) -> Result<(), EditError> {
        self.start(Work::edits(edits), self.mirror, me)
    }

    fn start(
        &mut self,
        work: Work,
        mirror: Option<(Axis, i32)>,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        me.peer.writer()?;
        let surely_fits = me.peer.surely_fits(work.growth_at_most());
        if mirror.is_none() && surely_fits && me.bars().closed().next().is_none() {
            return self.apply(work, me);
        }
        // A mirrored action comes here again, whole.
        let growth = (mirror.is_none() && !surely_fits).then(Growth::default);
        let rehearsal = Rehearsal { work, edits: Vec::new(), mirror, growth };
        self.task = Some(Task::Rehearsing(Box::new(rehearsal)));
        Ok(())
    }

    fn apply(&mut self, work: Work, me: &Participant) -> Result<(), EditError> {
        me.peer.writer()?;
        self.task = Some(Task::Applying { work, stamp: None, progress: 0.0 });
        Ok(())
    }
}
