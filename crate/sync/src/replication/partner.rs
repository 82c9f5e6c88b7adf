//! Replication with one neighbour, for as long as one connection lasts.

use cairn_world::{RegionPos, WriterId};

use super::Context;
use super::admit::{self, Taken};
use super::backfill::{self, Backfill};
use super::compare::{self, Outcome};
use super::fetch::{Decision, Fetch, Situation};
use super::heartbeat::Pulse;
use super::serve::Jobs;
use super::snapshot::{self, Outgoing};
use crate::connection::Clearance;
use crate::connection::channel::Lane;
use crate::limits::RANGES_MAX;
use crate::replica::Summary;
use crate::replica::spans::{Range, Spans};
use crate::wire::message::Message;
use crate::{Notice, Now, OperationId, PeerId, Progress, Section, Stream};

/// What a message has brought that bears on more than its sender.
pub(super) enum Finding {
    /// Something with this time has taken effect.
    Time(u64),
    /// The same, for an operation.
    Applied(OperationId, u64),
    /// There was no memory for this.
    HeldBack(OperationId),
    Compared(Outcome),
    /// We have the effect of operations that we may not hold.
    Adopted,
}

pub(super) struct Partner {
    id: PeerId,
    terms: Clearance,
    /// What it has sent, and only an editor could have. It is not asked for that again.
    unproven: Spans,
    /// Whether it says that it has the whole world, and is not believed.
    pub is_doubted: bool,
    pulse: Pulse,
    fetch: Fetch,
    backfill: Backfill,
    jobs: Jobs,
}

impl Partner {
    pub fn new(id: PeerId, terms: Clearance) -> Self {
        let (unproven, pulse, fetch, backfill, jobs) = Default::default();
        Self { id, terms, unproven, is_doubted: false, pulse, fetch, backfill, jobs }
    }

    pub fn id(&self) -> PeerId {
        self.id
    }

    /// Its writer, if its word is taken for the world.
    pub fn editor(&self) -> Option<WriterId> {
        self.terms.is_editor.then_some(self.terms.writer_id)
    }

    /// As much of our summary as it may see.
    pub fn seen(&self, ours: Summary) -> Summary {
        ours.seen(self.terms.has_talk)
    }

