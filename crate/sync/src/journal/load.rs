//! Reading a store, and getting round what is damaged in it.

use super::Journal;
use crate::record::{Key, NewerStore, Record, Section};
use crate::replica::Replica;

/// What was found damaged.
#[derive(Clone, Copy, Default)]
pub(super) struct Damage {
    pub records: usize,
    /// The state lacks something, so all of the history is played into it.
    pub in_state: bool,
    /// The history checkpoint lacks something, so its word on what it covers is not taken.
    in_history_checkpoint: bool,
}

impl Journal {
    /// Merges a stored record into the replica, or sets it aside if it is damaged.
    pub fn load(
        &mut self,
        key: Key,
        bytes: &[u8],
        replica: &mut Replica,
    ) -> Result<(), NewerStore> {
        if key.section == Section::SetAside {
            return Ok(());
        }
        let record = Record::load(key, bytes).inspect_err(|_| self.is_store_newer = true)?;
        let record = record.inspect(|record| self.track(key, record));
        if record.and_then(|record| self.merge(key.section, record, replica)).is_none() {
            self.set_aside(key, bytes, replica);
        }
        Ok(())
    }

    fn merge(&self, section: Section, record: Record, replica: &mut Replica) -> Option<()> {
        let is_history = section == Section::History;
        let is_in_state_already = is_history && !self.damage.in_state;
        match record {
            Record::Certificate(certificate) => replica.log.add_certificate(certificate),
            Record::Operation(operation) if operation.header.seq == 0 => return None,
            Record::Operation(operation) if is_in_state_already && replica.covers(&operation) => {
                replica.record(operation);
            }
            Record::Operation(operation) => {
                let body = operation.body();
                replica.apply(operation, body.as_ref());
            }
            Record::Page(_) | Record::Document(_) => {
                let piece = record.piece()?;
                if is_history {
                    replica.merge(Section::History, &piece);
                }
                // Since the state was read, another tab may have folded what we have never seen.
                if !is_in_state_already || self.is_history_due {
                    replica.merge(Section::State, &piece);
                }
            }
            Record::Coverage(_) if is_history && self.damage.in_history_checkpoint => {}
            Record::Coverage(coverage) => replica.adopt(section, &coverage),
        }
        Some(())
    }

    fn set_aside(&mut self, key: Key, bytes: &[u8], replica: &mut Replica) {
        self.damage.records += 1;
        self.pending.put.push((Key { section: Section::SetAside, ..key }, bytes.to_vec()));
        if key.section == Section::State {
            self.damage.in_state = true;
        } else if key.is_of_checkpoint() {
            self.damage.in_history_checkpoint = true;
            replica.forget_folded();
        } else {
            return self.pending.delete.push(key);
        }
        // It goes only with a new checkpoint: until then, it tells each load what to mend.
        let shelf = self.shelf(key.section);
        shelf.cover(key, None);
        shelf.is_wanted = true;
    }
}
