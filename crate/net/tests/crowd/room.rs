//! Real peers and meshes, around models of the server and of calls, in virtual time.

use std::collections::{BTreeMap, BTreeSet};

use cairn_net::{Action, Call, Event, Mesh, Places, Signal, SocketId};
use cairn_sync::{Entropy, Link, Peer, PeerId, Pointing, Presence, Status, Via, Wanted};
use cairn_world::physics::Look;
use cairn_world::{Ground, WorldPos};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::app::{App, at, player, seed};

/// Between any two, whether by a call or through the server.
pub const LATENCY_MS: u64 = 50;
pub const STEP_MS: u64 = 10;
/// A peer that nothing happens to takes a turn this often, as the programs do.
const IDLE_MS: u64 = 50;
/// ICE, DTLS and SCTP take about three round trips after the answer.
const CONNECT_MS: u64 = 6 * LATENCY_MS;
/// A player who moves does so at a run, in voxels a millisecond.
const SPEED: f64 = 0.006;

enum Delivery {
    Text(String),
    Relayed(Vec<u8>),
    Open(Call),
    /// And whether it is reliable.
    Frame(Call, bool, Vec<u8>),
    Closed(Call),
    FromTab(PeerId, Vec<u8>),
}

/// What sort of peer joins.
#[derive(Clone, Copy, Default)]
pub struct Guest {
    pub is_viewer: bool,
    pub is_frail: bool,
    /// No call of its connects.
    pub is_walled: bool,
    /// It makes none.
    pub is_relay_only: bool,
    /// All to and from it takes this much longer.
    pub delay_ms: u64,
    /// It is another tab of this one's browser.
    pub beside: Option<PeerId>,
}

pub struct Member {
    pub guest: Guest,
    pub mesh: Mesh,
    app: App,
    is_on_server: bool,
    calls: BTreeSet<Call>,
    turn_ms: u64,
    /// What has come while it was stalled.
    backlog: Vec<Delivery>,
    stalled_until_ms: u64,
    pub name: String,
    /// Where it runs round, if it does.
    centre: [f64; 2],
    pub bytes_received: u64,
    pub bytes_sent: u64,
    pub connections_max: usize,
}

pub struct Room {
    pub now_ms: u64,
    pub members: BTreeMap<PeerId, Member>,
    pub owner: PeerId,
    pub are_moving: bool,
    pub has_relay: bool,
    /// The side of the square on which players stand, in voxels.
    pub field: u64,
    /// Nothing passes between these and the others.
    pub cut_off: BTreeSet<PeerId>,
    /// Peers stall at random for up to this long, as on a machine that has too much to do.
    pub stall_ms_max: u64,
    pub calls_made: usize,
    pub random: Entropy,
    /// To edit and to view.
    links: [Link; 2],
    in_flight: BTreeMap<u64, Vec<(PeerId, Delivery)>>,
}

fn address(id: PeerId) -> Uuid {
    Uuid::from_u128(id.0.into())
}

impl Room {
    /// The owner alone.
    pub fn new(seed: u8) -> Self {
        let mut random = Entropy::new([seed; 32]);
        let owner = PeerId(random.number());
        let link = Link::found(&player(owner), [7; 16], Ground::VOID);
        let mut app = App::new(owner, &link);
        let links =
            [false, true].map(|is_view| app.0.link(Wanted::Shared { is_view }, at(0)).unwrap());
        let (members, cut_off, in_flight) = Default::default();
        let mut room = Self {
            now_ms: 0,
            members,
            owner,
            are_moving: false,
            has_relay: true,
            field: 200,
            cut_off,
            stall_ms_max: 0,
            calls_made: 0,
            random,
            links,
            in_flight,
        };
        room.seat(app, Guest::default());
        room
    }

    pub fn join(&mut self, guest: Guest) -> PeerId {
        let id = PeerId(self.random.number());
        self.seat(App::newcomer(id, &self.links[usize::from(guest.is_viewer)]), guest);
        let tabs = self.members.iter().filter(|&(&it, member)| {
            it != id && guest.beside.is_some() && member.guest.beside.or(Some(it)) == guest.beside
        });
        for other in tabs.map(|(&it, _)| it).collect::<Vec<_>>() {
            for (a, b) in [(id, other), (other, id)] {
                self.members.get_mut(&a).unwrap().mesh.handle_tab(b, true, self.now_ms);
            }
        }
        id
    }

    /// Has so many join, ten a second.
    pub fn fill(&mut self, count: usize, guest: impl Fn(usize) -> Guest) -> Vec<PeerId> {
        let join = |number| {
            self.run(100);
            self.join(guest(number))
        };
        (0..count).map(join).collect()
    }

    /// It closes its tab.
    pub fn leave(&mut self, id: PeerId) {
        let member = self.members.remove(&id).unwrap();
        for call in member.calls {
            self.send(id, call.peer, Delivery::Closed(Call { peer: id, ..call }));
        }
        self.tell_all(id, &json!({ "PeerLeft": address(id) }));
    }

    /// Its network is gone, and nobody is told.
    pub fn vanish(&mut self, id: PeerId) {
        self.members.remove(&id);
    }

