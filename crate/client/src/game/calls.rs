//! Answers calls, one at a time and in order: one that takes many slices holds up the next.

use std::collections::VecDeque;

use cairn_room::commands::{Answer, Command, Executor, Reads, Stance};
use cairn_room::{EditError, NamedPlace, Participant, Viewing, signs};
use cairn_sync::Now;
use cairn_world::{Bounds, Stamp, Voxel, WorldPos};
use glam::IVec3;

use super::Failure;
use super::bench::{Lent, Showing, Workbench};
use super::hand::{self, Wish};
use super::later::{Fetch, ForPanels, Later, MISSING};
use super::sight::Sight;
use super::transfers::{Outcome, Transfers};
use super::walker::Walker;
use crate::actions::Tool;
use crate::messages::{Call, FileCall, Reply, ToolState};
use crate::scene::Scene;
use crate::sound::{Deed, Sound};

/// A selection that is lower than this is taken for a plot, and its claim gets room to build in.
const LOW_CLAIM: i32 = 16;
const CLAIM_ROOM: [IVec3; 2] = [IVec3::new(0, -8, 0), IVec3::new(0, 32, 0)];

const DONE: Stage = Stage::Over(Reply::Answer(Answer::Done));

/// How far a call has come.
enum Stage {
    New(Call),
    /// Until what it reads is here.
    Waiting(Command, Reads),
    Executing,
    Transferring,
    Over(Reply),
    Status,
}

/// What one slice came to.
pub(super) enum Turn {
    /// There is no call, or it is waiting.
    Idle,
    Busy,
    Over(u32, Result<Reply, String>),
    /// This call asks for a report, which only the whole game can make.
    Status(u32),
}

pub(super) struct Calls {
    queue: VecDeque<(u32, Stage)>,
    /// `None` until its code has come.
    bench: Option<Box<dyn Workbench>>,
    held: Voxel,
    executor: Executor,
    transfers: Transfers,
    for_panels: Option<ForPanels>,
    fetch: Fetch,
    /// How the player stood at the call under way, if it is a typed line.
    stance: Option<Stance>,
    /// What it is to get in place of its command's answer.
    reply: Option<Reply>,
    /// The steps of undo that the page has, and whether they may have changed since.
    told_steps: (Vec<Stamp>, bool),
    /// A barred undo or redo that the player has been told of. The next press passes over it.
    barred: Option<Tool>,
    /// What the call under way will sound like, if it changes something. Scripts are silent.
    coming_sound: Option<Sound>,
    sound: Option<Sound>,
}

fn with_room(bounds: Bounds) -> (WorldPos, WorldPos) {
    let roomy = Bounds::new(bounds.min().offset(CLAIM_ROOM[0]), bounds.max().offset(CLAIM_ROOM[1]));
    let bounds =
        if bounds.size().y < LOW_CLAIM { roomy.validate().unwrap_or(bounds) } else { bounds };
    (bounds.min(), bounds.max())
}

impl Calls {
    pub fn new(steps: Vec<Stamp>) -> Self {
        let (queue, transfers, for_panels, fetch) = Default::default();
        let mut executor = Executor::basic();
        executor.workshop_mut().set_earlier_steps(steps.clone());
        Self {
            queue,
            bench: None,
            held: Voxel::AIR,
            executor,
            transfers,
            for_panels,
            fetch,
            stance: None,
            reply: None,
            told_steps: (steps, false),
            barred: None,
            coming_sound: None,
            sound: None,
        }
    }

    pub fn push(&mut self, id: u32, call: Call) {
        self.queue.push_back((id, Stage::New(call)));
    }

    pub fn cancel(&mut self) {
        self.executor.cancel();
        let waiting = self.queue.iter().filter_map(|(_, stage)| match stage {
            Stage::New(Call::File(call)) => call.transfer(),
            _ => None,
        });
        self.transfers.cancel(waiting.collect());
    }

    pub fn executor(&self) -> &Executor {
        &self.executor
    }

    pub fn poll_sound(&mut self) -> Option<Sound> {
        self.sound.take()
    }

    pub fn poll_steps(&mut self) -> Option<Vec<Stamp>> {
        let (told, may_differ) = &mut self.told_steps;
        let steps = std::mem::take(may_differ).then(|| self.executor.workshop().steps());
        steps.filter(|it| it != told).inspect(|it| told.clone_from(it))
    }

    pub fn hold(&mut self, voxel: Voxel) {
        self.held = voxel;
    }

