//! Carries out actions. A large one goes a slice at a time, so that nobody freezes.

mod clipboard;
mod kit;
mod steps;
mod task;
mod texts;

use std::collections::BTreeSet;

use cairn_sync::Now;
use cairn_tools::{Job, Mirroring, Restoration};
use cairn_world::{Axis, Bounds, Copying, Edit, Growth, Model, Stamp, Transform, World, WorldPos};

pub use self::clipboard::Clipboard;
pub use self::kit::{Kit, Scribe};
use self::steps::Steps;
use self::task::{Copy, Rehearsal, Task, Work};
pub(crate) use self::texts::Texts;
use crate::{EditError, Participant, signs};

/// One builder's [`Kit`] and undo, and the action under way.
///
/// Begin an action, then call [`work`](Self::work) for as long as there is
/// [`progress`](Self::progress). Each that writes is one step of undo.
#[derive(Default)]
pub struct Workshop {
    kit: Kit,
    task: Option<Task>,
    texts: Texts,
    steps: Steps,
    /// Once the action under way has written something: its step, and at how many places.
    written: Option<(Stamp, u64)>,
    /// While that is being watched: whether any write has shown.
    has_shown: Option<bool>,
    /// In a workshop that only sketches.
    sketch: Option<Sketch>,
}

/// What an action would do.
#[derive(Default)]
pub struct Sketch {
    /// Its edits, as far as they have been worked out since the last were taken.
    pub edits: Vec<Edit>,
    /// Why it would be refused all the same.
    pub refusal: Option<EditError>,
}

impl Workshop {
    /// One with the same kit, whose actions change nothing, and go into a [`Sketch`]. It works them
    /// out by the same steps, so that is just what this one would do.
    pub(crate) fn for_sketching(&self) -> Self {
        Self { kit: self.kit.clone(), sketch: Some(Sketch::default()), ..Self::default() }
    }

    pub(crate) fn sketch_mut(&mut self) -> Option<&mut Sketch> {
        self.sketch.as_mut()
    }

    /// What the builder has at hand.
    pub fn kit(&self) -> &Kit {
        &self.kit
    }

    /// The same, to change.
    pub fn kit_mut(&mut self) -> &mut Kit {
        &mut self.kit
    }

    /// Begins to make these edits, and their image if there is a mirror.
    pub fn begin_edits(&mut self, edits: Vec<Edit>, me: &mut Participant) -> Result<(), EditError> {
        self.start(Work::edits(edits), self.kit.mirror(), me)
    }

    /// Begins a tool, with the mask and the mirror. `texts` are for the signs that it puts up.
    pub(crate) fn begin_job(
        &mut self,
        job: Job,
        texts: Texts,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        let job = if let Some((mask, _)) = self.kit.mask() { job.masked(mask) } else { job };
        self.start(Work::Job(Box::new(job)), self.kit.mirror(), me)?;
        self.texts = self.kit.mirror().into_iter().fold(texts, Texts::mirrored);
        Ok(())
    }

    /// The same without either, for what takes things away or brings them back.
    pub(crate) fn begin_bare(
        &mut self,
        job: Job,
        texts: Texts,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        self.start(Work::Job(Box::new(job)), None, me)?;
        self.texts = texts;
        Ok(())
    }

