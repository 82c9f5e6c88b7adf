//! Who is in the room, and the best way to reach each of them.

mod actions;
mod remote;
mod signaling;

use std::collections::VecDeque;

use cairn_sync::limits::NEIGHBOURS_MAX;
use cairn_sync::{Link, PeerId, Transmit, Via};
use litemap::LiteMap;
use uuid::Uuid;

pub use self::actions::{Action, Call, Event, Signal};
use self::remote::Remote;
use self::signaling::{Address, News, Signaling};
use crate::{ServerState, Welcome};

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
    signaling: Signaling,
    remotes: LiteMap<PeerId, Remote>,
    calls_made: u64,
    is_relay_only: bool,
    actions: VecDeque<Action>,
}

impl Mesh {
    /// A mesh for the room of `link`, on the server at `signal_url`, which ends in a slash.
    /// `seed` must be random.
    pub fn new(id: PeerId, link: &Link, signal_url: &str, seed: [u8; 32]) -> Self {
        Self {
            id,
            signaling: Signaling::new(id, link, signal_url, seed),
            remotes: LiteMap::new(),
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
        if self.signaling.tend(&mut self.actions, now_ms) {
            self.handle_server_closed(None, now_ms);
        }
        self.review(now_ms);
    }

    /// Text has come from the server.
    pub fn handle_server_text(&mut self, text: &str, now_ms: u64) {
        if let Some((from, news)) = self.signaling.handle_text(text, &mut self.actions, now_ms) {
            self.handle_news(from, news, now_ms);
        }
        self.review(now_ms);
    }

    /// A relayed frame has come from the server.
    pub fn handle_server_binary(&mut self, bytes: &[u8], now_ms: u64) {
        let Some((address, frame)) = bytes.split_first_chunk() else { return };
        let Some(peer) = self.peer_at(Address(Uuid::from_bytes(*address))) else { return };
        if let Some(remote) = self.remotes.get_mut(&peer).filter(|remote| remote.route.is_none()) {
            remote.handle_relayed();
            self.review(now_ms);
        }
        self.actions.push_back(Action::Tell(Event::Frame(peer, frame.to_vec())));
    }

    /// The socket has closed, or could not be opened. `code` is the server's reason, if it gave one.
    pub fn handle_server_closed(&mut self, code: Option<u16>, now_ms: u64) {
        self.actions.push_back(Action::CloseServer);
        self.signaling.handle_closed(code, now_ms);
        self.forget_addresses(|_| true);
        self.review(now_ms);
    }

    /// Tells everyone on the server that we are leaving.
    pub fn say_goodbye(&mut self) {
        let addresses = self.remotes.values().filter_map(|remote| remote.address);
        self.actions.extend(addresses.filter_map(|address| self.signaling.goodbye(address)));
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
            self.actions.extend(self.signaling.signal(address, call.number, signal));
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
        self.signaling.welcome()
    }

    /// How the network is doing.
    pub fn status(&self, now_ms: u64) -> MeshStatus {
        let waiting = || self.remotes.values().filter(|remote| remote.route.is_none());
        let unreachable = waiting().filter(|remote| remote.is_overdue(now_ms)).count();
        MeshStatus {
            server: self.signaling.state(),
            connecting: waiting().count() - unreachable,
            unreachable,
            other_version: self.signaling.other_version(),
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

    fn peer_at(&self, address: Address) -> Option<PeerId> {
        let found = self.remotes.iter().find(|(_, remote)| remote.address == Some(address));
        found.map(|(&peer, _)| peer)
    }

    fn forget_addresses(&mut self, is_gone: impl Fn(Address) -> bool) {
        for (_, remote) in &mut self.remotes {
            remote.address.take_if(|address| is_gone(*address));
        }
    }

    fn handle_news(&mut self, from: Address, news: News, now_ms: u64) {
        let known = self.peer_at(from);
        // One address is one peer, however many it claims to be.
        if !matches!(news, News::Signal(..)) {
            self.forget_addresses(|address| address == from);
        }
        match (news, known) {
            (News::Came(peer), _) => {
                if let Some(remote) = self.remote(peer, now_ms) {
                    remote.address = Some(from);
                }
            }
            (News::Signal(number, signal), Some(peer)) => {
                self.receive_signal(peer, number, signal, now_ms)
            }
            (News::Goodbye, Some(peer)) => {
                let call = self.remotes.get_mut(&peer).and_then(|remote| remote.end_call(now_ms));
                self.actions.extend(call.map(Action::HangUp));
            }
            _ => {}
        }
    }

    fn receive_signal(&mut self, peer: PeerId, number: u64, signal: Signal, now_ms: u64) {
        let Some(remote) = self.remotes.get_mut(&peer) else { return };
        // A candidate may overtake its offer, so any signal starts a call.
        if peer < self.id && number > remote.last_call && !remote.is_tab && !self.is_relay_only {
            self.actions.extend(remote.end_call(now_ms).map(Action::HangUp));
            let (call, ice_servers) =
                (remote.begin_call(number, now_ms), self.signaling.ice_servers());
            self.actions.push_back(Action::Dial { call, is_caller: false, ice_servers });
        }
        let call = remote.call().filter(|call| call.number == number);
        self.actions.extend(call.map(|call| Action::Signal(call, signal)));
    }

    /// Starts and ends calls, picks routes, and forgets those who have gone.
    fn review(&mut self, now_ms: u64) {
        let has_relay = self.welcome().is_some_and(|welcome| welcome.relay);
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
                ice_servers: self.signaling.ice_servers(),
            });
        }
        self.remotes.retain(|_, remote| remote.route.is_some() || remote.address.is_some());
    }
}
