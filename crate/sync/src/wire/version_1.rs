//! What format version 1 stored, as it was laid out. Each is converted as it is read, and keeps
//! its signatures. Never change these types.

use cairn_world::{Stamp, WriterId};
use serde::Deserialize;
use serde_bytes::ByteBuf;

use super::operation::{self, Header, Source, Stream};
use crate::identity::certificate;
use crate::identity::keys::{PublicKey, Signature};
use crate::replica;
use crate::store::record;

#[derive(Deserialize)]
pub(crate) struct Vouch {
    writer: PublicKey,
    player: PublicKey,
    by_player: Signature,
}

#[derive(Deserialize)]
pub(crate) struct Certificate(Vouch, Signature);

#[derive(Deserialize)]
pub(crate) struct Operation {
    stamp: Stamp,
    seq: u64,
    unix_ms: u64,
    body: ByteBuf,
    signature: Signature,
}

#[derive(Deserialize)]
pub(crate) struct Coverage {
    vector: Vec<(WriterId, u64)>,
    _clock: u64,
    is_complete: bool,
}

#[derive(Deserialize)]
pub(crate) enum Record {
    Certificate(Certificate),
    Operation(Operation),
    Page(ByteBuf),
    Document(ByteBuf),
    Coverage(Coverage),
}

impl From<Vouch> for certificate::Vouch {
    fn from(Vouch { writer, player, by_player }: Vouch) -> Self {
        Self { writer, device: player, room: None, by_device: by_player }
    }
}

impl From<Certificate> for certificate::Certificate {
    fn from(Certificate(vouch, by_room): Certificate) -> Self {
        Self { vouch: vouch.into(), warrant: certificate::Warrant::WriteKey(by_room) }
    }
}

impl From<Operation> for operation::Operation {
    fn from(Operation { stamp, seq, unix_ms, body, signature }: Operation) -> Self {
        let header = Header { stamp, stream: Stream::World, seq, unix_ms };
        Self::of_version_1(header, body.into_vec(), signature)
    }
}

impl From<Coverage> for replica::Coverage {
    fn from(Coverage { vector, is_complete, .. }: Coverage) -> Self {
        let entries = vector.into_iter().map(|(writer, seq)| (Source::world(writer), seq));
        Self { vector: entries.collect(), is_complete }
    }
}

impl From<Record> for record::Record {
    fn from(record: Record) -> Self {
        match record {
            Record::Certificate(certificate) => Self::Certificate(certificate.into()),
            Record::Operation(operation) => Self::Operation(operation.into()),
            Record::Page(bytes) => Self::Page(bytes.into_vec()),
            Record::Document(bytes) => Self::Document(bytes.into_vec()),
            Record::Coverage(coverage) => Self::Coverage(coverage.into()),
        }
    }
}
