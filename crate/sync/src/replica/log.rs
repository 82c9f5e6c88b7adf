//! The operations that a replica holds, and their writers' certificates.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeBounds;

use cairn_world::WriterId;
use litemap::LiteMap;

use super::spans::{Range, Spans};
use crate::identity::certificate::Certificate;
use crate::{Age, Operation, OperationId, PlayerId, Source, Stream};

/// The log lives in the store, and this is the part that is in memory. It may have gaps: a
/// snapshot brings the effect of operations before they themselves arrive.
#[derive(Default)]
pub struct Log {
    in_memory: BTreeMap<OperationId, Operation>,
    /// Of the world's stream, as `bytes` is.
    by_age: BTreeSet<Age>,
    bytes: usize,
    forgotten: u64,
    /// In memory or in the store.
    held: Spans,
    certificates: BTreeMap<WriterId, Certificate>,
    /// Each further device, with its player.
    devices: LiteMap<PlayerId, PlayerId>,
}

impl Log {
    /// An operation, if it is in memory.
    pub fn get(&self, id: OperationId) -> Option<&Operation> {
        self.in_memory.get(&id)
    }

    /// The same, for one of the world's stream.
    pub fn at(&self, (stamp, seq): Age) -> Option<&Operation> {
        self.get(OperationId { source: Source::world(stamp.writer), seq })
    }

    /// All that are in memory, by source.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.in_memory.values()
    }

    /// Those of the world's stream that are in memory, oldest first.
    pub fn between(
        &self,
        ages: impl RangeBounds<Age>,
    ) -> impl DoubleEndedIterator<Item = &Operation> {
        self.by_age.range(ages).filter_map(|&age| self.at(age))
    }

    /// The same, for each writer of a player, in the order of `seq`.
    pub fn by_player(
        &self,
        player: PlayerId,
    ) -> impl Iterator<Item = impl DoubleEndedIterator<Item = &Operation>> {
        let writers =
            self.certificates.keys().filter(move |&&it| self.player_of(it) == Some(player));
        writers.map(|&writer| {
            let id = |seq| OperationId { source: Source::world(writer), seq };
            self.in_memory.range(id(0)..=id(u64::MAX)).map(|(_, operation)| operation)
        })
    }

    /// How many of the world's stream have left memory. What was read off the log is stale then.
    pub fn forgotten(&self) -> u64 {
        self.forgotten
    }

    /// How many are held, in memory or in the store.
    pub fn count(&self) -> u64 {
        self.held.len()
    }

    /// Whose a writer is, once its certificate has arrived.
    pub fn player_of(&self, writer: WriterId) -> Option<PlayerId> {
        let device = self.certificate(writer)?.device_id();
        Some(self.devices.get(&device).copied().unwrap_or(device))
    }

    pub(crate) fn certificate(&self, writer: WriterId) -> Option<&Certificate> {
        self.certificates.get(&writer)
    }

    pub(crate) fn certificates(&self) -> impl ExactSizeIterator<Item = &Certificate> {
        self.certificates.values()
    }

    pub(crate) fn held(&self) -> &Spans {
        &self.held
    }

    /// What the world's stream takes in memory.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn add_certificate(&mut self, certificate: Certificate) {
        self.certificates.entry(certificate.writer_id()).or_insert(certificate);
    }

    pub(super) fn set_devices(&mut self, devices: impl Iterator<Item = (PlayerId, PlayerId)>) {
        self.devices.clear();
        devices.for_each(|(device, player)| _ = self.devices.insert(device, player));
    }

    pub(super) fn hold(&mut self, id: OperationId) {
        self.held.insert(Range::of(id));
    }

    pub(super) fn lose(&mut self, range: Range) {
        self.held.remove(range);
    }

    pub(super) fn remember(&mut self, operation: Operation) {
        let id = operation.id();
        if !self.in_memory.contains_key(&id) {
            if id.source.stream == Stream::World {
                self.bytes += operation.size();
                self.by_age.insert(operation.age());
            }
            self.in_memory.insert(id, operation);
        }
    }

    pub(super) fn forget(&mut self, id: OperationId) {
        let operation = self.in_memory.remove(&id);
        if let Some(operation) = operation.filter(|_| id.source.stream == Stream::World) {
            self.by_age.remove(&operation.age());
            self.bytes -= operation.size();
            self.forgotten += 1;
        }
    }
}