    /// The parts of a range that it is worth asking it for.
    pub fn worth_asking(&self, range: Range) -> Vec<Range> {
        self.unproven.gaps(range)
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

    /// Whether it is believed to have the whole world.
    pub fn is_complete(&self) -> bool {
        self.pulse.summary().is_some_and(|it| it.is_complete)
    }

    pub fn is_sent_snapshot(&self) -> bool {
        self.jobs.has_snapshot()
    }

    /// Whether it has yet to say that it has the whole world.
    pub fn is_newcomer(&self) -> bool {
        !self.is_complete() && !self.is_doubted
    }

    /// Whether it waits for nothing of ours, and nothing large is on its way to or from it.
    pub fn is_idle(&self, now: Now) -> bool {
        !(self.is_newcomer() && self.terms.are_we_editor
            || self.jobs.has_bulk()
            || self.fetch.snapshot().is_some()
            || self.backfill.is_sending(now))
    }

    pub fn progress(&self) -> Option<Progress> {
        self.fetch.snapshot().filter(|it| it.section() == Section::State)?.progress()
    }

    /// Returns whether a heartbeat is due, and if so takes it to be sent.
    pub fn beat(&mut self, ours: Summary, repeat_ms: u64, now: Now) -> bool {
        self.pulse.beat(ours, repeat_ms, now)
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
            are_we_editor: self.terms.are_we_editor,
            are_they_editor: self.terms.is_editor,
            is_empty: context.holdings.replica().vector().is_empty(),
            has_memory: context.holdings.has_room(),
            is_busy,
        };
        match self.fetch.decide(self.seen(ours), theirs, situation, now) {
            Decision::Level if theirs.is_complete => context.holdings.declare_complete(),
            Decision::Wait if !situation.has_memory => {
                context.notices.raise(Notice::MemoryFull, now)
            }
            Decision::Level | Decision::Wait => {}
            Decision::Compare => {
                let vector = context.holdings.replica().vector();
                let question = self.fetch.compare(vector, self.terms.has_talk, now);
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
        self.request_snapshot((section, None), context);
    }

    /// Has a snapshot go on from where our player is, if they have run ahead of it.
    pub fn steer(&mut self, context: &mut Context) {
        let (Some(snapshot), Some(here)) = (self.fetch.snapshot_mut(), context.here) else {
            return;
        };
        if let Some(from) = snapshot.poll_turn(here, context.holdings, context.now) {
            context.connections.send(self.id, Lane::Live, &Message::WantTurn(from));
        }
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
            let request =
                self.backfill.ask(marks, self.terms.has_talk, context.holdings, context.now);
            context.connections.send(self.id, Lane::Live, &request);
        }
    }

    pub fn reconsider_history(&mut self) {
        self.backfill.start_over();
    }

    fn request_snapshot(&mut self, wanted: (Section, Option<&[RegionPos]>), context: &mut Context) {
        let can_wait = !context.holdings.replica().is_complete()
            && context.connections.has_editor_besides(self.id);
        let (nonce, here) = (context.entropy.bytes(), context.here);
        let request = snapshot::request(wanted, nonce, here, can_wait, context.holdings);
        let request = self.fetch.ask_for_snapshot(request, self.pulse.summary(), context.now);
        context.connections.send(self.id, Lane::Live, &request);
    }

    fn try_receive(
        &mut self,
        message: Message,
        context: &mut Context,
    ) -> Result<Option<Finding>, Notice> {
        let (us, holdings, now) = (context.identity, &mut *context.holdings, context.now);
        let Clearance { writer, is_editor, are_we_editor, has_talk, .. } = self.terms;
        let (sender, is_owned) =
            (is_editor.then(|| us.room().with_key(writer)), us.room().is_owned());
        match message {
            Message::Heartbeat(mut heartbeat) => {
                heartbeat.summary = self.believed(heartbeat.summary, is_owned);
                self.pulse.handle_heartbeat(&heartbeat, now);
            }
            Message::Certificate(it) => {
                let may_write =
                    |stream| holdings.roll().takes_on_its_own(Some(&it), stream, us.certificate());
                // Else anyone with a view link could fill our store with them.
                if is_editor || may_write(Stream::Chat) {
                    admit::certificate(&it, us, holdings)?;
                }
            }
            Message::Operation(it)
                if !is_editor && !admit::needs_no_editor(it.id().source, us, holdings) =>
            {
                if self.unproven.runs() < RANGES_MAX {
                    self.unproven.insert(Range::of(it.id()));
                }
            }
            Message::Operation(operation) => {
                let (id, time) = (operation.id(), operation.stamp().time);
                match admit::operation(operation, holdings, now) {
                    Ok(Taken::Known) => {}
                    Ok(Taken::History) => self.backfill.handle_operation(now),
                    Ok(Taken::Applied) => return Ok(Some(Finding::Applied(id, time))),
                    Err(Notice::MemoryFull) => return Ok(Some(Finding::HeldBack(id))),
                    Err(notice) => {
                        self.backfill.ask_again();
                        return Err(notice);
                    }
                }
            }
            Message::Compare(mut question) => {
                question.retain(|(branch, _)| has_talk || !branch.stream().is_talk());
                let summary = self.seen(holdings.summary());
                let vector = holdings.replica().vector();
                self.jobs.answer_compare(compare::answer(&question, vector, summary));
            }
            Message::Differences(mut answer) => {
                answer.summary = self.believed(answer.summary, is_owned);
                self.pulse.handle_summary(answer.summary);
                match self.fetch.handle_differences(answer, holdings.replica().vector(), now) {
                    Some(Ok(outcome)) => return Ok(Some(Finding::Compared(outcome))),
                    Some(Err(question)) => context.connections.send(self.id, Lane::Live, &question),
                    None => {}
                }
            }
            Message::WantOperations { ranges, takes_snapshots } => {
                let (ranges, offers_snapshot) =
                    (self.readable(ranges), takes_snapshots && are_we_editor);
                self.jobs.start_operations(ranges, offers_snapshot, holdings.replica().log());
            }
            Message::WantHistory(ranges) => self.jobs.start_history(self.readable(ranges)),
            Message::HistoryDone(folded) => self.backfill.handle_done(folded, now),
            Message::WantSnapshot(request) if are_we_editor => {
                self.jobs.start_snapshot(Outgoing::new(&request, context.here, has_talk, holdings));
            }
            Message::WantSnapshot(_) => {
                self.jobs.start_operations(Vec::new(), false, holdings.replica().log());
            }
            Message::Differing(districts) => {
                if let Some(asked) = self.fetch.snapshot().filter(|it| it.is_coarse()) {
                    self.request_snapshot((asked.section(), Some(&districts)), context);
                }
            }
            Message::WantTurn(from) => self.jobs.turn_snapshot(from),
            Message::SnapshotStart { regions, from } => {
                self.fetch.snapshot_mut().into_iter().for_each(|it| it.handle_start(regions, from));
                self.fetch.note_frontier(holdings);
            }
            Message::SnapshotTurn(from) => {
                self.fetch.snapshot_mut().into_iter().for_each(|it| it.handle_turn(from));
            }
            Message::SnapshotPart { part, signature } => {
                let time = admit::part((part, signature), sender, &mut self.fetch, holdings, now);
                if let Some(snapshot) = self.fetch.snapshot_mut().filter(|_| time.is_err()) {
                    snapshot.handle_refusal();
                }
                self.fetch.note_frontier(holdings);
                return Ok(Some(Finding::Time(time?)));
            }
            Message::SnapshotEnd(end) => {
                if let Some((section, coverage)) = self.fetch.handle_snapshot_end(end, sender, now)
                {
                    holdings.adopt(section, coverage);
                    return Ok(Some(Finding::Adopted));
                }
            }
            Message::Done => {
                let has_all = self.fetch.handle_done(holdings.replica().vector(), is_editor, now);
                if !has_all && !holdings.has_room() {
                    self.fetch.give_up_on(self.pulse.summary());
                }
            }
            Message::Busy => self.fetch.handle_busy(now),
            Message::Gate(_)
            | Message::Leads(_)
            | Message::Entrance(_)
            | Message::Sketch(_)
            | Message::WantConfirmation(_)
            | Message::Confirmation(_) => {}
        }
        Ok(None)
    }

    /// Its word on its replica, as far as we take it. In an owned room, a viewer's does not say that
    /// the world is whole.
    fn believed(&mut self, mut summary: Summary, is_owned: bool) -> Summary {
        self.is_doubted = summary.is_complete && is_owned && !self.terms.is_editor;
        summary.is_complete &= !self.is_doubted;
        summary.seen(self.terms.has_talk)
    }

    fn readable(&self, mut ranges: Vec<Range>) -> Vec<Range> {
        ranges.retain(|range| self.terms.has_talk || !range.source.stream.is_talk());
        ranges
    }
}