    pub fn invalidate(&mut self, changed: &[Bounds]) {
        self.bench.iter_mut().for_each(|it| it.invalidate(changed));
    }

    pub fn handle_remesh(&mut self) {
        self.bench.iter_mut().for_each(|it| it.handle_remesh());
    }

    pub fn handle_kept(&mut self, clipboard: &[u8]) {
        let kit = self.executor.workshop_mut().kit_mut();
        self.bench.iter_mut().for_each(|it| it.handle_kept(clipboard, kit));
    }

    pub fn sketch(
        &mut self,
        me: &mut Participant,
        walker: &mut Walker,
        scenes: &mut Vec<Scene>,
        now: Now,
    ) -> bool {
        let lent = Lent { me, executor: &mut self.executor, walker, held: self.held, now };
        self.bench.as_mut().is_some_and(|it| it.work(lent, scenes))
    }

    pub fn rest(&mut self, me: &mut Participant, now: Now) -> bool {
        self.executor.rest(me, now)
    }

    pub fn take_shown_changes(&mut self, me: &Participant) -> Vec<Bounds> {
        self.executor.take_shown_changes(me)
    }

    pub fn poll_conversion(&mut self) -> Option<Vec<u8>> {
        self.transfers.poll_conversion()
    }

    pub fn handle_converting(&mut self, part: f32) {
        self.transfers.handle_converting(part);
    }

    pub fn handle_converted(&mut self, outcome: Result<Vec<u8>, String>) {
        self.transfers.handle_converted(outcome);
    }

    pub fn prefetch(&mut self) {
        self.fetch.ask();
    }

    pub fn poll_fetch(&mut self, now: Now) -> bool {
        self.fetch.poll(now)
    }

    pub fn handle_fetched(&mut self, code: Option<Later>) {
        if let Some(Later { commands, files, for_panels, bench, scribe, .. }) = code {
            self.bench.get_or_insert_with(bench);
            scribe.inspect(|&it| self.executor.workshop_mut().kit_mut().set_scribe(it));
            self.executor.learn(commands);
            self.transfers.learn(files);
            self.for_panels = Some(for_panels);
        }
        self.fetch.handle_end(self.lacks_code());
    }

    pub fn tools(&self, sight: &Sight) -> (ToolState, Showing) {
        let kit = self.executor.workshop().kit();
        let mut showing =
            self.bench.as_ref().map(|it| it.showing(sight, kit, self.held)).unwrap_or_default();
        let tools = ToolState {
            selection: hand::shown_selection(sight, kit),
            is_selection_open: matches!(kit.corners(), [Some(_), None]),
            held: showing.held.take(),
            frame: showing.frame,
            mask: kit.mask().map(|it| it.1.clone()),
            clipboard: showing.clipboard,
            is_mirrored: kit.mirror().is_some(),
            progress: self.executor.progress().or(self.transfers.progress()),
            is_building: self.executor.progress().is_some(),
        };
        (tools, showing)
    }

    pub fn work(&mut self, me: &mut Participant, walker: &mut Walker, now: Now) -> Turn {
        let lacks_code = self.lacks_code();
        let is_ready = |(_, stage): &mut (u32, Stage)| match stage {
            _ if lacks_code => !self.fetch.wait(now),
            Stage::New(Call::File(FileCall::ExportWorld(_)) | Call::Posts(_)) => {
                Reads::History.is_here(me, now)
            }
            Stage::New(Call::File(_)) if me.peer.arrival(now).is_loading() => false,
            Stage::Waiting(_, reads) => reads.is_here(me, now),
            _ => !self.transfers.is_waiting(),
        };
        let Some((id, stage)) = self.queue.pop_front_if(is_ready) else { return Turn::Idle };
        let outcome =
            if lacks_code { Err(MISSING.into()) } else { self.advance(stage, me, walker, now) };
        walker.hover(self.executor.viewing() != Viewing::Now);
        self.told_steps.1 = true;
        match outcome {
            Ok(Stage::Status) => Turn::Status(id),
            Ok(Stage::Over(reply)) => {
                let reply = match (reply, self.end(true)) {
                    (
                        Reply::Answer(Answer::Done | Answer::Flag(true) | Answer::Text(_)),
                        Some(false),
                    ) => Reply::Unchanged,
                    (reply, _) => reply,
                };
                let is_done =
                    !matches!(reply, Reply::Unchanged | Reply::Answer(Answer::Flag(false)));
                self.sound = self.coming_sound.take().filter(|_| is_done).or(self.sound);
                Turn::Over(id, Ok(self.reply.take().unwrap_or(reply)))
            }
            Ok(stage) => {
                self.queue.push_front((id, stage));
                Turn::Busy
            }
            Err(cause) => {
                (self.coming_sound, self.reply) = (None, None);
                self.end(false);
                Turn::Over(id, Err(cause.to_string()))
            }
        }
    }

