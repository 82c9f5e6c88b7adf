//! Meeting at the signaling server. It sees addresses that it made up, and sealed bytes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use cairn_sync::limits::{HUSH_MS, TREES_MAX};
use cairn_sync::{Entropy, Link, OpenError, PeerId, Sealer};
use litemap::LiteMap;
use matchbox_protocol::{PeerEvent, PeerId as Address, PeerRequest};
use uuid::Uuid;

use super::{Actions, Mail, Note, Profile, Source, Way};
use crate::server::{Duty, Schedule};
use crate::wire::{Addition, ROOM_IS_FULL};
use crate::{Action, IceServer, ServerState, SocketId, Welcome};

const WAY: Way =
    Way { may_call: true, handshake_ms_max: 10_000, answer_ms_max: HUSH_MS, advice: None };

/// Our socket on the server, and what is said through it.
pub(crate) struct Matchbox {
    id: PeerId,
    profile: Profile,
    url: String,
    entropy: Entropy,
    sealer: Sealer,
    schedule: Schedule,
    /// What the server calls us, while we are on it.
    address: Option<Address>,
    /// What it calls the others.
    addresses: LiteMap<PeerId, Address>,
    /// The last one, which outlives the socket: the app's address is still good to share.
    welcome: Option<Welcome>,
    /// Who on the server speaks another version of the protocol, and which.
    other_versions: LiteMap<Address, u8>,
}

/// Binds an envelope to both addresses, so the server cannot pass it off as someone else's.
fn route(from: Address, to: Address) -> Vec<u8> {
    [*from.0.as_bytes(), *to.0.as_bytes()].concat()
}

fn request(request: &PeerRequest<String>) -> Action {
    let text = serde_json::to_string(request).expect("plain data serializes");
    Action::SendText(SocketId::Server, text)
}

impl Matchbox {
    pub fn new(id: PeerId, link: &Link, signal_url: &str, seed: [u8; 32]) -> Self {
        let mut entropy = Entropy::new(seed);
        Self {
            id,
            profile: Profile::default(),
            url: format!("{signal_url}{}?cairn=1", link.room()),
            sealer: Sealer::new(link, &mut entropy),
            entropy,
            schedule: Schedule::default(),
            address: None,
            addresses: LiteMap::new(),
            welcome: None,
            other_versions: LiteMap::new(),
        }
    }

    pub fn welcome(&self) -> Option<&Welcome> {
        self.welcome.as_ref()
    }

    pub fn ice_servers(&self) -> Vec<IceServer> {
        self.welcome().map(|welcome| welcome.ice_servers(&self.url)).unwrap_or_default()
    }

    /// Whether the server would carry frames to this peer.
    pub fn relays_to(&self, peer: PeerId) -> bool {
        self.welcome().is_some_and(|welcome| welcome.relay) && self.addresses.contains_key(&peer)
    }

    pub fn relay(&self, to: PeerId, frame: &[u8]) -> Option<Action> {
        Some(Action::SendBinary([self.addresses.get(&to)?.0.as_bytes(), frame].concat()))
    }

