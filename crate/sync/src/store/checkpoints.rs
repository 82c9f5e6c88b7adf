//! The checkpoints of one section of the store: when to make a new one, and what that replaces.

use std::collections::BTreeSet;

use cairn_world::RegionPos;

use super::record::{Key, Record, Section};
use crate::Now;
use crate::limits::{CHECKPOINT_MS_MIN, OUTDATED_RECORDS_MAX, PART_BYTES};
use crate::replica::Replica;

/// It is made a page at a time. Worlds only grow meanwhile, so the pages cover at least what the
/// replica held at the start.
pub(super) struct Checkpoint {
    pub replaces: BTreeSet<Key>,
    pub records: Vec<(Key, Vec<u8>)>,
    regions: Vec<RegionPos>,
}

pub(super) struct Checkpoints {
    section: Section,
    /// The records, stored or about to be, that a checkpoint begun now would cover.
    covered: BTreeSet<Key>,
    /// How many of those are operations.
    operations: usize,
    /// The bytes of the operations whose effect the last checkpoint lacks.
    operation_bytes: usize,
    making: Option<Checkpoint>,
    after_ms: u64,
    /// One is due, however little it would replace.
    is_wanted: bool,
    /// That was said after the last one was begun, so saving that one does not meet it.
    is_wanted_anew: bool,
    /// Nothing else may be saved before one.
    is_required: bool,
}

fn is_of_operation(key: Key) -> bool {
    key.is_of_hashed_operation() || key.operation().is_some()
}

impl Checkpoints {
    pub fn new(section: Section, is_required: bool) -> Self {
        Self {
            section,
            covered: BTreeSet::new(),
            operations: 0,
            operation_bytes: 0,
            making: None,
            after_ms: 0,
            is_wanted: false,
            is_wanted_anew: false,
            is_required,
        }
    }

    pub fn is_required(&self) -> bool {
        self.is_required
    }

    /// Lets the next checkpoint replace a record. Returns whether that is news.
    pub fn cover(&mut self, key: Key) -> bool {
        let is_new = self.covered.insert(key);
        self.operations += usize::from(is_new && is_of_operation(key));
        is_new
    }

    pub fn replaces_operations(&self) -> bool {
        self.operations > 0
    }

    pub fn covers(&self, key: Key) -> bool {
        self.covered.contains(&key)
    }

    /// The next checkpoint has the effect of this many more bytes of operations.
    pub fn add_operation_bytes(&mut self, bytes: usize) {
        self.operation_bytes += bytes;
    }

    /// Keeps a record that is being written anew, where it was damaged or given up before.
    pub fn spare(&mut self, key: Key) {
        self.covered.remove(&key);
        if let Some(checkpoint) = &mut self.making {
            checkpoint.replaces.remove(&key);
        }
    }

    pub fn want(&mut self) {
        self.is_wanted = true;
    }

    pub fn want_past(&mut self, operations_max: usize, bytes_max: usize) {
        self.is_wanted |= self.operations >= operations_max || self.operation_bytes > bytes_max;
    }

    /// Has a checkpoint of things as they are now made at once.
    pub fn hurry(&mut self) {
        (self.is_wanted, self.is_wanted_anew, self.making, self.after_ms) = (true, true, None, 0);
    }

    pub fn is_making(&self) -> bool {
        self.making.is_some()
    }

    /// Starts a checkpoint if one is due.
    pub fn start(&mut self, replica: &Replica, now: Now) -> bool {
        let contents = replica.contents(self.section);
        // A checkpoint has at most a page a region, so most of these would be outdated.
        let document_parts = contents.document.bytes() as usize / PART_BYTES;
        let pieces_max =
            2 * (contents.world.regions().len() + document_parts) + OUTDATED_RECORDS_MAX;
        let is_cluttered = self.covered.len().saturating_sub(self.operations) >= pieces_max;
        let is_due = self.is_wanted || self.is_required || is_cluttered;
        if !is_due || self.making.is_some() || now.ms < self.after_ms {
            return false;
        }
        let document = contents.document.encode().into_iter().map(Record::Document);
        let records = document.chain([Record::Coverage(replica.coverage(self.section))]);
        self.making = Some(Checkpoint {
            replaces: self.covered.clone(),
            records: records.map(|record| record.store(self.section)).collect(),
            regions: contents.world.regions().collect(),
        });
        (self.after_ms, self.is_wanted_anew) = (now.ms + CHECKPOINT_MS_MIN, false);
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
        self.operations = self.covered.iter().filter(|&&key| is_of_operation(key)).count();
        (self.operation_bytes, self.is_wanted, self.is_required) = (0, self.is_wanted_anew, false);
    }
}
