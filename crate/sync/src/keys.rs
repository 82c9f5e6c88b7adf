//! Who may read, who may write, and who wrote.
//!
//! A room's write key certifies writers and signs pages. A player's lasting key vouches for its
//! writers. A writer's key signs operations, and names no room, so a world can move to a new
//! link by certifying its writers again.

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

/// What a signature is for. It is signed too, so that none can stand in for another.
#[derive(Clone, Copy, Serialize)]
pub(crate) enum Purpose {
    Operation,
    Vouch,
    Certify,
    Introduce,
    Page,
    SnapshotEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Signature([[u8; 32]; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PublicKey([u8; 32]);

#[derive(Clone)]
pub(crate) struct SecretKey(SigningKey);

/// Hashed first, since BLAKE3 reads a page several times faster than Ed25519's SHA-512.
fn signed_bytes(purpose: Purpose, value: &impl Serialize) -> [u8; 32] {
    derive("cairn 1 signature", &encode(&(purpose, value)))
}

impl SecretKey {
    pub fn new(seed: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&seed))
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    pub fn sign(&self, purpose: Purpose, value: &impl Serialize) -> Signature {
        let signature = self.0.sign(&signed_bytes(purpose, value));
        Signature([*signature.r_bytes(), *signature.s_bytes()])
    }
}

impl PublicKey {
    pub fn has_signed(
        self,
        purpose: Purpose,
        value: &impl Serialize,
        signature: Signature,
    ) -> bool {
        let Signature([r, s]) = signature;
        let signature = ed25519_dalek::Signature::from_components(r, s);
        let bytes = signed_bytes(purpose, value);
        VerifyingKey::from_bytes(&self.0)
            .is_ok_and(|key| key.verify_strict(&bytes, &signature).is_ok())
    }

    pub fn writer_id(self) -> WriterId {
        WriterId(self.short_hash())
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

impl std::fmt::Display for RoomId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// A short hash of a [`Player`]'s key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId(#[serde(with = "postcard::fixint::le")] pub u64);

/// A person or bot: a lasting key, shared by the tabs of one browser.
#[derive(Clone)]
pub struct Player(SecretKey);

impl Player {
    /// The player whose secret is `seed`.
    pub fn new(seed: [u8; 32]) -> Self {
        Self(SecretKey::new(seed))
    }

    /// The player's public name.
    pub fn id(&self) -> PlayerId {
        PlayerId(self.0.public().short_hash())
    }
}

/// Says whose a writer is, and that it may write in this room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Certificate {
    pub writer: PublicKey,
    player: PublicKey,
    by_player: Signature,
    by_room: Signature,
}

impl Certificate {
    pub fn issue(writer: PublicKey, player: &Player, room: &SecretKey) -> Self {
        let by_player = player.0.sign(Purpose::Vouch, &writer);
        Vouch { writer, player: player.0.public(), by_player }.certify(room)
    }

    pub fn writer_id(&self) -> WriterId {
        self.writer.writer_id()
    }

    pub fn player_id(&self) -> PlayerId {
        PlayerId(self.player.short_hash())
    }

    pub fn is_valid(&self, room: PublicKey) -> bool {
        room.has_signed(Purpose::Certify, &(self.writer, self.player), self.by_room)
            && Vouch::of(self).checked().is_some()
    }
}

/// A certificate less the room's signature: what a file keeps of it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Vouch {
    writer: PublicKey,
    player: PublicKey,
    by_player: Signature,
}

impl Vouch {
    pub fn of(&Certificate { writer, player, by_player, .. }: &Certificate) -> Self {
        Self { writer, player, by_player }
    }

    /// The writer, if its player did vouch for it.
    pub fn checked(&self) -> Option<(WriterId, PublicKey)> {
        let is_signed = self.player.has_signed(Purpose::Vouch, &self.writer, self.by_player);
        is_signed.then(|| (self.writer.writer_id(), self.writer))
    }

    pub fn certify(self, room: &SecretKey) -> Certificate {
        let Self { writer, player, by_player } = self;
        Certificate {
            writer,
            player,
            by_player,
            by_room: room.sign(Purpose::Certify, &(writer, player)),
        }
    }
}
