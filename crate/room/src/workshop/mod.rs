//! Carries out actions. A large one goes a slice at a time, so that nobody freezes.

mod task;
mod texts;

use cairn_sync::Now;
use cairn_tools::{Job, Mirroring, UndoStack};
use cairn_world::{Axis, Bounds, Copying, Edit, Growth, Model, Stamp, Voxel, World, WorldPos};

use self::task::{Rehearsal, Task, Work};
use self::texts::Texts;
use crate::{EditError, Participant, signs};

/// One builder's clipboard, mirror and undo.
///
/// Begin an action, then call [`work`](Self::work) for as long as there is
/// [`progress`](Self::progress). Each that writes is one step of undo.
#[derive(Default)]
pub struct Workshop {
    clipboard: Option<Model>,
    clipboard_version: u64,
    mirror: Option<(Axis, i32)>,
    task: Option<Task>,
    texts: Texts,
    history: UndoStack,
    /// The action under way, once it has written something.
    written: Option<Stamp>,
    /// While that is being watched: whether any write has shown.
    has_shown: Option<bool>,
}

impl Workshop {
    /// What a paste would place.
    pub fn clipboard(&self) -> Result<&Model, EditError> {
        self.clipboard.as_ref().ok_or(EditError::NoClipboard)
    }

    /// The same, to turn or flip.
    pub fn clipboard_mut(&mut self) -> Result<&mut Model, EditError> {
        self.clipboard_version += 1;
        self.clipboard.as_mut().ok_or(EditError::NoClipboard)
    }

    /// Replaces it.
    pub fn set_clipboard(&mut self, model: Model) {
        (self.clipboard, self.clipboard_version) = (Some(model), self.clipboard_version + 1);
    }

    /// It changes whenever the clipboard does.
    pub fn clipboard_version(&self) -> u64 {
        self.clipboard_version
    }

    /// The axis across the mirror, and the coordinate of the voxels that it runs through.
    pub fn mirror(&self) -> Option<(Axis, i32)> {
        self.mirror
    }

    /// Mirrors later actions, or stops doing so.
    pub fn set_mirror(&mut self, mirror: Option<(Axis, i32)>) -> Result<(), EditError> {
        if let Some((axis, at)) = mirror {
            WorldPos::from(axis.unit() * at).validate()?;
        }
        self.mirror = mirror;
        Ok(())
    }

    /// Begins to make these edits.
    pub fn begin_edits(&mut self, edits: Vec<Edit>, me: &mut Participant) -> Result<(), EditError> {
        self.start(Work::edits(edits), self.mirror, me)
    }

    /// Begins a tool that reads the world as it goes.
    pub fn begin_job(&mut self, job: Job, me: &mut Participant) -> Result<(), EditError> {
        self.start(Work::Job(Box::new(job)), self.mirror, me)
    }

    /// Begins to place a model by its lowest corner.
    pub fn begin_placing(
        &mut self,
        model: &Model,
        at: WorldPos,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        let job = cairn_tools::placing(model, at, me.world().ground())?;
        self.begin_lettered(
            job,
            Texts::new(model.texts().map(|(step, text)| (at.offset(step), text)))?,
            me,
        )
    }

    /// Begins to repeat a box along an axis.
    pub fn begin_stack(
        &mut self,
        bounds: Bounds,
        axis: Axis,
        count: i32,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        let job = cairn_tools::stack(bounds, axis, count)?;
        let (texts, step) = (
            signs::within(me.peer.document(), me.world(), bounds),
            axis.unit() * bounds.size() * count.signum(),
        );
        let copies = texts
            .iter()
            .flat_map(|(at, text)| (1..=count.abs()).map(move |n| (at.offset(step * n), &**text)));
        self.begin_lettered(job, Texts::new(copies)?, me)
    }

    /// Begins to change what a sign says, whatever the mirror.
    pub fn begin_inscribing(
        &mut self,
        at: WorldPos,
        text: &str,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        let (text, old) =
            (signs::checked(text)?, signs::text_at(me.peer.document(), me.world(), at.validate()?));
        if text != old.ok_or(EditError::NoSign)? {
            self.start(Work::edits(vec![Edit::set(at, me.world().get(at))]), None, me)?;
            self.texts = Texts::new([(at, &*text)].into_iter())?;
        }
        Ok(())
    }

    /// As [`Self::begin_job`], whatever the mirror.
    pub fn begin_unmirrored(&mut self, job: Job, me: &mut Participant) -> Result<(), EditError> {
        self.start(Work::Job(Box::new(job)), None, me)
    }

    /// Begins to put what a box shows on the clipboard.
    pub fn begin_copy(&mut self, bounds: Bounds) -> Result<(), EditError> {
        self.task = Some(Task::Copying(Copying::new(bounds)?, None));
        Ok(())
    }

    /// The same, and then to empty the box.
    pub fn begin_cut(&mut self, bounds: Bounds) -> Result<(), EditError> {
        self.task = Some(Task::Copying(Copying::new(bounds)?, Some(bounds)));
        Ok(())
    }

    /// Returns `false` if there is nothing to undo.
    pub fn begin_undo(&mut self, me: &Participant) -> Result<bool, EditError> {
        self.begin_reversal(true, self.history.undo_count(), me)
    }

    /// Returns `false` if there is nothing to redo.
    pub fn begin_redo(&mut self, me: &Participant) -> Result<bool, EditError> {
        self.begin_reversal(false, self.history.redo_count(), me)
    }

    /// Who owns the claim that the next undo, or else redo, lies wholly within.
    pub fn barring_reversal(&self, is_undo: bool, me: &Participant) -> Option<String> {
        me.barring(self.history.next(is_undo)?.places())
    }

