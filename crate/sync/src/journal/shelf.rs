//! The checkpoint of one section of the store: when to make a new one, and what that replaces.

use std::collections::BTreeSet;

use cairn_world::RegionPos;

use crate::Now;
use crate::limits::{CHECKPOINT_MS_MIN, OUTDATED_RECORDS_MAX};
use crate::record::{Key, Record, Section};
use crate::replica::Replica;

/// It is made a page at a time. Worlds only grow meanwhile, so the pages cover at least what the
/// replica held at the start.
pub(super) struct Checkpoint {
    pub replaces: BTreeSet<Key>,
    pub records: Vec<(Key, Vec<u8>)>,
    regions: Vec<RegionPos>,
}

pub(super) struct Shelf {
    section: Section,
    /// The records, stored or about to be, that a checkpoint begun now would cover.
    covered: BTreeSet<Key>,
    /// Of those, the operations and their bytes.
    pub operations: usize,
    pub operation_bytes: usize,
    making: Option<Checkpoint>,
    after_ms: u64,
    /// A checkpoint is due, however little it would replace.
    pub is_wanted: bool,
    /// Nothing else may be saved before one.
    pub is_required: bool,
}

impl Shelf {
    pub fn new(section: Section) -> Self {
        Self {
            section,
            covered: BTreeSet::new(),
            operations: 0,
            operation_bytes: 0,
            making: None,
            after_ms: 0,
            is_wanted: false,
            is_required: false,
        }
    }

    /// Lets the next checkpoint replace a record.
    pub fn cover(&mut self, key: Key, record: Option<&Record>) {
        if let (true, Some(Record::Operation(operation))) = (self.covered.insert(key), record) {
            self.operations += 1;
            self.operation_bytes += operation.size();
        }
    }

    /// Keeps a record that is being written anew, where it was damaged or folded before.
    pub fn spare(&mut self, key: Key) {
        self.covered.remove(&key);
        if let Some(checkpoint) = &mut self.making {
            checkpoint.replaces.remove(&key);
        }
    }

    /// Has a checkpoint of things as they are now made at once.
    pub fn hurry(&mut self) {
        (self.is_wanted, self.making, self.after_ms) = (true, None, 0);
    }

    pub fn is_making(&self) -> bool {
        self.making.is_some()
    }

    /// Starts a checkpoint if one is due.
    pub fn start(&mut self, replica: &Replica, now: Now) -> bool {
        let contents = replica.contents(self.section);
        // A checkpoint has at most a page a region, so most of these would be outdated.
        let pieces_max = 2 * contents.world.regions().len() + OUTDATED_RECORDS_MAX;
        let is_cluttered = self.covered.len().saturating_sub(self.operations) >= pieces_max;
        let is_due = self.is_wanted || self.is_required || is_cluttered;
        if !is_due || self.making.is_some() || now.ms < self.after_ms {
            return false;
        }
        let records = [
            Record::Document(contents.document.encode()),
            Record::Coverage(replica.coverage(self.section)),
        ];
        self.making = Some(Checkpoint {
            replaces: self.covered.clone(),
            records: records.iter().map(|record| record.store(self.section)).collect(),
            regions: contents.world.regions().collect(),
        });
        self.after_ms = now.ms + CHECKPOINT_MS_MIN;
        true
    }

    /// Adds a page to the checkpoint being made. Returns whether there was one to add.
    pub fn add_page(&mut self, replica: &Replica) -> bool {
        let Some(checkpoint) = &mut self.making else { return false };
        let page = replica.contents(self.section).world.next_page(&mut checkpoint.regions);
        let record = page.map(|page| Record::Page(page.encode()).store(self.section));
        record.map(|record| checkpoint.records.push(record)).is_some()
    }

    pub fn is_ready(&self) -> bool {
        self.making.as_ref().is_some_and(|checkpoint| checkpoint.regions.is_empty())
    }

    pub fn take_ready(&mut self) -> Option<Checkpoint> {
        self.making.take_if(|checkpoint| checkpoint.regions.is_empty())
    }

    pub fn handle_saved(&mut self, checkpoint: Checkpoint) {
        self.covered.retain(|key| !checkpoint.replaces.contains(key));
        self.covered.extend(checkpoint.records.iter().map(|&(key, _)| key));
        self.operations = self.covered.iter().filter(|key| key.is_of_operation()).count();
        (self.operation_bytes, self.is_wanted, self.is_required) = (0, false, false);
    }
}
