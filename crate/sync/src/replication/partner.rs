//! Replication with one neighbour, for as long as one connection lasts.

use cairn_world::WriterId;

use super::Context;
use super::admit::{self, Taken};
use super::backfill::{self, Backfill};
use super::compare::{self, Outcome};
use super::fetch::{Decision, Fetch, Situation};
use super::heartbeat::Pulse;
use super::serve::Jobs;
use super::snapshot::{self, Outgoing};
use crate::connection::channel::Lane;
use crate::identity::keys::{PublicKey, Purpose, Signature};
use crate::replica::Summary;
use crate::replica::spans::Range;
use crate::wire::message::Message;
use crate::{Notice, Now, OperationId, PeerId, Progress, Section};

/// What a message has brought that bears on more than its sender.
pub(super) enum Finding {
    /// Something with this time has taken effect.
    Time(u64),
    /// There was no memory for this.
    HeldBack(OperationId),
    Compared(Outcome),
    /// We have the effect of operations that we may not hold.
    Adopted,
}

pub(super) struct Partner {
    id: PeerId,
    /// Its writer, if it has proved that it holds the write key.
    editor: Option<WriterId>,
    pulse: Pulse,
    fetch: Fetch,
    backfill: Backfill,
    jobs: Jobs,
}

impl Partner {
    /// An editor introduces itself.
    pub fn greet(id: PeerId, context: &mut Context) -> Self {
        let (identity, writer) = (context.identity, context.identity.public_key());
        let signed = (context.connections.sessions(id), writer);
        if let Some(by_room) = identity.sign_as_room(Purpose::Introduce, &signed) {
            let by_writer = identity.sign(Purpose::Introduce, &signed);
            let message = Message::Introduce { writer, by_room, by_writer };
            context.connections.send(id, Lane::Live, &message);
        }
        let (pulse, fetch, backfill, jobs) = Default::default();
        Self { id, editor: None, pulse, fetch, backfill, jobs }
    }

    pub fn id(&self) -> PeerId {
        self.id
    }

    pub fn editor(&self) -> Option<WriterId> {
        self.editor
    }

    pub fn pulse(&self) -> &Pulse {
        &self.pulse
    }

    pub fn fetch(&self) -> &Fetch {
        &self.fetch
    }

    pub fn backfill(&self) -> &Backfill {
        &self.backfill
    }

    pub fn progress(&self) -> Option<Progress> {
        self.fetch.snapshot().filter(|it| it.section() == Section::State)?.progress()
    }

    /// Returns whether a heartbeat is due, and if so takes it to be sent.
    pub fn beat(&mut self, ours: Summary, now: Now) -> bool {
        self.pulse.beat(ours, now)
    }

    pub fn serve(&mut self, context: &mut Context) -> bool {
        self.answer_compare(context) || self.jobs.send_bulk(self.id, context)
    }

    pub fn answer_compare(&mut self, context: &mut Context) -> bool {
        self.jobs.send_differences(self.id, context)
    }

    pub fn receive(&mut self, message: Message, context: &mut Context) -> Option<Finding> {
        self.try_receive(message, context).unwrap_or_else(|notice| {
            context.notices.raise(notice, context.now);
            None
        })
    }

    /// Takes the next step towards what it has.
    pub fn catch_up(&mut self, ours: Summary, is_busy: bool, context: &mut Context) {
        let (Some(theirs), now) = (self.pulse.summary(), context.now) else { return };
        let situation = Situation {
            are_we_editor: context.identity.can_edit(),
            are_they_editor: self.editor.is_some(),
            is_empty: context.holdings.replica().vector().is_empty(),
            has_memory: context.holdings.has_room(),
            is_busy,
        };
        match self.fetch.decide(ours, theirs, situation, now) {
            Decision::Level if theirs.is_complete => context.holdings.declare_complete(),
            Decision::Wait if !situation.has_memory => {
                context.notices.raise(Notice::MemoryFull, now)
            }
            Decision::Level | Decision::Wait => {}
            Decision::Compare => {
                let question = self.fetch.compare(context.holdings.replica().vector(), now);
                context.connections.send(self.id, Lane::Live, &question);
            }
            Decision::Snapshot => self.ask_for_snapshot(Section::State, context),
        }
    }

    pub fn ask_for_operations(&mut self, ranges: Vec<Range>, context: &mut Context) {
        let has_memory = context.holdings.has_room();
        if !ranges.is_empty() {
            let request = self.fetch.ask_for_operations(ranges, has_memory, context.now);
            context.connections.send(self.id, Lane::Live, &request);
        } else if !has_memory {
            self.fetch.give_up_on(self.pulse.summary());
        }
    }

    pub fn ask_for_snapshot(&mut self, section: Section, context: &mut Context) {
        if section == Section::History {
            self.backfill.handle_checkpoint_asked();
        }
        let request =
            snapshot::request(section, context.entropy.bytes(), context.here, context.holdings);
        let request = self.fetch.ask_for_snapshot(request, self.pulse.summary(), context.now);
        context.connections.send(self.id, Lane::Live, &request);
    }

