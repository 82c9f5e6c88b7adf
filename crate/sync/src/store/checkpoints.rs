//! The checkpoints of one section of the store: when to make a new one, and what that replaces.
//!
//! Each region has a record of its own, and a checkpoint of the state writes only those whose hash is
//! not that of their record. It may count on the others, since whoever deletes one writes a later
//! version of it.

use std::collections::{BTreeMap, BTreeSet};

use cairn_world::{CodedRegion, RegionPos};

use super::record::{Key, Record, Section};
use crate::Now;
use crate::limits::{CHECKPOINT_MS_MIN, LOOSE_PAGES_MAX, OUTDATED_RECORDS_MAX, PART_BYTES};
use crate::replica::Replica;

/// It is made a region at a time. Worlds only grow meanwhile, so the regions cover at least what the
/// replica held at the start.
pub(super) struct Checkpoint {
    pub replaces: BTreeSet<Key>,
    pub records: Vec<(Key, Vec<u8>)>,
    /// Those that are yet to be coded.
    regions: Vec<RegionPos>,
    /// Those that have been, which are the last of `records`.
    written: Vec<(RegionPos, Version)>,
}

/// A record of a region, with the hash of what it holds.
type Version = (Key, u64);

pub(super) struct Checkpoints {
    section: Section,
    /// The records of regions, stored or about to be. Tabs may each have written one.
    versions: BTreeMap<RegionPos, Vec<Version>>,
    /// All the other records that a checkpoint begun now would cover.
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
            versions: BTreeMap::new(),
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

    /// Notes a record of a region, which a checkpoint replaces once that has changed.
    pub fn add_version(&mut self, key: Key, coded: &CodedRegion) {
        self.note(coded.at(), (key, coded.hash()));
    }

    /// These records are not to be stored after all, so a checkpoint must not count on them.
    pub fn disown(&mut self, keys: &BTreeSet<Key>) {
        self.versions.values_mut().for_each(|it| it.retain(|(key, _)| !keys.contains(key)));
        (self.making, self.is_wanted) = (None, true);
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

    /// The same, even if one is being made.
    pub fn want_anew(&mut self) {
        (self.is_wanted, self.is_wanted_anew) = (true, true);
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
    pub fn start(&mut self, replica: &mut Replica, now: Now) -> bool {
        let contents = replica.contents(self.section);
        let document_parts = contents.document.bytes() as usize / PART_BYTES;
        let pieces_max = LOOSE_PAGES_MAX.min(2 * contents.world.regions().len())
            + 2 * document_parts
            + OUTDATED_RECORDS_MAX;
        let is_cluttered = self.covered.len().saturating_sub(self.operations) >= pieces_max;
        let is_due = self.is_wanted || self.is_required || is_cluttered;
        if !is_due || self.making.is_some() || now.ms < self.after_ms {
            return false;
        }
        let document = contents.document.encode().into_iter().map(Record::Document);
        let frontier = replica.frontier().filter(|_| self.section == Section::State).cloned();
        let records = (document.chain(frontier.map(Record::Frontier)))
            .chain([Record::Coverage(replica.coverage(self.section))]);
        let records: Vec<_> = records.map(|record| record.store(self.section)).collect();
        let (mut replaces, mut regions) = (self.covered.clone(), Vec::new());
        for (at, hash) in replica.world_mut(self.section).region_hashes() {
            let versions = self.versions.get(&at).map_or(&[][..], Vec::as_slice);
            // Another tab may have set a damaged one aside. Digests would show that in the state,
            // but nothing would in the history.
            let is_stored = matches!(versions, [(_, stored)] if *stored == hash);
            if !is_stored || self.section == Section::History {
                replaces.extend(versions.iter().map(|&(key, _)| key));
                regions.push(at);
            }
        }
        self.making = Some(Checkpoint { replaces, records, regions, written: Vec::new() });
        (self.after_ms, self.is_wanted_anew) = (now.ms + CHECKPOINT_MS_MIN, false);
        true
    }

    /// Adds a region to the checkpoint being made. Returns whether there was one to add.
    pub fn add_region(&mut self, replica: &mut Replica) -> bool {
        let Some(checkpoint) = &mut self.making else { return false };
        let Some(at) = checkpoint.regions.pop() else { return false };
        if let Some(coded) = replica.world_mut(self.section).coded(at) {
            let hash = coded.hash();
            let (key, bytes) = Record::region(coded).store(self.section);
            checkpoint.written.push((at, (key, hash)));
            checkpoint.records.push((key, bytes));
        }
        true
    }

    pub fn is_ready(&self) -> bool {
        self.making.as_ref().is_some_and(|checkpoint| checkpoint.regions.is_empty())
    }

    pub fn take_ready(&mut self) -> Option<Checkpoint> {
        self.making.take_if(|checkpoint| checkpoint.regions.is_empty())
    }

    pub fn handle_saved(&mut self, checkpoint: Checkpoint) {
        self.covered.retain(|key| !checkpoint.replaces.contains(key));
        let others = &checkpoint.records[..checkpoint.records.len() - checkpoint.written.len()];
        self.covered.extend(others.iter().map(|&(key, _)| key));
        for (at, version) in checkpoint.written {
            let versions = self.versions.get_mut(&at);
            versions
                .into_iter()
                .for_each(|it| it.retain(|(key, _)| !checkpoint.replaces.contains(key)));
            self.note(at, version);
        }
        self.operations = self.covered.iter().filter(|&&key| is_of_operation(key)).count();
        (self.operation_bytes, self.is_wanted, self.is_required) = (0, self.is_wanted_anew, false);
    }

    fn note(&mut self, at: RegionPos, version: Version) {
        let versions = self.versions.entry(at).or_default();
        if !versions.contains(&version) {
            versions.reserve_exact(1);
            versions.push(version);
        }
    }
}
