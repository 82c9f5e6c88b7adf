//! Carries out actions. A large one goes a slice at a time, so that nobody freezes.

use cairn_sync::Now;
use cairn_world::tools::{self, Job, UndoStack};
use cairn_world::{Axis, Edit, Model, Stamp};

use super::{Failure, Game};
use crate::commands::Action;
use crate::messages::Answer;

pub(super) const NO_CLIPBOARD: &str = "the clipboard is empty: copy something first";

#[derive(Default)]
pub(super) struct Workshop {
    pub clipboard: Option<Model>,
    /// The axis across the mirror, and the coordinate of the voxels that it runs through.
    pub mirror: Option<(Axis, i32)>,
    pub task: Option<Task>,
    history: UndoStack,
}

/// An action under way. All its slices share one stamp.
pub(super) struct Task {
    stamp: Stamp,
    work: Work,
    /// From 0 to 1.
    pub progress: f32,
    rehearsal: Option<Rehearsal>,
}

/// A first run that applies nothing, so that an action which reaches into another's claim in its
/// last slice is still refused whole.
enum Rehearsal {
    /// What the slices came to, which is then applied.
    Edits(Vec<Edit>),
    /// A copy for an undo or a redo to use up, before it runs again for real.
    History(UndoStack),
}

enum Work {
    /// With how many there were.
    Edits(std::vec::IntoIter<Edit>, usize),
    Job(Box<Job>),
    /// With how many quadrants were left after the first slice.
    Reversal {
        is_undo: bool,
        total: Option<usize>,
    },
}

impl Work {
    fn edits(edits: Vec<Edit>) -> Self {
        let count = edits.len();
        Self::Edits(edits.into_iter(), count)
    }
}

impl Game {
    /// Checks an action, and does it or leaves it as the task.
    pub(super) fn begin(&mut self, action: Action) -> Result<Answer, Failure> {
        let (workshop, world) = (&mut self.workshop, self.peer.world());
        let edits = match action {
            Action::Fill(bounds, voxel) => Edit::fill(bounds, voxel),
            Action::SetMany(writes) => Edit::writes(writes),
            Action::Walls(bounds, voxel) => tools::walls(bounds, voxel),
            Action::Line(from, to, voxel) => tools::line(from, to, voxel),
            Action::Sphere(centre, radius, voxel) => tools::sphere(centre, radius, voxel),
            Action::Cylinder(base, radius, height, voxel) => {
                tools::cylinder(base, Axis::Y, height, radius, voxel)
            }
            Action::Replace(bounds, from, to) => {
                return self.begin_job(Job::replace(bounds, from, to)?);
            }
            Action::Paint(centre, radius, voxel) => {
                return self.begin_job(Job::paint(centre, radius, voxel)?);
            }
            Action::Stack(bounds, axis, times) => {
                return self.begin_job(Job::stack(bounds, axis, times)?);
            }
            Action::Paste(at) => {
                let job = workshop.clipboard.as_ref().ok_or(NO_CLIPBOARD)?.placing(at)?;
                return self.begin_job(job);
            }
            Action::Undo if workshop.history.undo_count() == 0 => return Ok(Answer::Nothing),
            Action::Redo if workshop.history.redo_count() == 0 => return Ok(Answer::Nothing),
            Action::Undo => return self.start_task(Work::Reversal { is_undo: true, total: None }),
            Action::Redo => return self.start_task(Work::Reversal { is_undo: false, total: None }),
            Action::Copy(bounds) => {
                let copy = Model::copy(self.past.world(world), bounds)?;
                return Ok(self.set_clipboard(copy));
            }
            Action::Rotate => return self.change_clipboard(Model::rotate),
            Action::Flip(axis) => return self.change_clipboard(|model| model.flip(axis)),
            Action::Mirror(mirror) => {
                workshop.mirror = mirror;
                return Ok(Answer::Done);
            }
        };
        self.begin_edits(edits?)
    }

    fn begin_edits(&mut self, mut edits: Vec<Edit>) -> Result<Answer, Failure> {
        if let Some((axis, at)) = self.workshop.mirror {
            edits = tools::mirror(edits, axis, 2 * at + 1)?;
        }
        self.start_task(Work::edits(edits))
    }

