//! What to write to the store, and when.
//!
//! Several tabs share one store, and any of them may be stale. So a batch only adds records, or
//! swaps records that this replica has merged for a checkpoint of this replica. Records that it has
//! never seen stay, and no tab can undo another's save.

use std::collections::{BTreeMap, BTreeSet};

use super::checkpoints::{Checkpoint, Checkpoints};
use super::record::{Key, Record, Section};
use super::space::Space;
use crate::limits::{
    MIGRATE_AGAIN_MS, MIGRATIONS_A_BATCH, REPLAY_BYTES_MAX, REPLAY_OPERATIONS_MAX, SAVE_AGAIN_MS,
};
use crate::replica::Replica;
use crate::replica::spans::{Range, Spans};
use crate::{Now, Operation, OperationId};

/// Changes to a store, to be made in one transaction: all or none.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// Records to write.
    pub put: Vec<(Key, Vec<u8>)>,
    /// Records to remove. None of them is in `put`.
    pub delete: Vec<Key>,
}

impl Batch {
    fn is_empty(&self) -> bool {
        self.put.is_empty() && self.delete.is_empty()
    }
}

/// What the store is writing.
#[derive(Default)]
struct Writing {
    news: Batch,
    checkpoints: [Option<Checkpoint>; 2],
    migrated: Vec<OperationId>,
}

pub(super) struct Journal {
    pending: Batch,
    writing: Option<Writing>,
    /// For the state, and for the history.
    checkpoints: [Checkpoints; 2],
    space: Space,
    save_after_ms: u64,
    /// The operations that the store has committed to its log.
    saved: Spans,
    /// Those that were fetched as history and are not committed yet, which can be fetched again.
    fetched: Spans,
    /// Such as there was no space for. They are tried again once there is.
    left_out: Spans,
    /// Those that version 1 stored under their hashes. Each moves into the log in one transaction.
    unmigrated: BTreeMap<OperationId, Key>,
    migrate_after_ms: u64,
}

impl Journal {
    /// For a wiped store, no coverage may go in before its data, so nothing does before whole
    /// checkpoints.
    pub fn new(is_wiped: bool) -> Self {
        Self {
            pending: Batch::default(),
            writing: None,
            checkpoints: [Section::State, Section::History]
                .map(|it| Checkpoints::new(it, is_wiped)),
            space: Space::default(),
            save_after_ms: 0,
            saved: Spans::default(),
            fetched: Spans::default(),
            left_out: Spans::default(),
            unmigrated: BTreeMap::new(),
            migrate_after_ms: 0,
        }
    }

