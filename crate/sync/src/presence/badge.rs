//! Who stands behind a writer.
//!
//! It is signed once for each name, so whoever passes a presence on can misplace it, but cannot make
//! one up or rename it.

use serde::{Deserialize, Serialize};

use crate::identity::Identity;
use crate::identity::certificate::Certificate;
use crate::identity::keys::{Purpose, Signature, Verifier};
use crate::limits::NAME_CHARS_MAX;
use crate::{PeerId, Presence};

/// The part of a [`Presence`] that seldom changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Persona {
    pub since_unix_ms: u64,
    pub name: String,
    pub colour: u32,
}

impl Persona {
    pub fn of(presence: &Presence) -> Self {
        let Presence { since_unix_ms, colour, .. } = *presence;
        Self { since_unix_ms, name: presence.name.clone(), colour }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bearer {
    pub peer: PeerId,
    /// Grows with each badge of a writer, so that an old name cannot be brought back.
    pub serial: u64,
    /// A keeper has none.
    pub persona: Option<Persona>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Badge {
    pub bearer: Bearer,
    signature: Signature,
}

impl Badge {
    pub fn new(bearer: Bearer, of: &Identity) -> Self {
        let signature = of.sign(Purpose::Badge, &(&bearer, of.certificate().vouch.device));
        Self { bearer, signature }
    }

    /// Whether that writer has signed it, and it is fit to be kept and passed on.
    pub fn is_of(&self, certificate: &Certificate, room: Verifier) -> bool {
        let signed = (&self.bearer, certificate.vouch.device);
        let is_short = |it: &Persona| it.name.chars().count() <= NAME_CHARS_MAX;
        self.bearer.persona.as_ref().is_none_or(is_short)
            && room.with_key(certificate.vouch.writer).has_signed(
                Purpose::Badge,
                &signed,
                self.signature,
            )
    }
}