    /// Those who were cut off come back to the server, as they do once their sockets have timed out.
    pub fn mend(&mut self) {
        for id in std::mem::take(&mut self.cut_off) {
            let member = self.members.get_mut(&id).unwrap();
            member.mesh.handle_socket_closed(SocketId::Server, None, self.now_ms);
        }
    }

    pub fn ids(&self) -> Vec<PeerId> {
        self.members.keys().copied().collect()
    }

    pub fn peer(&mut self, id: PeerId) -> &mut Peer {
        let member = self.members.get_mut(&id).unwrap();
        member.turn_ms = self.now_ms;
        &mut member.app.0
    }

    pub fn peers(&self) -> impl Iterator<Item = &Peer> {
        self.members.values().map(|it| &it.app.0)
    }

    pub fn status(&mut self, id: PeerId) -> Status {
        self.members.get_mut(&id).unwrap().app.0.status(at(self.now_ms))
    }

    /// Its connections to other browsers.
    pub fn routes(&self, id: PeerId) -> Vec<(PeerId, Via)> {
        let routes = self.members[&id].mesh.routes();
        routes.filter(|(_, via)| matches!(via, Via::WebRtc | Via::Relay)).collect()
    }

    /// Whether everyone has the world, and sees all the others and nobody else.
    pub fn is_whole(&self) -> bool {
        self.peers().all(|peer| {
            let others = self.members.keys().filter(|&&it| it != peer.id());
            peer.is_complete() && peer.others().map(|(id, _)| id).eq(others.copied())
        })
    }

    /// How long it took.
    pub fn run_until(&mut self, ms_max: u64, mut is_done: impl FnMut(&mut Self) -> bool) -> u64 {
        let start_ms = self.now_ms;
        while !is_done(self) {
            assert!(self.now_ms - start_ms < ms_max, "it did not happen in {ms_max} ms");
            self.run(100);
        }
        self.now_ms - start_ms
    }

    pub fn run(&mut self, for_ms: u64) {
        (0..for_ms / STEP_MS).for_each(|_| self.step());
    }

