//! Waiting on others. Each wait ends: it lasts only for as long as something is moving.

use std::time::{Duration, Instant};

use cairn_net::ServerState;
use cairn_sync::{Exclusion, Notice, Waiting, WriteError};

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

/// The things that a [`Node`] can wait for.
#[derive(Clone, Copy)]
pub struct Waits<'a> {
    node: &'a Node,
    patience: Duration,
}

impl<'a> Waits<'a> {
    pub(super) fn new(node: &'a Node, patience: Duration) -> Self {
        Self { node, patience }
    }

    /// Waits until the whole world is here. An empty room, or a server that refuses, gets a third
    /// of the patience.
    pub async fn synced(self) -> Result<(), Error> {
        let (mut transfer, mut solitude) = (Stillness(None), Stillness(None));
        loop {
            let status = self.node.status();
            let NodeStatus { sync, mesh, .. } = &status;
            check_welcome(&status)?;
            if sync.is_complete {
                self.node.lock().show_avatar();
                return Ok(());
            }
            let is_alone = mesh.server != ServerState::Connecting
                && mesh.connecting + mesh.unreachable == 0
                && self.node.with(|me, _| me.peer.is_alone());
            let alone_for = solitude.of(is_alone);
            if (is_alone && alone_for >= self.patience / 3)
                || transfer.of((sync.progress, sync.digest, is_alone)) >= self.patience
            {
                return Err(self.obstacle(status));
            }
            self.node.turn().await;
        }
    }

    /// Waits until every neighbour holds just what we hold. While others build, that is not yet so.
    pub(crate) async fn level(self) -> Result<(), Error> {
        self.delivered().await?;
        let mut transfer = Stillness(None);
        loop {
            let status = self.node.status();
            if status.sync.is_synced {
                return Ok(());
            } else if transfer.of((status.sync.digest, transfers(&status))) >= self.patience {
                return Err(Error::Stalled);
            }
            self.node.turn().await;
        }
    }

    /// Slows a fast writer to the pace of its quickest neighbour. Once all have been stuck for as
    /// long as our patience, it writes on as if alone, and they fetch the rest if they wake.
    pub async fn room_to_write(self) {
        tokio::task::yield_now().await;
        while self.node.lock().backlogged_for().is_some_and(|time| time < self.patience) {
            self.node.turn().await;
        }
    }

    /// Waits for as much of the history as those here can give.
    pub(super) async fn history(self) {
        let mut transfer = Stillness(None);
        loop {
            let history = self.node.with(|me, now| me.peer.history(now));
            if !history.is_arriving || transfer.of(history.missing) >= self.patience {
                return;
            }
            self.node.turn().await;
        }
    }

    /// Waits until a store has all our operations. The other peers with stores then get a third of
    /// the patience to save them too, since the first may be about to leave as well.
    pub async fn delivered(self) -> Result<(), Error> {
        let mut delivery = Stillness(None);
        loop {
            let status = self.node.status();
            let (operations, unconfirmed) =
                self.node.with(|me, _| (me.peer.undelivered(), me.peer.unconfirmed()));
            let still_for = delivery.of((operations, unconfirmed, transfers(&status)));
            let have_all = unconfirmed == 0 && status.mesh.connecting == 0;
            if operations == 0 && (have_all || still_for >= self.patience / 3) {
                return Ok(());
            }
            check_welcome(&status)?;
            if still_for >= self.patience {
                return Err(Error::Undelivered { operations });
            }
            self.node.turn().await;
        }
    }

    fn obstacle(self, NodeStatus { sync, mesh, server_error }: NodeStatus) -> Error {
        let other_version = sync.notices.iter().find_map(|notice| match notice {
            Notice::OtherVersion(version) => Some(*version),
            _ => None,
        });
        if let Err(exclusion) = sync.role {
            return Error::refused(WriteError::Excluded(exclusion));
        }
        match (sync.waiting, mesh.server, mesh.other_version.or(other_version)) {
            (None, ..) => Error::Stalled,
            (Some(Waiting::Editor), ..) => Error::NeedsEditor,
            (.., Some(version)) => Error::OtherVersion(version),
            (_, ServerState::Full, _) => Error::RoomFull,
            (_, ServerState::Connecting | ServerState::Unreachable, _) => Error::Unreachable {
                server: self.node.server.clone(),
                cause: server_error.unwrap_or_else(|| "it does not answer".into()),
            },
            _ if mesh.connecting + mesh.unreachable > 0 => {
                let cause = if mesh.has_relay { Error::Stalled } else { Error::NoRoute };
                mesh.route_advice.map_or(cause, Error::NoDirectRoute)
            }
            _ if mesh.shielded > 0 => Error::NoDirectRoute(cairn_net::SHIELDED),
            _ => Error::EmptyRoom,
        }
    }
}

/// A link that nobody here knows may yet be known to the next who answers.
fn check_welcome(status: &NodeStatus) -> Result<(), Error> {
    match status.sync.role {
        Ok(_) | Err(Exclusion::Unknown) => Ok(()),
        Err(exclusion) => Err(Error::refused(WriteError::Excluded(exclusion))),
    }
}

/// It changes while anything large is on its way out.
fn transfers(status: &NodeStatus) -> u64 {
    status.sync.peers.iter().map(|peer| peer.bytes_sent / TRANSFER_BYTES).sum()
}
