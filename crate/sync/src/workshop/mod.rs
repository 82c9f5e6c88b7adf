//! Carries out actions. A large one goes a slice at a time, so that nobody freezes.

mod action;

use cairn_world::tools::{self, Job, UndoStack};
use cairn_world::{Axis, Edit, Model, Stamp, World};

pub use self::action::Action;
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

/// An action under way. All its slices share one stamp.
struct Task {
    stamp: Stamp,
    work: Work,
    progress: f32,
    /// The edits of a first run that applies nothing, so that an action which reaches into
    /// another's claim in its last slice is still refused whole.
    rehearsal: Option<Vec<Edit>>,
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

    /// The next edits, and the share of the work that is then left.
    fn slice(&mut self, world: &World, history: &mut UndoStack, stamp: Stamp) -> (Vec<Edit>, f32) {
        match self {
            Self::Edits(edits, count) => {
                (edits.next().into_iter().collect(), edits.len() as f32 / (*count).max(1) as f32)
            }
            Self::Job(job) => {
                let edits = job.next_slice(world).unwrap_or_default();
                (edits, if job.is_done() { 0.0 } else { (1.0 - job.progress()).max(f32::EPSILON) })
            }
            Self::Reversal { is_undo, total } => {
                let slice =
                    if *is_undo { history.undo(world, stamp) } else { history.redo(world, stamp) };
                let slice = slice.unwrap_or_default();
                let total = *total.get_or_insert(slice.quadrants_left.max(1));
                (slice.edits, slice.quadrants_left as f32 / total as f32)
            }
        }
    }
}

impl Workshop {
    /// Checks an action, and does it or leaves it for [`Self::work`]. A copy reads `shown`, which
    /// may be the past. Returns `false` if there is nothing to undo or redo.
    pub fn begin(&mut self, action: Action, peer: &Peer, shown: &World) -> Result<bool, EditError> {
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
            Action::Undo => self.start(Work::Reversal { is_undo: true, total: None }, peer)?,
            Action::Redo => self.start(Work::Reversal { is_undo: false, total: None }, peer)?,
            Action::Copy(bounds) => self.clipboard = Some(Model::copy(shown, bounds)?),
            Action::Rotate => self.copied()?.rotate(),
            Action::Flip(axis) => self.copied()?.flip(axis),
            Action::Mirror(mirror) => self.mirror = mirror,
        }
        Ok(true)
    }

    /// As [`Self::begin`], for any job.
    pub fn begin_job(&mut self, job: Job, peer: &Peer) -> Result<(), EditError> {
        match self.mirror {
            // Mirrored apart, one slice's image could overwrite another slice, or what that reads.
            Some(_) => self.begin_edits(job.finish(peer.world()), peer),
            None => self.begin_unmirrored(job, peer),
        }
    }

    /// As [`Self::begin_job`], whatever the mirror.
    pub fn begin_unmirrored(&mut self, job: Job, peer: &Peer) -> Result<(), EditError> {
        self.start(Work::Job(Box::new(job)), peer)
    }

    /// How far the action under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.task.as_ref().map(|task| task.progress)
    }

    /// Does one slice of the action under way. That is over once it has ended or failed.
    pub fn work(&mut self, peer: &mut Peer, now: Now) -> Result<(), EditError> {
        let Some(Task { stamp, mut work, rehearsal, .. }) = self.task.take() else { return Ok(()) };
        let (edits, left) = work.slice(peer.world(), &mut self.history, stamp);
        if let Some(mut all) = rehearsal {
            peer.check_claims(&edits)?;
            all.extend(edits);
            let (work, rehearsal) =
                if left > 0.0 { (work, Some(all)) } else { (Work::edits(all), None) };
            self.task = Some(Task { stamp, work, progress: 0.0, rehearsal });
            return Ok(());
        }
        match work {
            // Refused, a step would stand in the way of all earlier ones for as long as the claim.
            Work::Reversal { .. } => peer.edit_at(stamp, peer.spare_claims(edits), now)?,
            _ => self.write(peer, stamp, edits, now)?,
        }
        self.task =
            (left > 0.0).then_some(Task { stamp, work, progress: 1.0 - left, rehearsal: None });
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
        peer.check_claims(&edits)?;
        self.history.record(peer.world(), stamp, &edits);
        peer.edit_at(stamp, edits, now)
    }

    /// The clipboard, unless it is empty.
    pub fn copied(&mut self) -> Result<&mut Model, EditError> {
        self.clipboard.as_mut().ok_or(EditError::NoClipboard)
    }

    fn begin_edits(&mut self, mut edits: Vec<Edit>, peer: &Peer) -> Result<(), EditError> {
        if let Some((axis, at)) = self.mirror {
            edits = tools::mirror(edits, axis, 2 * at + 1)?;
        }
        self.start(Work::edits(edits), peer)
    }

    fn start(&mut self, work: Work, peer: &Peer) -> Result<(), EditError> {
        let stamp = peer.next_stamp()?;
        let may_be_refused = peer.is_barred_anywhere() && !matches!(work, Work::Reversal { .. });
        let rehearsal = may_be_refused.then(Vec::new);
        self.task = Some(Task { stamp, work, progress: 0.0, rehearsal });
        Ok(())
    }
}
