//! What stands behind a mesh: a real peer, since nobody is called before it has let them in.

use cairn_net::{Event, Mesh};
use cairn_sync::{Link, Now, Peer, PeerId, Player};

pub struct App(pub Peer);

pub fn at(ms: u64) -> Now {
    Now { ms, unix_ms: 1_800_000_000_000 + ms }
}

pub fn player(id: PeerId) -> Player {
    Player::new([id.0 as u8; 32])
}

impl App {
    pub fn new(id: PeerId, link: &Link) -> Self {
        let mut peer = Peer::new(id, link, &player(id), [100 + id.0 as u8; 32]);
        peer.declare_complete();
        Self(peer)
    }

    pub fn handle(&mut self, event: Event, mesh: &mut Mesh, now_ms: u64) {
        match event {
            Event::Route(id, Some(via)) => self.0.handle_connected(id, via, at(now_ms)),
            Event::Route(id, None) => self.0.handle_disconnected(id),
            Event::Frame(id, frame) => self.0.handle_frame(id, frame),
            Event::ForTab(..) => {}
        }
        self.turn(mesh, now_ms);
    }

    pub fn turn(&mut self, mesh: &mut Mesh, now_ms: u64) {
        while self.0.work(at(now_ms)) {}
        self.0.handle_tick(at(now_ms));
        while let Some(transmit) = self.0.poll_transmit(at(now_ms)) {
            mesh.send(transmit, now_ms);
        }
        while let Some(event) = self.0.poll_event() {
            if let cairn_sync::Event::Judged(id, admission) = event {
                mesh.handle_judged(id, admission, now_ms);
            }
        }
        if self.0.poll_batch(at(now_ms)).is_some() {
            self.0.handle_saved();
        }
    }
}
