//! The node's thread: it carries frames between the peer and the network.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cairn_net::{Event, Mesh, Network};
use cairn_room::Participant;
use cairn_world::spawn;
use futures::FutureExt;
use tokio::sync::watch;

use super::{Shared, State, Storage, now};

/// Between turns when nothing happens. The protocol's timers need no more.
const IDLE: Duration = Duration::from_millis(50);
/// How long one turn may work before it lets the sockets and the caller in.
const TURN_MS_MAX: u64 = 10;
const RECEIVED_IN_TURN_MAX: usize = 64;

pub(super) fn spawn(shared: Arc<Shared>, mesh: Mesh) -> watch::Receiver<()> {
    let (turned, turns) = watch::channel(());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.expect("the system has a few file descriptors to spare");
    std::thread::spawn(move || {
        runtime.block_on(drive(&shared, mesh, &turned));
        // A look-up of the server's name may still be hanging.
        runtime.shutdown_background();
    });
    turns
}

async fn drive(shared: &Shared, mesh: Mesh, turned: &watch::Sender<()>) {
    let mut network = Network::new(mesh);
    loop {
        let (is_busy, is_closing) = {
            let mut state = shared.lock();
            (state.turn(&mut network), state.is_closing)
        };
        turned.send_replace(());
        if is_closing {
            return network.close().await;
        }
        tokio::task::yield_now().await;
        if !is_busy {
            tokio::select! {
                () = network.receive() => {}
                () = shared.wake.notified() => {}
                () = tokio::time::sleep(IDLE) => {}
            }
        }
        (0..RECEIVED_IN_TURN_MAX).try_for_each(|_| network.receive().now_or_never());
    }
}

impl State {
    /// Returns whether work is left.
    fn turn(&mut self, network: &mut Network) -> bool {
        network.update(Mesh::handle_tick);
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
            network.update(|mesh, _| mesh.send(transmit));
        }

        let since = self.backlogged_since.unwrap_or_else(Instant::now);
        self.backlogged_since = self.me.peer.is_backlogged().then_some(since);

        self.feeds.feed(&mut self.me);
        // Receipts are for a page, whose worker may die and be restarted.
        while self.me.peer.poll_event().is_some() {}
        if matches!(self.storage, Storage::None | Storage::Memory)
            && self.me.peer.poll_batch(now()).is_some()
        {
            self.me.peer.handle_saved();
        }
        (self.mesh, self.server_error) = (network.status(), network.server_error().map(Into::into));
        is_busy
    }

    /// Once the world is here, a newcomer goes beside a person, or else to the origin.
    pub(super) fn show_avatar(&mut self) {
        let Self { me: Participant { peer, .. }, avatar: Some(avatar), .. } = self else { return };
        if avatar.is_arriving && peer.is_complete() {
            let others = || peer.others().map(|(.., other)| other);
            let crowd: Vec<_> = others().map(|other| other.feet.into()).collect();
            let settled = others().filter(|other| !other.is_arriving);
            let (body, look) = match settled.min_by_key(|it| cairn_sync::is_bot_name(&it.name)) {
                Some(host) => spawn::beside(peer.world(), host.feet.into(), host.look, &crowd),
                None => (spawn::at_origin(peer.world()), avatar.look),
            };
            (avatar.feet, avatar.look, avatar.is_arriving) = (body.feet.into(), look, false);
        }
        peer.set_presence(avatar.clone(), now());
    }
}
