//! Carries out a [`Mesh`]'s actions outside the browser.

mod ice;
mod panics;
mod socket;
mod webrtc;

use std::collections::{BTreeMap, VecDeque};
use std::task::Poll;
use std::time::{Duration, Instant, SystemTime};

use cairn_sync::Now;
use futures::future;
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio_tungstenite::tungstenite::Message;

use self::socket::{Heard, Socket};
use self::webrtc::Line;
use crate::channels::News;
use crate::{Action, Call, Event, Mesh, MeshStatus, ServerState, SocketId};

/// News of calls that may wait to be read. Past it, the calls' tasks wait.
const NEWS_QUEUED_MAX: usize = 256;
/// How long a server gets to take our goodbye.
const CLOSE_WAIT_MAX: Duration = Duration::from_secs(1);

/// A [`Mesh`] with real sockets, on a Tokio runtime. Dropping it closes them all.
///
/// Await [`receive`](Self::receive), [`tick`](Self::tick) it a few times a second, and after each
/// drain [`poll_event`](Self::poll_event).
pub struct Network {
    mesh: Mesh,
    started: Instant,
    /// The one that was read last is at the back, so that none can crowd out the others.
    sockets: VecDeque<(SocketId, Socket)>,
    /// The URL of each socket, and why it last closed.
    causes: BTreeMap<SocketId, (String, Option<String>)>,
    lines: BTreeMap<Call, Line>,
    news_in: Sender<(Call, News)>,
    news: Receiver<(Call, News)>,
    events: VecDeque<Event>,
}

impl Network {
    /// Starts connecting.
    pub fn new(mesh: Mesh) -> Self {
        let (news_in, news) = mpsc::channel(NEWS_QUEUED_MAX);
        let mut network = Self {
            mesh,
            started: Instant::now(),
            sockets: VecDeque::new(),
            causes: BTreeMap::new(),
            lines: BTreeMap::new(),
            news_in,
            news,
            events: VecDeque::new(),
        };
        network.update(Mesh::start_nostr);
        network.tick();
        network
    }

    /// Has the mesh act on the time that has passed.
    pub fn tick(&mut self) {
        let unix_ms = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        self.update(|mesh, ms| {
            mesh.handle_clock(Now { ms, unix_ms });
            mesh.handle_tick(ms);
        });
    }

    /// Gives the mesh an input and the time, and carries out what follows.
    pub fn update(&mut self, input: impl FnOnce(&mut Mesh, u64)) {
        let now_ms = self.now_ms();
        input(&mut self.mesh, now_ms);
        while let Some(action) = self.mesh.poll_action() {
            self.act(action, now_ms);
        }
    }

    /// Waits for one thing to come from any socket, and acts on it. It is safe to cancel.
    pub async fn receive(&mut self) {
        let any_socket = future::poll_fn(|context| {
            for _ in 0..self.sockets.len() {
                self.sockets.rotate_left(1);
                if let Some((id, socket)) = self.sockets.back_mut()
                    && let Poll::Ready(heard) = socket.poll_receive(context)
                {
                    return Poll::Ready((*id, heard));
                }
            }
            Poll::Pending
        });
        tokio::select! {
            (id, heard) = any_socket => self.hear(id, heard),
            Some((call, news)) = self.news.recv() => {
                self.update(|mesh, now_ms| news.tell(mesh, call, now_ms));
            }
        }
    }

    /// The next thing for the app.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// How the network is doing.
    pub fn status(&self) -> MeshStatus {
        self.mesh.status(self.now_ms())
    }

    /// Why neither the server nor any Nostr relay can be reached, if so and the cause is known.
    pub fn server_error(&self) -> Option<String> {
        let status = Some(self.status()).filter(|status| status.server != ServerState::Online)?;
        let causes = self.causes.iter().filter_map(|(&id, (url, cause))| {
            let refusal = self.mesh.refusal(id).map(|words| format!("it said {words:?}"));
            let cause = refusal.or_else(|| cause.clone())?;
            Some(if id == SocketId::Server { cause } else { format!("{url}: {cause}") })
        });
        let causes: Vec<_> = causes.chain(status.nostr_trouble.map(String::from)).collect();
        (!causes.is_empty()).then(|| causes.join("; "))
    }

    /// Tells the others that we are leaving, and closes everything.
    pub async fn close(mut self) {
        self.update(Mesh::say_goodbye);
        self.lines.clear();
        if self.status().server == ServerState::Online {
            let closing = self.sockets.drain(..).map(|(_, socket)| socket.close());
            tokio::time::timeout(CLOSE_WAIT_MAX, future::join_all(closing)).await.ok();
        }
    }

    fn now_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    fn hear(&mut self, id: SocketId, heard: Heard) {
        match heard {
            Heard::Open => self.update(|mesh, _| mesh.handle_socket_open(id)),
            Heard::Text(text) => {
                self.update(|mesh, now_ms| mesh.handle_socket_text(id, &text, now_ms))
            }
            Heard::Binary(bytes) => {
                self.update(|mesh, now_ms| mesh.handle_socket_binary(id, &bytes, now_ms))
            }
            Heard::Closed { code, cause } => {
                self.causes.entry(id).or_default().1 = Some(cause);
                self.update(|mesh, now_ms| mesh.handle_socket_closed(id, code, now_ms));
            }
        }
    }

    fn act(&mut self, action: Action, now_ms: u64) {
        match action {
            Action::Open(id, url) => {
                self.causes.entry(id).or_default().0.clone_from(&url);
                self.sockets.push_back((id, Socket::open(url)));
            }
            Action::Close(id) => self.sockets.retain(|(open, _)| *open != id),
            Action::SendText(id, text) => self.send(id, Message::text(text)),
            Action::SendBinary(bytes) => self.send(SocketId::Server, Message::binary(bytes)),
            Action::Dial { call, is_caller, ice_servers } => {
                match Line::dial(call, is_caller, &ice_servers, self.news_in.clone()) {
                    Some(line) => drop(self.lines.insert(call, line)),
                    None => self.mesh.handle_call_closed(call, now_ms),
                }
            }
            Action::Signal(call, signal) => {
                if self.lines.get_mut(&call).is_some_and(|line| !line.signal(signal)) {
                    self.mesh.handle_call_closed(call, now_ms);
                }
            }
            Action::Send { call, is_reliable, frame } => {
                if let Some(line) = self.lines.get(&call) {
                    line.channels.send(is_reliable, frame);
                }
            }
            Action::HangUp(call) => drop(self.lines.remove(&call)),
            Action::Tell(event) => self.events.push_back(event),
        }
    }

    fn send(&self, id: SocketId, message: Message) {
        if let Some((_, socket)) = self.sockets.iter().find(|(open, _)| *open == id) {
            socket.send(message);
        }
    }
}
