//! A room's URL: `PAGE?room#KEY`.
//!
//! The key is in the fragment, which browsers never send. `?room` comes before it so that a link
//! which has lost its whole fragment is still known to be a link, and not the bare address.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use cairn_world::Ground;
use serde::{Deserialize, Serialize};

use super::keys::{PublicKey, RoomId, SecretKey, Verifier, derive};
use super::pass::Ticket;
use crate::members::orders::FIRST_SALT;
use crate::{Grant, Player, Role, encode};

/// Of an owned room's link. An open room's stays at 1.
const VERSION: u8 = 2;
const MARKER: &str = "room";
const BOOKMARK: &str = "world=";
const CHECKSUM_BYTES: usize = 6;
const KEY_CHARS_MAX: usize = 1024;

/// Why a link cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// Its end is missing.
    #[error(
        "this link is cut off: ask for it again, and copy all of it, to the end of the part after #"
    )]
    CutOff,
    /// Something in it has changed.
    #[error("this link is damaged: ask for it again, and copy it exactly")]
    Damaged,
    /// It is what a browser's address bar shows, which has no key.
    #[error(
        "this address names a world, and does not hold the key to it: ask someone who is in it for the link from Share"
    )]
    Bookmark,
    /// It is whole, but in a later format.
    #[error(
        "this link is from a newer Cairn (link format {0}): update Cairn. In a browser, reload the page, or ask whoever runs the server"
    )]
    Newer(u8),
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
enum Access {
    Edit {
        secret: [u8; 16],
    },
    View {
        secret: [u8; 16],
        write_key: PublicKey,
    },
    /// All links to the room have the first two. They find it, and get as far as its gate.
    Invited {
        secret: [u8; 16],
        founder: PublicKey,
        ticket: Ticket,
    },
}

/// All that is needed to find, read and perhaps change a room.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    access: Access,
    ground: Ground,
    signal: Option<String>,
}

impl Link {
    /// The first link of a new room, which `founder` owns. `secret` must be random.
    pub fn found(founder: &Player, secret: [u8; 16], ground: Ground) -> Self {
        let key = founder.key().public();
        let room = Verifier::of_owned_room(key, secret).mark();
        let ticket = Ticket::of(founder, room, FIRST_SALT, Grant::Role(Role::Builder));
        Self { access: Access::Invited { secret, founder: key, ticket }, ground, signal: None }
    }

    /// The edit link of an open room, as format version 1 made them. `secret` must be random.
    pub fn new(secret: [u8; 16], ground: Ground) -> Self {
        Self { access: Access::Edit { secret }, ground, signal: None }
    }

    /// The link to the same open room that can read but not write. An owned room's is an invitation
    /// of its own: see [`Peer::link`](crate::Peer::link).
    pub fn to_view(&self) -> Option<Self> {
        let (secret, write_key) = self.view_access();
        let view = Self { access: Access::View { secret, write_key }, ..self.clone() };
        (!self.is_owned()).then_some(view)
    }

    /// Whether its room has an owner and members.
    pub fn is_owned(&self) -> bool {
        self.ticket().is_some()
    }

    /// What it makes of a newcomer to an owned room.
    pub fn grant(&self) -> Option<Grant> {
        self.ticket().map(|ticket| ticket.grant)
    }

    /// The same link, naming a signaling server, or with `None` the page's own.
    pub fn with_signal(self, signal: Option<String>) -> Self {
        Self { signal, ..self }
    }

    /// The WebSocket URL to which the room's id is added, unless it is the page's own server.
    pub fn signal(&self) -> Option<&str> {
        self.signal.as_deref()
    }

    /// Whether it is made for building. In an owned room, the roll has the last word.
    pub fn can_edit(&self) -> bool {
        !self.is_view() && self.grant() != Some(Grant::Role(Role::Keeper))
    }

    /// Whether it is made for looking only.
    pub fn is_view(&self) -> bool {
        matches!(self.access, Access::View { .. })
            || self.grant() == Some(Grant::Role(Role::Viewer))
    }

    /// The land under the room's edits.
    pub fn ground(&self) -> Ground {
        self.ground
    }

    /// What the server and the store call the room. All its links give the same.
    pub fn room(&self) -> RoomId {
        RoomId(derive("cairn 1 room id", &self.room_key()))
    }

    /// The link as a URL under `page`, which has no query or fragment.
    pub fn to_url(&self, page: &str) -> String {
        let mut bytes = encode(&(self.version(), self));
        bytes.extend(checksum(&bytes));
        format!("{page}?{MARKER}#{}", URL_SAFE_NO_PAD.encode(bytes))
    }

    /// An address under `page` that names the room and holds no secret. It opens the room only
    /// where the link is stored.
    pub fn to_bookmark(&self, page: &str) -> String {
        format!("{page}?{BOOKMARK}{}", self.room())
    }

