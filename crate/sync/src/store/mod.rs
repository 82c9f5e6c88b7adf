//! A replica and its store. Every change to the one is put in the journal for the other.

pub(crate) mod budgets;
mod checkpoints;
mod folding;
pub(crate) mod journal;
mod loading;
pub(crate) mod recall;
pub(crate) mod receipt;
pub(crate) mod record;
mod space;

use std::collections::{BTreeSet, VecDeque};

use cairn_world::{Bounds, Growth, Size, World};

use self::budgets::{Budgets, Keeping};
use self::folding::{Choice, Folding};
use self::journal::{Batch, Journal};
use self::loading::Loading;
use self::recall::{Cursor, Read, Recall, Step};
use self::record::{Key, Record, Section};
use crate::identity::certificate::Certificate;
use crate::limits::{
    DISCARDS_MAX, FRONTIER_REGIONS, INQUIRY_SOURCES_MAX, RECENT_HISTORY_BYTES_MAX,
};
use crate::members::act::Act;
use crate::notice::Notices;
use crate::replica::capacity::Capacity;
use crate::replica::changes::Changed;
use crate::replica::contents::Piece;
use crate::replica::frontier::Disc;
use crate::replica::spans::{Range, Spans};
use crate::replica::{Coverage, Replica, Summary};
use crate::wire::operation::Body;
use crate::{Link, Notice, Now, Operation, OperationId, Roll, Source, UnknownFormat};

/// An operation has entered the log's memory.
#[derive(Clone, Copy, Debug)]
pub struct Logged {
    /// Which.
    pub id: OperationId,
    /// Whether it has only now taken effect, and is not history that was loaded or fetched.
    pub is_live: bool,
}

/// What other peers have said of their stores.
#[derive(Clone, Copy)]
pub(crate) struct Confirmed<'a> {
    /// Our own operations that none has, if we have no store.
    pub undelivered: &'a Spans,
    /// What a keeper has for good.
    pub kept: &'a Spans,
}

pub(crate) struct Holdings {
    replica: Replica,
    roll: Roll,
    journal: Journal,
    loading: Loading,
    folding: Folding,
    recall: Recall,
    budgets: Budgets,
    /// While folded operations are being brought back, the walk through those that we hold.
    unfolding: Option<Cursor>,
    /// For a full store: the sources of its oldest operations.
    to_discard: Vec<Source>,
    /// Whether this run has folded anything.
    has_folded: bool,
    /// `None` unless somebody follows the log.
    logged: Option<VecDeque<Logged>>,
}

impl Holdings {
    pub fn new(link: &Link) -> Self {
        Self {
            replica: Replica::new(link.ground()),
            roll: Roll::new(link.verifier()),
            journal: Journal::new(false),
            loading: Loading::default(),
            folding: Folding::default(),
            recall: Recall::default(),
            budgets: Budgets::default(),
            unfolding: None,
            to_discard: Vec::new(),
            has_folded: false,
            logged: None,
        }
    }

    pub fn replica(&self) -> &Replica {
        &self.replica
    }

    pub fn roll(&self) -> &Roll {
        &self.roll
    }

    /// For an altered peer, which changes its replica behind its store's back.
    #[cfg(test)]
    pub fn replica_mut(&mut self) -> &mut Replica {
        &mut self.replica
    }

    pub fn world_mut(&mut self, section: Section) -> &mut World {
        self.replica.world_mut(section)
    }

    pub fn take_changes(&mut self) -> Vec<Changed> {
        self.replica.take_changes()
    }

    pub fn summary(&mut self) -> Summary {
        self.replica.summary()
    }

    pub fn budgets(&self) -> Budgets {
        self.budgets
    }

    pub fn set_budgets(&mut self, budgets: Budgets) {
        self.budgets = budgets;
        self.replica.set_cache_bytes(budgets.cache_bytes);
    }

    pub fn capacity(&self) -> Capacity {
        Capacity(self.budgets.world_bytes)
    }

    /// The world's size. Where `is_small` holds for a bound on it, that is all that is worked out.
    pub fn size_unless(&mut self, is_small: impl Fn(u64) -> bool) -> Option<Size> {
        let world = self.replica.world_mut(Section::State);
        (!is_small(world.size_at_most())).then(|| world.size()).filter(|size| !is_small(size.all))
    }

    /// Whether there is memory for anything that others may send.
    pub fn has_room(&mut self) -> bool {
        let (capacity, document) = (self.capacity(), self.replica.present().document.bytes());
        self.size_unless(|bytes| capacity.takes_all(bytes + document)).is_none()
    }

