//! Waiting on others. Each wait ends: it lasts only for as long as something is moving.

use std::time::{Duration, Instant};

use cairn_net::ServerState;
use cairn_sync::{Notice, Waiting};

use super::{Node, NodeStatus};
use crate::Error;

/// How long a wait lasts without progress. It covers a failed handshake and the next.
pub const PATIENCE: Duration = Duration::from_secs(15);

/// Heartbeats take minutes to add up to this, so that much traffic is a transfer under way.
const TRANSFER_BYTES: u64 = 64 * 1024;

/// Times how long something has stayed the same.
struct Stillness<T>(Option<(T, Instant)>);

impl<T: PartialEq> Stillness<T> {
    fn of(&mut self, value: T) -> Duration {
        self.0.take_if(|(known, _)| *known != value);
        self.0.get_or_insert((value, Instant::now())).1.elapsed()
    }
}

impl Node {
    /// Waits until the whole world is here. An empty room, or a server that refuses, gets a third
    /// of the patience.
    pub async fn synced(&self, patience: Duration) -> Result<(), Error> {
        let (mut transfer, mut solitude) = (Stillness(None), Stillness(None));
        loop {
            let status = self.status();
            let NodeStatus { sync, mesh, .. } = &status;
            if sync.is_complete {
                self.lock().show_avatar();
                return Ok(());
            }
            let is_alone = mesh.server != ServerState::Connecting
                && mesh.connecting + mesh.unreachable == 0
                && self.with(|me, _| me.peer.is_alone());
            let alone_for = solitude.of(is_alone);
            if (is_alone && alone_for >= patience / 3)
                || transfer.of((sync.progress, sync.digest, is_alone)) >= patience
            {
                return Err(self.obstacle(status));
            }
            self.turn().await;
        }
    }

    /// Waits until every neighbour holds just what we hold. While others build, that is not yet so.
    pub(crate) async fn level(&self, patience: Duration) -> Result<(), Error> {
        self.delivered(patience).await?;
        let mut transfer = Stillness(None);
        loop {
            let status = self.status();
            if status.sync.is_synced {
                return Ok(());
            } else if transfer.of((status.sync.digest, transfers(&status))) >= patience {
                return Err(Error::Stalled);
            }
            self.turn().await;
        }
    }

    /// Slows a fast writer to the pace of its quickest neighbour. Once all have been stuck for as
    /// long as our patience, it writes on as if alone, and they fetch the rest if they wake.
    pub async fn room_to_write(&self) {
        tokio::task::yield_now().await;
        let must_wait = || {
            let state = self.lock();
            state.me.peer.is_backlogged()
                && state.backlogged_since.is_none_or(|since| since.elapsed() < self.patience)
        };
        while must_wait() {
            self.turn().await;
        }
    }

    /// How many of our operations no store is known to have.
    pub fn undelivered(&self) -> u64 {
        self.with(|me, _| me.peer.undelivered())
    }

    /// Waits until a store has all our operations. The other peers with stores then get a third of
    /// the patience to save them too, since the first may be about to leave as well.
    pub async fn delivered(&self, patience: Duration) -> Result<(), Error> {
        let mut delivery = Stillness(None);
        loop {
            let status = self.status();
            let (operations, unconfirmed) =
                self.with(|me, _| (me.peer.undelivered(), me.peer.unconfirmed()));
            let still_for = delivery.of((operations, unconfirmed, transfers(&status)));
            let have_all = unconfirmed == 0 && status.mesh.connecting == 0;
            if operations == 0 && (have_all || still_for >= patience / 3) {
                return Ok(());
            } else if still_for >= patience {
                return Err(Error::Undelivered { operations });
            }
            self.turn().await;
        }
    }

    fn obstacle(&self, NodeStatus { sync, mesh, server_error }: NodeStatus) -> Error {
        let other_version = sync.notices.iter().find_map(|notice| match notice {
            Notice::OtherVersion(version) => Some(*version),
            _ => None,
        });
        match (sync.waiting, mesh.server, mesh.other_version.or(other_version)) {
            (None, ..) => Error::Stalled,
            (Some(Waiting::Editor), ..) => Error::NeedsEditor,
            (.., Some(version)) => Error::OtherVersion(version),
            (_, ServerState::Full, _) => Error::RoomFull,
            (_, ServerState::Connecting | ServerState::Unreachable, _) => Error::Unreachable {
                server: self.server.clone(),
                cause: server_error.unwrap_or_else(|| "it does not answer".into()),
            },
            _ if mesh.connecting + mesh.unreachable > 0 => Error::NoRoute,
            _ => Error::EmptyRoom,
        }
    }
}

/// It changes while anything large is on its way out.
fn transfers(status: &NodeStatus) -> u64 {
    status.sync.peers.iter().map(|peer| peer.bytes_sent / TRANSFER_BYTES).sum()
}
