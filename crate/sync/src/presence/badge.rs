//! Proof of who stands behind a presence that others pass on.
//!
//! A neighbour has proven who it is. For everyone else there is this, signed once for each name, so
//! whoever passes a presence on can misplace it, but cannot make one up or rename it.

use serde::{Deserialize, Serialize};

use crate::identity::Identity;
use crate::identity::certificate::Certificate;
use crate::identity::keys::{Purpose, Signature, Verifier};
use crate::{PeerId, Presence};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Badge {
    pub certificate: Certificate,
    signature: Signature,
}

fn signed(peer: PeerId, presence: &Presence) -> (PeerId, u64, &str, u32) {
    (peer, presence.since_unix_ms, &presence.name, presence.colour)
}

impl Badge {
    pub fn new(presence: &Presence, of: &Identity) -> Self {
        let signature = of.sign(Purpose::Badge, &signed(of.id(), presence));
        Self { certificate: of.certificate().clone(), signature }
    }

    pub fn is_of(&self, peer: PeerId, presence: &Presence, room: Verifier) -> bool {
        let writer = room.with_key(self.certificate.vouch.writer);
        self.certificate.is_of(room)
            && writer.has_signed(Purpose::Badge, &signed(peer, presence), self.signature)
            && self.certificate.is_signed(room)
    }
}
