//! An operation with all that is needed to check it, kept outside the store until that has it.

use cairn_world::decode_exactly;

use crate::identity::certificate::Certificate;
use crate::wire::version_1;
use crate::{FORMAT_DRAFT, FORMAT_VERSION, Operation, UnknownFormat, encode};

/// Whether a receipt is in a format that [`Peer::recover`](crate::Peer::recover) passes over. It
/// may be the only copy of an edit, so leave it for the release that wrote it.
pub fn is_unknown_receipt(receipt: &[u8]) -> bool {
    let check = |&version: &u8| UnknownFormat::check(version, receipt.get(1).copied());
    receipt.first().map(check).is_some_and(|verdict| verdict.is_err())
}

pub(crate) fn write(certificate: &Certificate, operation: &Operation) -> Vec<u8> {
    encode(&(FORMAT_VERSION, FORMAT_DRAFT, certificate, operation))
}

pub(crate) fn read(bytes: &[u8]) -> Option<(Certificate, Operation)> {
    match bytes {
        [FORMAT_VERSION, FORMAT_DRAFT, fields @ ..] => decode_exactly(fields).ok(),
        [1, fields @ ..] => {
            let old: (version_1::Certificate, version_1::Operation) =
                decode_exactly(fields).ok()?;
            Some((old.0.into(), old.1.into()))
        }
        _ => None,
    }
}
