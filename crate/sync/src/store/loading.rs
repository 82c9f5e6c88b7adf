//! Reading a store, and getting round what is damaged in it.

use cairn_world::Bounds;

use super::journal::Journal;
use super::record::{Key, Record, Section};
use crate::UnknownFormat;
use crate::replica::Replica;
use crate::replica::contents::Piece;

#[derive(Default)]
pub(super) struct Loading {
    damaged_records: usize,
    /// The state lacks something, so all of the history is played into it.
    is_state_damaged: bool,
    /// The history checkpoint lacks something, so its word on what it covers is not taken.
    is_history_checkpoint_damaged: bool,
    /// A record of an unknown format was met. We hold only a part of that store, and write nothing.
    is_store_unknown: bool,
    /// Some of the stored history has yet to be loaded, and may change before it is.
    is_history_due: bool,
    /// While the regions of the state are being loaded: the box whose columns have been.
    loaded_so_far: Option<Bounds>,
}

impl Loading {
    pub fn damaged_records(&self) -> usize {
        self.damaged_records
    }

    pub fn is_store_unknown(&self) -> bool {
        self.is_store_unknown
    }

    pub fn is_history_due(&self) -> bool {
        self.is_history_due
    }

    pub fn set_history_due(&mut self, is_due: bool) {
        self.is_history_due = is_due;
        self.loaded_so_far.take_if(|_| !is_due);
    }

    pub fn loaded_so_far(&self) -> Option<Bounds> {
        self.loaded_so_far
    }

    pub fn set_loaded_so_far(&mut self, bounds: Option<Bounds>) {
        self.loaded_so_far = bounds;
    }

    /// The sections that may get a checkpoint. The history must wait for all of it, and so must a
    /// state that lacks regions, or that the history is to mend.
    pub fn whole_sections(&self) -> &'static [Section] {
        match (self.is_history_due, self.is_state_damaged || self.loaded_so_far.is_some()) {
            (false, _) => &[Section::State, Section::History],
            (true, false) => &[Section::State],
            (true, true) => &[],
        }
    }

    /// Merges a stored record into the replica, or sets it aside if it is damaged. An operation
    /// takes effect. It is given back for the caller to log, and so is an act.
    pub fn load(
        &mut self,
        key: Key,
        bytes: &[u8],
        replica: &mut Replica,
        journal: &mut Journal,
    ) -> Result<Option<Record>, UnknownFormat> {
        let record = Record::load(key, bytes).inspect_err(|_| self.is_store_unknown = true)?;
        let is_history = key.section == Section::History;
        let is_in_state_already = is_history && !self.is_state_damaged;
        match record.inspect(|record| journal.handle_loaded(key, record)) {
            Some(Record::Certificate(certificate)) => replica.add_certificate(certificate),
            Some(Record::Operation(operation)) => {
                if !is_in_state_already || !replica.covers(operation.id()) {
                    replica.apply(&operation, operation.body().as_ref());
                }
                return Ok(Some(Record::Operation(operation)));
            }
            act @ Some(Record::Act(_)) => return Ok(act),
            Some(Record::Coverage(_)) if is_history && self.is_history_checkpoint_damaged => {}
            Some(Record::Coverage(coverage)) => replica.adopt(key.section, &coverage),
            Some(Record::Frontier(it)) => it.discs().iter().for_each(|&disc| replica.reach(disc)),
            Some(Record::Region(_, coded)) => {
                // Most of the past is as the present, and then they share their bytes.
                let present = replica.present().world.ready_coded(coded.at());
                let coded =
                    present.filter(|it| it.hash() == coded.hash()).cloned().unwrap_or(coded);
                self.merge(key.section, &Piece::Region(&coded), replica);
            }
            record => match record.as_ref().and_then(Record::piece) {
                None => self.set_aside(key, bytes, replica, journal),
                Some(piece) => self.merge(key.section, &piece, replica),
            },
        }
        Ok(None)
    }

    fn merge(&self, section: Section, piece: &Piece, replica: &mut Replica) {
        replica.merge(section, piece);
        // Since the state was read, another tab may have folded what we have never seen.
        if section == Section::History && (self.is_state_damaged || self.is_history_due) {
            replica.merge(Section::State, piece);
        }
    }

    fn set_aside(&mut self, key: Key, bytes: &[u8], replica: &mut Replica, journal: &mut Journal) {
        self.damaged_records += 1;
        journal.set_aside(key, bytes);
        // The state has a copy of each recent operation, until its next checkpoint.
        if let Some(copy) = key.operation().and_then(|id| replica.log().get(id)) {
            journal.add(Section::History, &Record::Operation(copy.clone()));
        }
        if key.section == Section::State {
            self.is_state_damaged |= !key.is_of_act();
        } else if key.is_of_checkpoint() {
            self.is_history_checkpoint_damaged = true;
            replica.distrust_folded();
        }
    }
}
