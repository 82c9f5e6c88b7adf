//! Who is in the room, and the best way to reach each of them.

mod actions;
mod circle;
mod permit;
mod remote;

use std::collections::VecDeque;

use cairn_sync::limits::NEIGHBOURS_MAX;
use cairn_sync::{Admission, Entropy, Link, Now, Outlook, PeerId, Transmit, Via};
use litemap::LiteMap;

pub use self::actions::{Action, Call, Event, Signal, SocketId};
use self::circle::{Circle, Step, Tie};
use self::remote::Remote;
use crate::meeting::{Meeting, Note};
use crate::{Places, ServerState, Welcome};

/// What to tell a viewer who has only [shielded](MeshStatus::shielded) peers.
pub const SHIELDED: &str = "Builders are here, but viewers connect only through a relay or a \
    keeper, and there is neither. The owner can allow direct connections, in Members.";

/// Between choices of neighbours, unless someone has just come or declined.
const CHOOSE_MS: u64 = 100;
/// Enough for an acknowledgement, of which there is one each second.
const COPY_BYTES_MAX: usize = 128;

/// How the network is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshStatus {
    /// The best of the signaling server and the Nostr relays.
    pub server: ServerState,
    /// Whether the signaling server carries frames for those whom WebRTC does not reach.
    pub has_relay: bool,
    /// Peers that were just met, and have no route yet.
    pub connecting: usize,
    /// Peers that were met, and that no transport reaches.
    pub unreachable: usize,
    /// Peers that have let us in, but only by a relay, where there is none. One of us is a viewer.
    pub shielded: usize,
    /// The protocol version of someone in the room who does not speak ours.
    pub other_version: Option<u8>,
    /// Why no Nostr relay is of use and what would help, while there is nowhere else to meet.
    pub nostr_trouble: Option<&'static str>,
    /// What would help if a peer that was met only through Nostr stays without a route.
    pub route_advice: Option<&'static str>,
}

impl MeshStatus {
    /// That of a network which has been shut down.
    pub const CLOSED: Self = Self {
        server: ServerState::Unreachable,
        has_relay: false,
        connecting: 0,
        unreachable: 0,
        shielded: 0,
        other_version: None,
        nostr_trouble: None,
        route_advice: None,
    };

    /// Whether all the neighbours that we want, as far as can be known, are connected.
    pub fn is_settled(self) -> bool {
        matches!(self.server, ServerState::Online | ServerState::Unreachable)
            && self.connecting + self.unreachable == 0
    }
}

/// Chooses our neighbours, and a transport for each: a tab, else WebRTC, else the relay.
///
/// A call shows each side the other's address. So a new peer's frames go through the place where it
/// was met, until [`handle_judged`](Self::handle_judged) says who may call.
///
/// Pass on what happens with `handle_*`, call [`handle_tick`](Self::handle_tick) a few times a
/// second, and after each drain [`poll_action`](Self::poll_action).
pub struct Mesh {
    id: PeerId,
    meeting: Meeting,
    circle: Circle,
    choose_ms: u64,
    remotes: LiteMap<PeerId, Remote>,
    entropy: Entropy,
    calls_made: u64,
    is_relay_only: bool,
    actions: VecDeque<Action>,
}