    /// Whether there is memory for what an operation does.
    pub fn has_room_for(&mut self, body: Option<&Body>) -> bool {
        if self.has_room() {
            return true;
        }
        let (mut growth, present) = (Growth::default(), self.replica.present());
        match body {
            Some(Body::Voxels(edit)) => growth.add(edit, &present.world),
            Some(Body::Document(_)) => {
                return self.capacity().is_ample_for(present.document.bytes());
            }
            Some(Body::Board(_)) | None => return true,
        }
        self.capacity().takes(self.world_mut(Section::State).size().all, growth)
    }

    pub fn follow_log(&mut self) {
        let loaded =
            self.replica.log().operations().map(|it| Logged { id: it.id(), is_live: false });
        self.logged = Some(loaded.collect());
    }

    pub fn poll_logged(&mut self) -> Option<Logged> {
        self.logged.as_mut()?.pop_front()
    }

    pub fn keep_certificate(&mut self, certificate: &Certificate) {
        if self.replica.log().certificate(certificate.writer_id()).is_none() {
            self.journal.add(Section::History, &Record::Certificate(certificate.clone()));
            self.replica.add_certificate(certificate.clone());
        }
    }

    /// Adds a sound act to the roll, if that allows it. Returns whether it was news.
    pub fn keep_act(&mut self, act: &Act) -> bool {
        let is_news = self.enrol(act);
        if is_news {
            self.journal.add(Section::State, &Record::Act(act.clone()));
        }
        is_news
    }

    /// Applies a checked operation. Its copy in the state goes at the next checkpoint.
    pub fn keep_operation(&mut self, operation: Operation, body: Option<&Body>) {
        let record = Record::Operation(operation.clone());
        self.journal.add(Section::State, &record);
        self.journal.add(Section::History, &record);
        self.replica.apply(&operation, body);
        self.remember(operation, true);
    }

    /// Logs a checked operation whose effect a snapshot has brought already.
    pub fn keep_history(&mut self, operation: Operation) {
        self.journal.add_fetched(&operation);
        self.remember(operation, false);
    }

    /// Merges a checked page or document, and stores it if it is news. Returns whether it was.
    pub fn keep_piece(&mut self, section: Section, piece: &Piece, record: &Record) -> bool {
        let is_news = self.replica.merge(section, piece);
        if is_news {
            let region = self.replica.contents(section).region_of(piece).map(Record::region);
            self.journal.add(section, region.as_ref().unwrap_or(record));
        }
        is_news
    }

    /// Notes how far a first snapshot has come. It is stored with the pages so far, if it `is_to_last`.
    pub fn reach(&mut self, disc: Disc, is_to_last: bool) {
        self.replica.reach(disc);
        if let Some(frontier) = self.replica.frontier().filter(|_| is_to_last) {
            self.journal.add(Section::State, &Record::Frontier(frontier.clone()));
        }
    }

    pub fn loaded_so_far(&self) -> Option<Bounds> {
        self.loading.loaded_so_far()
    }

    pub fn set_loaded_so_far(&mut self, bounds: Option<Bounds>) {
        self.loading.set_loaded_so_far(bounds);
    }

    /// Takes over a coverage whose data we hold. The store must never have it without that data.
    pub fn adopt(&mut self, section: Section, coverage: Coverage) {
        // The next load should find no note of a frontier, and no pages to decode.
        let is_large = self.replica.present().world.regions().len() >= FRONTIER_REGIONS;
        if coverage.is_complete && is_large && self.replica.frontier().is_some() {
            self.journal.want_state_checkpoint();
        }
        self.replica.adopt(section, &coverage);
        // Pages that we had no need of may stand for what we have folded, which is only in memory
        // until the next checkpoint. So the coverage goes with that.
        match section == Section::History && self.has_folded {
            true => self.journal.hurry_history_checkpoint(),
            false => self.journal.add(section, &Record::Coverage(coverage)),
        }
    }

    pub fn declare_complete(&mut self) {
        if !self.replica.is_complete() {
            self.adopt(Section::State, Coverage { is_complete: true, ..Coverage::default() });
        }
    }

    pub fn load(&mut self, key: Key, bytes: &[u8]) -> Result<(), UnknownFormat> {
        if key.section == Section::SetAside {
            return Ok(());
        }
        match self.loading.load(key, bytes, &mut self.replica, &mut self.journal)? {
            Some(Record::Act(act)) => _ = self.enrol(&act),
            Some(Record::Operation(it))
                if key.operation().is_some() && self.is_left_to_store(it.id()) =>
            {
                self.replica.forget(it.id());
                self.replica.hold(it.id());
            }
            Some(Record::Operation(operation)) => self.remember(operation, false),
            _ => {}
        }
        Ok(())
    }

