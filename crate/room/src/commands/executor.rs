//! Carries out commands, for a page and for a bot alike.

use cairn_sync::Now;
use cairn_world::{Bounds, Model, World, WorldPos};

use super::desk::{Desk, Sequel};
use super::{Answer, Command, Reads, Stance};
use crate::timeline::{Timeline, Viewing};
use crate::{EditError, Participant, Sketch, Workshop, typed};

type Outcome<T> = Result<T, EditError>;

/// The code of the commands that are not marked `basic`, such as bulk tools and history.
///
/// Only these pointers lead to it, so a page can leave it out of its first download.
#[derive(Clone, Copy)]
pub struct Advanced {
    carry_out: fn(&mut Desk, Command) -> Outcome<Answer>,
    work: fn(&mut Executor, &mut Participant, Now) -> Outcome<()>,
    place: fn(&mut Workshop, &Model, WorldPos, &mut Participant) -> Outcome<()>,
    rest: fn(&mut Timeline, &mut Participant, Now) -> bool,
    take_changes: fn(&mut Timeline, &World) -> Vec<Bounds>,
}

impl Advanced {
    /// Whatever names this is linked with all of that code.
    pub const CODE: Self = Self {
        carry_out: |desk, command| desk.carry_out(command),
        work: Executor::work_advanced,
        place: |workshop, model, at, me| workshop.begin_placing(model, at, None, me),
        rest: Timeline::rest,
        take_changes: Timeline::take_changes,
    };
}

/// One builder's kit, undo and view of the past, and the command under way.
///
/// [`begin`](Self::begin) a command, then call [`work`](Self::work) until it gives the answer. Each
/// call takes a few milliseconds. Beginning another ends the first where it is.
pub struct Executor {
    workshop: Workshop,
    timeline: Timeline,
    answer: Option<Answer>,
    sequel: Sequel,
    /// If the command has been cancelled: whether it had written anything.
    cancelled: Option<bool>,
    advanced: Option<Advanced>,
}

impl Default for Executor {
    fn default() -> Self {
        Self { advanced: Some(Advanced::CODE), ..Self::basic() }
    }
}

impl Executor {
    /// One that knows only the basic commands, until it [learns](Self::learn) the rest.
    pub fn basic() -> Self {
        let (workshop, timeline, sequel) = Default::default();
        Self { workshop, timeline, answer: None, sequel, cancelled: None, advanced: None }
    }

    /// From now on it knows every command.
    pub fn learn(&mut self, advanced: Advanced) {
        self.advanced = Some(advanced);
    }

    /// Whether it has a command's code.
    pub fn knows(&self, command: &Command) -> bool {
        self.advanced.is_some() || command.is_basic_for(&self.workshop)
    }

    /// What must be here before it can carry out a command.
    pub fn reads(&self, command: &Command) -> Reads {
        match command {
            Command::Undo {} if self.workshop.is_next_step_earlier() => Reads::History,
            _ => command.reads(),
        }
    }

    /// Checks a command that it [knows](Self::knows), and does it or leaves it for [`Self::work`].
    pub fn begin(
        &mut self,
        command: Command,
        me: &mut Participant,
        stance: Stance,
        now: Now,
    ) -> Result<(), EditError> {
        self.stop();
        command.reads().check(me, now)?;
        let Self { workshop, timeline, answer, sequel, advanced, .. } = self;
        let is_basic = command.is_basic_for(workshop);
        let desk = &mut Desk { me, workshop, timeline, sequel, stance, now };
        *answer = Some(match is_basic {
            true => command.carry_out::<true>(desk)?,
            false => (advanced.expect("the host has asked `knows`").carry_out)(desk, command)?,
        });
        Ok(())
    }

    /// As [`Self::begin`], for putting a file's model in the world by its lowest corner.
    pub fn begin_placing(
        &mut self,
        model: &Model,
        at: WorldPos,
        me: &mut Participant,
    ) -> Result<(), EditError> {
        self.stop();
        let advanced = self.advanced.expect("the code that reads files comes with that");
        (advanced.place)(&mut self.workshop, model, at, me)?;
        self.answer = Some(Answer::Done);
        Ok(())
    }

