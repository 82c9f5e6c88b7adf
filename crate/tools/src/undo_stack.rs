//! One writer's steps to undo and to redo.

use cairn_world::{Edit, Stamp, World};

use crate::{Restoration, Reversal};

/// Room for several 256³ actions over plain scenery, and little beside the world itself.
pub const UNDO_BYTES_MAX: usize = 64 << 20;

/// Every action adds up the sizes of all steps.
pub const UNDO_STEPS_MAX: usize = 1000;

/// An action's stamp, what it overwrote, and the stamp that it had before any undo and redo.
type Step = (Stamp, Restoration, Stamp);

/// One writer's steps to undo and to redo.
///
/// Every call comes before its edits are applied, and names the stamp that they will have. An
/// undo or a redo is an action too: it takes a new stamp, and keeps
/// it for all its slices. Past [`UNDO_BYTES_MAX`] or [`UNDO_STEPS_MAX`] the furthest steps are
/// forgotten, but never the nearest one in either direction.
#[derive(Clone, Debug)]
pub struct UndoStack {
    /// In both, the nearest step is the last.
    done: Vec<Step>,
    undone: Vec<Step>,
    bytes_max: usize,
}

impl Default for UndoStack {
    fn default() -> Self {
        Self::with_bytes_max(UNDO_BYTES_MAX)
    }
}

impl UndoStack {
    /// An empty stack with a bound of its own, in place of [`UNDO_BYTES_MAX`].
    pub const fn with_bytes_max(bytes_max: usize) -> Self {
        Self { done: Vec::new(), undone: Vec::new(), bytes_max }
    }

    /// Notes an action, or one more slice of it, and forgets what there was to redo.
    pub fn record(&mut self, world: &World, stamp: Stamp, edits: &[Edit]) {
        self.record_part(world, stamp, stamp, edits);
    }

    /// The same, for edits that belong to an `action` and have a `stamp` of their own.
    pub fn record_part(&mut self, world: &World, action: Stamp, stamp: Stamp, edits: &[Edit]) {
        if !edits.is_empty() {
            self.undone.clear();
            step(&mut self.done, action, action).note(world, stamp, edits);
            self.trim();
        }
    }

    /// The next slice of taking back the last action, or `None` if there is no action.
    /// Apply its edits, and call again until [`Reversal::quadrants_left`] is 0.
    pub fn undo(&mut self, world: &World, stamp: Stamp) -> Option<Reversal> {
        reverse(&mut self.done, &mut self.undone, world, stamp).inspect(|_| self.trim())
    }

    /// As [`Self::undo`], for taking back the last undo.
    pub fn redo(&mut self, world: &World, stamp: Stamp) -> Option<Reversal> {
        reverse(&mut self.undone, &mut self.done, world, stamp).inspect(|_| self.trim())
    }

    /// The step that an undo would take, or else a redo.
    pub fn next(&self, is_undo: bool) -> Option<&Restoration> {
        if is_undo { &self.done } else { &self.undone }.last().map(|it| &it.1)
    }

    /// Whether an undo would take back this action.
    pub fn is_last(&self, action: Stamp) -> bool {
        self.done.last().is_some_and(|it| it.0 == action)
    }

    /// Puts a step that was done before all the others under them.
    pub fn put_first(&mut self, action: Stamp, step: Restoration) {
        self.done.insert(0, (action, step, action));
    }

    /// The actions that can be undone, by their first stamps, the next one last.
    pub fn actions(&self) -> impl Iterator<Item = Stamp> {
        self.done.iter().map(|it| it.2)
    }

    /// Leaves nothing to redo.
    pub fn forget_undone(&mut self) {
        self.undone.clear();
    }

    /// How many steps can be undone.
    pub fn undo_count(&self) -> usize {
        self.done.len()
    }

    /// How many steps can be redone.
    pub fn redo_count(&self) -> usize {
        self.undone.len()
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.done.iter().chain(&self.undone).map(|it| it.1.bytes()).sum()
    }

    fn trim(&mut self) {
        let (mut bytes, mut count) = (self.bytes(), self.done.len() + self.undone.len());
        for steps in [&mut self.done, &mut self.undone] {
            while steps.len() > 1 && (bytes > self.bytes_max || count > UNDO_STEPS_MAX) {
                bytes -= steps.remove(0).1.bytes();
                count -= 1;
            }
        }
    }
}

/// A small action may come between two slices of a large one, so the step need not be the last.
fn step(steps: &mut Vec<Step>, stamp: Stamp, first: Stamp) -> &mut Restoration {
    let index = steps.iter().rposition(|it| it.0 == stamp).unwrap_or_else(|| {
        steps.push((stamp, Restoration::default(), first));
        steps.len() - 1
    });
    &mut steps[index].1
}

fn reverse(
    from: &mut Vec<Step>,
    to: &mut Vec<Step>,
    world: &World,
    stamp: Stamp,
) -> Option<Reversal> {
    let (_, restoration, first) = from.last_mut()?;
    let reversal = restoration.take_slice_into(world, Some(step(to, stamp, *first)));
    if reversal.quadrants_left == 0 {
        from.pop();
    }
    Some(reversal)
}
