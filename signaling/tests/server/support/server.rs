//! A server inside the test's own process.

use std::net::SocketAddr;

use cairn_signaling::{Config, Server};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::{Client, get, soon, until};

pub struct TestServer {
    pub address: SocketAddr,
    stop: oneshot::Sender<()>,
    serving: JoinHandle<()>,
}

impl TestServer {
    pub async fn start() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(adjust: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config::new(([127, 0, 0, 1], 0).into());
        adjust(&mut config);
        let server = Server::bind(config).await.unwrap();
        let address = ([127, 0, 0, 1], server.address().port()).into();
        let (stop, stopped) = oneshot::channel();
        let serving = tokio::spawn(server.serve(axum::Router::new(), async {
            let _ = stopped.await;
        }));
        Self { address, stop, serving }
    }

    pub async fn connect(&self) -> TcpStream {
        TcpStream::connect(self.address).await.unwrap()
    }

    /// `room` may end in a query.
    pub async fn join(&self, room: &str) -> Client {
        self.try_join(room, &[]).await.unwrap()
    }

    /// Fails with the HTTP status.
    pub async fn try_join(&self, room: &str, headers: &[(&str, &str)]) -> Result<Client, u16> {
        Client::join(self.connect().await, room, headers).await
    }

    /// Two members that have met.
    pub async fn pair(&self, room: &str) -> (Client, Client) {
        let mut first = self.join(room).await;
        let second = self.join(room).await;
        first.expect_arrival(second.id).await;
        (first, second)
    }

    pub async fn metric(&self, name: &str) -> u64 {
        metric(self.address, name).await
    }

    pub async fn expect_metric(&self, name: &str, value: u64) {
        until(async || self.metric(name).await == value).await;
    }

    pub async fn expect_nothing_left(&self) {
        for gauge in ["sockets", "rooms", "queued_bytes"] {
            self.expect_metric(gauge, 0).await;
        }
    }

    pub async fn stop(self) {
        drop(self.stop);
        soon(self.serving).await.unwrap();
    }
}

/// `name` is without the `cairn_` prefix, and with any labels.
pub async fn metric(server: SocketAddr, name: &str) -> u64 {
    let report = get(TcpStream::connect(server).await.unwrap(), "/metrics").await;
    let value = report.lines().find_map(|line| line.strip_prefix(&format!("cairn_{name} ")));
    value.unwrap_or_else(|| panic!("no {name} in {report}")).parse().unwrap()
}
