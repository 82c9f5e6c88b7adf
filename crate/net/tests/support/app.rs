//! What stands behind a mesh: a real peer, since nobody is called before it has let them in.

use cairn_net::{Event, Mesh};
use cairn_sync::{Link, Now, Peer, PeerId, Player};

pub struct App(pub Peer);

pub fn at(ms: u64) -> Now {
    Now { ms, unix_ms: 1_800_000_000_000 + ms }
}

pub fn seed(id: PeerId, purpose: u8) -> [u8; 32] {
    let mut seed = [purpose; 32];
    seed[..8].copy_from_slice(&id.0.to_le_bytes());
    seed
}

pub fn player(id: PeerId) -> Player {
    Player::new(seed(id, 0))
}

impl App {
    pub fn new(id: PeerId, link: &Link) -> Self {
        let mut app = Self::newcomer(id, link);
        app.0.declare_complete();
        app
    }

    pub fn newcomer(id: PeerId, link: &Link) -> Self {
        Self(Peer::new(id, link, &player(id), seed(id, 1)))
    }

    pub fn handle(&mut self, event: Event, mesh: &mut Mesh, now_ms: u64) {
        self.take(event, now_ms);
        self.turn(mesh, now_ms);
    }

    pub fn take(&mut self, event: Event, now_ms: u64) {
        match event {
            Event::Route(id, Some(via)) => self.0.handle_connected(id, via, at(now_ms)),
            Event::Route(id, None) => self.0.handle_disconnected(id),
            Event::Frame(id, frame) => self.0.handle_frame(id, frame),
            Event::ForTab(..) => {}
        }
    }

    pub fn turn(&mut self, mesh: &mut Mesh, now_ms: u64) {
        while self.0.work(at(now_ms)) {}
        self.0.handle_tick(at(now_ms));
        while let Some(transmit) = self.0.poll_transmit(at(now_ms)) {
            mesh.send(transmit, now_ms);
        }
        while let Some(event) = self.0.poll_event() {
            mesh.handle_peer_event(event, now_ms);
        }
        if self.0.poll_batch(at(now_ms)).is_some() {
            self.0.handle_saved();
        }
    }
}
