//! An action under way, and the stages that it goes through.

use cairn_sync::Arrival;
use cairn_tools::{Job, Mirroring, UndoStack};
use cairn_world::{Axis, Bounds, Copying, Edit, Growth, Stamp, World};

pub(super) enum Task {
    /// With the box to empty afterwards, for a cut.
    Copying(Copying, Option<Bounds>),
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

impl Task {
    /// Undo must know what an action overwrites, and the store has all of that in a few seconds.
    pub fn waits_for_store(&self, arrival: Arrival) -> bool {
        let work = match self {
            _ if !arrival.is_loading() => return false,
            Self::Applying { work, .. } => work,
            Self::Rehearsing(rehearsal) => &rehearsal.work,
            _ => return false,
        };
        let Work::Edits(edits, _) = work else { return true };
        edits.as_slice().iter().filter_map(Edit::bounds).any(|it| arrival.is_loading_in(it))
    }
}

/// Works out all the edits before any is applied. So an action that reaches into another's claim in
/// its last slice, or is too large, is still refused whole, and a mirror image overwrites nothing
/// that is read.
pub(super) struct Rehearsal {
    pub work: Work,
    pub edits: Vec<Edit>,
    pub mirror: Option<(Axis, i32)>,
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
