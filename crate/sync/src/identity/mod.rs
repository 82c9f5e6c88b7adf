//! Who a peer is, and which room it is in.

pub(crate) mod certificate;
pub(crate) mod entropy;
pub(crate) mod ids;
pub(crate) mod keys;
pub(crate) mod link;
pub(crate) mod names;

use serde::Serialize;

use self::certificate::Certificate;
use self::keys::{PublicKey, Purpose, RoomKey, SecretKey, Signature};
use crate::{Entropy, Link, PeerId, Player, PlayerId};

/// The keys of one run of a peer.
pub(crate) struct Identity {
    id: PeerId,
    player: PlayerId,
    room: RoomKey,
    /// It signs this run's operations and confirmations. It is never stored, so a crash cannot
    /// fork a sequence.
    key: SecretKey,
    /// With an edit link: the room's write key, and its certificate for `key`.
    editor: Option<(SecretKey, Certificate)>,
}

impl Identity {
    pub fn new(id: PeerId, link: &Link, player: &Player, entropy: &mut Entropy) -> Self {
        let (room, key) = (RoomKey::new(link.public_write_key()), SecretKey::new(entropy.bytes()));
        let editor = link.write_key().map(|write_key| {
            let certificate = Certificate::issue(key.public(), player, &write_key);
            (write_key, certificate)
        });
        Self { id, player: player.id(), room, key, editor }
    }

    pub fn id(&self) -> PeerId {
        self.id
    }

    pub fn player(&self) -> PlayerId {
        self.player
    }

    pub fn room(&self) -> RoomKey {
        self.room
    }

    pub fn public_key(&self) -> PublicKey {
        self.key.public()
    }

    pub fn certificate(&self) -> Option<&Certificate> {
        self.editor.as_ref().map(|(_, certificate)| certificate)
    }

    pub fn can_edit(&self) -> bool {
        self.editor.is_some()
    }

    pub fn sign(&self, purpose: Purpose, value: &impl Serialize) -> Signature {
        self.key.sign(purpose, self.room.mark(), value)
    }

    /// Only an editor can.
    pub fn sign_as_room(&self, purpose: Purpose, value: &impl Serialize) -> Option<Signature> {
        self.editor.as_ref().map(|(write_key, _)| write_key.sign(purpose, self.room.mark(), value))
    }
}