    pub fn step(&mut self) {
        let now_ms = self.now_ms;
        for (to, delivery) in self.in_flight.remove(&now_ms).unwrap_or_default() {
            if let Some(member) = self.members.get_mut(&to) {
                member.backlog.push(delivery);
                member.turn_ms = now_ms;
            }
        }
        let due =
            self.members.iter().filter(|(_, it)| it.turn_ms.max(it.stalled_until_ms) <= now_ms);
        for id in due.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.turn(id);
        }
        self.now_ms += STEP_MS;
    }

    fn seat(&mut self, mut app: App, guest: Guest) {
        let (id, link) = (app.0.id(), &self.links[usize::from(guest.is_viewer)]);
        app.0.set_frail(guest.is_frail);
        let member = Member {
            guest,
            mesh: Mesh::new(id, link, Places::parse("", "http://server/"), seed(id, 2))
                .relay_only(guest.is_relay_only),
            app,
            is_on_server: false,
            calls: BTreeSet::new(),
            turn_ms: self.now_ms,
            backlog: Vec::new(),
            stalled_until_ms: 0,
            name: "Quiet Heron".into(),
            centre: [0; 2].map(|_| (self.random.number() % self.field) as f64),
            bytes_received: 0,
            bytes_sent: 0,
            connections_max: 0,
        };
        self.members.insert(id, member);
    }

    fn turn(&mut self, id: PeerId) {
        let (now_ms, member) = (self.now_ms, self.members.get_mut(&id).unwrap());
        std::mem::take(&mut member.backlog).into_iter().for_each(|it| member.receive(it, now_ms));
        if self.stall_ms_max > 0 {
            // Most stalls are short.
            let (lot, halvings) = (self.random.number(), self.random.number() % 8);
            member.stalled_until_ms = now_ms + ((lot % self.stall_ms_max) >> halvings);
        }
        member.stand(if self.are_moving { now_ms } else { 0 });
        member.mesh.handle_tick(now_ms);
        for _ in 0..2 {
            while let Some(action) = self.members.get_mut(&id).unwrap().mesh.poll_action() {
                self.act(id, action);
            }
            let member = self.members.get_mut(&id).unwrap();
            if member.turn_ms <= now_ms {
                member.turn_ms = now_ms + IDLE_MS;
                member.app.turn(&mut member.mesh, now_ms);
            }
        }
        let connections = self.routes(id).len();
        let member = self.members.get_mut(&id).unwrap();
        member.connections_max = member.connections_max.max(connections);
    }

    fn send(&mut self, from: PeerId, to: PeerId, delivery: Delivery) {
        self.send_after(LATENCY_MS, (from, to), delivery);
    }

    fn send_after(&mut self, ms: u64, (from, to): (PeerId, PeerId), delivery: Delivery) {
        if self.cut_off.contains(&from) == self.cut_off.contains(&to) {
            let delay = |id| self.members.get(&id).map_or(0, |it| it.guest.delay_ms);
            let ms = ms + delay(from) + delay(to);
            self.in_flight.entry(self.now_ms + ms).or_default().push((to, delivery));
        }
    }

    fn tell_all(&mut self, of: PeerId, event: &Value) {
        let others = self.members.iter().filter(|&(&id, it)| id != of && it.is_on_server);
        for id in others.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.send(of, id, Delivery::Text(event.to_string()));
        }
    }

    fn act(&mut self, id: PeerId, action: Action) {
        let (now_ms, member) = (self.now_ms, self.members.get_mut(&id).unwrap());
        let mirrored = |call| Call { peer: id, ..call };
        match action {
            Action::Open(..) => {
                member.is_on_server = true;
                for event in [
                    json!({ "Welcome": { "relay": self.has_relay } }),
                    json!({ "IdAssigned": address(id) }),
                ] {
                    self.send(id, id, Delivery::Text(event.to_string()));
                }
                self.tell_all(id, &json!({ "NewPeer": address(id) }));
            }
            Action::Close(_) => member.is_on_server = false,
            Action::SendText(_, text) => {
                let signal = &serde_json::from_str::<Value>(&text).unwrap()["Signal"];
                let to = signal["receiver"].as_str().map(|it| it.parse::<Uuid>().unwrap());
                let event = json!({ "Signal": { "sender": address(id), "data": signal["data"] } });
                let (to, event) =
                    to.map_or((id, json!("Alive")), |to| (PeerId(to.as_u128() as u64), event));
                self.send(id, to, Delivery::Text(event.to_string()));
            }
            Action::SendBinary(mut bytes) => {
                member.bytes_sent += bytes.len() as u64;
                let to = PeerId(Uuid::from_slice(&bytes[..16]).unwrap().as_u128() as u64);
                bytes[..16].copy_from_slice(address(id).as_bytes());
                self.send(id, to, Delivery::Relayed(bytes));
            }
            Action::Dial { call, is_caller, .. } => {
                member.calls.insert(call);
                if is_caller {
                    member.mesh.handle_call_signal(call, Signal::Offer(String::new()), now_ms);
                    self.calls_made += 1;
                }
            }
            Action::Signal(call, Signal::Offer(_)) => {
                member.mesh.handle_call_signal(call, Signal::Answer(String::new()), now_ms);
            }
            Action::Signal(call, _) => {
                let is_open = |id| self.members.get(id).is_some_and(|it| !it.guest.is_walled);
                if [id, call.peer].iter().all(is_open) {
                    self.send_after(CONNECT_MS, (id, call.peer), Delivery::Open(mirrored(call)));
                    self.send_after(CONNECT_MS, (call.peer, id), Delivery::Open(call));
                }
            }
            Action::Send { call, is_reliable, frame } => {
                member.bytes_sent += frame.len() as u64;
                self.send(id, call.peer, Delivery::Frame(mirrored(call), is_reliable, frame));
            }
            Action::HangUp(call) => {
                member.calls.remove(&call);
                self.send(id, call.peer, Delivery::Closed(mirrored(call)));
            }
            Action::Tell(Event::ForTab(to, frame)) => {
                self.send_after(STEP_MS, (id, to), Delivery::FromTab(id, frame));
            }
            Action::Tell(event) => member.app.take(event, now_ms),
            other => panic!("{other:?} is not modelled"),
        }
    }
}

impl Member {
    fn receive(&mut self, delivery: Delivery, now_ms: u64) {
        match delivery {
            Delivery::Text(text) => self.mesh.handle_socket_text(SocketId::Server, &text, now_ms),
            Delivery::Relayed(bytes) => {
                self.bytes_received += bytes.len() as u64;
                self.mesh.handle_socket_binary(SocketId::Server, &bytes, now_ms);
            }
            Delivery::Open(call) => self.mesh.handle_call_open(call, now_ms),
            Delivery::Frame(call, is_reliable, frame) if self.calls.contains(&call) => {
                self.bytes_received += frame.len() as u64;
                self.mesh.handle_call_frame(call, is_reliable, frame, now_ms);
            }
            Delivery::Frame(..) => {}
            Delivery::Closed(call) => self.mesh.handle_call_closed(call, now_ms),
            Delivery::FromTab(from, frame) => self.app.take(Event::Frame(from, frame), now_ms),
        }
    }

    /// On a circle, and pointing at the ground before it.
    fn stand(&mut self, ms: u64) {
        const RADIUS: f64 = 10.0;
        let (peer, angle) = (&mut self.app.0, self.centre[0] + ms as f64 * SPEED / RADIUS);
        let feet =
            [self.centre[0] + RADIUS * angle.cos(), 20.0, self.centre[1] + RADIUS * angle.sin()];
        let target = Some(WorldPos::new(feet[0] as i32 + 3, 19, feet[2] as i32));
        peer.set_presence(Presence {
            player: peer.player(),
            since_unix_ms: at(0).unix_ms,
            name: self.name.clone(),
            colour: 0x80c0ff,
            feet,
            look: Look { yaw: angle as f32, pitch: -0.4 },
            is_arriving: false,
            is_following: false,
            pointing: Pointing { target, selection: None },
        });
    }
}