    /// The room that such an address names.
    pub fn bookmarked(url: &str) -> Option<RoomId> {
        let (_, query) = url.split('#').next()?.split_once('?')?;
        query.split('&').find_map(|part| part.strip_prefix(BOOKMARK))?.parse().ok()
    }

    /// The link in a URL, or `None` if that is only the app's address.
    pub fn from_url(url: &str) -> Result<Option<Self>, LinkError> {
        // A `?` or `#` with nothing after it is how some people end an address.
        let url = Some(url.trim_end_matches(['?', '#']))
            .filter(|it| !it.contains(['?', '#']))
            .unwrap_or(url);
        let Some((_, key)) = url.split_once('#') else {
            if url.contains(BOOKMARK) {
                return Err(LinkError::Bookmark);
            }
            let query = url.split_once('?').map(|(_, query)| query);
            let is_link = |query: &str| {
                MARKER.starts_with(query) || query.split('&').any(|part| part.starts_with(MARKER))
            };
            return if query.is_some_and(is_link) { Err(LinkError::CutOff) } else { Ok(None) };
        };
        // Chat apps take the punctuation after a link for a part of it.
        Self::from_key(
            key.trim_end_matches(|c: char| c.is_whitespace() || ".,;:!?)]'\"".contains(c)),
        )
        .map(Some)
    }

    fn from_key(key: &str) -> Result<Self, LinkError> {
        // A later format may be longer, and is still named as such.
        let fits = key.len() <= KEY_CHARS_MAX;
        let bytes = URL_SAFE_NO_PAD.decode(key).unwrap_or_default();
        match bytes.split_last_chunk() {
            Some((body, sum)) if *sum == checksum(body) => match body {
                &[version @ 1..=VERSION, ref link @ ..] if fits => {
                    let link = cairn_world::decode_exactly::<Self>(link).ok();
                    link.filter(|link| link.version() == version).ok_or(LinkError::Damaged)
                }
                [version, ..] if *version > VERSION => Err(LinkError::Newer(*version)),
                _ => Err(LinkError::Damaged),
            },
            _ if fits && is_cut_off(key) => Err(LinkError::CutOff),
            _ => Err(LinkError::Damaged),
        }
    }

    pub(crate) fn write_key(&self) -> Option<SecretKey> {
        match self.access {
            Access::Edit { secret } => Some(write_key(secret)),
            _ => None,
        }
    }

    pub(crate) fn ticket(&self) -> Option<Ticket> {
        if let Access::Invited { ticket, .. } = self.access { Some(ticket) } else { None }
    }

    /// Another link to the same owned room.
    pub(crate) fn with_ticket(&self, ticket: Ticket) -> Self {
        let (secret, founder) = self.view_access();
        Self { access: Access::Invited { secret, founder, ticket }, ..self.clone() }
    }

    pub(crate) fn verifier(&self) -> Verifier {
        match self.view_access() {
            (secret, founder) if self.is_owned() => Verifier::of_owned_room(founder, secret),
            (_, write_key) => Verifier::of_open_room(write_key),
        }
    }

    /// Covers the ground, the kind of room and its public key, so a link altered in any of them leads
    /// to another room.
    pub(crate) fn room_key(&self) -> [u8; 32] {
        let purpose = if self.is_owned() { "cairn 2 room key" } else { "cairn 1 room key" };
        derive(purpose, &encode(&(self.view_access(), self.ground)))
    }

    fn version(&self) -> u8 {
        if self.is_owned() { VERSION } else { 1 }
    }

    fn view_access(&self) -> ([u8; 16], PublicKey) {
        match self.access {
            Access::Edit { secret } => {
                (derive("cairn 1 view", &secret), write_key(secret).public())
            }
            Access::View { secret, write_key: key }
            | Access::Invited { secret, founder: key, .. } => (secret, key),
        }
    }
}

/// Leaves the secret out, so that no log can leak it.
impl std::fmt::Debug for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Link({}, {})", self.room(), if self.can_edit() { "edit" } else { "view" })
    }
}

fn write_key(secret: [u8; 16]) -> SecretKey {
    SecretKey::new(derive("cairn 1 write key", &secret))
}

pub(crate) fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    derive("cairn link checksum", bytes)
}

/// Whether a key that failed its checksum reads well for as far as it goes, and stops too soon.
fn is_cut_off(key: &str) -> bool {
    let whole_groups = key.get(..key.len() / 4 * 4).unwrap_or(key);
    let Ok(bytes) = URL_SAFE_NO_PAD.decode(whole_groups) else { return false };
    match postcard::take_from_bytes::<(u8, Link)>(&bytes) {
        _ if bytes.first().is_some_and(|version| !(1..=VERSION).contains(version)) => false,
        Ok((_, rest)) => rest.len() + key.len() % 4 * 3 / 4 < CHECKSUM_BYTES,
        Err(error) => error == postcard::Error::DeserializeUnexpectedEnd,
    }
}
