//! What to write to the store, and when.
//!
//! Several tabs share one store, and any of them may be stale. So no batch takes anything away
//! from what the store's records add up to: it only adds records, or swaps records that this
//! replica has merged for a checkpoint of this replica. Records it has never seen stay.

use std::collections::BTreeSet;

use cairn_world::{Page, RegionPos};

use crate::Now;
use crate::limits::{CHECKPOINT_MS_MIN, REPLAY_BYTES_MAX, REPLAY_OPERATIONS_MAX, SAVE_AGAIN_MS};
use crate::record::{Key, NewerStore, Record, Section};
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

    fn append(&mut self, mut later: Self) {
        self.put.append(&mut later.put);
        self.delete.append(&mut later.delete);
    }
}

/// A checkpoint being made, a page at a time. The world only grows meanwhile, so the pages cover
/// at least what the replica held at the start.
struct Checkpoint {
    replaces: BTreeSet<Key>,
    regions: Vec<RegionPos>,
    records: Vec<(Key, Vec<u8>)>,
}

/// What a reload would have to replay.
#[derive(Default)]
struct Replay {
    operations: usize,
    bytes: usize,
    other_records: usize,
}

#[derive(Default)]
pub(crate) struct Journal {
    pending: Batch,
    /// What the store is writing: news, and perhaps a checkpoint.
    writing: Option<(Batch, Option<Batch>)>,
    /// The state records in the store that the replica has merged.
    merged: BTreeSet<Key>,
    replay: Replay,
    checkpoint: Option<Checkpoint>,
    checkpoint_after_ms: u64,
    save_after_ms: u64,
    /// The store has lost its records, so no claim may go in before a whole checkpoint does.
    is_wiped: bool,
    damaged: usize,
}

impl Journal {
    pub fn is_saved(&self) -> bool {
        let is_writing_news = self.writing.as_ref().is_some_and(|(news, _)| !news.is_empty());
        self.pending.is_empty() && !is_writing_news && !self.is_wiped
    }

    /// How many records were found damaged.
    pub fn damaged(&self) -> usize {
        self.damaged
    }

    /// Notes a change that the replica has taken, or is about to.
    pub fn add(&mut self, section: Section, record: &Record) {
        if section == Section::State {
            self.count(record);
        }
        self.pending.put.push(record.store(section));
    }

    fn count(&mut self, record: &Record) {
        if let Record::Operation(operation) = record {
            self.replay.operations += 1;
            self.replay.bytes += operation.size();
        } else {
            self.replay.other_records += 1;
        }
    }

    /// Merges a stored record into the replica, or sets it aside if it is damaged.
    pub fn load(
        &mut self,
        key: Key,
        bytes: &[u8],
        replica: &mut Replica,
    ) -> Result<(), NewerStore> {
        let Some(record) = Record::load(key, bytes)? else {
            self.set_aside(key, bytes);
            return Ok(());
        };
        if key.section == Section::State {
            self.merged.insert(key);
            self.count(&record);
        }
        match record {
            Record::Certificate(certificate) => replica.log.add_certificate(certificate),
            // The checkpoint has its effect already, unless a part of that was damaged.
            Record::Operation(operation)
                if key.section == Section::History
                    && replica.covers(&operation)
                    && self.damaged == 0 =>
            {
                replica.record(operation);
            }
            Record::Operation(operation) => {
                let body = operation.body();
                replica.apply(operation, body.as_ref());
            }
            Record::Page(page) => match Page::decode(&page) {
                Ok(page) => drop(replica.merge(&page)),
                Err(_) => self.set_aside(key, bytes),
            },
            Record::Document(update) => replica.document.apply(&update),
            Record::Claim(claim) => replica.adopt(&claim),
        }
        Ok(())
    }

    fn set_aside(&mut self, key: Key, bytes: &[u8]) {
        self.damaged += 1;
        self.pending.put.push((Key { section: Section::SetAside, ..key }, bytes.to_vec()));
        self.pending.delete.push(key);
        // What history mends must reach the state too, or the next load would miss it.
        self.replay.operations = REPLAY_OPERATIONS_MAX;
    }

