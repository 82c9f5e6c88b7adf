//! What a node's thread and its caller take turns at.

use std::time::{Duration, Instant};

use cairn_net::{Event, MeshStatus, Network};
use cairn_room::Participant;

use super::feeds::Feeds;
use super::{Avatar, NodeStatus, Storage, now};

/// How long one turn may work before it lets the sockets and the caller in.
const TURN_MS_MAX: u64 = 10;

pub(crate) struct State {
    pub me: Participant,
    pub avatar: Option<Avatar>,
    pub feeds: Feeds,
    mesh: MeshStatus,
    server_error: Option<String>,
    storage: Storage,
    backlogged_since: Option<Instant>,
    is_closing: bool,
}

impl State {
    pub(super) fn new(
        mut me: Participant,
        avatar: Option<Avatar>,
        mesh: MeshStatus,
        storage: Storage,
    ) -> Self {
        avatar.iter().for_each(|avatar| avatar.introduce(&mut me));
        Self {
            me,
            avatar,
            feeds: Feeds::default(),
            mesh,
            server_error: None,
            storage,
            backlogged_since: None,
            is_closing: false,
        }
    }

    /// Returns whether work is left.
    pub(super) fn turn(&mut self, network: &mut Network) -> bool {
        network.tick();
        while let Some(event) = network.poll_event() {
            match event {
                Event::Route(id, Some(via)) => self.me.peer.handle_connected(id, via, now()),
                Event::Route(id, None) => self.me.peer.handle_disconnected(id),
                Event::Frame(id, frame) => self.me.peer.handle_frame(id, frame),
                Event::ForTab(..) => {}
            }
        }
        let until_ms = now().ms + TURN_MS_MAX;
        let mut is_busy = true;
        while is_busy && now().ms < until_ms {
            is_busy = self.me.work(now());
        }
        self.show_avatar();
        self.me.peer.handle_tick(now());
        while let Some(transmit) = self.me.peer.poll_transmit(now()) {
            network.update(|mesh, now_ms| mesh.send(transmit, now_ms));
        }

        let since = self.backlogged_since.unwrap_or_else(Instant::now);
        self.backlogged_since = self.me.peer.is_backlogged().then_some(since);

        self.feeds.feed(&mut self.me);
        while let Some(event) = self.me.peer.poll_event() {
            network.update(|mesh, now_ms| mesh.handle_peer_event(event, now_ms));
        }
        if matches!(self.storage, Storage::None | Storage::Memory)
            && self.me.peer.poll_batch(now()).is_some()
        {
            self.me.peer.handle_saved();
        }
        (self.mesh, self.server_error) = (network.status(), network.server_error());
        is_busy
    }

    pub(super) fn show_avatar(&mut self) {
        self.avatar.iter_mut().for_each(|avatar| avatar.show(&mut self.me.peer));
    }

    /// How long every neighbour has had more waiting than it takes, if it has.
    pub(super) fn backlogged_for(&self) -> Option<Duration> {
        let time = || self.backlogged_since.map(|since| since.elapsed()).unwrap_or_default();
        self.me.peer.is_backlogged().then(time)
    }

    pub(super) fn status(&mut self) -> NodeStatus {
        let (sync, server_error) = (self.me.status(now()), self.server_error.clone());
        NodeStatus { sync, mesh: self.mesh, server_error }
    }

    /// Makes the next turn the last.
    pub(super) fn close(&mut self) {
        self.is_closing = true;
    }

    pub(super) fn is_closing(&self) -> bool {
        self.is_closing
    }
}
