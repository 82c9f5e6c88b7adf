//! What all of the server's tasks share.

use std::net::SocketAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::Config;
use crate::gate::Gate;
use crate::metrics::Counters;
use crate::outbox::Outboxes;
use crate::rate::Bucket;
use crate::rooms::Rooms;

pub(crate) struct State {
    pub config: Config,
    /// The TCP address as bound, so never with port 0.
    pub address: SocketAddr,
    pub stun_port: Option<u16>,
    pub http_connections: Gate,
    pub sockets: Gate,
    pub rooms: Rooms,
    pub outboxes: Outboxes,
    pub relay_total: Mutex<Bucket>,
    pub counters: Counters,
    pub stopping: CancellationToken,
    /// What shutdown waits for.
    pub tasks: TaskTracker,
}

impl State {
    pub fn new(config: Config, address: SocketAddr, stun_port: Option<u16>) -> Self {
        let limits = &config.limits;
        Self {
            address,
            stun_port,
            http_connections: Gate::new(
                limits.http_connections_max,
                limits.http_connections_per_address_max,
            ),
            sockets: Gate::new(limits.sockets_max, limits.sockets_per_address_max),
            rooms: Rooms::new(limits.room_size_max),
            outboxes: Outboxes::new(limits),
            relay_total: Mutex::new(Bucket::new(limits.relay_total_rate)),
            counters: Counters::default(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            config,
        }
    }

    /// The app's address at `host`, with the server's own scheme and port.
    pub fn url_at(&self, host: &str) -> String {
        let scheme = if self.config.tls.is_some() { "https" } else { "http" };
        format!("{scheme}://{host}:{}/", self.address.port())
    }

    pub fn lan_url(&self) -> Option<String> {
        crate::lan::address(self.address.ip()).map(|ip| self.url_at(&crate::address::host(ip)))
    }
}

/// Ignores poisoning: a panic in one socket's task must not spread to all the others.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