    /// Begins to work out what a typed line would do, in an executor of its own that changes nothing
    /// here or in the room. Its [`work`](Self::work) adds to its [`sketch`](Self::sketch_mut).
    pub fn begin_sketch(
        &self,
        line: &str,
        me: &mut Participant,
        stance: Stance,
        now: Now,
    ) -> Result<Self, EditError> {
        let mut sketcher = Self { workshop: self.workshop.for_sketching(), ..Self::default() };
        sketcher.begin(Command::Run { line: line.into() }, me, stance, now).map(|()| sketcher)
    }

    /// See [`Self::begin_sketch`].
    pub fn sketch_mut(&mut self) -> Option<&mut Sketch> {
        self.workshop.sketch_mut()
    }

    /// Does one slice of the command. That is over once it has answered or failed.
    pub fn work(&mut self, me: &mut Participant, now: Now) -> Result<Option<Answer>, EditError> {
        let advanced = self.advanced;
        let worked = self.workshop.work(me, now);
        let worked = worked.and_then(|()| advanced.map_or(Ok(()), |it| (it.work)(self, me, now)));
        worked.inspect_err(|_| self.stop())?;
        let is_over = self.progress().is_none() && self.sequel.commands.is_empty();
        if let Some(has_written) = self.cancelled.take_if(|_| is_over) {
            has_written.then(|| self.workshop.forget_undone());
            return Err(EditError::Cancelled);
        }
        Ok(self.answer.take_if(|_| is_over))
    }

    /// Has [`Self::work`] take back what the command has written so far, and then fail. An undo, a
    /// redo and a move through the past go on.
    pub fn cancel(&mut self) {
        if self.progress().is_some() && !self.is_seeking() && self.workshop.cancel() {
            self.timeline.stop();
            self.sequel = Sequel::default();
            self.cancelled = Some(self.workshop.progress().is_some());
        }
    }

    /// Does a slice of what no command waits for: marking the log, so that the timeline is quick.
    /// Returns whether there was any.
    pub fn rest(&mut self, me: &mut Participant, now: Now) -> bool {
        self.advanced.is_some_and(|advanced| (advanced.rest)(&mut self.timeline, me, now))
    }

    /// How far the command under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.workshop.progress().or(self.timeline.progress())
    }

    /// The kit and the steps of undo.
    pub fn workshop(&self) -> &Workshop {
        &self.workshop
    }

    /// The same, to change between commands.
    pub fn workshop_mut(&mut self) -> &mut Workshop {
        &mut self.workshop
    }

    /// Whether the builder is shown the present.
    pub fn viewing(&self) -> Viewing {
        self.timeline.viewing()
    }

    /// What the builder sees and walks in.
    pub fn shown<'a>(&'a self, me: &'a Participant) -> &'a World {
        self.timeline.instead().unwrap_or(me.world())
    }

    /// Whether that is between two steps of the past, and not fit to be seen or stood on.
    pub fn is_seeking(&self) -> bool {
        self.timeline.is_seeking()
    }

    /// Boxes in which what is shown has changed since the last call, other than by an edit.
    pub fn take_shown_changes(&mut self, me: &Participant) -> Vec<Bounds> {
        self.advanced.map_or_else(Vec::new, |it| (it.take_changes)(&mut self.timeline, me.world()))
    }

    fn work_advanced(&mut self, me: &mut Participant, now: Now) -> Outcome<()> {
        if !self.workshop.copy_or_mirror(me, self.timeline.instead())? {
            self.answer = Some(Answer::Flag(false));
        }
        self.answer = self.timeline.work(me, &mut self.workshop, now)?.or(self.answer.take());
        if self.progress().is_some() {
            return Ok(());
        }
        let Self { workshop, timeline, sequel, .. } = self;
        if let Some(command) = sequel.commands.pop() {
            Desk { me, workshop, timeline, sequel, stance: Stance::default(), now }
                .carry_out(command)?;
        }
        let is_over = self.progress().is_none() && self.sequel.commands.is_empty();
        if let Some(verb) = self.sequel.typed.take_if(|_| is_over) {
            let places = self.workshop.places_written();
            self.answer = self.answer.take().map(|it| typed::in_words(verb, it, places));
        }
        Ok(())
    }

    fn stop(&mut self) {
        self.workshop.stop();
        self.timeline.stop();
        (self.answer, self.sequel, self.cancelled) = Default::default();
    }
}