    pub(super) fn begin_job(&mut self, job: Job) -> Result<Answer, Failure> {
        match self.workshop.mirror {
            // Mirrored apart, one slice's image could overwrite another slice, or what that reads.
            Some(_) => self.begin_edits(job.finish(self.peer.world())),
            None => self.begin_unmirrored(job),
        }
    }

    pub(super) fn begin_unmirrored(&mut self, job: Job) -> Result<Answer, Failure> {
        self.start_task(Work::Job(Box::new(job)))
    }

    /// Applies a slice of an action, and notes it for undo.
    pub(super) fn write(
        &mut self,
        stamp: Stamp,
        edits: Vec<Edit>,
        now: Now,
    ) -> Result<(), Failure> {
        self.workshop.history.record(self.peer.world(), stamp, &edits);
        Ok(self.peer.edit_at(stamp, edits, now)?)
    }

    fn start_task(&mut self, work: Work) -> Result<Answer, Failure> {
        let stamp = self.peer.next_stamp()?;
        let rehearsal = self.peer.is_barred_anywhere().then(|| match work {
            Work::Reversal { .. } => Rehearsal::History(self.workshop.history.clone()),
            _ => Rehearsal::Edits(Vec::new()),
        });
        self.workshop.task = Some(Task { stamp, work, progress: 0.0, rehearsal });
        Ok(Answer::Done)
    }

    /// Does one slice of the task. It is gone once it has ended or failed.
    pub(super) fn continue_task(&mut self, now: Now) -> Result<(), Failure> {
        let Workshop { task, history, .. } = &mut self.workshop;
        let Some(Task { stamp, mut work, mut rehearsal, .. }) = task.take() else { return Ok(()) };
        let history =
            if let Some(Rehearsal::History(copy)) = &mut rehearsal { copy } else { history };
        let world = self.peer.world();
        let (edits, left) = match &mut work {
            Work::Edits(edits, count) => {
                (edits.next().into_iter().collect(), edits.len() as f32 / (*count).max(1) as f32)
            }
            Work::Job(job) => {
                let edits = job.next_slice(world).unwrap_or_default();
                (edits, if job.is_done() { 0.0 } else { (1.0 - job.progress()).max(f32::EPSILON) })
            }
            Work::Reversal { is_undo, total } => {
                let slice =
                    if *is_undo { history.undo(world, stamp) } else { history.redo(world, stamp) };
                let slice = slice.unwrap_or_default();
                let total = *total.get_or_insert(slice.quadrants_left.max(1));
                (slice.edits, slice.quadrants_left as f32 / total as f32)
            }
        };
        if let Some(mut rehearsal) = rehearsal {
            self.peer.check_claims(&edits)?;
            if let Rehearsal::Edits(all) = &mut rehearsal {
                all.extend(edits);
            }
            let (work, rehearsal) = match rehearsal {
                _ if left > 0.0 => (work, Some(rehearsal)),
                Rehearsal::Edits(all) => (Work::edits(all), None),
                Rehearsal::History(_) => (work, None),
            };
            *task = Some(Task { stamp, work, progress: 0.0, rehearsal });
            return Ok(());
        }
        match work {
            Work::Reversal { .. } => self.peer.edit_at(stamp, edits, now)?,
            _ => self.write(stamp, edits, now)?,
        }
        self.workshop.task =
            (left > 0.0).then_some(Task { stamp, work, progress: 1.0 - left, rehearsal: None });
        Ok(())
    }

    pub(super) fn set_clipboard(&mut self, model: Model) -> Answer {
        self.workshop.clipboard = Some(model);
        self.shown.has_ghost = false;
        Answer::Done
    }

    fn change_clipboard(&mut self, change: impl FnOnce(&mut Model)) -> Result<Answer, Failure> {
        let mut model = self.workshop.clipboard.take().ok_or(NO_CLIPBOARD)?;
        change(&mut model);
        Ok(self.set_clipboard(model))
    }
}
