//! What to write to the store, and when.
//!
//! Several tabs share one store, and any of them may be stale. So no batch takes anything away
//! from what the store's records add up to: it only adds records, or swaps records that this
//! replica has merged for a checkpoint of this replica. Records it has never seen stay.

mod load;
mod shelf;

use std::collections::BTreeSet;

use self::load::Damage;
use self::shelf::{Checkpoint, Shelf};
use crate::Now;
use crate::limits::{REPLAY_BYTES_MAX, REPLAY_OPERATIONS_MAX, SAVE_AGAIN_MS};
use crate::operation::Operation;
use crate::record::{Key, Record, Section};
use crate::replica::Replica;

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
struct Writing {
    news: Batch,
    checkpoints: [Option<Checkpoint>; 2],
}

pub(crate) struct Journal {
    pending: Batch,
    writing: Option<Writing>,
    /// For the state, and for the history.
    shelves: [Shelf; 2],
    save_after_ms: u64,
    damage: Damage,
    /// A record of a later version was met. We hold only a part of that store, and write nothing.
    is_store_newer: bool,
    /// Some of the stored history has yet to be loaded, and may change before it is.
    pub is_history_due: bool,
}

impl Journal {
    pub fn new() -> Self {
        Self {
            pending: Batch::default(),
            writing: None,
            shelves: [Section::State, Section::History].map(Shelf::new),
            save_after_ms: 0,
            damage: Damage::default(),
            is_store_newer: false,
            is_history_due: false,
        }
    }

    pub fn is_saved(&self) -> bool {
        self.pending.is_empty()
            && self.writing.as_ref().is_none_or(|writing| writing.news.is_empty())
            && !self.shelves.iter().any(|shelf| shelf.is_required)
    }

    /// How many records were found damaged.
    pub fn damaged(&self) -> usize {
        self.damage.records
    }

    /// Notes a change that the replica has taken, or is about to.
    pub fn add(&mut self, section: Section, record: &Record) {
        let (key, bytes) = record.store(section);
        self.shelf(section).spare(key);
        self.track(key, record);
        self.pending.put.push((key, bytes));
    }

    /// Lets the next history checkpoint replace an operation that the replica has folded.
    pub fn fold(&mut self, operation: Operation) {
        let record = Record::Operation(operation);
        let (key, _) = record.store(Section::History);
        self.shelf(Section::History).cover(key, Some(&record));
    }

    fn shelf(&mut self, section: Section) -> &mut Shelf {
        &mut self.shelves[section as usize]
    }

    fn track(&mut self, key: Key, record: &Record) {
        if key.section == Section::State || key.is_of_checkpoint() {
            self.shelf(key.section).cover(key, Some(record));
        }
    }

    /// Starts over, for a store that has lost everything. No coverage may go in before its data, so
    /// nothing does before whole checkpoints.
    pub fn handle_wiped(&mut self, replica: &Replica) {
        *self = Self { damage: self.damage, is_store_newer: self.is_store_newer, ..Self::new() };
        self.shelves.iter_mut().for_each(|shelf| shelf.is_required = true);
        let certificates = replica.log.certificates().cloned().map(Record::Certificate);
        for record in certificates.chain(replica.log.operations().cloned().map(Record::Operation)) {
            self.add(Section::History, &record);
        }
    }

    /// For a full store: takes out what has been folded, if anything has, without delay.
    pub fn make_room(&mut self) {
        let history = self.shelf(Section::History);
        if history.operations > 0 {
            history.hurry();
        }
    }

    /// Whether a history checkpoint is being made, which will take out what has been folded.
    pub fn is_making_room(&self) -> bool {
        self.shelves[Section::History as usize].is_making()
    }

    /// Starts a checkpoint if one is due, or adds a page to one. Returns whether it did either.
    /// `folded_bytes_max` of folded operations may stay in the store before one is.
    pub fn work(&mut self, replica: &Replica, folded_bytes_max: usize, now: Now) -> bool {
        let [state, history] = &mut self.shelves;
        state.is_wanted |=
            state.operations >= REPLAY_OPERATIONS_MAX || state.operation_bytes >= REPLAY_BYTES_MAX;
        history.is_wanted |= history.operation_bytes > folded_bytes_max;
        let may_start = self.writing.is_none();
        let work =
            |shelf: &mut Shelf| shelf.add_page(replica) || (may_start && shelf.start(replica, now));
        // A checkpoint of the history must wait for all of it, and so must one of a state that the
        // history is to mend.
        let ready = if self.is_history_due { usize::from(!self.damage.in_state) } else { 2 };
        self.shelves.iter_mut().take(ready).any(work)
    }

    pub fn poll_batch(&mut self, now: Now) -> Option<Batch> {
        let must_wait = self.is_store_newer
            || self.writing.is_some()
            || now.ms < self.save_after_ms
            || self.shelves.iter().any(|shelf| shelf.is_required && !shelf.is_ready());
        if must_wait || (self.pending.is_empty() && !self.shelves.iter().any(Shelf::is_ready)) {
            return None;
        }
        let news = std::mem::take(&mut self.pending);
        let checkpoints = self.shelves.each_mut().map(Shelf::take_ready);
        let mut batch = news.clone();
        for Checkpoint { replaces, records, .. } in checkpoints.iter().flatten() {
            batch.put.retain(|(key, _)| !replaces.contains(key));
            batch.put.extend_from_slice(records);
            batch.delete.extend(replaces);
        }
        let mut written = BTreeSet::new();
        written.extend(batch.put.iter().map(|&(key, _)| key));
        batch.delete.retain(|key| !written.contains(key));
        self.writing = Some(Writing { news, checkpoints });
        Some(batch)
    }

    pub fn handle_saved(&mut self) {
        let Some(Writing { checkpoints, .. }) = self.writing.take() else { return };
        for (shelf, checkpoint) in self.shelves.iter_mut().zip(checkpoints) {
            if let Some(checkpoint) = checkpoint {
                shelf.handle_saved(checkpoint);
            }
        }
    }

    /// Keeps the news for another try. A checkpoint is let go until it is next due: in a nearly
    /// full store it may be all that did not fit. Returns whether the next try can do without one
    /// that this had.
    pub fn handle_save_failed(&mut self, now: Now) -> bool {
        let Some(Writing { news, checkpoints }) = self.writing.take() else { return false };
        let mut later = std::mem::replace(&mut self.pending, news);
        self.pending.put.append(&mut later.put);
        self.pending.delete.append(&mut later.delete);
        self.save_after_ms = now.ms + SAVE_AGAIN_MS;
        let mut tried = self.shelves.iter().zip(checkpoints);
        tried.any(|(shelf, checkpoint)| checkpoint.is_some() && !shelf.is_required)
    }
}
