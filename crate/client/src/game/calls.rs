//! Answers calls, one at a time and in order: one that takes many slices holds up the next.

use std::collections::VecDeque;

use cairn_room::commands::{Answer, Command, Executor, Reads};
use cairn_room::{EditError, NamedPlace, Participant, Viewing, signs};
use cairn_sync::Now;
use cairn_world::{Bounds, WorldPos};
use glam::IVec3;

use super::Failure;
use super::hand::{Hand, Wish};
use super::later::{Fetch, ForPanels, Later, MISSING};
use super::sight::Sight;
use super::transfers::{Outcome, Transfers};
use super::walker::Walker;
use crate::actions::Tool;
use crate::messages::{Call, FileCall, Reply, ToolState};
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
    hand: Hand,
    executor: Executor,
    transfers: Transfers,
    for_panels: Option<ForPanels>,
    fetch: Fetch,
    /// Whether the call under way is a click that ends something.
    is_ending: bool,
    /// Where it puts up a sign, which the player is then asked to write on.
    new_sign: Option<WorldPos>,
    /// A barred undo or redo that the player has been told of. The next press passes over it.
    barred: Option<Tool>,
    /// What the call under way will sound like, if it changes something. Scripts are silent.
    coming_sound: Option<Sound>,
    sound: Option<Sound>,
}

fn waiting(command: Command) -> Stage {
    let reads = command.reads();
    Stage::Waiting(command, reads)
}

fn with_room(bounds: Bounds) -> (WorldPos, WorldPos) {
    let roomy = Bounds::new(bounds.min().offset(CLAIM_ROOM[0]), bounds.max().offset(CLAIM_ROOM[1]));
    let bounds =
        if bounds.size().y < LOW_CLAIM { roomy.validate().unwrap_or(bounds) } else { bounds };
    (bounds.min(), bounds.max())
}

impl Calls {
    pub fn new() -> Self {
        let (queue, hand, transfers, for_panels, fetch) = Default::default();
        let executor = Executor::basic();
        Self {
            queue,
            hand,
            executor,
            transfers,
            for_panels,
            fetch,
            is_ending: false,
            new_sign: None,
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
        if let Some(Later { commands, files, for_panels, .. }) = code {
            self.executor.learn(commands);
            self.transfers.learn(files);
            self.for_panels = Some(for_panels);
        }
        self.fetch.handle_end(self.lacks_code());
    }

    pub fn tools(&self, sight: &Sight) -> ToolState {
        let workshop = self.executor.workshop();
        ToolState {
            selection: self.hand.shown_selection(sight),
            is_selection_open: self.hand.selection().is_none(),
            paste: self.hand.paste_bounds(sight, workshop),
            is_mirrored: workshop.mirror().is_some(),
            progress: self.executor.progress().or(self.transfers.progress()),
            is_building: self.executor.progress().is_some(),
        }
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
        match outcome {
            Ok(Stage::Status) => Turn::Status(id),
            Ok(Stage::Over(reply)) => {
                self.hand.keep();
                let reply = match (reply, self.executor.watch_effect(false)) {
                    _ if let Some(at) = self.new_sign => Reply::Sign(at, String::new()),
                    _ if self.is_ending => Reply::Ended,
                    (Reply::Answer(Answer::Done | Answer::Flag(true)), Some(false)) => {
                        Reply::Unchanged
                    }
                    (reply, _) => reply,
                };
                let is_done =
                    !matches!(reply, Reply::Unchanged | Reply::Answer(Answer::Flag(false)));
                self.sound = self.coming_sound.take().filter(|_| is_done).or(self.sound);
                Turn::Over(id, Ok(reply))
            }
            Ok(stage) => {
                self.queue.push_front((id, stage));
                Turn::Busy
            }
            Err(cause) => {
                self.coming_sound = None;
                self.hand.take_back();
                self.executor.watch_effect(false);
                Turn::Over(id, Err(cause.to_string()))
            }
        }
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
                self.executor.begin(command, me, walker.stance(), now)?;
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
        // It would land in the present, unseen.
        if call.builds_by_hand() && self.executor.viewing() != Viewing::Now {
            return Err("this is not the present: go back to now to build".into());
        }
        if let Call::Click(..) | Call::Tool(..) = call {
            walker.settle();
        }
        if let Call::Tool(tool @ (Tool::Undo | Tool::Redo), ..) = call {
            self.check_reversal(tool, me)?;
        }
        let is_tool = matches!(call, Call::Tool(tool, ..) if tool.builds());
        let is_watched = is_tool || matches!(call, Call::RestoreSelection(_));
        let (shown, workshop) = (self.executor.shown(me), self.executor.workshop());
        let (sight, selection) = (Sight::new(walker, shown), self.hand.selection());
        // What is aimed at there is only the ground under the world that has yet to come.
        if let Call::Click(_, look) = call
            && let Some(at) = sight.toward(look).target()
            && me.peer.arrival(now).lacks(Bounds::point(at))
        {
            return Err(EditError::NotArrived.into());
        }
        let corners = selection.map(|it| (it.min(), it.max()));
        let corners = corners.ok_or(super::hand::NO_SELECTION);
        self.is_ending =
            matches!(call, Call::Click(click, _) if self.hand.is_ended_by(click, &sight));
        self.new_sign = None;
        let is_click = matches!(call, Call::Click(..));
        let tool_sound = match call {
            Call::Tool(Tool::Clear | Tool::Cut | Tool::Undo, held, _) => {
                Some(Sound(Deed::Break, held))
            }
            Call::Tool(_, held, _) if is_tool => Some(Sound(Deed::Place, held)),
            _ => None,
        };
        let wish = match call {
            Call::Run(command) => Wish::Run(command),
            Call::Glance(command) => return Ok(Stage::Waiting(command, Reads::Nothing)),
            Call::Click(click, look) => self.hand.click(click, &sight.toward(look), workshop)?,
            Call::Tool(tool, held, look) => {
                self.hand.use_tool(tool, held, &sight.toward(look), workshop)?
            }
            Call::ClaimSelection(needs_room) => {
                let (from, to) = corners?;
                let (from, to) =
                    if needs_room { with_room(Bounds::new(from, to)) } else { (from, to) };
                Wish::Run(Command::Claim { from, to })
            }
            Call::RestoreSelection(step) => {
                Wish::Run(corners.map(|(from, to)| Command::Restore { from, to, step })?)
            }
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
                    .begin(call, selection, me, now)
                    .map(|()| Stage::Transferring);
            }
        };
        match wish {
            Wish::Run(Command::Toggle { .. }) => self.is_ending = is_click,
            Wish::Run(Command::Set { at, voxel }) if voxel.is_sign() => {
                self.new_sign = is_click.then_some(at);
            }
            _ => {}
        }
        self.coming_sound = match &wish {
            Wish::Run(command) if is_click => Sound::of_click(command, me.world()),
            Wish::Run(_) => tool_sound,
            _ => None,
        };
        self.executor.watch_effect(is_watched && matches!(wish, Wish::Run(_)));
        Ok(match wish {
            Wish::Missed(reason) => Stage::Over(Reply::Missed(reason)),
            Wish::Run(command) => waiting(command),
            Wish::Pick(voxel) => Stage::Over(Reply::Answer(Answer::Voxel(voxel))),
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
                self.executor.set_clipboard(model);
                self.hand.hold_up();
                DONE
            }
        })
    }
}
