//! One signed entry of the log.

use cairn_world::{Edit, Stamp, WriterId, decode_exactly};
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use crate::keys::{Certificate, Player, PublicKey, Purpose, SecretKey, Signature};
use crate::limits::BODY_BYTES_MAX;
use crate::log::Age;

/// What an operation does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Body {
    Voxels(Edit),
    /// A yrs update of the room document.
    Document(#[serde(with = "serde_bytes")] Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub stamp: Stamp,
    /// The writer's own count, from 1 and without gaps.
    pub seq: u64,
    /// The author's wall clock, for display only.
    pub unix_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Operation {
    pub header: Header,
    /// Kept as bytes, so that a body which does not decode can still be logged and passed on.
    #[serde(with = "serde_bytes")]
    body: Vec<u8>,
    signature: Signature,
}

impl Operation {
    pub fn writer(&self) -> WriterId {
        self.header.stamp.writer
    }

    pub fn age(&self) -> Age {
        (self.header.stamp, self.header.seq)
    }

    /// Told by the body's first byte, which is its variant, so that nothing need be inflated.
    pub fn is_for_voxels(&self) -> bool {
        self.body.first() == Some(&0)
    }

    /// About what it takes on the wire.
    pub fn size(&self) -> usize {
        self.body.len() + size_of::<Signature>() + 24
    }

    pub fn is_signed_by(&self, writer: PublicKey) -> bool {
        self.header.seq > 0
            && self.body.len() <= BODY_BYTES_MAX
            && writer.has_signed(
                Purpose::Operation,
                &(self.header, Bytes::new(&self.body)),
                self.signature,
            )
    }

    /// What it does, or `None` if that is not valid. The verdict depends on the bytes alone, so
    /// on every peer an invalid operation uses up its `seq` and does nothing.
    pub fn body(&self) -> Option<Body> {
        decode_exactly(&self.body).ok().filter(|body| match body {
            Body::Voxels(edit) => self.header.stamp.time > 0 && edit.validate().is_ok(),
            Body::Document(_) => true,
        })
    }

    /// The same, if what it does is to voxels.
    pub fn edit(&self) -> Option<Edit> {
        let Body::Voxels(edit) = self.body()? else { return None };
        Some(edit)
    }
}

/// This run's key and count. Neither is ever stored, so a crash cannot fork a sequence.
pub(crate) struct Writer {
    pub key: SecretKey,
    pub certificate: Certificate,
    pub id: WriterId,
    seq: u64,
}

impl Writer {
    pub fn new(seed: [u8; 32], player: &Player, write_key: &SecretKey) -> Self {
        let key = SecretKey::new(seed);
        let certificate = Certificate::issue(key.public(), player, write_key);
        Self { key, id: certificate.writer_id(), certificate, seq: 0 }
    }

    pub fn sign(&mut self, body: Vec<u8>, time: u64, unix_ms: u64) -> Operation {
        self.seq += 1;
        let header = Header { stamp: Stamp::new(time, self.id), seq: self.seq, unix_ms };
        let signature = self.key.sign(Purpose::Operation, &(header, Bytes::new(&body)));
        Operation { header, body, signature }
    }
}
