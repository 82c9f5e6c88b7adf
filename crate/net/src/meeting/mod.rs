//! Finding peers: several sources behind one interface. See `docs/contributors/meeting.md`.
//!
//! Sources speak of peers by their ids, so one that is met in two places is one peer.

mod matchbox;
mod nostr;
mod note;
mod profile;
mod source;

use cairn_sync::{Entropy, Link, PeerId};

use self::matchbox::Matchbox;
use self::nostr::Nostr;
pub(crate) use self::note::Note;
pub(crate) use self::profile::Profile;
pub(crate) use self::source::{Actions, Mail, Source, Way};
use crate::{IceServer, Places, ServerState, SocketId};

/// What the source for Nostr is made from. A page fetches its code only once it needs that.
struct Unstarted {
    link: Link,
    urls: Vec<String>,
    entropy: Entropy,
    state: ServerState,
}

/// All of a room's sources.
pub(crate) struct Meeting {
    id: PeerId,
    server: Option<Matchbox>,
    nostr: Option<Box<dyn Source>>,
    unstarted: Option<Unstarted>,
    stun: Vec<String>,
}

impl Meeting {
    pub fn new(id: PeerId, link: &Link, places: Places, seed: [u8; 32]) -> Self {
        let Places { server, relays: urls, stun } = places;
        let mut entropy = Entropy::new(seed);
        let server = server.map(|url| Matchbox::new(id, link, &url, entropy.bytes()));
        let state = ServerState::Connecting;
        let unstarted =
            (!urls.is_empty()).then(|| Unstarted { link: link.clone(), urls, entropy, state });
        Self { id, server, nostr: None, unstarted, stun }
    }

    pub fn awaits_nostr(&self) -> bool {
        self.unstarted.is_some()
    }

    /// The only way to any code for Nostr. Gives the new source, if there is one.
    pub fn start_nostr(&mut self) -> Option<&mut dyn Source> {
        let Unstarted { link, urls, entropy, .. } = self.unstarted.take()?;
        let nostr = Nostr::new(self.id, &link, urls, !self.stun.is_empty(), entropy);
        Some(&mut **self.nostr.insert(Box::new(nostr)))
    }

    pub fn handle_nostr_missing(&mut self) {
        if let Some(unstarted) = &mut self.unstarted {
            unstarted.state = ServerState::Unreachable;
        }
    }

    /// Our own server, which alone can carry frames.
    pub fn server(&self) -> Option<&Matchbox> {
        self.server.as_ref()
    }

    pub fn relays_to(&self, peer: PeerId) -> bool {
        self.server().is_some_and(|server| server.relays_to(peer))
    }

    /// Best first: the server is quicker, and is nobody's guest.
    fn sources(&self) -> impl Iterator<Item = &dyn Source> {
        [self.server.as_ref().map(|it| it as _), self.nostr.as_deref()].into_iter().flatten()
    }

    pub fn sources_mut(&mut self) -> impl Iterator<Item = &mut (dyn Source + 'static)> {
        [self.server.as_mut().map(|it| it as _), self.nostr.as_deref_mut()].into_iter().flatten()
    }

    pub fn owner_of(&mut self, socket: SocketId) -> Option<&mut (dyn Source + 'static)> {
        match socket {
            SocketId::Server => self.server.as_mut().map(|it| it as _),
            SocketId::Nostr(_) => self.nostr.as_deref_mut(),
        }
    }

    /// The best source that knows the peer.
    pub fn source_for(&mut self, peer: PeerId, now_ms: u64) -> Option<&mut (dyn Source + 'static)> {
        self.sources_mut().find(|source| source.way_to(peer, now_ms).is_some())
    }

    pub fn way_to(&self, peer: PeerId, now_ms: u64) -> Option<Way> {
        self.sources().find_map(|source| source.way_to(peer, now_ms))
    }

    pub fn ice_servers(&self) -> Vec<IceServer> {
        let mut servers = self.server().map(Matchbox::ice_servers).unwrap_or_default();
        if !self.stun.is_empty() {
            servers.push(IceServer { urls: self.stun.clone(), ..IceServer::default() });
        }
        servers
    }

    /// That of the source which is doing best.
    pub fn state(&self) -> ServerState {
        let unstarted = self.unstarted.as_ref().map(|it| it.state);
        let is_any =
            |state| unstarted == Some(state) || self.sources().any(|it| it.state() == state);
        let best_first = [ServerState::Online, ServerState::Connecting, ServerState::Full];
        best_first.into_iter().find(|&state| is_any(state)).unwrap_or(ServerState::Unreachable)
    }

    pub fn other_version(&self) -> Option<u8> {
        self.sources().find_map(Source::other_version)
    }

    /// Only while no source works, since any one is enough.
    pub fn trouble(&self) -> Option<&'static str> {
        self.sources().find_map(Source::trouble).filter(|_| self.state() != ServerState::Online)
    }

    pub fn refusal(&self, socket: SocketId) -> Option<&str> {
        self.sources().find_map(|source| source.refusal(socket))
    }
}
