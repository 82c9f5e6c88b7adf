//! A room for tests.

use cairn_signaling::{Config, Server};
use cairn_sync::Link;
use cairn_world::Ground;
use futures::channel::oneshot;

use crate::Error;
use crate::node::{self, Address, Node, Settings, Storage};

/// An empty world with no ground, on a server that only this machine can reach. Test bots in it.
///
/// An unseen peer holds the world until the sandbox is dropped, and stands in for a keeper.
///
/// ```
/// use cairn::{Bot, Kind, Sandbox, Voxel};
///
/// # #[tokio::main]
/// # async fn main() -> Result<(), cairn::Error> {
/// let (sandbox, red) = (Sandbox::start().await?, Voxel::new(Kind::Matte, 0xff0000));
/// let builder = Bot::join(sandbox.link(), "Builder").await?;
/// builder.set([1, 2, 3], red).await?;
/// builder.leave().await?;
///
/// let inspector = Bot::join(sandbox.link(), "Inspector").await?;
/// assert_eq!(inspector.get([1, 2, 3])?, red);
/// # Ok(())
/// # }
/// ```
pub struct Sandbox {
    link: String,
    _host: Node,
    _stop: oneshot::Sender<()>,
}

impl Sandbox {
    /// Starts the server on the caller's Tokio runtime.
    pub async fn start() -> Result<Self, Error> {
        let server = Server::bind(Config::new(([127, 0, 0, 1], 0).into())).await;
        let server = server.map_err(|error| std::io::Error::other(error.to_string()))?;
        let link = Link::new(node::random(), Ground::VOID);
        let address = Address { link, page: server.local_url() };
        let (stop, stopped) = oneshot::channel();
        tokio::spawn(server.serve(axum::Router::new(), async { _ = stopped.await }));

        let mut peer = node::passing_peer(&address.link);
        peer.declare_complete();
        let settings =
            Settings { storage: Storage::Memory, is_relay_only: true, ..Settings::default() };
        let host = Node::start(&address, peer, settings);
        Ok(Self { link: address.to_url(), _host: host, _stop: stop })
    }

    /// The room's edit link.
    pub fn link(&self) -> &str {
        &self.link
    }
}

impl std::fmt::Debug for Sandbox {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sandbox").finish_non_exhaustive()
    }
}
