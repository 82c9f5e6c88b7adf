//! A room whose server and first peer a test can get at.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use cairn::node::{self, Address, Node, Settings, Storage};
use cairn::{Bot, Kind, Options, Point, Voxel};
use cairn_signaling::{Config, Server};
use cairn_sync::Link;
use cairn_world::{Ground, WorldPos};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

pub const RED: Voxel = Voxel::new(Kind::Matte, 0xff0000);
pub const BLUE: Voxel = Voxel::new(Kind::Glass, 0x0000ff);
/// Generous: it is here to end a hang, not to measure speed.
pub const PATIENCE: Duration = Duration::from_secs(90);
/// For waits that are meant to fail.
pub const IMPATIENCE: Duration = Duration::from_secs(3);

/// WebRTC does not connect over loopback, so it is tried only in the network that `./dev` makes.
pub fn is_in_private_network() -> bool {
    UdpSocket::bind("10.77.0.1:0").is_ok()
}

pub fn loopback() -> Config {
    Config::new(([127, 0, 0, 1], 0).into())
}

pub fn without_relay() -> Config {
    let mut config = loopback();
    config.relay = false;
    config
}

pub struct Signaling {
    pub address: SocketAddr,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Signaling {
    pub async fn start(config: Config) -> Self {
        let server = Server::bind(config).await.unwrap();
        let (address, (stop, stopped)) = (server.address(), oneshot::channel());
        let task = tokio::spawn(server.serve(axum::Router::new(), async { _ = stopped.await }));
        Self { address, stop, task }
    }

    pub async fn stop(self) -> SocketAddr {
        drop(self.stop);
        self.task.await.unwrap();
        self.address
    }

    pub fn new_room(&self) -> Address {
        let link = Link::new(node::random(), Ground::VOID);
        Address { link, page: format!("http://{}/", self.address) }
    }
}

/// The peer that made the room, in place of a browser. It takes calls only in the private network.
pub fn host(address: &Address) -> Node {
    let mut peer = node::passing_peer(&address.link);
    peer.declare_complete();
    let (name, is_relay_only) = (Some("Host".into()), !is_in_private_network());
    Node::start(
        address,
        peer,
        Settings { name, is_relay_only, storage: Storage::Memory, ..Settings::default() },
    )
}

pub struct Room {
    pub server: Signaling,
    pub address: Address,
    pub link: String,
    pub host: Node,
}

impl Room {
    pub async fn start() -> Self {
        Self::on(loopback()).await
    }

    pub async fn on(config: Config) -> Self {
        let server = Signaling::start(config).await;
        let address = server.new_room();
        let host = host(&address);
        until(|| host.status().mesh.server == cairn_net::ServerState::Online).await;
        Self { server, link: address.to_url(), host, address }
    }

    pub async fn join(&self, name: &str) -> Bot {
        Bot::join_with(&self.link, relayed(name)).await.unwrap()
    }

    pub fn get(&self, [x, y, z]: Point) -> Voxel {
        self.host.with(|peer, _| peer.world().get(WorldPos::new(x, y, z)))
    }

    pub fn voxels(&self) -> u64 {
        self.host.status().sync.voxels
    }
}

pub fn relayed(name: &str) -> Options {
    Options::new(name).relay_only(true).patience(PATIENCE)
}

pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, future).await.expect("it never happened")
}

pub async fn until(mut is_done: impl FnMut() -> bool) {
    soon(async {
        while !is_done() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}