    /// Gives whether the call has shown, if that was watched.
    fn end(&mut self, is_done: bool) -> Option<bool> {
        let workshop = self.executor.workshop_mut();
        self.bench.iter_mut().for_each(|it| it.handle_end(is_done, workshop));
        self.stance = None;
        workshop.watch_effect(false)
    }

    /// Whether the oldest call needs code that has not come.
    fn lacks_code(&self) -> bool {
        match self.queue.front() {
            Some((_, Stage::Waiting(command, _))) => !self.executor.knows(command),
            Some((_, Stage::New(Call::File(call)))) => !self.transfers.knows(call),
            Some((_, Stage::New(call))) if call.is_for_panels() => self.for_panels.is_none(),
            _ => false,
        }
    }

    /// A small call goes through all its stages at once.
    fn advance(
        &mut self,
        mut stage: Stage,
        me: &mut Participant,
        walker: &mut Walker,
        now: Now,
    ) -> Result<Stage, Failure> {
        if let Stage::New(call) = stage {
            stage = self.interpret(call, me, walker, now)?;
        }
        stage = match stage {
            Stage::Waiting(command, reads)
                if self.executor.knows(&command) && reads.is_here(me, now) =>
            {
                self.executor.begin(command, me, self.stance.unwrap_or(walker.stance()), now)?;
                Stage::Executing
            }
            Stage::Transferring => self.transfer(me)?,
            other => other,
        };
        if let Stage::Executing = stage
            && let Some(answer) = self.executor.work(me, now)?
        {
            if let Answer::Move(feet, look) = answer {
                walker.go_to(feet.into(), look, me.world());
            }
            stage = Stage::Over(Reply::Answer(answer));
        }
        Ok(stage)
    }

    fn interpret(
        &mut self,
        call: Call,
        me: &mut Participant,
        walker: &mut Walker,
        now: Now,
    ) -> Result<Stage, Failure> {
        self.check_present(call.builds_by_hand())?;
        if let Call::Click(..) | Call::Tool(..) | Call::Bench(_, Some(_)) = call {
            walker.settle();
        }
        if let Call::Tool(tool @ (Tool::Undo | Tool::Redo), ..) = call {
            self.check_reversal(tool, me)?;
        }
        // What is aimed at there is only the ground under the world that has yet to come.
        if let Call::Click(_, look) = call
            && let Some(at) = Sight::new(walker, self.executor.shown(me)).toward(look).target()
            && me.peer.arrival(now).lacks(Bounds::point(at))
        {
            return Err(EditError::NotArrived.into());
        }
        if let (Call::Click(..) | Call::Tool(..) | Call::Bench(..), Some(bench)) =
            (&call, &mut self.bench)
            && let Some(wish) = bench.answer(
                &call,
                Lent { me, executor: &mut self.executor, walker, held: self.held, now },
            )?
        {
            return self.grant(wish, me);
        }
        let (shown, kit) = (self.executor.shown(me), self.executor.workshop().kit());
        let (sight, selection) = (Sight::new(walker, shown), kit.selection());
        let is_watched = matches!(call, Call::RestoreSelection(_))
            || matches!(call, Call::Tool(tool, ..) if tool.builds());
        let wish = match call {
            Call::Run(command @ Command::Run { .. }) => {
                self.stance = Some(sight.stance(self.held));
                Wish::Run(command)
            }
            Call::Run(command) => Wish::Run(command),
            Call::Glance(command) => return Ok(Stage::Waiting(command, Reads::Nothing)),
            Call::Click(click, look) => {
                let wish = hand::click(click, &sight.toward(look), kit)?;
                self.coming_sound = wish.command().and_then(|it| Sound::of_click(it, me.world()));
                wish
            }
            Call::Tool(tool, held, look) => {
                let deed = if tool == Tool::Redo { Deed::Place } else { Deed::Break };
                self.coming_sound = tool.builds().then_some(Sound(deed, held));
                hand::use_tool(tool, &sight.toward(look), kit)?
            }
            Call::Bench(..) => unreachable!("the bench has come, and answers all of these"),
            Call::ClaimSelection(needs_room) => {
                let bounds = selection?;
                let (from, to) =
                    if needs_room { with_room(bounds) } else { (bounds.min(), bounds.max()) };
                Wish::Run(Command::Claim { from, to })
            }
            Call::RestoreSelection(step) => Wish::Run(selection.map(|it| Command::Restore {
                from: it.min(),
                to: it.max(),
                step,
            })?),
            Call::LookAt(bounds) => {
                walker.look_at(bounds, shown, me.world());
                Wish::Nothing
            }
            Call::Rename(name, None) => me.rename(&name, now).map(|()| Wish::Nothing)?,
            Call::Rename(name, Some(unix_ms)) => {
                me.rename_as_of(&name, unix_ms, now).map(|()| Wish::Nothing)?
            }
            Call::PutPlace(place) => {
                let place = NamedPlace { name: place.name, feet: place.position, look: place.look };
                me.save_place(place, now).map(|()| Wish::Nothing)?
            }
            Call::SetMoved(has_moved) => me.set_moved(has_moved, now).map(|()| Wish::Nothing)?,
            Call::BlameTarget
            | Call::Post(_)
            | Call::Posts(_)
            | Call::Map(_)
            | Call::Unknown(_) => {
                let answer = self.for_panels.expect("`lacks_code` has been asked");
                return answer(call, &self.executor, walker, me, now).map(Stage::Over);
            }
            Call::Status => return Ok(Stage::Status),
            Call::File(call) => {
                return self
                    .transfers
                    .begin(call, selection.ok(), me, now)
                    .map(|()| Stage::Transferring);
            }
        };
        self.executor.workshop_mut().watch_effect(is_watched);
        self.grant(wish, me)
    }