    /// Starts over, for a store that has lost everything.
    pub fn handle_wiped(&mut self, replica: &Replica) {
        *self = Self { is_wiped: true, damaged: self.damaged, ..Self::default() };
        let certificates = replica.log.certificates().cloned().map(Record::Certificate);
        for record in certificates.chain(replica.log.operations().cloned().map(Record::Operation)) {
            self.add(Section::History, &record);
        }
    }

    /// Starts a checkpoint if one is due, or adds a page to it. Returns whether it did either.
    pub fn work(&mut self, replica: &Replica, now: Now) -> bool {
        let is_due = self.is_checkpoint_due(replica, now);
        match &mut self.checkpoint {
            Some(checkpoint) => {
                let Some(page) = replica.world.next_page(&mut checkpoint.regions) else {
                    return false;
                };
                checkpoint.records.push(Record::Page(page.encode()).store(Section::State));
            }
            None if is_due => {
                let records = [
                    Record::Document(replica.document.to_update()),
                    Record::Claim(replica.claim()),
                ];
                self.checkpoint = Some(Checkpoint {
                    replaces: self.merged.clone(),
                    regions: replica.world.regions().collect(),
                    records: records.iter().map(|record| record.store(Section::State)).collect(),
                });
                self.replay = Replay::default();
                self.checkpoint_after_ms = now.ms + CHECKPOINT_MS_MIN;
            }
            None => return false,
        }
        true
    }

    fn is_checkpoint_due(&self, replica: &Replica, now: Now) -> bool {
        let is_slow_to_load = self.replay.operations >= REPLAY_OPERATIONS_MAX
            || self.replay.bytes >= REPLAY_BYTES_MAX
            // A checkpoint has at most a page a region, so most of these are outdated.
            || self.replay.other_records >= 2 * replica.world.regions().len() + REPLAY_OPERATIONS_MAX / 8;
        self.writing.is_none()
            && now.ms >= self.checkpoint_after_ms
            && (is_slow_to_load || self.is_wiped)
    }

    pub fn poll_batch(&mut self, now: Now) -> Option<Batch> {
        if self.writing.is_some() || now.ms < self.save_after_ms {
            return None;
        }
        let checkpoint = self.checkpoint.take_if(|checkpoint| checkpoint.regions.is_empty());
        if checkpoint.is_none() && (self.pending.is_empty() || self.is_wiped) {
            return None;
        }
        let checkpoint = checkpoint.map(|Checkpoint { replaces, records, .. }| Batch {
            put: records,
            delete: replaces.into_iter().collect(),
        });
        let news = std::mem::take(&mut self.pending);
        let mut batch = news.clone();
        batch.append(checkpoint.clone().unwrap_or_default());
        let written: BTreeSet<Key> = batch.put.iter().map(|&(key, _)| key).collect();
        batch.delete.retain(|key| !written.contains(key));
        self.writing = Some((news, checkpoint));
        Some(batch)
    }

    pub fn handle_saved(&mut self) {
        let Some((mut batch, checkpoint)) = self.writing.take() else { return };
        self.is_wiped &= checkpoint.is_none();
        batch.append(checkpoint.unwrap_or_default());
        for key in &batch.delete {
            self.merged.remove(key);
        }
        let keys = batch.put.iter().map(|&(key, _)| key);
        self.merged.extend(keys.filter(|key| key.section == Section::State));
    }

    /// Keeps the news for another try. A checkpoint is let go: in a nearly full store it may be
    /// all that did not fit.
    pub fn handle_save_failed(&mut self, now: Now) {
        if let Some((news, _)) = self.writing.take() {
            let later = std::mem::replace(&mut self.pending, news);
            self.pending.append(later);
            self.save_after_ms = now.ms + SAVE_AGAIN_MS;
        }
    }
}
