//! An action under way, and the stages that it goes through.

use cairn_sync::Arrival;
use cairn_tools::{Job, Mirroring, UndoStack};
use cairn_world::{Axis, Bounds, Copying, Edit, Growth, Stamp, World, WorldPos};

use crate::EditError;

pub(super) enum Task {
    Copying(Box<Copy>),
    Rehearsing(Box<Rehearsal>),
    Mirroring(Box<Mirroring>),
    /// All its slices share the stamp that the first gets. Progress is from 0 to 1.
    Applying {
        work: Work,
        stamp: Option<Stamp>,
        progress: f32,
    },
    Inscribing,
}

pub(super) struct Copy {
    pub bounds: Bounds,
    /// `None` takes only what players have built, and at once.
    pub copying: Option<Copying>,
    /// Where the player stands.
    pub anchor: WorldPos,
    /// What empties the box afterwards, for a cut.
    pub then: Option<Job>,
}

impl Task {
    /// Whether it must wait for what it reads, or overwrites. Undo would take a place that has not
    /// come for the ground, and so erase what is built there.
    pub fn waits_for(&self, arrival: Arrival) -> Result<bool, EditError> {
        let wait = |bounds| {
            if arrival.is_awaiting(bounds) {
                Ok(true)
            } else if arrival.lacks(bounds) {
                Err(EditError::NotArrived)
            } else {
                Ok(false)
            }
        };
        let (work, is_about_to_write) = match self {
            Self::Applying { work, stamp, .. } => (work, stamp.is_none()),
            Self::Rehearsing(rehearsal) => (&rehearsal.work, false),
            _ => return Ok(false),
        };
        match work {
            Work::Job(job) => job.reads().map_or(Ok(false), wait),
            Work::Edits(edits, _) if is_about_to_write && arrival.is_partial() => {
                let lacked =
                    edits.as_slice().iter().find(|edit| edit.any_box(|it| arrival.lacks(it)));
                lacked.and_then(Edit::bounds).map_or(Ok(false), wait)
            }
            Work::Edits(..) => Ok(false),
            Work::Reversal { .. } => Ok(arrival.is_loading()),
        }
    }
}

/// Works out all the edits before any is applied. So an action that reaches into another's claim in
/// its last slice, or is too large, is still refused whole, and nothing that is read has been
/// overwritten.
pub(super) struct Rehearsal {
    pub work: Work,
    pub edits: Vec<Edit>,
    pub mirror: Option<(Axis, i32)>,
    /// The same tool in the mirror, which becomes the `work` once that is done.
    pub image: Option<Job>,
    /// From then on: the edits of the tool itself.
    pub own: Option<Vec<Edit>>,
    /// `None` if it is sure to fit.
    pub growth: Option<Growth>,
}

pub(super) enum Work {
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
    pub fn edits(edits: Vec<Edit>) -> Self {
        let count = edits.len();
        Self::Edits(edits.into_iter(), count)
    }

    /// A bound on the bytes that it adds to the world.
    pub fn growth_at_most(&self) -> u64 {
        match self {
            Self::Edits(edits, _) => Growth::at_most(edits.as_slice()),
            Self::Job(job) => job.growth_at_most(),
            Self::Reversal { .. } => 0,
        }
    }

    /// The next edits, and the share of the work that is then left.
    pub fn slice(
        &mut self,
        world: &World,
        history: &mut UndoStack,
        stamp: Stamp,
    ) -> (Vec<Edit>, f32) {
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
