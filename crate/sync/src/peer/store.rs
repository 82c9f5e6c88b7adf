//! Loading and saving. Every change to the replica is put in the journal as it is made.

use super::Peer;
use super::trespass::Watch;
use crate::contents::Piece;
use crate::keys::Certificate;
use crate::operation::{Body, Operation};
use crate::record::{Key, NewerStore, Record, Section};
use crate::replica::Coverage;
use crate::{Batch, Now};

impl Peer {
    /// Merges a stored record. Load all of [`Section::State`], then all of [`Section::History`].
    /// A damaged record is set aside and counted in the status; the rest still load. After
    /// [`NewerStore`] there are no more batches.
    pub fn load(&mut self, key: Key, bytes: &[u8]) -> Result<(), NewerStore> {
        self.journal.load(key, bytes, &mut self.replica)?;
        self.replica.present.document.forget_news();
        self.watch = Watch::default();
        Ok(())
    }

    /// Says whether some of [`Section::History`] is still to be loaded, so that the peer can be
    /// used before it is. Meanwhile it neither fetches history nor folds any.
    ///
    /// Its operations may be read in any number of transactions, and then all the rest in one:
    /// see [`Key::FIRST_OF_HISTORY_CHECKPOINT`].
    pub fn set_history_due(&mut self, is_due: bool) {
        self.journal.is_history_due = is_due;
    }

    /// See [`Self::set_history_due`].
    pub fn is_history_due(&self) -> bool {
        self.journal.is_history_due
    }

    /// The whole world with its history, as a `.cairn` file. It holds nothing of the link.
    pub fn export(&self) -> Vec<u8> {
        crate::archive::write(&self.replica)
    }

    /// The next changes for the store. There is no other until this one is answered with
    /// [`Self::handle_saved`], [`Self::handle_save_failed`] or [`Self::handle_store_full`].
    pub fn poll_batch(&mut self, now: Now) -> Option<Batch> {
        self.journal.poll_batch(now).inspect(|_| self.delivery.handle_batch(&self.replica.vector))
    }

    /// Whether the store has committed all that we hold.
    pub fn is_saved(&self) -> bool {
        self.journal.is_saved()
    }

    /// The batch is committed.
    pub fn handle_saved(&mut self) {
        self.journal.handle_saved();
        self.delivery.handle_saved();
    }

    /// The batch may not have been written. Its changes come again in a later one.
    pub fn handle_save_failed(&mut self, now: Now) {
        self.journal.handle_save_failed(now);
    }

    /// The store has lost its records. This answers any open batch, and writes everything again.
    pub fn handle_store_wiped(&mut self) {
        self.journal.handle_wiped(&self.replica);
        self.delivery.handle_wiped();
    }

    pub(super) fn keep_certificate(&mut self, certificate: &Certificate) {
        if self.replica.log.certificate(certificate.writer_id()).is_none() {
            self.journal.add(Section::History, &Record::Certificate(certificate.clone()));
            self.replica.log.add_certificate(certificate.clone());
        }
    }

    /// Applies a checked operation. Its copy in the state goes at the next checkpoint.
    pub(super) fn keep_operation(&mut self, operation: Operation, body: Option<Body>) {
        let record = Record::Operation(operation.clone());
        self.journal.add(Section::State, &record);
        self.journal.add(Section::History, &record);
        self.watch.note(operation.header);
        self.replica.apply(operation, body.as_ref());
    }

    /// Merges a checked page or document, and stores it if it is news. Returns whether it was.
    pub(super) fn keep_piece(&mut self, section: Section, piece: &Piece, record: &Record) -> bool {
        let is_news = self.replica.merge(section, piece);
        if is_news {
            self.journal.add(section, record);
        }
        if !self.replica.is_complete {
            self.replica.present.document.forget_news();
        }
        is_news
    }

    /// Takes over a coverage whose data we hold. The journal keeps order, so the store never has the
    /// coverage without the data.
    pub(super) fn adopt(&mut self, section: Section, coverage: Coverage) {
        self.replica.adopt(section, &coverage);
        self.journal.add(section, &Record::Coverage(coverage));
    }

    /// Logs a checked operation whose effect a snapshot has brought already.
    pub(super) fn keep_history(&mut self, operation: Operation) {
        self.journal.add(Section::History, &Record::Operation(operation.clone()));
        self.watch.note(operation.header);
        self.replica.record(operation);
    }
}
