//! Carries out a [`Mesh`]'s actions outside the browser.

mod ice;
mod panics;
mod socket;
mod webrtc;

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio_tungstenite::tungstenite::Message;

use self::socket::{Heard, Socket};
use self::webrtc::Line;
use crate::channels::News;
use crate::{Action, Call, Event, Mesh, MeshStatus, ServerState};

/// News of calls that may wait to be read. Past it, the calls' tasks wait.
const NEWS_QUEUED_MAX: usize = 256;
/// How long a server gets to take our goodbye.
const CLOSE_WAIT_MAX: Duration = Duration::from_secs(1);

/// A [`Mesh`] with real sockets, on a Tokio runtime. Dropping it closes them all.
///
/// Await [`receive`](Self::receive), [`update`](Self::update) it with
/// [`Mesh::handle_tick`] a few times a second, and after each drain
/// [`poll_event`](Self::poll_event).
pub struct Network {
    mesh: Mesh,
    started: Instant,
    socket: Option<Socket>,
    server_error: Option<String>,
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
            socket: None,
            server_error: None,
            lines: BTreeMap::new(),
            news_in,
            news,
            events: VecDeque::new(),
        };
        network.update(Mesh::handle_tick);
        network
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
        let server = async {
            match &mut self.socket {
                Some(socket) => socket.receive().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            heard = server => self.hear(heard),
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

    /// Why the server cannot be reached, if it cannot and the cause is known.
    pub fn server_error(&self) -> Option<&str> {
        self.server_error.as_deref().filter(|_| self.status().server != ServerState::Online)
    }

    /// Tells the others that we are leaving, and closes everything.
    pub async fn close(mut self) {
        self.update(|mesh, _| mesh.say_goodbye());
        self.lines.clear();
        let is_online = self.status().server == ServerState::Online;
        if let Some(socket) = self.socket.take().filter(|_| is_online) {
            tokio::time::timeout(CLOSE_WAIT_MAX, socket.close()).await.ok();
        }
    }

    fn now_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    fn hear(&mut self, heard: Heard) {
        match heard {
            Heard::Text(text) => self.update(|mesh, now_ms| mesh.handle_server_text(&text, now_ms)),
            Heard::Binary(bytes) => {
                self.update(|mesh, now_ms| mesh.handle_server_binary(&bytes, now_ms))
            }
            Heard::Closed { code, cause } => {
                self.server_error = Some(cause);
                self.update(|mesh, now_ms| mesh.handle_server_closed(code, now_ms));
            }
        }
    }

    fn act(&mut self, action: Action, now_ms: u64) {
        match action {
            Action::OpenServer(url) => self.socket = Some(Socket::open(url)),
            Action::CloseServer => self.socket = None,
            Action::SendText(text) => self.send(Message::text(text)),
            Action::SendBinary(bytes) => self.send(Message::binary(bytes)),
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

    fn send(&self, message: Message) {
        if let Some(socket) = &self.socket {
            socket.send(message);
        }
    }
}