    /// Begins to place a model by its lowest corner. The rest of a `frame` around it is emptied.
    pub(crate) fn begin_placing(
        &mut self,
        model: &Model,
        at: WorldPos,
        frame: Option<Bounds>,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        let job = match frame {
            Some(frame) => cairn_tools::placing_with_air(model, at, frame)?,
            None => cairn_tools::placing(model, at, me.world().ground())?,
        };
        self.begin_job(
            job,
            Texts::new(model.texts().map(|(step, text)| (at.offset(step), text)))?,
            me,
        )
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

    /// Begins to put what is in a box on the clipboard, for a player at `anchor`, and `then` to empty it.
    pub(crate) fn begin_copy(
        &mut self,
        bounds: Bounds,
        has_ground: bool,
        anchor: WorldPos,
        then: Option<Job>,
    ) -> Result<(), EditError> {
        let copying = Some(Copying::new(bounds)?).filter(|_| has_ground);
        self.task = Some(Task::Copying(Box::new(Copy { bounds, copying, anchor, then })));
        Ok(())
    }

    /// Returns `false` if there is nothing to undo, or only [an earlier step](Self::is_next_step_earlier).
    pub fn begin_undo(&mut self, me: &Participant) -> Result<bool, EditError> {
        self.begin_reversal(true, self.steps.stack.undo_count(), me)
    }

    /// Returns `false` if there is nothing to redo.
    pub fn begin_redo(&mut self, me: &Participant) -> Result<bool, EditError> {
        self.begin_reversal(false, self.steps.stack.redo_count(), me)
    }

    /// Joins the actions from now on into one step of undo, or stops doing so.
    pub fn set_grouping(&mut self, is_on: bool) {
        self.steps.set_grouping(is_on);
    }

    /// The latest steps of undo, for [`Self::set_earlier_steps`] in a later run.
    pub fn steps(&self) -> Vec<Stamp> {
        self.steps.all()
    }

    /// Lets undo go on through the steps of an earlier run, once there is none left of this one.
    pub fn set_earlier_steps(&mut self, steps: Vec<Stamp>) {
        self.steps.set_earlier(steps);
    }

    /// Whether the next undo is of one of those, which takes the history.
    pub fn is_next_step_earlier(&self) -> bool {
        self.steps.is_next_earlier()
    }

    /// That step, and its actions.
    pub(crate) fn earlier_step(&self, me: &Participant) -> Option<(Stamp, BTreeSet<Stamp>)> {
        self.steps.next_earlier(&me.peer)
    }

    /// Begins to undo it, now that what it overwrote has been found.
    pub(crate) fn begin_earlier_undo(
        &mut self,
        step: Stamp,
        found: Restoration,
        me: &Participant,
    ) -> Result<(), EditError> {
        self.steps.take_earlier();
        self.steps.stack.put_first(step, found);
        self.begin_undo(me).map(drop)
    }

    /// Who owns the claim that the next undo, or else redo, lies wholly within.
    pub fn barring_reversal(&self, is_undo: bool, me: &Participant) -> Option<String> {
        me.barring(self.steps.stack.next(is_undo)?.places())
    }

    /// Starts or stops watching whether writes change how the world looks, which takes a read of
    /// it. Gives what was found so far.
    pub fn watch_effect(&mut self, is_on: bool) -> Option<bool> {
        std::mem::replace(&mut self.has_shown, is_on.then_some(false))
    }

    /// At how many places the action has written, if it has begun to.
    pub(crate) fn places_written(&self) -> Option<u64> {
        self.written.map(|(_, count)| count)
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
        let has_written = self.written.is_some_and(|(step, _)| self.steps.stack.is_last(step));
        self.stop();
        self.steps.set_grouping(false);
        let work = Work::Reversal { is_undo: true, total: None };
        self.task = has_written.then_some(Task::Applying { work, stamp: None, progress: 0.0 });
        true
    }

    /// Half an action is not worth redoing.
    pub(crate) fn forget_undone(&mut self) {
        self.steps.stack.forget_undone();
    }

    /// How far the action under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.task.as_ref().map(|task| match task {
            Task::Copying(copy) => copy.copying.as_ref().map_or(0.0, Copying::progress),
            Task::Rehearsing(_) | Task::Mirroring(_) => 0.0,
            Task::Applying { progress, .. } => *progress,
            Task::Inscribing => 1.0,
        })
    }

    /// The slices that no basic command needs. A copy reads `shown`, if the builder is looking at some
    /// other world than the present. Returns `false` if one has found nothing.
    pub(crate) fn copy_or_mirror(
        &mut self,
        me: &mut Participant,
        shown: Option<&World>,
    ) -> Result<bool, EditError> {
        match self.task.take() {
            Some(Task::Copying(mut copy)) => {
                let world = shown.unwrap_or(me.world());
                let model = match &mut copy.copying {
                    Some(copying) => copying.work(world),
                    None if cairn_tools::has_cellar(world, copy.bounds) => {
                        Some(Model::built(world, Some(copy.bounds)).clearing_ground())
                    }
                    None => Some(Model::built(world, Some(copy.bounds))),
                };
                match model.map(|it| signs::lettered(it, me.peer.document(), world)) {
                    None => self.task = Some(Task::Copying(copy)),
                    Some(model) if model.is_empty() => return Ok(false),
                    Some(model) => {
                        let frame = copy.copying.is_some().then_some(copy.bounds);
                        self.kit.set_clipboard(Clipboard::new(model, copy.anchor, frame));
                        copy.then
                            .map(|job| self.begin_bare(job, Texts::default(), me))
                            .transpose()?;
                    }
                }
            }
            Some(Task::Mirroring(mut mirroring)) => match mirroring.work()? {
                None => self.task = Some(Task::Mirroring(mirroring)),
                Some(edits) => self.start(Work::edits(edits), None, me)?,
            },
            other => self.task = other,
        }
        Ok(true)
    }

    /// Whether the action under way can do nothing until more of the world has arrived.
    pub fn is_waiting(&self, me: &Participant, now: Now) -> bool {
        self.task.as_ref().is_some_and(|it| it.waits_for(me.peer.arrival(now)) == Ok(true))
    }

    /// Does one slice of the rest of the action under way. That is over once it has ended or failed.
    pub fn work(&mut self, me: &mut Participant, now: Now) -> Result<(), EditError> {
        let task = self.task.take();
        if task.as_ref().map(|it| it.waits_for(me.peer.arrival(now))).transpose()? == Some(true) {
            self.task = task;
            return Ok(());
        }
        match task {
            // The action that they were for has failed.
            None => self.texts = Texts::default(),
            other @ Some(Task::Copying(_) | Task::Mirroring(_)) => self.task = other,
            Some(Task::Rehearsing(rehearsal)) => self.rehearse(rehearsal, me)?,
            Some(Task::Applying { mut work, stamp, .. }) => {
                let stamp = stamp.map_or_else(|| me.peer.begin_action(now), Ok)?;
                let (edits, left) = work.slice(me.world(), &mut self.steps.stack, stamp);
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
        if self.task.is_none() && !self.texts.is_empty() && self.sketch.is_none() {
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
        let (step, places) = (self.steps.of(stamp), edits.iter().map(Edit::places).sum::<u64>());
        self.written = Some((step, self.places_written().unwrap_or(0) + places));
        me.write(stamp, edits, |world, part, edit| self.steps.record(world, step, part, edit), now)
    }

    fn rehearse(
        &mut self,
        mut rehearsal: Box<Rehearsal>,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        let Rehearsal { work, edits, mirror, image, own, growth } = &mut *rehearsal;
        let (slice, left) = work.slice(me.world(), &mut self.steps.stack, Stamp::NEVER);
        if let Some(growth) = growth {
            slice.iter().for_each(|edit| growth.add(edit, me.world()));
        }
        // A mirrored action comes here again, whole.
        match (&mut self.sketch, mirror.is_some()) {
            (_, true) => edits.extend(slice),
            (Some(sketch), false) => {
                sketch.refusal = sketch.refusal.take().or(me.check_claims(&slice).err());
                sketch.edits.extend(slice);
            }
            (None, false) => me.check_claims(&slice).map(|()| edits.extend(slice))?,
        }
        match *mirror {
            _ if left > 0.0 => self.task = Some(Task::Rehearsing(rehearsal)),
            Some(_) if let Some(image) = image.take() => {
                (*work, *own) = (Work::Job(Box::new(image)), Some(std::mem::take(edits)));
                self.task = Some(Task::Rehearsing(rehearsal));
            }
            Some((axis, at)) => {
                let (edits, sources) = match rehearsal.own {
                    Some(own) => (own, Some(rehearsal.edits)),
                    None => (rehearsal.edits, None),
                };
                self.task = Some(Task::Mirroring(Box::new(Mirroring::new(
                    edits,
                    sources,
                    axis,
                    2 * at + 1,
                )?)));
            }
            None if self.sketch.is_some() => {}
            None => {
                growth.map(|growth| me.peer.check_growth(growth)).transpose()?;
                self.apply(Work::edits(rehearsal.edits), me)?;
            }
        }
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
        self.steps.set_grouping(false);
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
        let job = if let Work::Job(job) = &work { Some(&**job) } else { None };
        let surely_fits = self.sketch.is_some() || me.peer.surely_fits(work.growth_at_most());
        // While a world arrives, a job's edits must be known first, to wait for where they go.
        let needs_rehearsal = |job: &Job| job.looks_around() || !me.peer.is_complete();
        let is_plain =
            mirror.is_none() && self.sketch.is_none() && !job.is_some_and(needs_rehearsal);
        if is_plain && surely_fits && me.bars().closed().next().is_none() {
            return self.apply(work, me);
        }
        let image = job
            .zip(mirror)
            .and_then(|(job, (axis, at))| job.in_mirror(Transform::reflection(axis, 2 * at + 1)));
        let growth = (mirror.is_none() && !surely_fits).then(Growth::default);
        let rehearsal = Rehearsal { work, edits: Vec::new(), mirror, image, own: None, growth };
        self.task = Some(Task::Rehearsing(Box::new(rehearsal)));
        Ok(())
    }

    fn apply(&mut self, work: Work, me: &Participant) -> Result<(), EditError> {
        me.peer.writer()?;
        self.task = Some(Task::Applying { work, stamp: None, progress: 0.0 });
        Ok(())
    }
}
