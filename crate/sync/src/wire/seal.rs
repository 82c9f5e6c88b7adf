//! The envelope around everything that leaves a peer: `version, draft, nonce, ciphertext`.
//!
//! Greetings are sealed with the key that all of a room's links share, and all else with the keys
//! of one pair of peers.

use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};

use crate::{Entropy, FORMAT_DRAFT, FORMAT_VERSION, Link};

/// Why an envelope did not open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    /// Its sender speaks this other version of the protocol, or another draft of ours.
    #[error("the sender speaks protocol version {0}")]
    Version(u8),
    /// It was altered, or sealed with another key or for someone else.
    #[error("the envelope is not for us")]
    Foreign,
}

/// Seals and opens envelopes with one key.
pub struct Sealer {
    cipher: XChaCha20Poly1305,
    /// Counts up from a random start, so no two envelopes in a room share one.
    nonce: u128,
}

impl Sealer {
    /// A sealer for the room of `link`.
    pub fn new(link: &Link, entropy: &mut Entropy) -> Self {
        Self::with_key(link.room_key(), entropy)
    }

    /// One for any key.
    pub fn with_key(key: [u8; 32], entropy: &mut Entropy) -> Self {
        let cipher = XChaCha20Poly1305::new(&key.into());
        Self { cipher, nonce: u128::from_le_bytes(entropy.bytes()) }
    }

    /// Seals `message`. It opens only with the same `route`, which names sender and receiver.
    pub fn seal(&mut self, route: &[u8], message: &[u8]) -> Vec<u8> {
        self.nonce = self.nonce.wrapping_add(1);
        let nonce = self.nonce.to_le_bytes();
        let sealed = self.cipher.encrypt(&padded(&nonce), Payload { msg: message, aad: route });
        [
            &[FORMAT_VERSION, FORMAT_DRAFT][..],
            &nonce,
            &sealed.expect("messages are far below 256 GiB"),
        ]
        .concat()
    }

    /// The message in an envelope.
    pub fn open(&self, route: &[u8], envelope: &[u8]) -> Result<Vec<u8>, OpenError> {
        let (&version, rest) = envelope.split_first().ok_or(OpenError::Foreign)?;
        let rest = rest.strip_prefix(&[FORMAT_DRAFT]).filter(|_| version == FORMAT_VERSION);
        let rest = rest.ok_or(OpenError::Version(version))?;
        let (nonce, sealed) = rest.split_first_chunk().ok_or(OpenError::Foreign)?;
        let payload = Payload { msg: sealed, aad: route };
        self.cipher.decrypt(&padded(nonce), payload).map_err(|_| OpenError::Foreign)
    }
}

fn padded(nonce: &[u8; 16]) -> XNonce {
    let mut padded = [FORMAT_VERSION; 24];
    padded[..16].copy_from_slice(nonce);
    padded.into()
}
