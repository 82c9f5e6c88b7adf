//! Makes replicas equal. Each neighbour has a [`Partner`], and this chooses whom to ask for what.

pub(crate) mod admit;
mod backfill;
mod compare;
mod copies;
pub(crate) mod delivery;
mod fetch;
mod heartbeat;
pub(crate) mod inventory;
mod overdue;
mod partner;
mod serve;
mod snapshot;

use cairn_world::Bounds;
use cairn_world::{WorldPos, WriterId};
use litemap::LiteMap;

use self::compare::Outcome;
use self::copies::Copies;
use self::overdue::Overdue;
use self::partner::{Finding, Partner};
use crate::connection::channel::Lane;
use crate::connection::{Clearance, Connections};
use crate::crowd::trees::Trees;
use crate::identity::Identity;
use crate::limits::{CROWD_PAUSE_MS, HEARTBEAT_MS, HEARTBEAT_MS_MIN, RANGES_MAX, TREE_SETTLED_MS};
use crate::notice::Notices;
use crate::replica::Summary;
use crate::replica::spans::{Range, Spans};
use crate::replica::vector::VersionVector;
use crate::store::Holdings;
use crate::wire::message::{Heartbeat, Message};
use crate::{Entropy, Keeping, Notice, Now, OperationId, PeerId, Progress, Section, Waiting};

/// The other parts of a peer, lent for one call.
pub(crate) struct Context<'a> {
    pub identity: &'a Identity,
    pub entropy: &'a mut Entropy,
    pub connections: &'a mut Connections,
    pub trees: &'a mut Trees,
    pub holdings: &'a mut Holdings,
    pub notices: &'a mut Notices,
    /// Where our player stands.
    pub here: Option<WorldPos>,
    pub has_store: bool,
    pub now: Now,
}

#[derive(Default)]
pub(crate) struct Replication {
    partners: LiteMap<PeerId, Partner>,
    /// Reaching this vector makes us complete: a complete neighbour had no more.
    goal: Option<VersionVector>,
    /// What there was no memory for. It is not asked for again until there is.
    held_back: Spans,
    overdue: Overdue,
    copies: Copies,
    /// When an operation last came.
    applied_ms: u64,
    /// In a crowd that is building, when the next comparison may begin.
    compare_after_ms: u64,
    operations_received: u64,
}

impl Replication {
    pub fn handle_opened(&mut self, id: PeerId, terms: Clearance) {
        self.partners.insert(id, Partner::new(id, terms));
    }

    pub fn handle_closed(&mut self, id: PeerId) {
        self.partners.remove(&id);
    }

    /// Returns the greatest time in whatever took effect.
    pub fn receive(&mut self, id: PeerId, message: Message, context: &mut Context) -> Option<u64> {
        self.operations_received += u64::from(matches!(message, Message::Operation(_)));
        let partner = self.partners.get_mut(&id)?;
        let mut wants_copy = false;
        if let Message::WantSnapshot(request) = &message
            && request.section() == Section::State
            && partner.is_newcomer()
            && context.holdings.replica().is_complete()
        {
            let may_refuse = request.can_wait && context.connections.has_room(id, Lane::Live);
            if may_refuse && context.trees.is_crowd() && self.copies.are_spent() {
                context.connections.send(id, Lane::Live, &Message::Busy);
                return None;
            }
            wants_copy = true;
        }
        let finding = partner.receive(message, context);
        // A request that has to be made again in more detail has taken none yet.
        if wants_copy && partner.is_sent_snapshot() {
            self.copies.handle_given(context.now);
        }
        match finding? {
            Finding::Time(time) => return Some(time),
            Finding::Applied(operation, time) => {
                self.applied_ms = context.now.ms;
                forward(operation, id, context);
                return Some(time);
            }
            Finding::HeldBack(operation) => {
                self.held_back.insert(Range::of(operation));
                context.notices.raise(Notice::MemoryFull, context.now);
            }
            Finding::Compared(outcome) => self.ask_for_operations(id, outcome, context),
            Finding::Adopted => self.reconsider_history(),
        }
        None
    }

