//! Frames and messages in. Whatever they would change is checked here first.

use cairn_world::decode_exactly;

use super::{Notice, Peer, neighbour};
use crate::channel::Lane;
use crate::connection::{Fit, Frame, FrameBody};
use crate::keys::{Certificate, Purpose, Signature};
use crate::limits::{NEIGHBOURS_MAX, WRITERS_MAX};
use crate::message::{Message, Part};
use crate::operation::Operation;
use crate::record::{Record, Section};
use crate::{Now, OpenError, PeerId, encode, receipt};

impl Peer {
    /// Takes one thing from a neighbour. Returns whether there was any. Frames are quick to open
    /// and may hold a live edit, so bulk waits for them.
    pub(super) fn receive_from(&mut self, id: PeerId, now: Now) -> bool {
        if self.receive_in_lane(id, Lane::Live, now) {
            return true;
        }
        let Some(envelope) = neighbour::find(&mut self.neighbours, id).inbox.pop() else {
            return self.receive_in_lane(id, Lane::Bulk, now);
        };
        self.receive_envelope(id, &envelope, now);
        true
    }

    fn receive_in_lane(&mut self, id: PeerId, lane: Lane, now: Now) -> bool {
        let connection = &mut neighbour::find(&mut self.neighbours, id).connection;
        match connection.poll_message(lane).map(|bytes| bytes.map(|b| decode_exactly(&b))) {
            Ok(None) => return false,
            Ok(Some(Ok(message))) => self.receive_message(id, message, now),
            Ok(Some(Err(_))) | Err(_) => {
                self.notice(Notice::Refused, now);
                self.restart(id, None, now);
            }
        }
        true
    }

    fn receive_envelope(&mut self, id: PeerId, envelope: &[u8], now: Now) {
        let opened = self.sealer.open(&encode(&(id, self.id)), envelope);
        let other_version = &mut neighbour::find(&mut self.neighbours, id).other_version;
        match opened.map(|bytes| decode_exactly(&bytes)) {
            Ok(Ok(frame)) => {
                // A later release may fall back to our version once it has heard our greeting.
                if let Some(version) = other_version.take() {
                    self.notices.remove(&Notice::OtherVersion(version));
                }
                self.receive_frame(id, frame, now);
            }
            Err(OpenError::Version(version)) => {
                *other_version = Some(version);
                self.notice(Notice::OtherVersion(version), now);
            }
            Ok(Err(_)) | Err(OpenError::Foreign) => {}
        }
    }

    fn receive_frame(&mut self, id: PeerId, frame: Frame, now: Now) {
        let connection = &mut neighbour::find(&mut self.neighbours, id).connection;
        match connection.admit(&frame, now.ms) {
            Fit::Stale => return,
            Fit::Restarted => {
                let successor = connection.successor(now.ms);
                self.restart(id, successor, now);
                return self.receive_frame(id, frame, now);
            }
            Fit::First => self.introduce(id),
            Fit::Current => {}
        }
        match frame.body {
            FrameBody::Hello => {}
            FrameBody::Data { expected, segment } => {
                let connection = &mut neighbour::find(&mut self.neighbours, id).connection;
                connection.handle_data(expected, segment, now.ms);
            }
            FrameBody::Sighting(sighting) => self.receive_sighting(id, sighting, now),
        }
    }

    /// Tells a new neighbour our clock, so that what it builds before its snapshot has come is
    /// not overwritten by older voxels in that snapshot.
    fn introduce(&mut self, id: PeerId) {
        let connection = &mut neighbour::find(&mut self.neighbours, id).connection;
        if let (Some(editor), Some(sessions)) = (&self.editor, connection.sessions()) {
            let (writer, clock) = (editor.writer.certificate.writer, self.replica.clock);
            let [by_room, by_writer] = [&editor.write_key, &editor.writer.key]
                .map(|key| key.sign(Purpose::Introduce, &(sessions, writer, clock)));
            connection.send(Lane::Live, &Message::Introduce { writer, clock, by_room, by_writer });
        }
        self.company.show_ourselves_to(connection);
        // What others have said of it must not outlast its own word.
        self.company.forget(id);
    }

