//! Carries out actions. A large one goes a slice at a time, so that nobody freezes.

mod action;
mod task;

use cairn_world::tools::{self, Job, Mirroring, UndoStack};
use cairn_world::{Axis, Copying, Edit, Model, Stamp, Voxel, World, WorldPos};

pub use self::action::Action;
use self::task::{Task, Work};
use crate::{EditError, Now, Peer};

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
    pub fn begin(&mut self, action: Action, peer: &Peer) -> Result<bool, EditError> {
        self.task = None;
        match action {
            Action::Fill(bounds, voxel) => self.begin_edits(Edit::fill(bounds, voxel)?, peer)?,
            Action::SetMany(writes) => self.begin_edits(Edit::writes(writes)?, peer)?,
            Action::Walls(bounds, voxel) => self.begin_edits(tools::walls(bounds, voxel)?, peer)?,
            Action::Line(from, to, voxel) => {
                self.begin_edits(tools::line(from, to, voxel)?, peer)?
            }
            Action::Sphere(centre, radius, voxel) => {
                self.begin_edits(tools::sphere(centre, radius, voxel)?, peer)?
            }
            Action::Cylinder(base, radius, height, voxel) => {
                self.begin_edits(tools::cylinder(base, Axis::Y, height, radius, voxel)?, peer)?
            }
            Action::Replace(bounds, from, to) => {
                self.begin_job(Job::replace(bounds, from, to)?, peer)?
            }
            Action::Paint(centre, radius, voxel) => {
                self.begin_job(Job::paint(centre, radius, voxel)?, peer)?
            }
            Action::Stack(bounds, axis, times) => {
                self.begin_job(Job::stack(bounds, axis, times)?, peer)?
            }
            Action::Paste(at) => {
                let job = self.copied()?.placing(at)?;
                self.begin_job(job, peer)?
            }
            Action::Undo if self.history.undo_count() == 0 => return Ok(false),
            Action::Redo if self.history.redo_count() == 0 => return Ok(false),
            Action::Undo => self.apply(Work::Reversal { is_undo: true, total: None }, peer)?,
            Action::Redo => self.apply(Work::Reversal { is_undo: false, total: None }, peer)?,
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
    pub fn begin_job(&mut self, job: Job, peer: &Peer) -> Result<(), EditError> {
        self.start(Work::Job(Box::new(job)), self.mirror, peer)
    }

    /// As [`Self::begin_job`], whatever the mirror.
    pub fn begin_unmirrored(&mut self, job: Job, peer: &Peer) -> Result<(), EditError> {
        self.start(Work::Job(Box::new(job)), None, peer)
    }

    /// How far the action under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.task.as_ref().map(|task| match task {
            Task::Copying(copying, _) => copying.progress(),
            Task::Rehearsing { .. } | Task::Mirroring(_) => 0.0,
            Task::Applying { progress, .. } => *progress,
        })
    }

    /// Does one slice of the action under way. That is over once it has ended or failed.
    /// A copy reads `shown`, if the builder is looking at some other world than the peer's.
    pub fn work(
        &mut self,
        peer: &mut Peer,
        shown: Option<&World>,
        now: Now,
    ) -> Result<(), EditError> {
        match self.task.take() {
            None => {}
            Some(Task::Copying(mut copying, cut)) => {
                match copying.work(shown.unwrap_or(peer.world())) {
                    None => self.task = Some(Task::Copying(copying, cut)),
                    copy => {
                        self.clipboard = copy;
                        cut.map(|bounds| self.begin(Action::Fill(bounds, Voxel::AIR), peer))
                            .transpose()?;
                    }
                }
            }
            Some(Task::Rehearsing { mut work, mut edits, mirror }) => {
                let (slice, left) = work.slice(peer.world(), &mut self.history, Stamp::NEVER);
                peer.check_claims(&slice)?;
                edits.extend(slice);
                match mirror {
                    _ if left > 0.0 => self.task = Some(Task::Rehearsing { work, edits, mirror }),
                    Some((axis, at)) => {
                        self.task = Some(Task::Mirroring(Box::new(Mirroring::new(
                            edits,
                            axis,
                            2 * at + 1,
                        )?)));
                    }
                    None => self.apply(Work::edits(edits), peer)?,
                }
            }
            Some(Task::Mirroring(mut mirroring)) => match mirroring.work()? {
                None => self.task = Some(Task::Mirroring(mirroring)),
                Some(edits) => self.start(Work::edits(edits), None, peer)?,
            },
            Some(Task::Applying { mut work, stamp, .. }) => {
                let (edits, left) = work.slice(peer.world(), &mut self.history, stamp);
                match work {
                    // Refused, a step would block all earlier ones for as long as the claim stands.
                    Work::Reversal { .. } => peer.write_edits(stamp, peer.spare_claims(edits), now),
                    _ => self.write(peer, stamp, edits, now)?,
                }
                self.task =
                    (left > 0.0).then_some(Task::Applying { work, stamp, progress: 1.0 - left });
            }
        }
        Ok(())
    }

    /// Applies a slice of an action, and notes it for undo.
    pub fn write(
        &mut self,
        peer: &mut Peer,
        stamp: Stamp,
        edits: Vec<Edit>,
        now: Now,
    ) -> Result<(), EditError> {
        // A slice that is refused must leave no step behind.
        peer.check_edits(&edits)?;
        self.history.record(peer.world(), stamp, &edits);
        peer.write_edits(stamp, edits, now);
        Ok(())
    }

    /// The clipboard, unless it is empty.
    pub fn copied(&mut self) -> Result<&mut Model, EditError> {
        self.clipboard.as_mut().ok_or(EditError::NoClipboard)
    }

    fn begin_edits(&mut self, edits: Vec<Edit>, peer: &Peer) -> Result<(), EditError> {
        self.start(Work::edits(edits), self.mirror, peer)
    }

    fn start(
        &mut self,
        work: Work,
        mirror: Option<(Axis, i32)>,
        peer: &Peer,
    ) -> Result<(), EditError> {
        if mirror.is_none() && !peer.is_barred_anywhere() {
            return self.apply(work, peer);
        }
        peer.next_stamp()?;
        self.task = Some(Task::Rehearsing { work, edits: Vec::new(), mirror });
        Ok(())
    }

    fn apply(&mut self, work: Work, peer: &Peer) -> Result<(), EditError> {
        self.task = Some(Task::Applying { work, stamp: peer.next_stamp()?, progress: 0.0 });
        Ok(())
    }
}