    /// What is built would land in the present, unseen.
    fn check_present(&self, builds: bool) -> Result<(), Failure> {
        match builds && self.executor.viewing() != Viewing::Now {
            true => Err("this is not the present: go back to now to build".into()),
            false => Ok(()),
        }
    }

    fn grant(&mut self, wish: Wish, me: &Participant) -> Result<Stage, Failure> {
        Ok(match wish {
            Wish::Run(command) => {
                let reads = self.executor.reads(&command);
                Stage::Waiting(command, reads)
            }
            Wish::Type { line, stance, builds } => {
                self.check_present(builds)?;
                self.executor.workshop_mut().watch_effect(builds);
                self.coming_sound = stance.held.filter(|_| builds).map(|it| Sound(Deed::Place, it));
                self.stance = Some(stance);
                Stage::Waiting(Command::Run { line }, Reads::Nothing)
            }
            Wish::Mark(corners) => {
                self.executor.workshop_mut().kit_mut().set_corners(corners).map(|()| DONE)?
            }
            Wish::Reply(reply) => Stage::Over(reply),
            Wish::Then(wish, reply) => {
                self.reply = Some(reply);
                self.grant(*wish, me)?
            }
            Wish::Inscribe(at) => {
                let text = signs::text_at(me.peer.document(), me.world(), at);
                Stage::Over(Reply::Sign(at, text.unwrap_or_default()))
            }
            Wish::Nothing => DONE,
        })
    }

    fn check_reversal(&mut self, tool: Tool, me: &Participant) -> Result<(), String> {
        let owner = self.executor.workshop().barring_reversal(tool == Tool::Undo, me);
        let Some(owner) = owner.filter(|_| self.barred.take() != Some(tool)) else {
            self.barred = None;
            return Ok(());
        };
        self.barred = Some(tool);
        Err(format!("that step is all within a claim of {owner}: press again to pass over it"))
    }

    /// With a place, a file's voxels go there. Without, a model is held up for the player to place.
    fn transfer(&mut self, me: &mut Participant) -> Result<Stage, Failure> {
        Ok(match self.transfers.work(&mut me.peer)? {
            None => Stage::Transferring,
            Some(Outcome::Reply(reply)) => Stage::Over(reply),
            Some(Outcome::Model(model, Some(at))) => {
                self.executor.begin_placing(&model, at, me).map(|()| Stage::Executing)?
            }
            Some(Outcome::Model(model, None)) if model.is_empty() => {
                return Err("the file holds no voxels".into());
            }
            Some(Outcome::Model(model, None)) => {
                me.peer.writer()?;
                self.executor.workshop_mut().kit_mut().set_clipboard(model.into());
                self.bench.iter_mut().for_each(|it| it.hold_paste());
                DONE
            }
        })
    }
}
