//! The keys of one connection, which only its two ends ever have.
//!
//! The link's key gets a peer as far as a greeting, and everyone who has ever had a link has that
//! key. So each pair runs `Noise_NN_25519_ChaChaPoly_SHA512`, and each then signs the handshake's hash
//! to prove who it is. The secrets are thrown away with the connection, so a recording stays sealed.

use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{ChaCha20Poly1305, Nonce};
use curve25519_dalek::MontgomeryPoint;
use noise_protocol::patterns::noise_nn;
use noise_protocol::{Cipher, DH, HandshakeState, Hash};
use sha2::Digest;

use crate::identity::keys::derive;
use crate::{Entropy, Sealer};

pub(super) struct Keys {
    pub sending: Sealer,
    pub receiving: Sealer,
    /// Names this handshake and no other.
    pub binding: [u8; 32],
    /// For the two ends' signals, which hold their addresses.
    pub signals: [u8; 32],
}

pub(super) struct Handshake {
    state: HandshakeState<X25519, ChaChaPoly, Sha512>,
    /// Our message, once there is one. It is repeated until the other side has the keys.
    pub ours: Vec<u8>,
}

impl Handshake {
    /// Both ends must give the same `prologue`.
    pub fn new(is_initiator: bool, prologue: &[u8], secret: [u8; 32]) -> Self {
        let mut state =
            HandshakeState::new(noise_nn(), is_initiator, prologue, None, Some(secret), None, None);
        let ours = if is_initiator { state.write_message_vec(&[]).ok() } else { None };
        Self { state, ours: ours.unwrap_or_default() }
    }

    /// Takes the other side's message. One that is wrong or repeated does nothing.
    pub fn read(&mut self, theirs: &[u8], entropy: &mut Entropy) -> Option<Keys> {
        let mut state = Some(&self.state).filter(|it| !it.completed())?.clone();
        state.read_message_vec(theirs).ok()?;
        if !state.get_is_initiator() {
            self.ours = state.write_message_vec(&[]).ok()?;
        }
        let (first, second) = state.get_ciphers();
        let mut keys = [first.extract().0, second.extract().0];
        let signals = derive("cairn 2 signal key", keys.as_flattened());
        keys.rotate_left(usize::from(!state.get_is_initiator()));
        let [sending, receiving] = keys.map(|key| Sealer::with_key(key, entropy));
        let binding = derive("cairn 2 handshake", state.get_hash());
        self.state = state;
        Some(Keys { sending, receiving, binding, signals })
    }
}

// The library's own adapters would bring in second copies of these three.

struct X25519;

impl DH for X25519 {
    type Key = [u8; 32];
    type Pubkey = [u8; 32];
    type Output = [u8; 32];

    fn name() -> &'static str {
        "25519"
    }

    fn genkey() -> [u8; 32] {
        unreachable!("each handshake is given its secret")
    }

    fn pubkey(secret: &[u8; 32]) -> [u8; 32] {
        MontgomeryPoint::mul_base_clamped(*secret).0
    }

    fn dh(secret: &[u8; 32], public: &[u8; 32]) -> Result<[u8; 32], ()> {
        Some(MontgomeryPoint(*public).mul_clamped(*secret).0).filter(|it| *it != [0; 32]).ok_or(())
    }
}

struct ChaChaPoly;

fn nonce(count: u64) -> Nonce {
    let mut nonce = [0; 12];
    nonce[4..].copy_from_slice(&count.to_le_bytes());
    nonce.into()
}

impl Cipher for ChaChaPoly {
    type Key = [u8; 32];

    fn name() -> &'static str {
        "ChaChaPoly"
    }

    fn encrypt(key: &[u8; 32], count: u64, aad: &[u8], msg: &[u8], out: &mut [u8]) {
        let sealed = ChaCha20Poly1305::new(key.into()).encrypt(&nonce(count), Payload { msg, aad });
        out.copy_from_slice(&sealed.expect("a handshake's messages are short"));
    }

    fn decrypt(
        key: &[u8; 32],
        count: u64,
        aad: &[u8],
        msg: &[u8],
        out: &mut [u8],
    ) -> Result<(), ()> {
        let opened = ChaCha20Poly1305::new(key.into()).decrypt(&nonce(count), Payload { msg, aad });
        opened.map(|opened| out.copy_from_slice(&opened)).map_err(drop)
    }

    fn encrypt_in_place(_: &[u8; 32], _: u64, _: &[u8], _: &mut [u8], _: usize) -> usize {
        unreachable!("a handshake works on copies")
    }

    fn decrypt_in_place(
        _: &[u8; 32],
        _: u64,
        _: &[u8],
        _: &mut [u8],
        _: usize,
    ) -> Result<usize, ()> {
        unreachable!("a handshake works on copies")
    }
}

#[derive(Default)]
struct Sha512(sha2::Sha512);

impl Hash for Sha512 {
    type Block = [u8; 128];
    type Output = [u8; 64];

    fn name() -> &'static str {
        "SHA512"
    }

    fn input(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    fn result(&mut self) -> [u8; 64] {
        self.0.finalize_reset().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Our adapters, against another implementation of all of it.
    #[test]
    fn it_is_noise() {
        let pattern = "Noise_NN_25519_ChaChaPoly_SHA512".parse().unwrap();
        let builder = snow::Builder::new(pattern).prologue(b"room").unwrap();
        let (mut theirs, mut reply) = (builder.build_responder().unwrap(), [0; 64]);
        let mut ours = Handshake::new(true, b"room", [1; 32]);
        theirs.read_message(&ours.ours, &mut []).unwrap();
        let length = theirs.write_message(&[], &mut reply).unwrap();

        let entropy = &mut Entropy::new([2; 32]);
        assert!(ours.read(&reply[..length - 1], entropy).is_none());
        let keys = ours.read(&reply[..length], entropy).unwrap();
        assert_eq!(keys.binding, derive("cairn 2 handshake", theirs.get_handshake_hash()));
        assert!(ours.read(&reply[..length], entropy).is_none());
    }
}
