//! Carries out actions. A large one goes a slice at a time, so that nobody freezes.

use cairn_sync::{File, Now};
use cairn_world::tools::{self, Job, UndoStack};
use cairn_world::{Axis, Edit, Model, Stamp, WorldPos, vox};

use super::{Failure, Game};
use crate::commands::Action;
use crate::messages::Answer;

pub(super) const NO_CLIPBOARD: &str = "nothing has been copied yet";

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

impl Game {
    /// Checks an action, and does it or leaves it as the task.
    pub(super) fn begin(&mut self, action: Action) -> Result<Answer, Failure> {
        let (workshop, world) = (&mut self.workshop, self.peer.world());
        let job = |job| Work::Job(Box::new(job));
        let mirror = workshop.mirror;
        let edits = |edits| {
            let edits = mirrored(edits, mirror)?;
            let count = edits.len();
            Ok::<_, Failure>(Work::Edits(edits.into_iter(), count))
        };
        let work = match action {
            Action::Fill(bounds, voxel) => edits(Edit::fill(bounds, voxel)?)?,
            Action::SetMany(writes) => edits(Edit::writes(writes)?)?,
            Action::Walls(bounds, voxel) => edits(tools::walls(bounds, voxel)?)?,
            Action::Line(from, to, voxel) => edits(tools::line(from, to, voxel)?)?,
            Action::Sphere(centre, radius, voxel) => edits(tools::sphere(centre, radius, voxel)?)?,
            Action::Cylinder(base, radius, height, voxel) => {
                edits(tools::cylinder(base, Axis::Y, height, radius, voxel)?)?
            }
            Action::Replace(bounds, from, to) => job(Job::replace(bounds, from, to)?),
            Action::Paint(centre, radius, voxel) => job(Job::paint(centre, radius, voxel)?),
            Action::Stack(bounds, axis, times) => job(Job::stack(bounds, axis, times)?),
            Action::Paste(at) => {
                job(workshop.clipboard.as_ref().ok_or(NO_CLIPBOARD)?.placing(at)?)
            }
            Action::Undo if workshop.history.undo_count() == 0 => return Ok(Answer::Nothing),
            Action::Redo if workshop.history.redo_count() == 0 => return Ok(Answer::Nothing),
            Action::Undo => Work::Reversal { is_undo: true, total: None },
            Action::Redo => Work::Reversal { is_undo: false, total: None },
            Action::Copy(bounds) => {
                let copy = Model::copy(world, bounds)?;
                return Ok(self.set_clipboard(copy));
            }
            Action::Rotate => return self.change_clipboard(Model::rotate),
            Action::Flip(axis) => return self.change_clipboard(|model| model.flip(axis)),
            Action::Mirror(mirror) => {
                workshop.mirror = mirror;
                return Ok(Answer::Done);
            }
        };
        self.start_task(work)
    }

    fn start_task(&mut self, work: Work) -> Result<Answer, Failure> {
        self.workshop.task = Some(Task { stamp: self.peer.next_stamp()?, work, progress: 0.0 });
        Ok(Answer::Done)
    }

    /// Does one slice of the task. It is gone once it has ended or failed.
    pub(super) fn continue_task(&mut self, now: Now) -> Result<(), Failure> {
        let Workshop { task, history, mirror, .. } = &mut self.workshop;
        let Some(Task { stamp, mut work, .. }) = task.take() else { return Ok(()) };
        let world = self.peer.world();
        let (edits, left) = match &mut work {
            Work::Edits(edits, count) => {
                (edits.next().into_iter().collect(), edits.len() as f32 / (*count).max(1) as f32)
            }
            Work::Job(job) => {
                let edits = mirrored(job.next_slice(world).unwrap_or_default(), *mirror)?;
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
        if !edits.is_empty() && !matches!(work, Work::Reversal { .. }) {
            history.record(world, stamp, &edits);
        }
        self.peer.edit_at(stamp, edits, now)?;
        *task = (left > 0.0).then_some(Task { stamp, work, progress: 1.0 - left });
        Ok(())
    }

    fn set_clipboard(&mut self, model: Model) -> Answer {
        self.workshop.clipboard = Some(model);
        self.shown.has_ghost = false;
        Answer::Done
    }

    fn change_clipboard(&mut self, change: impl FnOnce(&mut Model)) -> Result<Answer, Failure> {
        let mut model = self.workshop.clipboard.take().ok_or(NO_CLIPBOARD)?;
        change(&mut model);
        Ok(self.set_clipboard(model))
    }

    /// With a place, puts a file's voxels there. Without, a model is held up for the player to
    /// place, and a world becomes a new room.
    pub(super) fn import(
        &mut self,
        bytes: &[u8],
        at: Option<WorldPos>,
        secret: [u8; 16],
        now: Now,
    ) -> Result<Answer, Failure> {
        match (File::read(bytes, now)?, at) {
            (file, Some(at)) => {
                self.start_task(Work::Job(Box::new(file.into_model().placing(at)?)))
            }
            (File::Model(model), None) if model.is_empty() => {
                Err("the file holds no voxels".into())
            }
            (File::Model(model), None) => {
                self.peer.next_stamp()?;
                self.hand.is_pasting = true;
                Ok(self.set_clipboard(model))
            }
            (File::World(archive), None) => {
                let name = archive.name();
                let (link, batch) = archive.into_room(secret);
                let records = batch
                    .put
                    .into_iter()
                    .map(|(key, bytes)| (key.in_room(link.room()).into(), bytes.into()));
                Ok(Answer::Room { link: link.to_url(""), name, records: records.collect() })
            }
        }
    }

    /// The selection, or else all that is built.
    pub(super) fn export_vox(&self) -> Result<Answer, Failure> {
        let model = Model::built(self.peer.world(), self.hand.selection());
        if model.is_empty() {
            let place =
                if self.hand.selection().is_some() { "the selection" } else { "this world" };
            return Err(format!(
                "nothing has been built in {place}, and the ground is not exported"
            )
            .into());
        }
        let vox::Export { bytes, colours_reduced_from } = vox::write(&model)?;
        Ok(Answer::File { bytes: bytes.into(), colours_reduced_from })
    }
}

fn mirrored(edits: Vec<Edit>, mirror: Option<(Axis, i32)>) -> Result<Vec<Edit>, Failure> {
    match mirror {
        Some((axis, at)) => Ok(tools::mirror(edits, axis, 2 * at + 1)?),
        None => Ok(edits),
    }
}
