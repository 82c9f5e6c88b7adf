//! Servers, clients and certificates for the scenarios.

mod certificate;
mod client;
mod pebble;
mod process;
mod server;

use std::net::Ipv4Addr;
use std::time::Duration;

pub use certificate::{Certificate, connector};
pub use client::{Client, Stream, get, request};
pub use pebble::Pebble;
pub use process::{Process, command};
pub use server::{TestServer, metric};

/// How long a test waits for what should happen at once, on a machine that may be very busy.
const PATIENCE: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, future).await.expect("waited in vain")
}

pub async fn until(mut condition: impl AsyncFnMut() -> bool) {
    soon(async {
        while !condition().await {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    })
    .await;
}

/// Stops a test that takes fixed ports or leaves loopback from doing so on a real network.
pub fn require_private_network() {
    let interfaces = if_addrs::get_if_addrs().unwrap().into_iter();
    let addresses = interfaces.map(|interface| interface.ip());
    let addresses: Vec<_> = addresses.filter(|ip| ip.is_ipv4() && !ip.is_loopback()).collect();
    assert_eq!(addresses, [Ipv4Addr::new(10, 77, 0, 1)], "run this test with `./dev test`");
}