    /// Queues the next piece for a neighbour, if it has room. Returns whether it did.
    pub fn serve(&mut self, id: PeerId, context: &mut Context) -> bool {
        self.partners.get_mut(&id).is_some_and(|partner| partner.serve(context))
    }

    pub fn handle_tick(&mut self, context: &mut Context) {
        if self.goal.take_if(|goal| context.holdings.replica().vector().covers(goal)).is_some() {
            context.holdings.declare_complete();
        }
        if !self.held_back.is_empty() && context.holdings.has_room() {
            self.held_back = Spans::default();
        }
        // Else we would ask for what our own store is about to give.
        if context.holdings.loaded_so_far().is_none() {
            self.catch_up(context);
        }
        self.partners.iter_mut().for_each(|(_, partner)| partner.steer(context));
        self.copies.handle_tick(self.partners.values().any(Partner::is_sent_snapshot), context.now);
        self.fetch_history(context);
        // In a crowd, one that says nothing new waits for `Self::beat_early`.
        let repeat_ms = HEARTBEAT_MS + if context.trees.is_crowd() { CROWD_PAUSE_MS } else { 0 };
        self.send_heartbeats(repeat_ms, context);
    }

    /// Other frames are going to every neighbour, and heartbeats can share their packets.
    pub fn beat_early(&mut self, context: &mut Context) {
        self.send_heartbeats(0, context);
    }

    /// Has every neighbour asked for history again, without delay.
    pub fn reconsider_history(&mut self) {
        self.partners.iter_mut().for_each(|(_, partner)| partner.reconsider_history());
    }

    /// Whether some neighbour may still have history that we want.
    pub fn expects_history(&self, holdings: &Holdings, has_store: bool, now: Now) -> bool {
        let missing = holdings.replica().missing();
        let is_promising = |partner: &Partner| {
            partner.backfill().is_promising(now)
                || partner.fetch().is_getting(Section::History, now)
                || (partner.editor().is_some() && partner.backfill().has_folded_any(missing))
        };
        wants_history(holdings, has_store) && self.partners.values().any(is_promising)
    }

    pub fn operations_received(&self) -> u64 {
        self.operations_received
    }

    pub fn is_idle_with(&self, id: PeerId, now: Now) -> bool {
        self.partners.get(&id).is_some_and(|it| it.is_idle(now))
    }

    pub fn progress(&self) -> Option<Progress> {
        self.partners.values().find_map(Partner::progress)
    }

    pub fn summary_of(&self, id: PeerId) -> Option<Summary> {
        self.partners.get(&id)?.pulse().summary()
    }

    /// How far our wall clock is ahead of a neighbour's.
    pub fn clock_lead_ms(&self, id: PeerId) -> Option<i64> {
        self.partners.get(&id)?.pulse().clock_lead_ms()
    }

    pub fn is_synced(&self, ours: Summary) -> bool {
        let matches =
            |it: &Partner| it.pulse().summary().is_some_and(|theirs| it.seen(ours).matches(theirs));
        ours.is_complete && self.partners.values().all(matches)
    }

    pub fn waiting(&self, is_complete: bool) -> Option<Waiting> {
        let all = || self.partners.values();
        let needs_editor =
            |it: &Partner| it.fetch().needs_snapshot() || (it.is_doubted && !is_complete);
        if all().any(needs_editor) && all().all(|it| it.editor().is_none()) {
            Some(Waiting::Editor)
        } else {
            (!is_complete && !all().any(Partner::is_complete)).then_some(Waiting::World)
        }
    }

