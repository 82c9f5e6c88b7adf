//! Peers, relays, perhaps a signaling server, and calls that connect or not.

use std::collections::{BTreeMap, BTreeSet};

use cairn_net::{Action, Call, Mesh, MeshStatus, Places, Signal, SocketId};
use cairn_sync::{Link, Now, PeerId, Via};
use cairn_world::Ground;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::app::App;
use crate::relay::{Manner, Relay};

pub const SECOND: u64 = 1000;
pub const MINUTE: u64 = 60 * SECOND;
pub const HOUR: u64 = 60 * MINUTE;
const TICK_MS: u64 = 200;
const START_UNIX_MS: u64 = 1_800_000_000_000;

pub fn link() -> Link {
    Link::new([7; 16], Ground::VOID)
}

struct Peer {
    mesh: Mesh,
    app: App,
    sockets: BTreeSet<SocketId>,
    /// With how many of the other side's signals each has had.
    calls: BTreeMap<Call, usize>,
    clock_error_ms: u64,
}

pub struct Room {
    pub relays: Vec<Relay>,
    pub places: Places,
    pub has_udp: bool,
    pub has_server: bool,
    /// That each side of a call finds.
    pub candidates: usize,
    pub dials: usize,
    now_ms: u64,
    /// By their ids.
    peers: BTreeMap<usize, Peer>,
    /// What is on its way to a peer, and when it arrives.
    in_flight: Vec<(u64, usize, SocketId, Value)>,
}

impl Room {
    pub fn new(manners: &[Manner]) -> Self {
        let relays = (0..manners.len()).map(|index| format!("ws://relay{index}")).collect();
        Self {
            relays: manners.iter().copied().map(Relay::new).collect(),
            places: Places { server: None, relays, stun: vec!["stun:a".into()] },
            has_udp: true,
            has_server: true,
            candidates: 6,
            dials: 0,
            now_ms: 0,
            peers: BTreeMap::new(),
            in_flight: Vec::new(),
        }
    }

    /// The same room, once each of these has joined, four seconds after the last.
    pub fn with(mut self, ids: &[usize]) -> Self {
        for &id in ids {
            self.join(id);
            self.run(4 * SECOND);
        }
        self
    }

    pub fn join(&mut self, id: usize) {
        self.join_by(id, &link());
    }

    pub fn peer(&mut self, id: usize) -> &mut cairn_sync::Peer {
        &mut self.peers.get_mut(&id).unwrap().app.0
    }

    pub fn join_by(&mut self, id: usize, link: &Link) {
        let app = App::new(PeerId(id as u64), link);
        let mut mesh = Mesh::new(PeerId(id as u64), link, self.places.clone(), [id as u8; 32]);
        mesh.start_nostr(self.now_ms);
        let (sockets, calls) = Default::default();
        self.peers.insert(id, Peer { mesh, app, sockets, calls, clock_error_ms: 0 });
    }

    pub fn leave(&mut self, id: usize) {
        self.peers.get_mut(&id).unwrap().mesh.say_goodbye(self.now_ms);
        self.drain();
        self.crash(id);
    }

    pub fn crash(&mut self, id: usize) {
        self.peers.remove(&id);
        self.relays.iter_mut().for_each(|relay| relay.handle_closed(id));
    }

    /// Closes every peer's socket.
    pub fn cut(&mut self, socket: SocketId) {
        for peer in self.peers.values_mut().filter(|peer| peer.sockets.contains(&socket)) {
            peer.mesh.handle_socket_closed(socket, None, self.now_ms);
        }
    }

    pub fn set_clock_ahead(&mut self, id: usize, by_ms: u64) {
        self.peers.get_mut(&id).unwrap().clock_error_ms = by_ms;
    }

    pub fn status(&self, id: usize) -> MeshStatus {
        self.peers[&id].mesh.status(self.now_ms)
    }

    pub fn refusal(&self, id: usize) -> Option<&str> {
        self.peers[&id].mesh.refusal(SocketId::Nostr(0))
    }

    /// Whether each peer has a call with every other, and waits for nobody else.
    pub fn is_whole(&self) -> bool {
        self.peers.iter().all(|(&id, peer)| {
            let direct = peer.mesh.routes().filter(|&(_, via)| via == Via::WebRtc);
            let others = self.peers.keys().filter(|&&other| other != id);
            let status = self.status(id);
            direct.map(|(other, _)| other.0 as usize).eq(others.copied())
                && status.connecting + status.unreachable == 0
        })
    }

    /// Whether news of each peer reaches every other, and none has more calls than it should.
    pub fn is_one_crowd(&self) -> bool {
        self.peers
            .values()
            .all(|it| it.app.0.present().len() + 1 == self.peers.len() && it.calls.len() <= 12)
    }

    /// Runs, and gives the number of messages and connections that each relay had meanwhile.
    pub fn run(&mut self, for_ms: u64) -> Vec<usize> {
        let load = |relay: &Relay| relay.heard.len() + relay.connections;
        let before: Vec<_> = self.relays.iter().map(load).collect();
        for _ in 0..for_ms / TICK_MS {
            self.now_ms += TICK_MS;
            let ms = self.now_ms;
            for Peer { mesh, app, clock_error_ms, .. } in self.peers.values_mut() {
                mesh.handle_clock(Now { ms, unix_ms: START_UNIX_MS + ms + *clock_error_ms });
                mesh.handle_tick(ms);
                app.turn(mesh, ms);
            }
            self.drain();
        }
        self.relays.iter().zip(before).map(|(relay, before)| load(relay) - before).collect()
    }

