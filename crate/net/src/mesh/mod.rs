//! Who is in the room, and the best way to reach each of them.

mod actions;
mod remote;
mod signaling;

use std::collections::VecDeque;

use cairn_sync::limits::NEIGHBOURS_MAX;
use cairn_sync::{Entropy, Link, PeerId, Sealer, Transmit, Via};
use litemap::LiteMap;

pub use self::actions::{Action, Call, Event, Signal};
use self::remote::Remote;
use self::signaling::{Address, Note};
use crate::server::Schedule;
use crate::{IceServer, ServerState, Welcome};

/// How the network is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshStatus {
    /// The signaling server.
    pub server: ServerState,
    /// Peers that were just met, and have no route yet.
    pub connecting: usize,
    /// Peers that the server knows of, and that no transport reaches.
    pub unreachable: usize,
    /// The protocol version of someone in the room who does not speak ours.
    pub other_version: Option<u8>,
}

impl MeshStatus {
    /// Whether all who are in the room, as far as can be known, are connected.
    pub fn is_settled(self) -> bool {
        matches!(self.server, ServerState::Online | ServerState::Unreachable)
            && self.connecting + self.unreachable == 0
    }
}

/// Chooses a transport for each peer: a tab, else WebRTC, else the relay.
///
/// Pass on what happens with `handle_*`, call [`handle_tick`](Self::handle_tick) a few times a
/// second, and after each drain [`poll_action`](Self::poll_action).
pub struct Mesh {
    id: PeerId,
    url: String,
    entropy: Entropy,
    sealer: Sealer,
    schedule: Schedule,
    /// What the server calls us, while we are on it.
    address: Option<Address>,
    /// The last one, which outlives the socket: the app's address is still good to share.
    welcome: Option<Welcome>,
    remotes: LiteMap<PeerId, Remote>,
    /// Who on the server speaks another version of the protocol, and which.
    other_versions: LiteMap<Address, u8>,
    calls_made: u64,
    is_relay_only: bool,
    actions: VecDeque<Action>,
}

impl Mesh {
    /// A mesh for the room of `link`, on the server at `signal_url`, which ends in a slash.
    /// `seed` must be random.
    pub fn new(id: PeerId, link: &Link, signal_url: &str, seed: [u8; 32]) -> Self {
        let mut entropy = Entropy::new(seed);
        Self {
            id,
            url: format!("{signal_url}{}?cairn=1", link.room()),
            sealer: Sealer::new(link, &mut entropy),
            entropy,
            schedule: Schedule::default(),
            address: None,
            welcome: None,
            remotes: LiteMap::new(),
            other_versions: LiteMap::new(),
            calls_made: 0,
            is_relay_only: false,
            actions: VecDeque::new(),
        }
    }

    /// The same mesh, which if `is_relay_only` neither makes nor answers calls.
    pub fn relay_only(self, is_relay_only: bool) -> Self {
        Self { is_relay_only, ..self }
    }

    /// Acts on the time that has passed.
    pub fn handle_tick(&mut self, now_ms: u64) {
        self.tend_server(now_ms);
        self.review(now_ms);
    }

    /// A peer has turned out to be a tab of this browser, or has stopped being heard as one.
    pub fn handle_tab(&mut self, peer: PeerId, is_present: bool, now_ms: u64) {
        if let Some(remote) = self.remote(peer, now_ms) {
            remote.is_tab = is_present;
        }
        self.review(now_ms);
    }

    /// Our side of a handshake has a signal for the other.
    pub fn handle_call_signal(&mut self, call: Call, signal: Signal) {
        if let Some(address) = self.on_call(call).and_then(|remote| remote.address) {
            self.send_note(address, &Note::Signal { call: call.number, signal });
        }
    }

    /// A call's data channels are open.
    pub fn handle_call_open(&mut self, call: Call, now_ms: u64) {
        if let Some(remote) = self.on_call(call) {
            remote.handle_heard(now_ms);
        }
        self.review(now_ms);
    }

    /// A frame has come on a call. It may overtake the news that the call is open.
    pub fn handle_call_frame(&mut self, call: Call, frame: Vec<u8>, now_ms: u64) {
        self.handle_call_open(call, now_ms);
        self.actions.push_back(Action::Tell(Event::Frame(call.peer, frame)));
    }