    /// Whether a snapshot is under way that has not got past a box.
    pub fn is_bringing(&self, bounds: Bounds, now: Now) -> bool {
        let fetches = self.partners.values().map(Partner::fetch);
        let mut active = fetches.filter(|fetch| fetch.is_getting(Section::State, now));
        active.any(|fetch| fetch.snapshot().is_some_and(|it| it.may_bring(bounds)))
    }

    fn is_receiving(&self, now: Now) -> bool {
        self.partners.values().any(|partner| partner.fetch().is_getting(Section::State, now))
    }

    fn catch_up(&mut self, context: &mut Context) {
        let (connections, now) = (&*context.connections, context.now);
        let is_due = |partner: &&Partner| {
            partner.pulse().summary().is_some()
                && partner.fetch().is_due(now)
                && connections.has_room(partner.id(), Lane::Live)
        };
        // Whoever has waited longest goes first, so no neighbour can keep us to itself.
        let turn = |partner: &Partner| {
            let via = connections.traffic(partner.id()).map(|traffic| traffic.via);
            (partner.fetch().active_ms(), via, partner.id())
        };
        let mut turns: Vec<_> = self.partners.values().filter(is_due).map(turn).collect();
        if turns.is_empty() {
            return;
        }
        tiny_sort::stable::sort(&mut turns);
        let ours = context.holdings.summary();
        let is_paced =
            ours.is_complete && context.trees.is_crowd() && now.ms - self.applied_ms < HEARTBEAT_MS;
        for (.., id) in turns {
            let is_early =
                now.ms < self.compare_after_ms && !self.partners[&id].fetch().needs_snapshot();
            let is_busy = self.is_receiving(now) || is_early;
            let partner = &mut self.partners[&id];
            partner.catch_up(ours, is_busy, context);
            if is_paced && !partner.fetch().is_idle() {
                self.compare_after_ms = now.ms + CROWD_PAUSE_MS;
            }
        }
    }

    fn ask_for_operations(&mut self, id: PeerId, outcome: Outcome, context: &mut Context) {
        // A neighbour's own operations are on their way from it, so nobody else is asked for them.
        // Not so if they need a snapshot, which it may be too busy to give.
        let is_pushing = |it: &&Partner| it.id() != id && !it.fetch().needs_snapshot();
        let others = self.partners.values().filter(is_pushing);
        let pushing: Vec<WriterId> = others.filter_map(Partner::editor).collect();
        let replica = context.holdings.replica();
        // Nor is anyone asked for what a tree is about to bring.
        let is_coming = |range: &Range| {
            let followed_for_ms = context.trees.followed_for_ms(range.source.writer, context.now);
            let is_author = self.partners[&id].editor() == Some(range.source.writer);
            followed_for_ms >= Some(TREE_SETTLED_MS) && !is_author && replica.is_complete()
        };
        let ranges = (outcome.ahead.entries())
            .filter(|(source, _)| !pushing.contains(&source.writer))
            .map(|(source, last)| Range { source, after: replica.vector().get(source), last })
            .filter(|range| !is_coming(range) || self.overdue.includes(*range, context.now))
            .flat_map(|range| replica.log().held().gaps(range))
            .flat_map(|range| self.held_back.gaps(range))
            .flat_map(|range| self.partners[&id].worth_asking(range));
        let ranges = ranges.take(RANGES_MAX).collect();

        let is_of_all = outcome.is_whole && outcome.summary.is_some_and(|it| it.is_complete);
        if is_of_all && !replica.is_complete() {
            self.goal = Some(outcome.ahead);
        }
        if !self.is_receiving(context.now) {
            self.partners[&id].ask_for_operations(ranges, context);
        }
    }