    pub fn tell(&mut self, id: usize, socket: SocketId, message: &Value) {
        if let Some(peer) = self.peers.get_mut(&id).filter(|peer| peer.sockets.contains(&socket)) {
            peer.mesh.handle_socket_text(socket, &message.to_string(), self.now_ms);
        }
    }

    fn drain(&mut self) {
        loop {
            let now_ms = self.now_ms;
            let due: Vec<_> = self.in_flight.extract_if(.., |it| it.0 <= now_ms).collect();
            due.iter().for_each(|(_, id, socket, message)| self.tell(*id, *socket, message));
            let mut peers = self.peers.iter_mut();
            match peers.find_map(|(&id, peer)| Some((id, peer.mesh.poll_action()?))) {
                Some((id, action)) => self.act(id, action),
                None => return,
            }
        }
    }

    fn act(&mut self, id: usize, action: Action) {
        let (now_ms, peer) = (self.now_ms, self.peers.get_mut(&id).unwrap());
        match action {
            Action::Open(socket, _) => self.open(id, socket),
            Action::Close(socket) => {
                peer.sockets.remove(&socket);
                if let SocketId::Nostr(index) = socket {
                    self.relays[index].handle_closed(id);
                }
            }
            Action::SendText(socket @ SocketId::Nostr(index), text) => {
                let relay = &mut self.relays[index];
                let due_ms = now_ms + if let Manner::Slow(ms) = relay.manner { ms } else { 0 };
                let said = relay.handle(id, &text, START_UNIX_MS + now_ms);
                self.in_flight.extend(said.into_iter().map(|(to, it)| (due_ms, to, socket, it)));
            }
            Action::SendText(socket, text) => {
                let signal = &serde_json::from_str::<Value>(&text).unwrap()["Signal"];
                if let Some(to) = signal["receiver"].as_str() {
                    let signal = json!({ "sender": address(id), "data": signal["data"] });
                    let to = to.parse::<Uuid>().unwrap().as_u128() as usize;
                    self.tell(to, socket, &json!({ "Signal": signal }));
                }
            }
            Action::Dial { call, is_caller, ice_servers } => {
                let stun = ice_servers.iter().flat_map(|server| &server.urls);
                assert!(stun.eq(&self.places.stun));
                assert!(peer.calls.keys().all(|it| it.peer != call.peer), "two calls to one peer");
                peer.calls.insert(call, 0);
                if is_caller {
                    self.dials += 1;
                    self.describe(id, call, Signal::Offer("secret offer".repeat(40)));
                }
            }
            Action::Signal(call, signal) => self.handle_signal(id, call, signal),
            Action::Send { call, is_reliable, frame } => {
                if let Some((other, call)) = self.other_end(id, call) {
                    other.mesh.handle_call_frame(call, is_reliable, frame, now_ms);
                }
            }
            Action::HangUp(call) => assert!(peer.calls.remove(&call).is_some()),
            Action::Tell(event) => peer.app.handle(event, &mut peer.mesh, now_ms),
            other => panic!("{other:?} is not modelled"),
        }
    }

    fn open(&mut self, id: usize, socket: SocketId) {
        let is_up = match socket {
            SocketId::Server => self.has_server,
            SocketId::Nostr(index) => {
                self.relays[index].connections += 1;
                self.relays[index].manner != Manner::Dead
            }
        };
        let peer = self.peers.get_mut(&id).unwrap();
        if !is_up {
            return peer.mesh.handle_socket_closed(socket, None, self.now_ms);
        }
        assert!(peer.sockets.insert(socket), "the last socket was not closed");
        peer.mesh.handle_socket_open(socket);
        if socket == SocketId::Server {
            for other in self.peers.keys().copied().collect::<Vec<_>>() {
                let event = if other == id { "IdAssigned" } else { "NewPeer" };
                self.tell(other, socket, &json!({ event: address(id) }));
            }
        }
    }

    fn describe(&mut self, id: usize, call: Call, description: Signal) {
        let candidates =
            (0..self.candidates).map(|_| Signal::Candidate("secret candidate".repeat(14)));
        for signal in [description].into_iter().chain(candidates) {
            self.peers.get_mut(&id).unwrap().mesh.handle_call_signal(call, signal, self.now_ms);
        }
    }

    /// A call opens once each side has had all of the other's signals.
    fn handle_signal(&mut self, id: usize, call: Call, signal: Signal) {
        let (all, now_ms) = (self.candidates + 1, self.now_ms);
        let count = self.peers.get_mut(&id).unwrap().calls.get_mut(&call).unwrap();
        *count += 1;
        assert!(*count <= all, "a signal came twice");
        let has_all = *count == all;
        if matches!(signal, Signal::Offer(_)) {
            self.describe(id, call, Signal::Answer("secret answer".repeat(40)));
        }
        if let Some((other, call)) = self.other_end(id, call)
            && has_all
            && other.calls[&call] == all
        {
            other.mesh.handle_call_open(call, now_ms);
        }
    }

    fn other_end(&mut self, id: usize, call: Call) -> Option<(&mut Peer, Call)> {
        let other = self.peers.get_mut(&(call.peer.0 as usize))?;
        let call = Call { peer: PeerId(id as u64), ..call };
        (self.has_udp && other.calls.contains_key(&call)).then_some((other, call))
    }
}

fn address(id: usize) -> Uuid {
    Uuid::from_u128(id as u128)
}