    /// A call has failed or ended.
    pub fn handle_call_closed(&mut self, call: Call, now_ms: u64) {
        let call = self.on_call(call).and_then(|remote| remote.end_call(now_ms));
        self.actions.extend(call.map(Action::HangUp));
        self.review(now_ms);
    }

    /// Sends a frame by the peer's present route. With none it is dropped, and will come again.
    pub fn send(&mut self, Transmit { to, is_reliable, frame }: Transmit) {
        let Some(remote) = self.remotes.get(&to) else { return };
        // A quiet call still gets a copy of presence, so that both sides notice if it comes back.
        if let (Some(Via::Relay), Some(call), false) =
            (remote.route, remote.open_call(), is_reliable)
        {
            self.actions.push_back(Action::Send { call, is_reliable, frame: frame.clone() });
        }
        self.actions.extend(match (remote.route, remote.open_call(), remote.address) {
            (Some(Via::Tab), ..) => Some(Action::Tell(Event::ForTab(to, frame))),
            (Some(Via::WebRtc), Some(call), _) => Some(Action::Send { call, is_reliable, frame }),
            (Some(Via::Relay), _, Some(address)) => {
                Some(Action::SendBinary([address.0.as_bytes(), &frame[..]].concat()))
            }
            _ => None,
        });
    }

    /// The next thing to do.
    pub fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    /// Every peer that can be reached, and how.
    pub fn routes(&self) -> impl Iterator<Item = (PeerId, Via)> {
        self.remotes.iter().filter_map(|(&peer, remote)| Some((peer, remote.route?)))
    }

    /// What the server last said that it offers.
    pub fn welcome(&self) -> Option<&Welcome> {
        self.welcome.as_ref()
    }

    /// How the network is doing.
    pub fn status(&self, now_ms: u64) -> MeshStatus {
        let waiting = || self.remotes.values().filter(|remote| remote.route.is_none());
        let unreachable = waiting().filter(|remote| remote.is_overdue(now_ms)).count();
        MeshStatus {
            server: self.schedule.state(),
            connecting: waiting().count() - unreachable,
            unreachable,
            other_version: self.other_versions.values().max().copied(),
        }
    }

    /// The state for a peer, made if it is new and there is room.
    fn remote(&mut self, peer: PeerId, now_ms: u64) -> Option<&mut Remote> {
        let is_welcome = self.remotes.contains_key(&peer) || self.remotes.len() < NEIGHBOURS_MAX;
        (is_welcome && peer != self.id)
            .then(|| self.remotes.entry(peer).or_insert_with(|| Remote::new(peer, now_ms)))
    }

    fn on_call(&mut self, call: Call) -> Option<&mut Remote> {
        self.remotes.get_mut(&call.peer).filter(|remote| remote.call() == Some(call))
    }

    fn ice_servers(&self) -> Vec<IceServer> {
        self.welcome.as_ref().map(|welcome| welcome.ice_servers(&self.url)).unwrap_or_default()
    }

    /// Starts and ends calls, picks routes, and forgets those who have gone.
    fn review(&mut self, now_ms: u64) {
        let has_relay = self.welcome.as_ref().is_some_and(|welcome| welcome.relay);
        let mut calls = Vec::new();
        for (&peer, remote) in &mut self.remotes {
            if remote.should_hang_up(now_ms) {
                self.actions.extend(remote.end_call(now_ms).map(Action::HangUp));
            }
            if self.is_relay_only {
                remote.handle_relayed();
            } else if self.id < peer && remote.should_call(now_ms) {
                self.calls_made += 1;
                calls.push(remote.begin_call(self.calls_made, now_ms));
            }
            let route = remote.best_route(has_relay, now_ms);
            if std::mem::replace(&mut remote.route, route) != route {
                self.actions.push_back(Action::Tell(Event::Route(peer, route)));
            }
        }
        for call in calls {
            self.actions.push_back(Action::Dial {
                call,
                is_caller: true,
                ice_servers: self.ice_servers(),
            });
        }
        self.remotes.retain(|_, remote| remote.route.is_some() || remote.address.is_some());
    }
}
