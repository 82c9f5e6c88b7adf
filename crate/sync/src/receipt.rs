//! An operation with all that is needed to check it, kept outside the store until that has it.

use cairn_world::decode_exactly;

use crate::encode;
use crate::keys::Certificate;
use crate::operation::Operation;

const VERSION: u8 = 1;

/// Whether a receipt is in a later format, which [`Peer::recover`](crate::Peer::recover) passes
/// over. It may be the only copy of an edit, so leave it for the release that wrote it.
pub fn is_newer_receipt(receipt: &[u8]) -> bool {
    receipt.first().is_some_and(|&version| version > VERSION)
}

pub(crate) fn write(certificate: &Certificate, operation: &Operation) -> Vec<u8> {
    encode(&(VERSION, certificate, operation))
}

pub(crate) fn read(bytes: &[u8]) -> Option<(Certificate, Operation)> {
    decode_exactly(bytes.strip_prefix(&[VERSION])?).ok()
}