    fn receive_message(&mut self, id: PeerId, message: Message, now: Now) {
        let neighbour = neighbour::find(&mut self.neighbours, id);
        match message {
            Message::Introduce { writer, clock, by_room, by_writer } => {
                let Some([ours, theirs]) = neighbour.connection.sessions() else { return };
                let signed = ([theirs, ours], writer, clock);
                // We ask nobody else for its writer's operations, so it must prove the writer too.
                if !self.write_key.has_signed(Purpose::Introduce, &signed, by_room)
                    || !writer.has_signed(Purpose::Introduce, &signed, by_writer)
                {
                    return self.notice(Notice::Refused, now);
                }
                neighbour.editor = Some(writer.writer_id());
                if clock <= now.lamport_time_max() {
                    self.replica.clock = self.replica.clock.max(clock);
                }
            }
            Message::Heartbeat { summary, history, mut neighbours, confirmed, store } => {
                (neighbour.confirmed, neighbour.store) = (confirmed, Some(store));
                neighbour.backfill.theirs = Some(history);
                neighbours.truncate(NEIGHBOURS_MAX);
                neighbours.shrink_to_fit();
                (neighbour.summary, neighbour.neighbours) = (Some(summary), Some(neighbours));
                self.receive_confirmation(confirmed, store, summary);
            }
            Message::Certificate(certificate) => self.receive_certificate(&certificate, now),
            Message::Operation(operation) => self.receive_operation(id, operation, now),
            Message::Compare(buckets) => {
                let entries = self.replica.vector.differing(&buckets);
                let answer = Message::Differences { entries, summary: self.replica.summary() };
                neighbour.jobs.answer_compare(answer);
            }
            Message::Differences { entries, summary } => {
                self.receive_differences(id, entries, summary, now)
            }
            Message::WantOperations(ranges) => self.start_operations(id, ranges),
            Message::WantHistory(ranges) => neighbour.jobs.start_history(ranges),
            Message::HistoryDone(folded) => neighbour.backfill.handle_done(folded, now),
            Message::WantSnapshot(request) => self.start_snapshot(id, &request),
            Message::SnapshotStart { regions } => neighbour.fetch.handle_start(regions),
            Message::SnapshotPart { part, signature } => {
                // Left out of the transcript, a part keeps the snapshot's coverage from being adopted.
                if let Err(notice) = self.receive_part(id, part, signature, now) {
                    self.notice(notice, now);
                }
            }
            Message::SnapshotEnd { coverage, seqs, signature } => {
                self.receive_snapshot_end(id, coverage, &seqs, signature, now)
            }
            Message::Done => self.receive_done(id, now),
        }
    }

    /// Takes back an operation from its [`Event::Authored`](super::Event::Authored) receipt, after
    /// a crash. It is checked like any other, but never held back, since nobody else may have it.
    /// One that was saved after all does nothing, nor does [a newer one](crate::is_newer_receipt).
    pub fn recover(&mut self, receipt: &[u8], now: Now) {
        let Some((certificate, operation)) = receipt::read(receipt) else { return };
        self.receive_certificate(&certificate, now);
        match self.check_operation(&operation) {
            Ok(true) => self.keep_operation(operation.clone(), operation.body()),
            Ok(false) => {}
            Err(notice) => self.notice(notice, now),
        }
    }

    fn receive_certificate(&mut self, certificate: &Certificate, now: Now) {
        let log = &self.replica.log;
        if log.certificate(certificate.writer_id()).is_some() {
            return;
        }
        if !certificate.is_valid(self.write_key) {
            self.notice(Notice::Refused, now);
        } else if log.certificates().len() >= WRITERS_MAX {
            self.notice(Notice::MemoryFull, now);
        } else {
            self.keep_certificate(certificate);
        }
    }

    fn receive_operation(&mut self, id: PeerId, operation: Operation, now: Now) {
        self.operations_received += 1;
        let vector = &self.replica.vector;
        let is_one_writer_too_many =
            vector.len() >= WRITERS_MAX && vector.get(operation.writer()) == 0;
        let verdict = self.check_operation(&operation).and_then(|is_new| match is_new {
            true if is_one_writer_too_many => Err(Notice::MemoryFull),
            true => self.check_room(operation.header.stamp.time, now).map(|()| true),
            false => Ok(false),
        });
        let backfill = &mut neighbour::find(&mut self.neighbours, id).backfill;
        match verdict {
            Ok(true) if self.replica.covers(&operation) => {
                backfill.handle_operation(now);
                self.keep_history(operation);
            }
            Ok(true) => {
                let body = operation.body();
                self.keep_operation(operation, body);
            }
            Ok(false) => {}
            Err(notice) => {
                backfill.ask_again();
                self.notice(notice, now);
            }
        }
    }

    /// Refuses an operation that no certified writer has signed. Returns whether it is new to us.
    fn check_operation(&self, operation: &Operation) -> Result<bool, Notice> {
        let log = &self.replica.log;
        if log.contains(operation.writer(), operation.header.seq) {
            return Ok(false);
        }
        let certificate = log.certificate(operation.writer());
        let is_signed = certificate.is_some_and(|known| operation.is_signed_by(known.writer));
        if is_signed { Ok(true) } else { Err(Notice::Refused) }
    }

    fn receive_part(
        &mut self,
        id: PeerId,
        part: Part,
        signature: Signature,
        now: Now,
    ) -> Result<(), Notice> {
        if !self.write_key.has_signed(Purpose::Page, &part, signature) {
            return Err(Notice::Refused);
        }
        let (record, cursor) = match part {
            Part::Document(bytes) => (Record::Document(bytes), None),
            Part::Page { regions_sent, bytes } => (Record::Page(bytes), Some(regions_sent)),
        };
        let piece = record.piece().ok_or(Notice::Refused)?;
        self.check_room(piece.time_max(), now)?;
        // The past is a part of the present, so its pages go into both.
        let mut is_news = self.keep_piece(Section::State, &piece, &record);
        if self.neighbours[&id].fetch.section() == Some(Section::History) {
            is_news |= self.keep_piece(Section::History, &piece, &record);
        }
        let fetch = &mut neighbour::find(&mut self.neighbours, id).fetch;
        fetch.handle_part(cursor, &piece, signature);
        if is_news {
            fetch.handle_news(now);
        }
        Ok(())
    }
}