    /// The sender and the frame, of what the server has carried.
    pub fn relayed<'a>(&self, bytes: &'a [u8]) -> Option<(PeerId, &'a [u8])> {
        let (address, frame) = bytes.split_first_chunk()?;
        Some((self.peer_at(Address(Uuid::from_bytes(*address)))?, frame))
    }

    fn peer_at(&self, address: Address) -> Option<PeerId> {
        self.addresses.iter().find(|(_, known)| **known == address).map(|(&peer, _)| peer)
    }

    fn forget(&mut self, address: Address) {
        self.peer_at(address).map(|peer| self.addresses.remove(&peer));
        self.other_versions.remove(&address);
    }

    fn hello(&mut self, to: Address, is_reply: bool) -> Option<Action> {
        self.seal(to, &Note::Hello { peer: self.id, is_reply, profile: Some(self.profile) })
    }

    /// `None` while we are not on the server.
    fn seal(&mut self, to: Address, note: &Note) -> Option<Action> {
        let note = postcard::to_stdvec(note).expect("plain data serializes");
        let data = STANDARD_NO_PAD.encode(self.sealer.seal(&route(self.address?, to), &note));
        Some(request(&PeerRequest::Signal { receiver: to, data }))
    }

    fn open(&mut self, from: Address, data: &str, actions: &mut Actions) -> Option<(PeerId, Note)> {
        let envelope = STANDARD_NO_PAD.decode(data).ok()?;
        let note = match self.sealer.open(&route(from, self.address?), &envelope) {
            Ok(note) => postcard::from_bytes(&note).ok()?,
            Err(OpenError::Foreign) => return None,
            Err(OpenError::Version(version)) => {
                let has_room = self.other_versions.len() < TREES_MAX;
                // Answered once, so that they learn of our version too.
                if has_room && self.other_versions.insert(from, version).is_none() {
                    actions.extend(self.hello(from, true));
                }
                return None;
            }
        };
        if let Note::Hello { peer, is_reply, .. } = note {
            actions.extend((!is_reply).then(|| self.hello(from, true)).flatten());
            // One address is one peer, however many it claims to be.
            self.forget(from);
            if self.addresses.len() < TREES_MAX || self.addresses.contains_key(&peer) {
                self.addresses.insert(peer, from);
            }
        }
        let peer = self.peer_at(from)?;
        if matches!(note, Note::Goodbye) {
            self.forget(from);
        }
        Some((peer, note))
    }
}

impl Source for Matchbox {
    fn handle_tick(&mut self, actions: &mut Actions, now_ms: u64) {
        match self.schedule.poll_duty(self.welcome.is_some(), now_ms) {
            Some(Duty::Open) => actions.push_back(Action::Open(SocketId::Server, self.url.clone())),
            Some(Duty::KeepAlive) => actions.push_back(request(&PeerRequest::KeepAlive)),
            Some(Duty::GiveUp) => self.handle_closed(SocketId::Server, None, actions, now_ms),
            None => {}
        }
    }

    fn handle_text(&mut self, _: SocketId, text: &str, actions: &mut Actions, now_ms: u64) -> Mail {
        match (serde_json::from_str::<PeerEvent<String>>(text), serde_json::from_str(text)) {
            (Ok(PeerEvent::IdAssigned(address)), _) if self.address.is_none() => {
                self.address = Some(address);
                self.schedule.handle_answer(now_ms);
            }
            (Ok(PeerEvent::NewPeer(address)), _) => actions.extend(self.hello(address, false)),
            // A call may go on.
            (Ok(PeerEvent::PeerLeft(address)), _) => self.forget(address),
            (Ok(PeerEvent::Signal { sender, data }), _) => {
                return self.open(sender, &data, actions).map_or(Vec::new(), |note| vec![note]);
            }
            // It comes again, with new TURN credentials, before the last ones run out.
            (_, Ok(Addition::Welcome(welcome))) => self.welcome = Some(welcome),
            (_, Ok(Addition::Alive)) => self.schedule.handle_answer(now_ms),
            _ => {}
        }
        Vec::new()
    }

    fn handle_closed(
        &mut self,
        _: SocketId,
        code: Option<u16>,
        actions: &mut Actions,
        now_ms: u64,
    ) {
        actions.push_back(Action::Close(SocketId::Server));
        self.schedule.handle_closed(code == Some(ROOM_IS_FULL), self.entropy.number(), now_ms);
        self.address = None;
        self.addresses.clear();
        self.other_versions.clear();
    }

    fn way_to(&self, peer: PeerId, _: u64) -> Option<Way> {
        self.addresses.contains_key(&peer).then_some(WAY)
    }

    fn send(&mut self, to: PeerId, note: Note, actions: &mut Actions, _: u64) {
        actions.extend(self.addresses.get(&to).copied().and_then(|to| self.seal(to, &note)));
    }

    fn say_goodbye(&mut self, actions: &mut Actions, _: u64) {
        while let Some((_, &address)) = self.addresses.last() {
            actions.extend(self.seal(address, &Note::Goodbye));
            self.forget(address);
        }
    }

    fn set_profile(&mut self, profile: Profile, _: usize) {
        self.profile = profile;
    }

    fn state(&self) -> ServerState {
        self.schedule.state()
    }

    fn other_version(&self) -> Option<u8> {
        self.other_versions.values().max().copied()
    }
}