impl Mesh {
    /// A mesh for the room of `link`, whose peers meet at `places`. `seed` must be random.
    pub fn new(id: PeerId, link: &Link, places: Places, seed: [u8; 32]) -> Self {
        let mut entropy = Entropy::new(seed);
        Self {
            id,
            meeting: Meeting::new(id, link, places, entropy.bytes()),
            circle: Circle::new(link.can_edit(), entropy.bytes()),
            choose_ms: 0,
            entropy,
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

    /// Whether its places have Nostr relays that wait for [`start_nostr`](Self::start_nostr).
    pub fn awaits_nostr(&self) -> bool {
        self.meeting.awaits_nostr()
    }

    /// Starts using the Nostr relays. Nothing else leads to their code, so a page can fetch it late.
    pub fn start_nostr(&mut self, now_ms: u64) {
        if let Some(nostr) = self.meeting.start_nostr() {
            for (&peer, remote) in &self.remotes {
                nostr.handle_route(peer, remote.is_reached(), now_ms);
            }
        }
    }

    /// That code could not be fetched, for now.
    pub fn handle_nostr_missing(&mut self) {
        self.meeting.handle_nostr_missing();
    }

    /// Tells it the wall clock, which Nostr's events bear. Call it before each tick.
    pub fn handle_clock(&mut self, now: Now) {
        self.meeting.sources_mut().for_each(|source| source.handle_clock(now, &mut self.actions));
    }

    /// Acts on the time that has passed.
    pub fn handle_tick(&mut self, now_ms: u64) {
        if now_ms >= self.choose_ms {
            self.choose(now_ms);
        }
        self.meeting.sources_mut().for_each(|it| it.handle_tick(&mut self.actions, now_ms));
        self.review(now_ms);
    }

    /// A socket has opened.
    pub fn handle_socket_open(&mut self, socket: SocketId) {
        if let Some(source) = self.meeting.owner_of(socket) {
            source.handle_open(socket, &mut self.actions);
        }
    }

    /// Text has come on a socket.
    pub fn handle_socket_text(&mut self, socket: SocketId, text: &str, now_ms: u64) {
        let Some(source) = self.meeting.owner_of(socket) else { return };
        for (from, note) in source.handle_text(socket, text, &mut self.actions, now_ms) {
            self.receive_note(from, note, now_ms);
        }
        if now_ms >= self.choose_ms {
            self.choose(now_ms);
        }
        self.review(now_ms);
    }

    /// Bytes have come on a socket. From the signaling server, they are a relayed frame.
    pub fn handle_socket_binary(&mut self, socket: SocketId, bytes: &[u8], now_ms: u64) {
        let server = self.meeting.server().filter(|_| socket == SocketId::Server);
        let Some((peer, frame)) = server.and_then(|server| server.relayed(bytes)) else { return };
        let Some(remote) = self.remotes.get_mut(&peer) else { return };
        remote.heard_ms = now_ms;
        if !remote.is_reached() {
            remote.handle_relayed();
            self.review(now_ms);
        }
        self.actions.push_back(Action::Tell(Event::Frame(peer, frame.to_vec())));
    }

    /// A socket has closed, or could not be opened. `code` is the other end's reason, if it gave one.
    pub fn handle_socket_closed(&mut self, socket: SocketId, code: Option<u16>, now_ms: u64) {
        if let Some(source) = self.meeting.owner_of(socket) {
            source.handle_closed(socket, code, &mut self.actions, now_ms);
        }
        self.review(now_ms);
    }

    /// Tells everyone that we are leaving.
    pub fn say_goodbye(&mut self, now_ms: u64) {
        self.meeting.sources_mut().for_each(|it| it.say_goodbye(&mut self.actions, now_ms));
    }

    /// A peer has turned out to be a tab of this browser, or has stopped being heard as one.
    pub fn handle_tab(&mut self, peer: PeerId, is_present: bool, now_ms: u64) {
        if let Some(remote) = self.remote(peer, now_ms) {
            remote.is_tab = is_present;
        }
        self.review(now_ms);
    }

    /// Acts on an event of our own peer, if it bears on the network.
    pub fn handle_peer_event(&mut self, event: cairn_sync::Event, now_ms: u64) {
        match event {
            cairn_sync::Event::Judged(peer, admission) => {
                self.handle_judged(peer, admission, now_ms)
            }
            cairn_sync::Event::Outlook(outlook) => self.handle_outlook(outlook, now_ms),
            cairn_sync::Event::Authored(_) => {}
        }
    }

    /// Passes on [`Event::Judged`](cairn_sync::Event::Judged).
    pub fn handle_judged(&mut self, peer: PeerId, admission: Admission, now_ms: u64) {
        let Some(remote) = self.remotes.get_mut(&peer) else { return };
        let early = remote.permit.judge(admission, &mut self.entropy);
        if matches!(admission, Admission::Direct(_) | Admission::Relayed) {
            remote.is_knocking = false;
            self.circle.handle_let_in(peer);
            // Before any call, since another may have to make way for it.
            self.choose(now_ms);
        }
        self.meeting.sources_mut().for_each(|it| it.handle_judged(peer, admission, now_ms));
        for (call, sealed) in early {
            self.receive_signal(peer, call, sealed, now_ms);
        }
        self.review(now_ms);
    }

    /// Passes on [`Event::Outlook`](cairn_sync::Event::Outlook).
    pub fn handle_outlook(&mut self, outlook: Outlook, now_ms: u64) {
        self.circle.set_outlook(outlook, now_ms);
        self.choose(now_ms);
        self.review(now_ms);
    }

    /// Our side of a handshake has a signal for the other.
    pub fn handle_call_signal(&mut self, call: Call, signal: Signal, now_ms: u64) {
        let (Call { peer, number }, is_caller) = (call, self.id < call.peer);
        let remote = self.on_call(call);
        if let Some(sealed) = remote.and_then(|it| it.permit.seal(number, is_caller, &signal)) {
            self.send_note(peer, Note::Signal { call: number, sealed }, now_ms);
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
    pub fn handle_call_frame(
        &mut self,
        call: Call,
        is_reliable: bool,
        frame: Vec<u8>,
        now_ms: u64,
    ) {
        // The reliable channel can stall while presence still comes, and then the call is of no use.
        if is_reliable {
            self.handle_call_open(call, now_ms);
        }
        self.actions.push_back(Action::Tell(Event::Frame(call.peer, frame)));
    }

    /// A call has failed or ended.
    pub fn handle_call_closed(&mut self, call: Call, now_ms: u64) {
        let call = self.on_call(call).and_then(|remote| remote.end_call(now_ms));
        self.actions.extend(call.map(Action::HangUp));
        self.review(now_ms);
    }

    /// Sends a frame by the peer's present route. With none it is dropped, and will come again.
    pub fn send(&mut self, Transmit { to, is_reliable, frame }: Transmit, now_ms: u64) {
        let Some(remote) = self.remotes.get(&to) else { return };
        if remote.route == Some(Via::Meeting) {
            let ended = remote.call().is_none().then_some(remote.last_call);
            return self.send_note(to, Note::Frame { frame, ended }, now_ms);
        }
        // A quiet call still gets copies, so that both sides notice if it comes back.
        if let (Some(Via::Relay), Some(call)) = (remote.route, remote.open_call())
            && is_reliable
            && frame.len() <= COPY_BYTES_MAX
        {
            self.actions.push_back(Action::Send { call, is_reliable, frame: frame.clone() });
        }
        self.actions.extend(match (remote.route, remote.open_call(), self.meeting.server()) {
            (Some(Via::Tab), ..) => Some(Action::Tell(Event::ForTab(to, frame))),
            (Some(Via::WebRtc), Some(call), _) => Some(Action::Send { call, is_reliable, frame }),
            (Some(Via::Relay), _, Some(server)) => server.relay(to, &frame),
            _ => None,
        });
    }

    /// The next thing to do.
    pub fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    /// Every neighbour, and how its frames go.
    pub fn routes(&self) -> impl Iterator<Item = (PeerId, Via)> {
        self.remotes.iter().filter_map(|(&peer, remote)| Some((peer, remote.route?)))
    }

    /// What the server last said that it offers.
    pub fn welcome(&self) -> Option<&Welcome> {
        self.meeting.server()?.welcome()
    }

    /// The words with which a Nostr relay refuses us, if it does. They are a stranger's text.
    pub fn refusal(&self, socket: SocketId) -> Option<&str> {
        self.meeting.refusal(socket)
    }

    /// How the network is doing.
    pub fn status(&self, now_ms: u64) -> MeshStatus {
        let waiting = || self.remotes.iter().filter(|(_, remote)| remote.is_awaited());
        let is_shielded =
            |it: &&Remote| !it.is_reached() && it.permit.admission == Admission::Relayed;
        // With a relay there is a way, however long the handshake takes.
        let is_lost =
            |&(&peer, it): &(_, &Remote)| it.is_overdue(now_ms) && !self.meeting.relays_to(peer);
        let unreachable = waiting().filter(is_lost).count();
        let is_there = |peer| self.meeting.way_to(peer, now_ms).is_some();
        let is_choosing = self.remotes.is_empty() && self.circle.known().any(is_there);
        MeshStatus {
            server: self.meeting.state(),
            has_relay: self.welcome().is_some_and(|it| it.relay),
            connecting: waiting().count() - unreachable + usize::from(is_choosing),
            unreachable,
            shielded: self.remotes.values().filter(is_shielded).count(),
            other_version: self.meeting.other_version(),
            nostr_trouble: self.meeting.trouble(),
            route_advice: waiting()
                .find_map(|(&peer, _)| self.meeting.way_to(peer, now_ms)?.advice),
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

    /// Every note for a peer leaves here, through the best source that knows it.
    fn send_note(&mut self, to: PeerId, note: Note, now_ms: u64) {
        if let Some(source) = self.meeting.source_for(to, now_ms) {
            source.send(to, note, &mut self.actions, now_ms);
        }
    }

    /// Every note arrives here, whichever source carried it.
    fn receive_note(&mut self, from: PeerId, note: Note, now_ms: u64) {
        if let Some(remote) = self.remotes.get_mut(&from) {
            remote.heard_ms = now_ms;
        }
        match note {
            _ if from == self.id => {}
            Note::Hello { profile, .. } => {
                self.circle.meet(from, profile, now_ms);
                self.choose_ms = 0;
            }
            Note::Decline(profile) => {
                self.circle.meet(from, Some(profile), now_ms);
                self.let_go(from, now_ms);
                self.choose_ms = 0;
            }
            Note::Plea => _ = self.admit(from, true, now_ms),
            Note::Frame { .. } if !self.admit(from, false, now_ms) => self.part(from, now_ms),
            Note::Signal { call, sealed } => self.receive_signal(from, call, sealed, now_ms),
            Note::Frame { frame, ended } => {
                let is_over = |it: &&mut Remote| Some(it.last_call) == ended || it.is_quiet(now_ms);
                let remote = self.remotes.get_mut(&from).filter(is_over);
                self.actions.extend(remote.and_then(|it| it.end_call(now_ms)).map(Action::HangUp));
                // Its route must be known before its first frame.
                self.review(now_ms);
                self.actions.push_back(Action::Tell(Event::Frame(from, frame)));
            }
            Note::Goodbye => {
                let call = self.remotes.get_mut(&from).and_then(|remote| remote.end_call(now_ms));
                self.actions.extend(call.map(Action::HangUp));
            }
        }
    }

    fn ties(&self, now_ms: u64) -> Vec<Tie> {
        let tie = |(&peer, remote): (_, &Remote)| {
            remote.tie(self.meeting.way_to(peer, now_ms), self.meeting.relays_to(peer), now_ms)
        };
        self.remotes.iter().map(tie).collect()
    }

    /// Every connection that we ask for begins here, and every one that we can spare ends.
    fn choose(&mut self, now_ms: u64) {
        self.choose_ms = now_ms + CHOOSE_MS;
        self.circle.retain(|peer| self.meeting.way_to(peer, now_ms).is_some());
        let (profile, others) = (self.circle.profile(), self.circle.size());
        self.meeting.sources_mut().for_each(|it| it.set_profile(profile, others));
        while let Some(step) = self.circle.poll_step(&self.ties(now_ms), now_ms) {
            match step {
                Step::Ask { peer, .. } if self.remote(peer, now_ms).is_none() => return,
                Step::Ask { peer, pleads: true } => self.send_note(peer, Note::Plea, now_ms),
                Step::Ask { .. } => {}
                Step::Part(peer) => self.part(peer, now_ms),
                Step::Search => self.meeting.sources_mut().for_each(|it| it.search()),
            }
        }
    }

    /// Every connection that another asks for begins here. Returns whether there is one.
    fn admit(&mut self, peer: PeerId, pleads: bool, now_ms: u64) -> bool {
        if !self.remotes.contains_key(&peer)
            && self.circle.admits(peer, pleads, &self.ties(now_ms), now_ms)
            && let Some(remote) = self.remote(peer, now_ms)
        {
            remote.is_knocking = true;
        }
        self.remotes.contains_key(&peer)
    }

    fn part(&mut self, peer: PeerId, now_ms: u64) {
        self.send_note(peer, Note::Decline(self.circle.profile()), now_ms);
        self.let_go(peer, now_ms);
    }

    fn let_go(&mut self, peer: PeerId, now_ms: u64) {
        self.circle.handle_parted(peer, now_ms);
        if self.remotes.get(&peer).is_some_and(|remote| !remote.is_tab)
            && let Some(mut remote) = self.remotes.remove(&peer)
        {
            self.actions.extend(remote.end_call(now_ms).map(Action::HangUp));
            self.actions.push_back(Action::Tell(Event::Route(peer, None)));
            self.meeting.sources_mut().for_each(|it| it.handle_route(peer, false, now_ms));
        }
    }

    fn receive_signal(&mut self, peer: PeerId, number: u64, sealed: Vec<u8>, now_ms: u64) {
        let Some(remote) = self.remotes.get_mut(&peer) else { return };
        let Some(signal) = remote.permit.open(number, self.id < peer, sealed) else { return };
        // A candidate may overtake its offer, so any signal starts a call.
        if peer < self.id && number > remote.last_call {
            self.begin_call(peer, Some(number), now_ms);
        }
        let call = Call { peer, number };
        if self.on_call(call).is_some() {
            self.actions.push_back(Action::Signal(call, signal));
        }
    }

    /// Every call begins here, or is declined: ours, or with `their_number`, theirs.
    fn begin_call(&mut self, peer: PeerId, their_number: Option<u64>, now_ms: u64) {
        let Some(remote) = self.remotes.get_mut(&peer) else { return };
        if remote.is_tab || self.is_relay_only {
            return;
        }
        self.actions.extend(remote.end_call(now_ms).map(Action::HangUp));
        let is_caller = their_number.is_none();
        self.calls_made += u64::from(is_caller);
        let call = remote.begin_call(their_number.unwrap_or(self.calls_made), now_ms);
        if let Some(source) = self.meeting.source_for(peer, now_ms).filter(|_| is_caller) {
            source.handle_dial(peer, now_ms);
        }
        let ice_servers = self.meeting.ice_servers();
        self.actions.push_back(Action::Dial { call, is_caller, ice_servers });
    }

    /// Starts and ends calls, picks routes, and forgets those who have gone.
    fn review(&mut self, now_ms: u64) {
        let mut to_call = Vec::new();
        for (&peer, remote) in &mut self.remotes {
            let way = self.meeting.way_to(peer, now_ms);
            if remote.should_hang_up(way, now_ms) {
                self.actions.extend(remote.end_call(now_ms).map(Action::HangUp));
            }
            // Not before it has let us in: the relay's frames are dropped by one who has not been asked.
            if self.is_relay_only && remote.permit.allows_calls() {
                remote.handle_relayed();
            }
            let has_relay = self.meeting.relays_to(peer);
            let route = remote.best_route(way.is_some(), has_relay, now_ms);
            if std::mem::replace(&mut remote.route, route) != route {
                self.actions.push_back(Action::Tell(Event::Route(peer, route)));
                for source in self.meeting.sources_mut() {
                    source.handle_route(peer, remote.is_reached(), now_ms);
                }
            }
            let is_ours_to_make = self.id < peer && remote.should_call(now_ms);
            if is_ours_to_make && self.meeting.way_to(peer, now_ms).is_some_and(|way| way.may_call)
            {
                to_call.push(peer);
            }
        }
        to_call.into_iter().for_each(|peer| self.begin_call(peer, None, now_ms));
        self.remotes.retain(|_, remote| remote.route.is_some());
    }
}
