//! Sealed, ordered messages to and from each neighbour. It knows nothing of what they mean.

pub(crate) mod channel;
mod inbox;
mod noise;
mod route;
pub(crate) mod session;

use std::collections::VecDeque;

use cairn_world::{WriterId, decode_exactly};
use litemap::LiteMap;
use serde::{Deserialize, Serialize};

use self::channel::Lane;
use self::route::Route;
use self::session::{Connection, Fit, Frame, FrameBody};
use crate::identity::certificate::Certificate;
use crate::identity::keys::PublicKey;
use crate::limits::{NEIGHBOURS_MAX, PUSH_BYTES_MAX, SEGMENT_BYTES_MAX, WINDOW_BYTES_MAX};
use crate::notice::Notices;
use crate::presence::feed::Sighting;
use crate::wire::message::{Heartbeat, Message};
use crate::{
    Entropy, Link, Notice, Now, OpenError, Operation, PeerId, PlayerId, Sealer, Via, encode,
};

/// A frame to carry to a neighbour.
#[derive(Debug)]
pub struct Transmit {
    /// Who it is for.
    pub to: PeerId,
    /// `false` for presence, which is better lost than late.
    pub is_reliable: bool,
    /// At most [`FRAME_BYTES_MAX`](crate::limits::FRAME_BYTES_MAX) sealed bytes.
    pub frame: Vec<u8>,
}

/// Which ways to a neighbour may be tried. Until it is let in, only a meeting place may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Admission {
    /// It is not known yet.
    Pending,
    /// One side does not let the other in.
    Refused,
    /// Any that does not show it our address.
    Relayed,
    /// Any. Signals between the two are to be sealed with this key.
    Direct([u8; 32]),
}

/// The terms on which two peers have let each other in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Clearance {
    pub player: PlayerId,
    pub writer: PublicKey,
    /// That key's hash, which is wanted for every sighting.
    pub writer_id: WriterId,
    /// Whether its word is taken for the world: a keeper's is, and a builder's.
    pub is_editor: bool,
    pub are_we_editor: bool,
    /// Whether both may read the chat and the notice board.
    pub has_talk: bool,
    pub is_direct: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Pending,
    Refused,
    Cleared(Clearance),
}

/// What has happened with a neighbour.
#[allow(clippy::large_enum_variant, reason = "most news is a message, and is read at once")]
pub(crate) enum News {
    /// The handshake is done.
    Secured,
    Judged(Admission),
    /// It is let in, and has a way that carries the world.
    Opened(Clearance),
    /// It is starting over. All that was under way with it is void.
    Closed,
    Message(Message),
    Sightings(Vec<Sighting>),
}

/// The figures of an open connection.
pub(crate) struct Traffic {
    pub via: Via,
    pub heard_ms: u64,
    pub round_trip_ms: Option<u64>,
    pub bytes_sent: u64,
    pub bytes_received: u64,
}

pub(crate) struct Connections {
    id: PeerId,
    sealer: Sealer,
    entropy: Entropy,
    routes: LiteMap<PeerId, Route>,
    news: VecDeque<(PeerId, News)>,
    has_overflowed: bool,
}

impl Connections {
    pub fn new(id: PeerId, link: &Link, seed: [u8; 32]) -> Self {
        let mut entropy = Entropy::new(seed);
        let sealer = Sealer::new(link, &mut entropy);
        let (routes, news) = Default::default();
        Self { id, sealer, entropy, routes, news, has_overflowed: false }
    }

    pub fn connect(&mut self, peer: PeerId, via: Via, notices: &mut Notices, now: Now) {
        if let Some(route) = self.routes.get_mut(&peer) {
            let was_open = route.is_open();
            route.via = via;
            route.connection.resend(now.ms);
            match (was_open, route.clearance().filter(|_| route.is_open())) {
                (false, Some(terms)) => self.open(peer, terms, now),
                // What is queued must not go through a meeting place.
                (true, None) => self.start_over(peer, now),
                _ => {}
            }
        } else if self.routes.len() >= NEIGHBOURS_MAX {
            notices.raise(Notice::Crowded, now);
        } else if peer != self.id {
            let connection = Connection::new(self.entropy.bytes(), now.ms);
            self.routes.insert(peer, Route::new(via, connection));
        }
    }

