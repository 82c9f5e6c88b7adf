//! Who a peer is, and which room it is in.

pub(crate) mod certificate;
pub(crate) mod entropy;
pub(crate) mod ids;
pub(crate) mod keys;
pub(crate) mod link;
#[cfg(feature = "simulate")]
mod memo;
pub(crate) mod names;
pub(crate) mod pass;

use cairn_world::WriterId;
use serde::Serialize;

use self::certificate::Certificate;
use self::keys::{PublicKey, Purpose, SecretKey, Signature, Verifier};
use crate::{Entropy, Link, PeerId, Player};

/// The keys of one run of a peer.
pub(crate) struct Identity {
    id: PeerId,
    link: Link,
    room: Verifier,
    device: Player,
    /// It signs all that this run says. It is never stored, so a crash cannot fork a sequence.
    key: SecretKey,
    writer: WriterId,
    certificate: Certificate,
}

impl Identity {
    pub fn new(id: PeerId, link: &Link, device: &Player, entropy: &mut Entropy) -> Self {
        let key = SecretKey::new(entropy.bytes());
        let certificate = Certificate::issue(&key, device, link);
        let (room, link, device) = (link.verifier(), link.clone(), device.clone());
        Self { id, link, room, device, key, writer: certificate.writer_id(), certificate }
    }

    pub fn id(&self) -> PeerId {
        self.id
    }

    pub fn link(&self) -> &Link {
        &self.link
    }

    pub fn room(&self) -> Verifier {
        self.room
    }

    pub fn device(&self) -> &Player {
        &self.device
    }

    pub fn public_key(&self) -> PublicKey {
        self.key.public()
    }

    pub fn writer(&self) -> WriterId {
        self.writer
    }

    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    pub fn sign(&self, purpose: Purpose, value: &impl Serialize) -> Signature {
        self.key.sign(purpose, self.room.mark(), value)
    }
}