    /// A history checkpoint is the last resort: it stands in for operations that another neighbour
    /// may still hold.
    fn fetch_history(&mut self, context: &mut Context) {
        let now = context.now;
        let is_sending = |partner: &Partner| {
            partner.fetch().is_getting(Section::History, now) || partner.backfill().is_sending(now)
        };
        if !wants_history(context.holdings, context.has_store)
            || self.is_receiving(now)
            || self.partners.values().any(is_sending)
        {
            return;
        }
        let due = |partner: &Partner| Some((partner.history_due_since(context)?, partner.id()));
        let next = self.partners.values().filter_map(due).min();
        let is_anyone_unasked = next.is_some_and(|(since_ms, _)| since_ms == 0);

        let missing = context.holdings.replica().missing();
        let has_checkpoint = |it: &&Partner| {
            it.editor().is_some() && it.fetch().is_idle() && it.backfill().has_folded_any(missing)
        };
        let givers = self.partners.values().filter(has_checkpoint).filter(|_| !is_anyone_unasked);
        let least_folded = givers.min_by_key(|it| it.pulse().history().map(|mark| mark.folded));
        match (least_folded.map(Partner::id), next) {
            (Some(id), _) => self.partners[&id].ask_for_snapshot(Section::History, context),
            (None, Some((_, id))) => self.partners[&id].ask_for_history(context),
            (None, None) => {}
        }
    }

    fn send_heartbeats(&mut self, repeat_ms: u64, context: &mut Context) {
        let (mut summary, now) = (None, context.now);
        let pause_ms = if context.trees.is_crowd() { CROWD_PAUSE_MS } else { HEARTBEAT_MS_MIN };
        for (&id, partner) in &mut self.partners {
            // One that queued behind a backlog would be stale when it arrived.
            if !partner.pulse().may_beat(pause_ms, now)
                || !context.connections.has_room(id, Lane::Live)
            {
                continue;
            }
            let summary = partner.seen(*summary.get_or_insert_with(|| context.holdings.summary()));
            if partner.beat(summary, repeat_ms, now) {
                let mut neighbours = context.connections.open_ids();
                neighbours.retain(|&other| other != id);
                let heartbeat = Heartbeat {
                    summary,
                    history: context.holdings.replica().history_mark(),
                    neighbours,
                    strength: context.connections.strength(),
                    has_store: context.has_store,
                    unix_s: now.unix_ms / 1000,
                };
                context.connections.send(id, Lane::Live, &Message::Heartbeat(heartbeat));
            }
        }
    }
}

/// Passes an operation that has been checked on to those who follow its writer through us.
fn forward(id: OperationId, from: PeerId, context: &mut Context) {
    let (log, writer) = (context.holdings.replica().log(), id.source.writer);
    if let Some((operation, certificate)) = log.get(id).zip(log.certificate(writer)) {
        for (follower, _) in context.trees.followers(writer).filter(|it| it.0 != from) {
            context.connections.push(follower, operation, certificate);
        }
    }
}

fn wants_history(holdings: &Holdings, has_store: bool) -> bool {
    let replica = holdings.replica();
    // With no store to put it in, more history would only push out what has been fetched.
    let is_sated = !has_store
        && matches!(holdings.budgets().history, Keeping::Latest(_))
        && holdings.has_folded();
    let lacks_any = !holdings.wanted_history().is_empty() || !replica.uncertified().is_empty();
    lacks_any
        && replica.is_complete()
        && !holdings.is_history_due()
        && holdings.has_room_for_history()
        && !is_sated
}

/// What a peer with altered code can do, for tests.
#[cfg(test)]
impl Replication {
    pub fn is_asking_for_snapshot(&self, id: PeerId) -> bool {
        self.partners[&id].fetch().snapshot().is_some()
    }

    pub fn ask_for_snapshot(&mut self, id: PeerId, section: Section, context: &mut Context) {
        self.partners[&id].ask_for_snapshot(section, context);
    }

    /// Answers comparisons and sends heartbeats, and gives nothing.
    pub fn tempt(&mut self, id: PeerId, context: &mut Context) {
        self.partners[&id].answer_compare(context);
        self.send_heartbeats(HEARTBEAT_MS, context);
    }
}