    pub fn disconnect(&mut self, peer: PeerId) {
        self.routes.remove(&peer);
    }

    /// Has a neighbour prove itself anew.
    pub fn start_over(&mut self, id: PeerId, now: Now) {
        self.restart(id, None, now);
    }

    pub fn judge(&mut self, id: PeerId, verdict: Verdict, now: Now) {
        let Some(route) = self.routes.get_mut(&id).filter(|it| it.verdict != verdict) else {
            return;
        };
        if route.clearance().is_some() {
            return self.start_over(id, now);
        }
        route.verdict = verdict;
        let admission = match (verdict, &route.connection.keys) {
            (Verdict::Cleared(it), Some(keys)) if it.is_direct => Admission::Direct(keys.signals),
            (Verdict::Cleared(_), _) => Admission::Relayed,
            (Verdict::Refused, _) => Admission::Refused,
            (Verdict::Pending, _) => Admission::Pending,
        };
        self.news.push_back((id, News::Judged(admission)));
        if let Some(clearance) = route.clearance().filter(|_| route.is_open()) {
            route.connection.handle_opened(now.ms);
            self.open(id, clearance, now);
        }
    }

    /// A neighbour took the connection for open before we did. It starts over once we do too.
    pub fn handle_missed(&mut self, id: PeerId) {
        if let Some(route) = self.routes.get_mut(&id) {
            route.has_missed = true;
        }
    }

    pub fn handle_frame(&mut self, from: PeerId, frame: Vec<u8>) {
        if let Some(route) = self.routes.get_mut(&from) {
            route.bytes_received += frame.len() as u64;
            self.has_overflowed |= !route.inbox.push(frame);
        }
    }

    pub fn handle_tick(&mut self, notices: &mut Notices, now: Now) {
        let silent: Vec<_> = self.ids().filter(|id| self.routes[id].is_silent(now.ms)).collect();
        silent.into_iter().for_each(|id| self.restart(id, None, now));
        if std::mem::take(&mut self.has_overflowed) {
            notices.raise(Notice::Flooded, now);
        }
    }

    /// Takes one thing from a neighbour. Returns whether there was any. Frames are quick to open
    /// and may hold a live edit, so bulk waits for them.
    pub fn receive(&mut self, id: PeerId, notices: &mut Notices, now: Now) -> bool {
        self.receive_live(id, notices, now) || self.receive_in_lane(id, Lane::Bulk, notices, now)
    }

    /// The same, but for bulk.
    pub fn receive_live(&mut self, id: PeerId, notices: &mut Notices, now: Now) -> bool {
        if self.receive_in_lane(id, Lane::Live, notices, now) {
            return true;
        }
        let Some(route) = self.routes.get_mut(&id) else { return false };
        let Some(envelope) = route.inbox.pop() else { return false };
        let ends = encode(&(id, self.id));
        let paired = route.connection.keys.as_ref().map(|it| it.receiving.open(&ends, &envelope));
        let is_paired = matches!(paired, Some(Ok(_)));
        let opened =
            paired.filter(Result::is_ok).unwrap_or_else(|| self.sealer.open(&ends, &envelope));
        match opened.map(|bytes| decode_exactly::<Frame>(&bytes)) {
            // The room's key is good for a greeting, and for nothing else.
            Ok(Ok(frame)) if is_paired != matches!(frame.body, FrameBody::Hello(_)) => {
                // A later release may fall back to our version once it has heard our greeting.
                if let Some(version) = route.other_version.take() {
                    notices.withdraw(Notice::OtherVersion(version));
                }
                self.receive_frame(id, frame, now);
            }
            Err(OpenError::Version(version)) => {
                route.other_version = Some(version);
                notices.raise(Notice::OtherVersion(version), now);
            }
            Ok(_) | Err(OpenError::Foreign) => {}
        }
        true
    }

    pub fn poll_news(&mut self) -> Option<(PeerId, News)> {
        self.news.pop_front()
    }

    pub fn poll_transmit(&mut self, now: Now) -> Option<Transmit> {
        self.routes.iter_mut().find_map(|(&to, route)| {
            let frame = route.connection.poll_frame(route.via == Via::Meeting, now.ms)?;
            let is_reliable = !matches!(frame.body, FrameBody::Sightings(_));
            let sealer = match (&frame.body, &mut route.connection.keys) {
                (FrameBody::Hello(_), _) | (_, None) => &mut self.sealer,
                (_, Some(keys)) => &mut keys.sending,
            };
            let frame = sealer.seal(&encode(&(self.id, to)), &encode(&frame));
            route.bytes_sent += frame.len() as u64;
            Some(Transmit { to, is_reliable, frame })
        })
    }

