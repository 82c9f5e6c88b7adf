//! Answers calls, one at a time and in order: one that takes many slices holds up the next.

use std::collections::VecDeque;

use cairn_sync::Now;

use super::hand::Hand;
use super::{Failure, Game};
use crate::history::{Inquiry, Viewing};
use crate::messages::{Answer, Call, Health, Output, Tool};
use crate::room::RoomCall;

#[derive(Default)]
pub(super) struct Calls {
    pub waiting: VecDeque<(u32, Call)>,
    /// The call whose task is under way, and the hand as it was before.
    running: Option<(u32, Hand)>,
}

impl Call {
    fn needs_history(&self) -> bool {
        use Inquiry::{BlameTarget, Survey};
        match self {
            // The panel asks these all the time, and must not hold up the building.
            Self::History(inquiry) => !matches!(inquiry, BlameTarget | Survey),
            _ => {
                matches!(self, Self::ExportWorld | Self::Move(_) | Self::Room(RoomCall::Restore(_)))
            }
        }
    }
}

impl Game {
    /// Does a slice of the oldest call. Returns whether there was one.
    pub fn answer(&mut self, health: &Health, now: Now) -> bool {
        let (id, hand, begun) = match self.calls.running.take() {
            Some((id, hand)) => (id, hand, Ok(Answer::Done)),
            None => match self
                .calls
                .waiting
                .pop_front_if(|(_, call)| !(self.peer.is_history_due() && call.needs_history()))
            {
                Some((id, call)) => (id, self.hand, self.call(call, health, now)),
                None => return false,
            },
        };
        let answer = begun.and_then(|answer| {
            self.workshop.work(&mut self.peer, self.past.instead(), now)?;
            let finding = self.continue_inquiry(now)?.map(Answer::History);
            Ok(finding.or(self.continue_import()?).unwrap_or(answer))
        });
        // After a refusal, the selection and the ghost are there to try again with.
        if answer.is_err() {
            self.hand = hand;
        }
        // Receipts and changes go first, so both are in hand when the caller hears "done".
        self.pass_on_news();
        match self.progress().is_some() {
            true => self.calls.running = Some((id, hand)),
            false => {
                self.outputs.push(Output::Reply(id, answer.map_err(|error| error.to_string())))
            }
        }
        true
    }

    /// How far the running call has come, from 0 to 1.
    pub(super) fn progress(&self) -> Option<f32> {
        self.workshop
            .progress()
            .or(self.import.as_ref().map(|import| import.progress))
            .or(self.past.progress())
    }

    fn call(&mut self, call: Call, health: &Health, now: Now) -> Result<Answer, Failure> {
        let is_by_hand = match call {
            Call::Use(tool, _) => tool != Tool::Pick,
            Call::Command(command, ..) => command.builds(),
            _ => false,
        };
        match call {
            // It would land in the present, unseen.
            _ if is_by_hand && self.past.viewing() != Viewing::Now => {
                Err("this is not the present: go back to now to build".into())
            }
            Call::History(inquiry) => self.inquire(inquiry),
            Call::Move(secret) => self.move_world(secret, now),
            Call::Use(tool, look) => self.use_tool(tool, look),
            Call::Command(command, held, look) => self.command(command, held, look),
            Call::Act(action) => self.begin(action),
            Call::Get(at) => Ok(Answer::Voxel(self.peer.world().get(at))),
            Call::Status => Ok(Answer::Report(self.report(health, now))),
            Call::Rename(name) => Ok(self.peer.rename(&name, now).map(|()| Answer::Done)?),
            Call::Room(call) => self.call_room(call, now),
            Call::Import { bytes, at, secret } => self.import(&bytes, at, secret, now),
            Call::ExportVox => self.export_vox(),
            Call::ExportWorld => Ok(self.export_world()),
            Call::GoTo(feet, look) => {
                self.go_to(feet, look);
                Ok(Answer::Done)
            }
            Call::LookAt(bounds) => {
                self.look_at(bounds);
                Ok(Answer::Done)
            }
        }
    }
}
