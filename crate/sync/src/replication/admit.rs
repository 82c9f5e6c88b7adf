//! Whatever would change the replica is checked here first.
//!
//! What is refused for its time or its size is not lost: our vector stays behind, so it is asked for
//! again.

use super::fetch::Fetch;
use crate::identity::Identity;
use crate::identity::certificate::Certificate;
use crate::identity::keys::{Purpose, Signature, Verifier};
use crate::store::Holdings;
use crate::store::record::Record;
use crate::wire::message::Part;
use crate::{Notice, Now, Operation, Section, Source};

/// What became of an operation that was signed as it should be.
pub(super) enum Taken {
    Known,
    /// A snapshot had brought its effect.
    History,
    Applied,
}

pub(crate) fn certificate(
    certificate: &Certificate,
    us: &Identity,
    holdings: &mut Holdings,
) -> Result<(), Notice> {
    if holdings.replica().log().certificate(certificate.writer_id()).is_none() {
        let is_known = holdings.roll().has_known(certificate, us.certificate());
        (is_known && certificate.is_signed(us.room()))
            .then(|| holdings.keep_certificate(certificate))
            .ok_or(Notice::Refused)?;
    }
    Ok(())
}

/// Whether a viewer may pass on what a writer has added to a stream.
pub(super) fn needs_no_editor(source: Source, us: &Identity, holdings: &Holdings) -> bool {
    let (roll, author) = (holdings.roll(), holdings.replica().log().certificate(source.writer));
    roll.takes_on_its_own(author, source.stream, us.certificate())
}

/// Refuses an operation that no certified writer has signed. Returns whether it is new to us.
pub(crate) fn check_signature(operation: &Operation, holdings: &Holdings) -> Result<bool, Notice> {
    let log = holdings.replica().log();
    if log.held().contains(operation.id()) {
        return Ok(false);
    }
    let certificate = log.certificate(operation.stamp().writer);
    let is_signed = certificate.is_some_and(|known| operation.is_signed_by(&known.vouch));
    if is_signed { Ok(true) } else { Err(Notice::Refused) }
}

fn check_time(time: u64, now: Now) -> Result<(), Notice> {
    if time > now.time_max() { Err(Notice::FromTheFuture) } else { Ok(()) }
}

pub(super) fn operation(
    operation: Operation,
    holdings: &mut Holdings,
    now: Now,
) -> Result<Taken, Notice> {
    if !check_signature(&operation, holdings)? {
        return Ok(Taken::Known);
    }
    check_time(operation.stamp().time, now)?;
    if holdings.replica().covers(operation.id()) {
        holdings.keep_history(operation);
        return Ok(Taken::History);
    }
    let body = operation.body();
    if !holdings.has_room_for(body.as_ref()) {
        return Err(Notice::MemoryFull);
    }
    holdings.keep_operation(operation, body.as_ref());
    Ok(Taken::Applied)
}

/// A part that is refused is left out of the transcript, which keeps the snapshot's coverage from
/// being adopted. Returns the greatest time in it. `sender` is `None` for a viewer.
pub(super) fn part(
    (part, signature): (Part, Signature),
    sender: Option<Verifier>,
    fetch: &mut Fetch,
    holdings: &mut Holdings,
    now: Now,
) -> Result<u64, Notice> {
    if !sender.is_some_and(|it| it.has_signed(Purpose::Page, &part, signature)) {
        return Err(Notice::Refused);
    }
    let (record, cursor) = match part {
        Part::Document(bytes) => (Record::Document(bytes), None),
        Part::Page { regions_sent, bytes } => (Record::Page(bytes), Some(regions_sent)),
        Part::Vector(entries) => {
            fetch.snapshot_mut().into_iter().for_each(|it| it.handle_vector(&entries, signature));
            return Ok(0);
        }
    };
    let piece = record.piece().ok_or(Notice::Refused)?;
    check_time(piece.time_max(), now)?;
    if !holdings.has_room() {
        return Err(Notice::MemoryFull);
    }
    // The past is a part of the present, so its pages go into both.
    let mut is_news = holdings.keep_piece(Section::State, &piece, &record);
    if let Some(snapshot) = fetch.snapshot_mut() {
        if snapshot.section() == Section::History {
            is_news |= holdings.keep_piece(Section::History, &piece, &record);
        }
        snapshot.handle_piece(cursor, &piece, signature);
    }
    if is_news {
        fetch.handle_news(now);
    }
    Ok(piece.time_max())
}
