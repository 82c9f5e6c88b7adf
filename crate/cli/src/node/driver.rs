//! The node's thread: it carries frames between the peer and the network.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use cairn_net::{Mesh, Network};
use futures::FutureExt;
use tokio::sync::watch;

use super::Shared;

/// Between turns when nothing happens. The protocol's timers need no more.
const IDLE: Duration = Duration::from_millis(50);
const RECEIVED_IN_TURN_MAX: usize = 64;

pub(super) fn spawn(shared: Arc<Shared>, mesh: Mesh) -> watch::Receiver<()> {
    let (turned, turns) = watch::channel(());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.expect("the system has a few file descriptors to spare");
    std::thread::spawn(move || {
        let run = AssertUnwindSafe(|| runtime.block_on(drive(&shared, mesh, &turned)));
        if let Err(panic) = panic::catch_unwind(run) {
            // This poisons the state, or a keeper would go on as if it were still in its room.
            let _state = shared.state.lock();
            panic::resume_unwind(panic);
        }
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
            (state.turn(&mut network), state.is_closing())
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
