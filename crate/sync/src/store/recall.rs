//! Reading operations back from the store, a few at a time.

use std::collections::{BTreeMap, VecDeque};

use cairn_world::WriterId;

use super::record::{Key, Record};
use crate::limits::{RECALL_BYTES_MAX, RECALL_OPERATIONS_MAX};
use crate::replica::log::Log;
use crate::replica::spans::Range;
use crate::{Operation, OperationId};

/// The stored records from one key to another, both included.
pub type Read = std::ops::RangeInclusive<Key>;

/// A walk through the operations that are held of some ranges.
pub(crate) struct Cursor {
    /// The next is the last.
    ranges: Vec<Range>,
    has_begun: bool,
}

pub(crate) enum Step {
    /// A range of this writer begins.
    Writer(WriterId),
    Operation(Operation),
    /// The store has been asked.
    Waiting,
    Done,
}

impl Cursor {
    pub fn new(mut ranges: Vec<Range>) -> Self {
        ranges.reverse();
        Self { ranges, has_begun: false }
    }
}

#[derive(Default)]
pub(super) struct Recall {
    wanted: VecDeque<Range>,
    reading: Option<Range>,
    /// What has been read, until a cursor takes it.
    ready: BTreeMap<OperationId, Operation>,
    ready_bytes: usize,
}

impl Recall {
    /// Passes over the operations of a writer whose certificate we lack: nobody could check them.
    pub fn advance(&mut self, cursor: &mut Cursor, log: &Log) -> Step {
        while let Some(range) = cursor.ranges.last_mut() {
            let is_certified = log.certificate(range.source.writer).is_some();
            if is_certified && !std::mem::replace(&mut cursor.has_begun, true) {
                return Step::Writer(range.source.writer);
            }
            let Some(run) = log.held().within(*range).next().filter(|_| is_certified) else {
                cursor.ranges.pop();
                cursor.has_begun = false;
                continue;
            };
            let id = OperationId { source: run.source, seq: run.after + 1 };
            let Some(operation) = log.get(id).cloned().or_else(|| self.take(id)) else {
                let last = run.last.min(run.after.saturating_add(RECALL_OPERATIONS_MAX));
                let wanted = Range { last, ..run };
                if self.reading != Some(wanted) && !self.wanted.contains(&wanted) {
                    self.wanted.push_back(wanted);
                }
                return Step::Waiting;
            };
            range.after = id.seq;
            return Step::Operation(operation);
        }
        Step::Done
    }

    pub fn poll_read(&mut self) -> Option<Read> {
        let range = self.wanted.pop_front_if(|_| self.reading.is_none())?;
        self.reading = Some(range);
        let key = |seq| Key::in_log(OperationId { source: range.source, seq });
        Some(key(range.after + 1)..=key(range.last))
    }

    /// Returns the operations that were asked for, and are not there or not sound.
    pub fn handle_read(&mut self, records: Vec<(Key, Vec<u8>)>) -> Vec<OperationId> {
        let Some(range) = self.reading.take() else { return Vec::new() };
        // What is left belongs to cursors that were dropped.
        if self.ready_bytes > RECALL_BYTES_MAX {
            (self.ready, self.ready_bytes) = Default::default();
        }
        for (key, bytes) in records {
            if let Ok(Some(Record::Operation(operation))) = Record::load(key, &bytes) {
                self.take(operation.id());
                self.ready_bytes += operation.size();
                self.ready.insert(operation.id(), operation);
            }
        }
        range.ids().filter(|id| !self.ready.contains_key(id)).collect()
    }

    fn take(&mut self, id: OperationId) -> Option<Operation> {
        self.ready.remove(&id).inspect(|operation| self.ready_bytes -= operation.size())
    }
}
