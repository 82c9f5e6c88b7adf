//! Who may read, who may write, and who wrote.
//!
//! A device's lasting key vouches for its writers, and signs acts of the roll. A writer's key signs
//! all that one run says. Every signature names its purpose, the format version and the room, so
//! that none can stand in for another.

use cairn_world::WriterId;
use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::encode;

/// A short hash, for a purpose that keeps it apart from all others.
pub(crate) fn derive<const N: usize>(purpose: &str, material: &[u8]) -> [u8; N] {
    let mut bytes = [0; N];
    blake3::Hasher::new_derive_key(purpose).update(material).finalize_xof().fill(&mut bytes);
    bytes
}

/// What a signature is for.
#[derive(Clone, Copy, Serialize)]
pub(crate) enum Purpose {
    Operation,
    Vouch,
    Certify,
    Introduce,
    Page,
    SnapshotEnd,
    Confirm,
    Pass,
    Act,
    Badge,
    Serve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Signature([[u8; 32]; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PublicKey([u8; 32]);

#[derive(Clone)]
pub(crate) struct SecretKey(SigningKey);

/// Hashed first, since BLAKE3 reads a page several times faster than Ed25519's SHA-512.
/// Without a room, it is as format version 1 signed.
fn signed_bytes(purpose: Purpose, room: Option<RoomMark>, value: &impl Serialize) -> [u8; 32] {
    match room {
        Some(room) => derive("cairn 2 signature", &encode(&(purpose, room, value))),
        None => derive("cairn 1 signature", &encode(&(purpose, value))),
    }
}

/// Names a room in what is signed. Unlike its id, it may go into files: the room cannot be found by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RoomMark([u8; 16]);

/// A public key, for what it has signed in one room. The room's own is the write key of an open
/// room, or the founder's key of an owned one.
#[derive(Clone, Copy)]
pub(crate) struct Verifier {
    key: PublicKey,
    mark: RoomMark,
    is_owned: bool,
}

impl Verifier {
    pub fn of_open_room(write_key: PublicKey) -> Self {
        let mark = RoomMark(derive("cairn 2 room mark", &write_key.0));
        Self { key: write_key, mark, is_owned: false }
    }

    /// One founder has many rooms, so the mark takes the room's secret too.
    pub fn of_owned_room(founder: PublicKey, secret: [u8; 16]) -> Self {
        let mark = RoomMark(derive("cairn 2 room mark", &[&founder.0[..], &secret].concat()));
        Self { key: founder, mark, is_owned: true }
    }

    pub fn with_key(self, key: PublicKey) -> Self {
        Self { key, ..self }
    }

    pub fn key(self) -> PublicKey {
        self.key
    }

    pub fn is_owned(self) -> bool {
        self.is_owned
    }

    pub fn hash<const N: usize>(self, purpose: &str) -> [u8; N] {
        derive(purpose, if self.is_owned { &self.mark.0 } else { &self.key.0 })
    }

    pub fn mark(self) -> RoomMark {
        self.mark
    }

    pub fn has_signed(
        self,
        purpose: Purpose,
        value: &impl Serialize,
        signature: Signature,
    ) -> bool {
        self.key.has_signed(purpose, Some(self.mark), value, signature)
    }
}

impl SecretKey {
    pub fn new(seed: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&seed))
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    /// A further secret, from which nothing of this one can be learnt.
    pub fn derive<const N: usize>(&self, purpose: &str, material: &[u8]) -> [u8; N] {
        derive(purpose, &[self.0.as_bytes(), material].concat())
    }

    pub fn sign(&self, purpose: Purpose, room: RoomMark, value: &impl Serialize) -> Signature {
        let bytes = signed_bytes(purpose, Some(room), value);
        let signature = self.0.sign(&bytes);
        let (r, s) = (*signature.r_bytes(), *signature.s_bytes());
        #[cfg(feature = "simulate")]
        super::memo::keep([self.public().0, bytes, r, s]);
        Signature([r, s])
    }
}

impl PublicKey {
    pub fn has_signed(
        self,
        purpose: Purpose,
        room: Option<RoomMark>,
        value: &impl Serialize,
        signature: Signature,
    ) -> bool {
        let Signature([r, s]) = signature;
        let signature = ed25519_dalek::Signature::from_components(r, s);
        let bytes = signed_bytes(purpose, room, value);
        #[cfg(feature = "simulate")]
        if super::memo::is_good(&[self.0, bytes, r, s]) {
            return true;
        }
        VerifyingKey::from_bytes(&self.0)
            .is_ok_and(|key| key.verify_strict(&bytes, &signature).is_ok())
    }

    pub fn writer_id(self) -> WriterId {
        WriterId(self.short_hash())
    }

    pub fn player_id(self) -> PlayerId {
        PlayerId(self.short_hash())
    }

    fn short_hash(self) -> u64 {
        u64::from_le_bytes(derive("cairn 1 id", &self.0))
    }
}

/// A room's public name: a hash from which nothing of the link can be recovered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomId(pub(crate) [u8; 16]);

impl RoomId {
    /// The id as bytes, for keys.
    pub fn to_bytes(self) -> [u8; 16] {
        self.0
    }
}

impl std::str::FromStr for RoomId {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(text, 16).map(|id| Self(id.to_be_bytes()))
    }
}

impl std::fmt::Display for RoomId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// A short hash of a [`Player`]'s key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId(#[serde(with = "postcard::fixint::le")] pub u64);

/// A person or bot on one device: a key, shared by the tabs of one browser.
#[derive(Clone)]
pub struct Player {
    key: SecretKey,
    is_lasting: bool,
    is_keeper: bool,
}

impl Player {
    /// The player whose secret is `seed`.
    pub fn new(seed: [u8; 32]) -> Self {
        Self { key: SecretKey::new(seed), is_lasting: true, is_keeper: false }
    }

    /// One whose secret ends with this run, and who so need not be put on a room's roll.
    pub fn passing(seed: [u8; 32]) -> Self {
        Self { is_lasting: false, ..Self::new(seed) }
    }

    /// One who joins as a keeper, whatever more the link would allow.
    pub fn keeper(seed: [u8; 32]) -> Self {
        Self { is_keeper: true, ..Self::new(seed) }
    }

    /// The player's public name, unless they are in a room as another's second device.
    pub fn id(&self) -> PlayerId {
        self.key.public().player_id()
    }

    pub(crate) fn key(&self) -> &SecretKey {
        &self.key
    }

    pub(crate) fn is_lasting(&self) -> bool {
        self.is_lasting
    }

    pub(crate) fn is_keeper(&self) -> bool {
        self.is_keeper
    }
}