    /// Since when it may be asked for history, if it may.
    pub fn history_due_since(&self, context: &Context) -> Option<u64> {
        let replica = context.holdings.replica();
        let marks = backfill::marks(replica, self.pulse.history()?, self.pulse.summary()?);
        let has_room = context.connections.has_room(self.id, Lane::Live);
        self.backfill.due_since(marks, context.now).filter(|_| has_room)
    }

    pub fn ask_for_history(&mut self, context: &mut Context) {
        if let Some((theirs, summary)) = self.pulse.history().zip(self.pulse.summary()) {
            let marks = backfill::marks(context.holdings.replica(), theirs, summary);
            let request = self.backfill.ask(marks, context.holdings, context.now);
            context.connections.send(self.id, Lane::Live, &request);
        }
    }

    pub fn reconsider_history(&mut self) {
        self.backfill.start_over();
    }

    fn try_receive(
        &mut self,
        message: Message,
        context: &mut Context,
    ) -> Result<Option<Finding>, Notice> {
        let (room, now) = (context.identity.room(), context.now);
        let holdings = &mut *context.holdings;
        match message {
            Message::Introduce { writer, by_room, by_writer } => {
                self.check_introduction(writer, [by_room, by_writer], context)?;
            }
            Message::Heartbeat(heartbeat) => self.pulse.handle_heartbeat(&heartbeat, now),
            Message::Certificate(certificate) => admit::certificate(&certificate, room, holdings)?,
            Message::Operation(operation) => {
                let (id, time) = (operation.id(), operation.stamp().time);
                match admit::operation(operation, holdings, now) {
                    Ok(Taken::Known) => {}
                    Ok(Taken::History) => self.backfill.handle_operation(now),
                    Ok(Taken::Applied) => return Ok(Some(Finding::Time(time))),
                    Err(Notice::MemoryFull) => return Ok(Some(Finding::HeldBack(id))),
                    Err(notice) => {
                        self.backfill.ask_again();
                        return Err(notice);
                    }
                }
            }
            Message::Compare(question) => {
                let summary = holdings.summary();
                let vector = holdings.replica().vector();
                self.jobs.answer_compare(compare::answer(&question, vector, summary));
            }
            Message::Differences(answer) => {
                self.pulse.handle_summary(answer.summary);
                match self.fetch.handle_differences(answer, holdings.replica().vector(), now) {
                    Some(Ok(outcome)) => return Ok(Some(Finding::Compared(outcome))),
                    Some(Err(question)) => context.connections.send(self.id, Lane::Live, &question),
                    None => {}
                }
            }
            Message::WantOperations { ranges, takes_snapshots } => {
                let offers_snapshot = takes_snapshots && context.identity.can_edit();
                self.jobs.start_operations(ranges, offers_snapshot, holdings.replica().log());
            }
            Message::WantHistory(ranges) => self.jobs.start_history(ranges),
            Message::HistoryDone(folded) => self.backfill.handle_done(folded, now),
            Message::WantSnapshot(request) => {
                self.jobs.start_snapshot(Outgoing::new(&request, context.here, holdings));
            }
            Message::SnapshotStart { regions } => {
                self.fetch.snapshot_mut().into_iter().for_each(|it| it.handle_start(regions));
            }
            Message::SnapshotPart { part, signature } => {
                let time = admit::part((part, signature), room, &mut self.fetch, holdings, now)?;
                return Ok(Some(Finding::Time(time)));
            }
            Message::SnapshotEnd(end) => {
                if let Some((section, coverage)) = self.fetch.handle_snapshot_end(end, room, now) {
                    holdings.adopt(section, coverage);
                    return Ok(Some(Finding::Adopted));
                }
            }
            Message::Done => {
                let is_editor = self.editor.is_some();
                let has_all = self.fetch.handle_done(holdings.replica().vector(), is_editor, now);
                if !has_all && !holdings.has_room() {
                    self.fetch.give_up_on(self.pulse.summary());
                }
            }
            Message::WantConfirmation(_) | Message::Confirmation(_) => {}
        }
        Ok(None)
    }

    /// We ask nobody else for its writer's operations, so it must prove the writer too.
    fn check_introduction(
        &mut self,
        writer: PublicKey,
        [by_room, by_writer]: [Signature; 2],
        context: &Context,
    ) -> Result<(), Notice> {
        let sessions = context.connections.sessions(self.id).map(|[ours, theirs]| [theirs, ours]);
        let (room, signed) = (context.identity.room(), (sessions, writer));
        let is_signed = room.has_signed(Purpose::Introduce, &signed, by_room)
            && writer.has_signed(Purpose::Introduce, Some(room.mark()), &signed, by_writer);
        is_signed.then(|| self.editor = Some(writer.writer_id())).ok_or(Notice::Refused)
    }
}
