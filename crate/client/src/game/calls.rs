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
        use Inquiry::{BlameTarget, Recent, Survey};
        match self {
            // The panel asks these all the time, and must not hold up the building.
            Self::History(inquiry) => {
                !matches!(inquiry, BlameTarget | Survey | Recent { is_urgent: true, .. })
            }
            _ => matches!(self, Self::ExportWorld(_) | Self::Room(RoomCall::Restore(_))),
        }
    }
}

impl Game {
    /// Does a slice of the oldest call. Returns whether there was one.
    pub fn answer(&mut self, health: &Health, now: Now) -> bool {
        if self.transfers.is_waiting() {
            return false;
        }
        let is_reading = self.me.peer.is_history_due() || self.me.watch().is_behind();
        let (id, hand, begun) = match self.calls.running.take() {
            Some((id, hand)) => (id, hand, Ok(Answer::Done)),
            None => match self
                .calls
                .waiting
                .pop_front_if(|(_, call)| !(is_reading && call.needs_history()))
            {
                Some((id, call)) => (id, self.hand, self.call(call, health, now)),
                None => return false,
            },
        };
        let answer = begun.and_then(|answer| {
            self.workshop.work(&mut self.me, self.past.instead(), now)?;
            let finding = self.continue_inquiry(now)?.map(Answer::History);
            Ok(finding.or(self.continue_transfer()?).unwrap_or(answer))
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
        self.workshop.progress().or(self.transfers.progress()).or(self.past.progress())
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
            Call::History(inquiry) => self.inquire(inquiry, now),
            Call::Use(tool, look) => self.use_tool(tool, look),
            Call::Command(command, held, look) => self.command(command, held, look),
            Call::Act(action) => self.begin(action),
            Call::Get(at) => Ok(Answer::Voxel(self.me.world().get(at))),
            Call::Status => Ok(Answer::Report(self.report(health, now))),
            Call::Rename(name) => Ok(self.me.rename(&name, now).map(|()| Answer::Done)?),
            Call::Room(call) => self.call_room(call, now),
            Call::Import(part) => self.transfers.begin_import(part, now).map(|()| Answer::Done),
            Call::Abandon(id) => {
                self.transfers.abandon(id);
                Ok(Answer::Done)
            }
            Call::ExportVox => self.export_vox(),
            Call::ExportWorld(part) => self.export_world(part, now),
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
