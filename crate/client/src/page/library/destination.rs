//! What the address asks for.
//!
//! A link is a secret, and an address bar is seen in every screenshot. So once the link is stored,
//! the address only names the room.

use cairn_sync::{Link, LinkError, RoomId};

/// Asks for the stored view link, where there is an edit link too.
const VIEW: &str = "&view";

#[derive(Clone)]
pub enum Destination {
    /// The last room used, or else a new one.
    Any,
    Link(Link),
    Stored {
        room: RoomId,
        is_view: bool,
    },
}

impl Destination {
    pub fn of(url: &str) -> Result<Self, LinkError> {
        let has_key = url.split_once('#').is_some_and(|(_, key)| !key.is_empty());
        match Link::bookmarked(url).filter(|_| !has_key) {
            Some(room) => Ok(Self::Stored { room, is_view: url.contains(VIEW) }),
            None => Ok(Link::from_url(url)?.map_or(Self::Any, Self::Link)),
        }
    }

    pub fn room(&self) -> Option<RoomId> {
        if let Self::Stored { room, .. } = *self { Some(room) } else { self.link().map(Link::room) }
    }

    pub fn link(&self) -> Option<&Link> {
        if let Self::Link(link) = self { Some(link) } else { None }
    }

    /// The address that leads back to a stored link.
    pub(super) fn address_of(link: &Link, page: &str) -> String {
        link.to_bookmark(page) + if link.can_edit() { "" } else { VIEW }
    }
}