    pub fn damaged_records(&self) -> usize {
        self.loading.damaged_records()
    }

    pub fn is_history_due(&self) -> bool {
        self.loading.is_history_due()
    }

    pub fn set_history_due(&mut self, is_due: bool) {
        self.loading.set_history_due(is_due);
    }

    /// The operations that we would like to get from neighbours.
    pub fn wanted_history(&self) -> &Spans {
        let wants_all = self.budgets.history == Keeping::Stored || self.unfolding.is_some();
        if wants_all { self.replica.lacking() } else { self.replica.missing() }
    }

    /// Whether more history would fit. A log that cannot be saved cannot leave memory.
    pub fn has_room_for_history(&self) -> bool {
        let budget = match self.budgets.history {
            Keeping::Stored => 0,
            keeping => keeping.bytes(),
        };
        self.journal.space().has_room_for(1)
            && self.replica.log().bytes() / 2 < budget.max(RECENT_HISTORY_BYTES_MAX)
    }

    pub fn is_store_too_small(&self) -> bool {
        self.journal.space().is_owed()
    }

    pub fn has_saved_what_fits(&self) -> bool {
        self.is_saved() || (self.is_store_too_small() && !self.journal.has_pending())
    }

    pub fn set_free_space(&mut self, bytes: u64) {
        self.journal.set_free(bytes);
    }

    /// Begins to bring folded operations back, from the store and from neighbours.
    pub fn unfold(&mut self) {
        self.unfolding = Some(Cursor::new(self.replica.folded().ranges().collect()));
    }

    pub fn has_folded(&self) -> bool {
        self.has_folded
    }

    pub fn is_unfolding(&self) -> bool {
        self.unfolding.is_some()
    }

    pub fn is_saved(&self) -> bool {
        self.journal.is_saved()
    }

    /// The operations of a source that the store has committed, and that we can pass on.
    pub fn confirmable(&self, source: Source) -> impl Iterator<Item = Range> {
        let is_certified = self.replica.log().certificate(source.writer).is_some();
        let last = if is_certified { self.replica.vector().get(source) } else { 0 };
        self.journal.saved().within(Range::up_to(source, last))
    }

    /// The sources for which a full store would like a keeper's confirmation.
    pub fn sources_to_discard(&self) -> &[Source] {
        &self.to_discard
    }

    pub fn poll_batch(&mut self, now: Now) -> Option<Batch> {
        (!self.loading.is_store_unknown()).then(|| self.journal.poll_batch(&self.replica, now))?
    }

    pub fn handle_saved(&mut self) {
        self.to_discard.clear();
        for id in self.journal.handle_saved() {
            self.replica.hold(id);
            if self.is_left_to_store(id) {
                self.replica.forget(id);
            }
        }
    }

    pub fn handle_save_failed(&mut self, now: Now) {
        self.journal.handle_save_failed(now);
    }

    pub fn handle_store_full(&mut self, now: Now) {
        let may_fit_next_time = self.journal.handle_save_failed(now);
        if may_fit_next_time || self.journal.leave_out_snapshots() || self.journal.is_making_room()
        {
            return;
        }
        let log = self.replica.log();
        let folded = self.saved_and_folded().map(|range| range.source);
        let (mut sources, mut oldest) = (BTreeSet::new(), log.between(..).take(DISCARDS_MAX));
        for source in folded.chain(std::iter::from_fn(|| Some(oldest.next()?.id().source))) {
            if sources.insert(source) && sources.len() == INQUIRY_SOURCES_MAX / 2 {
                break;
            }
        }
        self.to_discard = sources.into_iter().collect();
        self.folding.make_space(log.bytes());
    }

    /// Starts over, for a store that has lost everything.
    pub fn handle_wiped(&mut self) {
        let mut gone = self.journal.saved().clone();
        self.journal = Journal::new(true);
        self.loading.set_history_due(false);
        let log = self.replica.log();
        log.operations().for_each(|operation| gone.remove(Range::of(operation.id())));
        let certificates = log.certificates().cloned().map(Record::Certificate);
        for record in certificates.chain(log.operations().cloned().map(Record::Operation)) {
            self.journal.add(Section::History, &record);
        }
        self.roll.acts().for_each(|it| self.journal.add(Section::State, &Record::Act(it.clone())));
        gone.ranges().for_each(|range| self.replica.lose(range));
    }

    pub fn advance(&mut self, cursor: &mut Cursor) -> Step {
        self.recall.advance(cursor, self.replica.log())
    }

    pub fn poll_read(&mut self) -> Option<Read> {
        self.recall.poll_read()
    }

