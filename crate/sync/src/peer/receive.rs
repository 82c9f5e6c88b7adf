//! Frames and messages in. Whatever they would change is checked here first.

use cairn_world::{Page, decode_exactly};

use super::{Notice, Peer, neighbour};
use crate::channel::Lane;
use crate::connection::{Fit, Frame, FrameBody};
use crate::keys::{Certificate, Purpose, Signature};
use crate::limits::NEIGHBOURS_MAX;
use crate::message::{Message, Part};
use crate::operation::Operation;
use crate::record::{self, Record, Section};
use crate::{Now, OpenError, PeerId, encode};

impl Peer {
    /// Takes one message, or else one frame, from a neighbour. Returns whether there was either.
    /// Messages go first, so that a frame is not acknowledged while earlier ones still wait.
    pub(super) fn receive_from(&mut self, id: PeerId, now: Now) -> bool {
        let neighbour = neighbour::find(&mut self.neighbours, id);
        match neighbour.connection.poll_message().map(|bytes| bytes.map(|b| decode_exactly(&b))) {
            Ok(Some(Ok(message))) => self.receive_message(id, message, now),
            Ok(Some(Err(_))) | Err(_) => {
                self.notice(Notice::Refused, now);
                self.restart(id, now);
            }
            Ok(None) => match neighbour.inbox.pop() {
                Some(envelope) => self.receive_envelope(id, &envelope, now),
                None => return false,
            },
        }
        true
    }

    fn receive_envelope(&mut self, id: PeerId, envelope: &[u8], now: Now) {
        match self
            .sealer
            .open(&encode(&(id, self.id)), envelope)
            .map(|bytes| decode_exactly(&bytes))
        {
            Ok(Ok(frame)) => self.receive_frame(id, frame, now),
            Err(OpenError::Version(version)) => self.notice(Notice::OtherVersion(version), now),
            Ok(Err(_)) | Err(OpenError::Foreign) => {}
        }
    }

    fn receive_frame(&mut self, id: PeerId, frame: Frame, now: Now) {
        match neighbour::find(&mut self.neighbours, id).connection.admit(&frame, now.ms) {
            Fit::Stale => return,
            Fit::Restarted => return self.restart(id, now),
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
            let (writer, clock) = (editor.writer.id, self.replica.clock);
            let signature = editor.write_key.sign(Purpose::Introduce, &(sessions, writer, clock));
            connection.send(Lane::Live, &Message::Introduce { writer, clock, signature });
        }
        self.company.show_ourselves_to(connection);
    }

    fn receive_message(&mut self, id: PeerId, message: Message, now: Now) {
        let neighbour = neighbour::find(&mut self.neighbours, id);
        match message {
            Message::Introduce { writer, clock, signature } => {
                let Some([ours, theirs]) = neighbour.connection.sessions() else { return };
                if !self.write_key.has_signed(
                    Purpose::Introduce,
                    &([theirs, ours], writer, clock),
                    signature,
                ) {
                    return self.notice(Notice::Refused, now);
                }
                neighbour.editor = Some(writer);
                if clock <= now.lamport_time_max() {
                    self.replica.clock = self.replica.clock.max(clock);
                }
            }
            Message::Heartbeat { summary, mut neighbours } => {
                neighbours.truncate(NEIGHBOURS_MAX);
                (neighbour.summary, neighbour.neighbours) = (Some(summary), Some(neighbours));
            }
            Message::Certificate(certificate) => self.receive_certificate(&certificate, now),
            Message::Operation(operation) => {
                self.receive_operation(operation, now)
                    .unwrap_or_else(|notice| self.notice(notice, now));
            }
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
            Message::HistoryDone => neighbour.fetch.handle_history_done(now),
            Message::WantSnapshot(request) => self.start_snapshot(id, &request),
            Message::SnapshotStart { regions } => neighbour.fetch.handle_start(regions, now),
            Message::SnapshotPart { part, signature } => {
                match self.receive_part(part, signature, now) {
                    Ok(cursor) => neighbour::find(&mut self.neighbours, id)
                        .fetch
                        .handle_part(cursor, signature, now),
                    // Left out of the transcript, it keeps the snapshot's claim from being adopted.
                    Err(notice) => self.notice(notice, now),
                }
            }
            Message::SnapshotEnd { claim, signature } => {
                self.receive_snapshot_end(id, claim, signature, now)
            }
            Message::Done => self.receive_done(id, now),
        }
    }

    /// Takes back an operation from its [`Event::Authored`](super::Event::Authored) receipt, after
    /// a crash. It is checked like any other, and one that was saved after all does nothing.
    pub fn recover(&mut self, receipt: &[u8], now: Now) {
        if let Some((certificate, operation)) = record::read_receipt(receipt) {
            self.receive_certificate(&certificate, now);
            self.receive_operation(operation, now)
                .unwrap_or_else(|notice| self.notice(notice, now));
        }
    }

    fn receive_certificate(&mut self, certificate: &Certificate, now: Now) {
        if self.replica.log.certificate(certificate.writer_id()).is_none() {
            match certificate.is_valid(self.write_key) {
                true => self.keep_certificate(certificate),
                false => self.notice(Notice::Refused, now),
            }
        }
    }

    fn receive_operation(&mut self, operation: Operation, now: Now) -> Result<(), Notice> {
        self.operations_received += 1;
        let log = &self.replica.log;
        if log.contains(operation.writer(), operation.header.seq) {
            return Ok(());
        }
        let certificate = log.certificate(operation.writer());
        if !certificate.is_some_and(|certificate| operation.is_signed_by(certificate.writer)) {
            return Err(Notice::Refused);
        }
        check_time(operation.header.stamp.time, now)?;
        if self.replica.covers(&operation) {
            self.keep_history(operation);
        } else {
            let body = operation.body();
            self.keep_operation(operation, body);
        }
        Ok(())
    }

    /// Merges a part of a snapshot, and returns its cursor if it has one.
    fn receive_part(
        &mut self,
        part: Part,
        signature: Signature,
        now: Now,
    ) -> Result<Option<u32>, Notice> {
        if !self.write_key.has_signed(Purpose::Page, &part, signature) {
            return Err(Notice::Refused);
        }
        match part {
            Part::Document(update) => {
                let before = self.replica.document.to_update();
                self.replica.document.apply(&update);
                if self.replica.document.to_update() != before {
                    self.journal.add(Section::State, &Record::Document(update));
                }
                Ok(None)
            }
            Part::Page { regions_sent, bytes } => {
                let page = Page::decode(&bytes).map_err(|_| Notice::Refused)?;
                check_time(page.time_max(), now)?;
                if self.replica.merge(&page) {
                    self.journal.add(Section::State, &Record::Page(bytes));
                }
                Ok(Some(regions_sent))
            }
        }
    }
}

/// What fails this is not lost: our vector stays behind, so it is asked for again.
pub(super) fn check_time(time: u64, now: Now) -> Result<(), Notice> {
    if time > now.lamport_time_max() { Err(Notice::FromTheFuture) } else { Ok(()) }
}