    /// Starts or stops watching whether writes change how the world looks, which takes a read of
    /// it. Gives what was found so far.
    pub fn watch_effect(&mut self, is_on: bool) -> Option<bool> {
        std::mem::replace(&mut self.has_shown, is_on.then_some(false))
    }

    /// Ends the action under way where it is.
    pub fn stop(&mut self) {
        (self.task, self.texts, self.written) = Default::default();
    }

    /// Ends the action under way, and begins to take back what it has written. Returns `false` for
    /// an undo or a redo, which goes on.
    pub fn cancel(&mut self) -> bool {
        if let Some(Task::Applying { work: Work::Reversal { .. }, .. }) = self.task {
            return false;
        }
        let has_written = self.written.is_some_and(|action| self.history.is_last(action));
        self.stop();
        let work = Work::Reversal { is_undo: true, total: None };
        self.task = has_written.then_some(Task::Applying { work, stamp: None, progress: 0.0 });
        true
    }

    /// Half an action is not worth redoing.
    pub(crate) fn forget_undone(&mut self) {
        self.history.forget_undone();
    }

    /// How far the action under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.task.as_ref().map(|task| match task {
            Task::Copying(copying, _) => copying.progress(),
            Task::Rehearsing(_) | Task::Mirroring(_) => 0.0,
            Task::Applying { progress, .. } => *progress,
            Task::Inscribing => 1.0,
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
        self.copy_or_mirror(me, shown)?;
        self.build(me, now)
    }

    /// The part of [`Self::work`] that no basic command needs.
    pub(crate) fn copy_or_mirror(
        &mut self,
        me: &mut Participant,
        shown: Option<&World>,
    ) -> Result<(), EditError> {
        match self.task.take() {
            Some(Task::Copying(mut copying, cut)) => {
                match copying.work(shown.unwrap_or(me.world())) {
                    None => self.task = Some(Task::Copying(copying, cut)),
                    Some(copy) => {
                        let world = shown.unwrap_or(me.world());
                        self.set_clipboard(signs::lettered(copy, me.peer.document(), world));
                        if let Some(bounds) = cut {
                            self.begin_edits(Edit::fill(bounds, Voxel::AIR)?, me)?;
                        }
                    }
                }
            }
            Some(Task::Mirroring(mut mirroring)) => match mirroring.work()? {
                None => self.task = Some(Task::Mirroring(mirroring)),
                Some(edits) => self.start(Work::edits(edits), None, me)?,
            },
            other => self.task = other,
        }
        Ok(())
    }

    /// The rest of it.
    pub(crate) fn build(&mut self, me: &mut Participant, now: Now) -> Result<(), EditError> {
        if self.task.as_ref().is_some_and(|task| task.waits_for_store(me.peer.arrival(now))) {
            return Ok(());
        }
        match self.task.take() {
            // The action that they were for has failed.
            None => self.texts = Texts::default(),
            other @ Some(Task::Copying(..) | Task::Mirroring(_)) => self.task = other,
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
            Some(Task::Applying { mut work, stamp, .. }) => {
                let stamp = stamp.map_or_else(|| me.peer.begin_action(now), Ok)?;
                let (edits, left) = work.slice(me.world(), &mut self.history, stamp);
                if let Work::Reversal { .. } = work {
                    // Refused, a step would block all earlier ones for as long as the claim stands.
                    let bars = me.bars();
                    let edits: Vec<_> =
                        edits.into_iter().flat_map(|edit| bars.spare(edit)).collect();
                    self.note_effect(&edits, me.world());
                    me.write(stamp, edits, |_, _, _| {}, now)?;
                } else {
                    me.check_claims(&edits)?;
                    self.write(me, stamp, edits, now)?;
                }
                let (stamp, progress) = (Some(stamp), 1.0 - left);
                self.task = (left > 0.0).then_some(Task::Applying { work, stamp, progress });
            }
            Some(Task::Inscribing) => self.texts.write_some(me, now)?,
        }
        if self.task.is_none() && !self.texts.is_empty() {
            self.task = Some(Task::Inscribing);
        }
        Ok(())
    }

    /// Applies a slice of an action that no claim bars, and that cannot make the world too large.
    /// It is noted for undo.
    pub fn write(
        &mut self,
        me: &mut Participant,
        stamp: Stamp,
        edits: Vec<Edit>,
        now: Now,
    ) -> Result<(), EditError> {
        // A slice that is refused must leave no step behind.
        edits.iter().try_for_each(Edit::validate)?;
        self.note_effect(&edits, me.world());
        self.written = Some(stamp);
        let note = |world: &World, part: Stamp, edit: &Edit| {
            self.history.record_part(world, stamp, part, std::slice::from_ref(edit));
        };
        me.write(stamp, edits, note, now)
    }

    fn begin_lettered(
        &mut self,
        job: Job,
        texts: Texts,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        self.begin_job(job, me)?;
        self.texts = self.mirror.into_iter().fold(texts, Texts::mirrored);
        Ok(())
    }

    fn note_effect(&mut self, edits: &[Edit], world: &World) {
        if self.has_shown == Some(false) {
            self.has_shown = Some(edits.iter().any(|edit| world.would_show(edit)));
        }
    }

    fn begin_reversal(
        &mut self,
        is_undo: bool,
        steps: usize,
        me: &Participant,
    ) -> Result<bool, EditError> {
        if steps > 0 {
            self.apply(Work::Reversal { is_undo, total: None }, me)?;
        }
        Ok(steps > 0)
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