    pub fn handle_read(&mut self, records: Vec<(Key, Vec<u8>)>) {
        for id in self.recall.handle_read(records) {
            if self.replica.log().get(id).is_none() {
                self.journal.handle_lost(Range::of(id));
                self.replica.lose(Range::of(id));
            }
        }
    }

    /// Does a little folding, unfolding or checkpointing. Returns whether there was any to do.
    pub fn work(&mut self, confirmed: Confirmed, notices: &mut Notices, now: Now) -> bool {
        let has_rested = self.replica.rest();
        let has_worked = match self.unfolding.take() {
            cursor if self.is_history_due() => {
                self.unfolding = cursor;
                false
            }
            Some(cursor) => self.continue_unfolding(cursor, notices, now),
            None => self.fold(confirmed, notices, now),
        };
        let (sections, slack) = (self.loading.whole_sections(), self.budgets.history.slack_bytes());
        has_worked || self.journal.work(&mut self.replica, sections, slack / 2, now) || has_rested
    }

    fn enrol(&mut self, act: &Act) -> bool {
        let is_news = self.roll.add(act);
        self.replica.set_devices(self.roll.further_devices());
        is_news
    }

    fn remember(&mut self, operation: Operation, is_live: bool) {
        let id = operation.id();
        if let Some(logged) = self.logged.as_mut().filter(|_| self.replica.log().get(id).is_none())
        {
            logged.push_back(Logged { id, is_live });
        }
        self.replica.remember(operation);
    }

    /// Whether an operation that the store has need not be in memory.
    fn is_left_to_store(&self, id: OperationId) -> bool {
        match self.budgets.history {
            Keeping::Stored => true,
            Keeping::Cached(_) => self.replica.is_folded(id) && self.unfolding.is_none(),
            Keeping::Latest(_) => false,
        }
    }

    fn saved_and_folded(&self) -> impl Iterator<Item = Range> {
        self.replica.folded().ranges().flat_map(|range| self.journal.saved().within(range))
    }

    fn fold(&mut self, confirmed: Confirmed, notices: &mut Notices, now: Now) -> bool {
        let (keeping, is_for_space) = (self.budgets.history, self.folding.is_for_space());
        let lets_go = matches!(keeping, Keeping::Latest(_));
        let may_fold = |id| match lets_go {
            _ if is_for_space => confirmed.kept.contains(id),
            true => !confirmed.undelivered.contains(id),
            false => self.journal.saved().contains(id),
        };
        match self.folding.choose(&self.replica, keeping, may_fold, now) {
            Choice::Fold(id) => {
                self.has_folded = true;
                if !self.replica.is_folded(id) {
                    self.replica.fold(id);
                }
                self.journal.handle_folded(self.replica.log().get(id).map_or(0, Operation::size));
                match lets_go || is_for_space {
                    true => self.discard(id),
                    false => self.replica.forget(id),
                }
                if is_for_space {
                    notices.raise(Notice::HistoryLeftToKeeper, now);
                }
            }
            Choice::MadeSpace => {
                let kept = self.saved_and_folded().flat_map(|range| confirmed.kept.within(range));
                let ids: Vec<_> = kept.flat_map(Range::ids).take(DISCARDS_MAX).collect();
                ids.iter().for_each(|&id| self.discard(id));
                if !ids.is_empty() {
                    notices.raise(Notice::HistoryLeftToKeeper, now);
                }
                self.journal.make_room();
            }
            Choice::Busy => {}
            Choice::Idle => return false,
        }
        true
    }

    fn discard(&mut self, id: OperationId) {
        self.replica.forget(id);
        self.replica.lose(Range::of(id));
        self.journal.discard(id);
    }

    fn continue_unfolding(&mut self, mut cursor: Cursor, notices: &mut Notices, now: Now) -> bool {
        if self.replica.log().bytes() > RECENT_HISTORY_BYTES_MAX {
            notices.raise(Notice::HistoryTooLong, now);
            return true;
        }
        let step = self.advance(&mut cursor);
        self.unfolding = Some(cursor);
        match step {
            Step::Writer(_) => {}
            Step::Operation(operation) => self.remember(operation, false),
            Step::Done if self.replica.lacking().len() == self.replica.missing().len() => {
                self.replica.unfold();
                self.replica.set_cache_bytes(self.budgets.cache_bytes);
                self.journal.handle_unfolded();
                self.unfolding = None;
                self.budgets.history = Keeping::Cached(RECENT_HISTORY_BYTES_MAX);
            }
            Step::Waiting | Step::Done => return false,
        }
        true
    }
}