    /// Every neighbour, even one that has yet to answer our greeting.
    pub fn ids(&self) -> impl Iterator<Item = PeerId> {
        self.routes.keys().copied()
    }

    pub fn open_ids(&self) -> Vec<PeerId> {
        self.ids().filter(|&id| self.is_open(id)).collect()
    }

    pub fn is_open(&self, id: PeerId) -> bool {
        self.routes.get(&id).is_some_and(Route::is_open)
    }

    pub fn clearance(&self, id: PeerId) -> Option<Clearance> {
        self.routes.get(&id)?.clearance()
    }

    /// Whether there is a neighbour that has not been refused.
    pub fn has_company(&self) -> bool {
        self.routes.values().any(|route| route.verdict != Verdict::Refused)
    }

    /// What names the handshake with a neighbour.
    pub fn binding(&self, id: PeerId) -> Option<[u8; 32]> {
        Some(self.routes.get(&id)?.connection.keys.as_ref()?.binding)
    }

    /// Seals any bytes as a frame of the present sessions, as only an altered peer would.
    #[cfg(any(test, feature = "fuzz"))]
    pub fn frame_around(&mut self, to: PeerId, body: &[u8], is_paired: bool) -> Vec<u8> {
        let connection = &mut self.routes[&to].connection;
        let [ours, theirs] = connection.sessions().expect("it is open");
        let keys = connection.keys.as_mut().filter(|_| is_paired);
        let sealer = keys.map_or(&mut self.sealer, |keys| &mut keys.sending);
        sealer.seal(&encode(&(self.id, to)), &[&encode(&(ours, Some(theirs))), body].concat())
    }

    pub fn traffic(&self, id: PeerId) -> Option<Traffic> {
        let route = self.routes.get(&id).filter(|route| route.is_open())?;
        let Route { via, frame_ms, bytes_sent, bytes_received, .. } = *route;
        let round_trip_ms = route.connection.sender.round_trip_ms;
        Some(Traffic { via, heard_ms: frame_ms, round_trip_ms, bytes_sent, bytes_received })
    }

    pub fn handle_heartbeat(&mut self, id: PeerId, heartbeat: &Heartbeat) {
        if let Some(route) = self.routes.get_mut(&id) {
            let theirs = heartbeat.neighbours.iter().copied();
            route.neighbours = Some(theirs.take(NEIGHBOURS_MAX).collect());
            route.strength = Some(heartbeat.strength);
        }
    }

    /// The neighbours that have said that they are not connected to a peer.
    pub fn ids_apart_from(&self, peer: PeerId) -> Vec<PeerId> {
        let lacks = |theirs: &Vec<PeerId>| !theirs.contains(&peer);
        let is_apart = |id: &PeerId| self.routes[id].neighbours.as_ref().is_some_and(lacks);
        self.ids().filter(|&id| id != peer).filter(is_apart).collect()
    }

    pub fn strength(&self) -> u8 {
        let count = |via| self.routes.values().filter(|it| it.via == via && it.is_open()).count();
        crate::strength(count(Via::WebRtc), count(Via::Relay)) as u8
    }

    pub fn strength_of(&self, id: PeerId) -> Option<usize> {
        self.routes.get(&id)?.strength.map(usize::from)
    }

    /// Whether a neighbour besides this one is an editor, or may turn out to be.
    pub fn has_editor_besides(&self, id: PeerId) -> bool {
        self.routes.iter().any(|(&other, route)| {
            other != id
                && (route.verdict == Verdict::Pending
                    || route.clearance().is_some_and(|it| it.is_editor))
        })
    }

    pub fn queued_bytes(&self, id: PeerId, lane: Lane) -> usize {
        self.routes.get(&id).map_or(0, |route| route.connection.sender.queued_bytes(lane))
    }

    /// Nothing is asked or answered without room, so one that never acknowledges costs no memory.
    pub fn has_room(&self, id: PeerId, lane: Lane) -> bool {
        self.queued_bytes(id, lane) < SEGMENT_BYTES_MAX
    }