    pub fn is_saved(&self) -> bool {
        self.pending.is_empty()
            && !self.space.is_owed()
            && self.left_out.is_empty()
            && self.writing.as_ref().is_none_or(|writing| writing.news.is_empty())
            && !self.checkpoints.iter().any(Checkpoints::is_required)
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    pub fn set_free(&mut self, bytes: u64) {
        self.space.set_free(bytes);
    }

    pub fn saved(&self) -> &Spans {
        &self.saved
    }

    /// Notes a change that the replica has taken, or is about to.
    pub fn add(&mut self, section: Section, record: &Record) {
        let (key, bytes) = record.store(section);
        let is_too_much = key.is_of_voxels() && !self.space.has_room_for(bytes.len());
        if is_too_much || (key.is_of_checkpoint() && self.space.is_owed()) {
            self.space.leave_out(bytes.len());
            return self.of(section).want_anew();
        }
        self.space.take(bytes.len());
        self.of(section).spare(key);
        self.track(key, record);
        self.pending.put.push((key, bytes));
    }

    /// The same for an operation whose effect a snapshot has brought.
    pub fn add_fetched(&mut self, operation: &Operation) {
        if self.space.is_owed() {
            return self.left_out.insert(Range::of(operation.id()));
        }
        self.fetched.insert(Range::of(operation.id()));
        self.add(Section::History, &Record::Operation(operation.clone()));
    }

    /// Notes a record that has been read from the store.
    pub fn handle_loaded(&mut self, key: Key, record: &Record) {
        self.track(key, record);
        match record {
            Record::Operation(it) if key.operation().is_some() => {
                self.saved.insert(Range::of(it.id()));
            }
            Record::Operation(it) if key.section == Section::History => {
                self.unmigrated.insert(it.id(), key);
            }
            _ => {}
        }
    }

    pub fn set_aside(&mut self, key: Key, bytes: &[u8]) {
        self.pending.put.push((Key { section: Section::SetAside, ..key }, bytes.to_vec()));
        if (key.section == Section::State || key.is_of_checkpoint()) && !key.is_of_act() {
            // It goes only with a new checkpoint: until then, it tells each load what to mend.
            self.of(key.section).cover(key);
            self.of(key.section).want();
        } else {
            self.pending.delete.push(key);
        }
    }

    /// The store turns out not to have these.
    pub fn handle_lost(&mut self, range: Range) {
        self.saved.remove(range);
    }

    /// The history checkpoint has gained this many bytes of operations.
    pub fn handle_folded(&mut self, bytes: usize) {
        self.of(Section::History).add_operation_bytes(bytes);
    }

    /// The replica has dropped its history checkpoint, so it must not replace the stored one.
    pub fn handle_unfolded(&mut self) {
        let is_required = self.of(Section::History).is_required();
        *self.of(Section::History) = Checkpoints::new(Section::History, is_required);
    }

    /// Lets the next history checkpoint replace an operation that has been folded.
    pub fn discard(&mut self, id: OperationId) {
        self.saved.remove(Range::of(id));
        for key in self.unmigrated.remove(&id).into_iter().chain([Key::in_log(id)]) {
            self.of(Section::History).cover(key);
        }
    }

    /// For a full store: takes out what has been discarded, if anything has, without delay.
    pub fn make_room(&mut self) {
        if self.of(Section::History).replaces_operations() {
            self.hurry_history_checkpoint();
        }
    }

    pub fn want_state_checkpoint(&mut self) {
        self.of(Section::State).want();
    }

    pub fn hurry_history_checkpoint(&mut self) {
        self.of(Section::History).hurry();
    }

    /// Whether a history checkpoint is being made, which will take out what has been discarded.
    pub fn is_making_room(&self) -> bool {
        self.checkpoints[Section::History as usize].is_making()
    }

    /// Starts a checkpoint of one of `sections` if it is due, or adds a region to one. Returns whether
    /// it did either. `folded_bytes_max` of operations may be folded before the history's is due.
    pub fn work(
        &mut self,
        replica: &mut Replica,
        sections: &[Section],
        folded_bytes_max: usize,
        now: Now,
    ) -> bool {
        let range = self.left_out.ranges().next().filter(|_| !self.space.is_owed());
        if let Some(id) = range.and_then(|it| it.ids().next()) {
            self.left_out.remove(Range::of(id));
            replica.log().get(id).inspect(|operation| self.add_fetched(operation));
            return true;
        }
        self.of(Section::State).want_past(REPLAY_OPERATIONS_MAX, REPLAY_BYTES_MAX);
        self.of(Section::History).want_past(usize::MAX, folded_bytes_max);
        sections.iter().any(|&section| {
            self.of(section).add_region(replica) || self.start(section, replica, now)
        })
    }

    pub fn poll_batch(&mut self, replica: &Replica, now: Now) -> Option<Batch> {
        let is_blocked = |it: &Checkpoints| it.is_required() && !it.is_ready();
        if self.writing.is_some()
            || now.ms < self.save_after_ms
            || self.checkpoints.iter().any(is_blocked)
        {
            return None;
        }
        if self.pending.is_empty() && !self.checkpoints.iter().any(Checkpoints::is_ready) {
            return self.migrate(replica, now);
        }
        let news = std::mem::take(&mut self.pending);
        let checkpoints = self.checkpoints.each_mut().map(Checkpoints::take_ready);
        let mut batch = news.clone();
        for Checkpoint { replaces, records, .. } in checkpoints.iter().flatten() {
            batch.put.retain(|(key, _)| !replaces.contains(key));
            batch.put.extend_from_slice(records);
            batch.delete.extend(replaces);
        }
        let mut written = BTreeSet::new();
        written.extend(batch.put.iter().map(|&(key, _)| key));
        batch.delete.retain(|key| !written.contains(key));
        self.writing = Some(Writing { news, checkpoints, ..Writing::default() });
        Some(batch)
    }

    /// Returns the operations that the store's log has gained.
    pub fn handle_saved(&mut self) -> Vec<OperationId> {
        let Writing { news, checkpoints, migrated: mut gained } =
            self.writing.take().unwrap_or_default();
        gained.iter().for_each(|id| _ = self.unmigrated.remove(id));
        gained.extend(news.put.iter().filter_map(|(key, _)| key.operation()));
        gained.iter().for_each(|&id| self.fetched.remove(Range::of(id)));
        let replaced = checkpoints[Section::History as usize].as_ref().map(|it| &it.replaces);
        gained.retain(|&id| {
            let key = Key::in_log(id);
            !self.of(Section::History).covers(key) && replaced.is_none_or(|it| !it.contains(&key))
        });
        gained.iter().for_each(|&id| self.saved.insert(Range::of(id)));
        if checkpoints[Section::State as usize].is_some() {
            self.space.handle_checkpoint_saved();
        }
        for (section, checkpoint) in self.checkpoints.iter_mut().zip(checkpoints) {
            checkpoint.into_iter().for_each(|checkpoint| section.handle_saved(checkpoint));
        }
        gained
    }

    /// For a full store, after [`Self::handle_save_failed`]: leaves out the snapshots and the history
    /// that have been fetched, if any have. Returns whether it did.
    pub fn leave_out_snapshots(&mut self) -> bool {
        let fetched = std::mem::take(&mut self.fetched);
        let is_fetched = |key: Key| key.operation().is_some_and(|id| fetched.contains(id));
        if !self.pending.put.iter().any(|&(key, _)| key.is_of_voxels() || is_fetched(key)) {
            return false;
        }
        let is_of_snapshot = |key: Key| key.is_of_checkpoint() && key.section != Section::SetAside;
        let mut keys = BTreeSet::new();
        for (key, bytes) in
            self.pending.put.extract_if(.., |(key, _)| is_of_snapshot(*key) || is_fetched(*key))
        {
            self.space.leave_out(bytes.len());
            key.operation().inspect(|&id| self.left_out.insert(Range::of(id)));
            keys.insert(key);
        }
        self.checkpoints.iter_mut().for_each(|it| it.disown(&keys));
        true
    }

    /// Keeps the news for another try. A checkpoint is let go until it is next due: in a nearly
    /// full store it may be all that did not fit. Returns whether the next try can do without
    /// something that this had.
    pub fn handle_save_failed(&mut self, now: Now) -> bool {
        let Some(Writing { news, checkpoints, migrated }) = self.writing.take() else {
            return false;
        };
        if !migrated.is_empty() {
            self.migrate_after_ms = now.ms + MIGRATE_AGAIN_MS;
            return true;
        }
        let mut later = std::mem::replace(&mut self.pending, news);
        self.pending.put.append(&mut later.put);
        self.pending.delete.append(&mut later.delete);
        self.save_after_ms = now.ms + SAVE_AGAIN_MS;
        let mut tried = self.checkpoints.iter().zip(checkpoints);
        tried.any(|(section, checkpoint)| checkpoint.is_some() && !section.is_required())
    }

    fn start(&mut self, section: Section, replica: &mut Replica, now: Now) -> bool {
        let (is_state, is_owed) = (section == Section::State, self.space.is_owed());
        if is_owed {
            self.of(Section::State).want();
            // The history's coverage counts for the state too, so it waits until that lacks nothing.
            // In a wiped store neither can go in alone, and the state's is begun after it.
            let may_go = is_state || self.of(section).is_required();
            if !may_go || !self.space.is_worth_trying(now) {
                return false;
            }
        }
        let has_begun = self.writing.is_none() && self.of(section).start(replica, now);
        if has_begun && is_state {
            self.space.handle_checkpoint_begun(now);
        } else if has_begun && is_owed {
            self.of(Section::State).hurry();
        }
        has_begun
    }

    fn of(&mut self, section: Section) -> &mut Checkpoints {
        &mut self.checkpoints[section as usize]
    }

    fn track(&mut self, key: Key, record: &Record) {
        if let Record::Region(_, coded) = record {
            self.of(key.section).add_version(key, coded);
        } else if (key.section == Section::State || key.is_of_checkpoint())
            && !key.is_of_act()
            && self.of(key.section).cover(key)
            && let Record::Operation(operation) = record
        {
            self.of(key.section).add_operation_bytes(operation.size());
        }
    }

    /// A batch of its own, so that it never holds up an edit.
    fn migrate(&mut self, replica: &Replica, now: Now) -> Option<Batch> {
        if self.unmigrated.is_empty() || now.ms < self.migrate_after_ms {
            return None;
        }
        let (mut batch, mut migrated) = (Batch::default(), Vec::new());
        for (&id, &old_key) in self.unmigrated.iter().take(MIGRATIONS_A_BATCH) {
            // One that has left memory is in the log already.
            if let Some(operation) = replica.log().get(id) {
                batch.put.push(Record::Operation(operation.clone()).store(Section::History));
            }
            batch.delete.push(old_key);
            migrated.push(id);
        }
        self.writing = Some(Writing { migrated, ..Writing::default() });
        Some(batch)
    }
}