    /// Whether there are neighbours, and each has a window's worth waiting.
    pub fn is_backlogged(&self) -> bool {
        let queued = |id| self.queued_bytes(id, Lane::Live) + self.queued_bytes(id, Lane::Bulk);
        self.open_ids().into_iter().map(queued).min().is_some_and(|it| it >= WINDOW_BYTES_MAX)
    }

    pub fn send(&mut self, id: PeerId, lane: Lane, message: &Message) {
        self.send_bytes(id, lane, &encode(message));
    }

    pub fn send_bytes(&mut self, id: PeerId, lane: Lane, message: &[u8]) {
        if let Some(route) = self.routes.get_mut(&id) {
            route.connection.sender.queue(lane, message);
        }
    }

    /// Sends a certificate, unless it has gone that way before.
    pub fn send_certificate(&mut self, id: PeerId, lane: Lane, certificate: &Certificate) {
        let route = self.routes.get_mut(&id);
        let key = (lane, certificate.writer_id());
        if route.is_some_and(|route| route.certified.insert(key, ()).is_none()) {
            self.send(id, lane, &Message::Certificate(certificate.clone()));
        }
    }

    /// Sends an operation unasked. A slow neighbour asks for the rest when it can.
    pub fn push(&mut self, id: PeerId, operation: &Operation, certificate: &Certificate) {
        let lane = if operation.size() > SEGMENT_BYTES_MAX { Lane::Bulk } else { Lane::Live };
        let may_read = self.clearance(id).is_some_and(|it| it.has_talk || !operation.is_talk());
        if may_read && self.queued_bytes(id, lane) < PUSH_BYTES_MAX {
            self.send_certificate(id, lane, certificate);
            self.send(id, lane, &Message::Operation(operation.clone()));
        }
    }

    pub fn send_sighting(&mut self, id: PeerId, sighting: Sighting) {
        if let Some(route) = self.routes.get_mut(&id) {
            route.connection.send_sighting(sighting);
        }
    }

    fn open(&mut self, id: PeerId, terms: Clearance, now: Now) {
        let route = &mut self.routes[&id];
        route.frame_ms = now.ms;
        match route.has_missed {
            true => self.start_over(id, now),
            false => self.news.push_back((id, News::Opened(terms))),
        }
    }

    fn receive_in_lane(&mut self, id: PeerId, lane: Lane, notices: &mut Notices, now: Now) -> bool {
        let Some(Route { connection, .. }) = self.routes.get_mut(&id) else { return false };
        match connection.poll_message(lane).map(|bytes| bytes.map(|b| decode_exactly(&b))) {
            Ok(None) => return false,
            Ok(Some(Ok(message))) => self.news.push_back((id, News::Message(message))),
            Ok(Some(Err(_))) | Err(_) => {
                notices.raise(Notice::Refused, now);
                self.restart(id, None, now);
            }
        }
        true
    }

    fn receive_frame(&mut self, id: PeerId, frame: Frame, now: Now) {
        let Some(route) = self.routes.get_mut(&id) else { return };
        let connection = &mut route.connection;
        match connection.admit(&frame, now.ms) {
            Fit::Stale => return,
            Fit::Restarted => {
                let successor = connection.successor(now.ms);
                self.restart(id, successor, now);
                return self.receive_frame(id, frame, now);
            }
            Fit::Current => route.frame_ms = now.ms,
        }
        match frame.body {
            FrameBody::Hello(theirs) => {
                if connection.handle_hello(&theirs, [self.id, id], &mut self.entropy) {
                    self.news.push_back((id, News::Secured));
                }
            }
            FrameBody::Data { expected, segment } => {
                connection.handle_data(expected, segment, now.ms);
            }
            FrameBody::Sightings(all) => self.news.push_back((id, News::Sightings(all))),
        }
    }

    /// Goes on with `connection`, or else greets the neighbour afresh.
    fn restart(&mut self, id: PeerId, connection: Option<Connection>, now: Now) {
        let fresh = || Connection::new(self.entropy.bytes(), now.ms);
        if let Some(route) = self.routes.get_mut(&id) {
            route.restart(connection.unwrap_or_else(fresh));
        }
        self.news.push_back((id, News::Closed));
    }
}
