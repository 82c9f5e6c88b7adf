//! A room for tests.

use cairn_signaling::{Config, Server};
use cairn_sync::{Link, Player, Wanted};
use cairn_world::Ground;
use futures::channel::oneshot;

use crate::Error;
use crate::node::{self, Address, Node, Settings, Storage};

/// An empty world with no ground, on a server that only this machine can reach. Test bots in it.
///
/// An unseen peer, its owner, holds the world until the sandbox is dropped, as a keeper would.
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
    owner_link: String,
    _host: Node,
    _stop: oneshot::Sender<()>,
}

impl Sandbox {
    /// Starts the server on the caller's Tokio runtime.
    pub async fn start() -> Result<Self, Error> {
        let server = Server::bind(Config::new(([127, 0, 0, 1], 0).into())).await;
        let server = server.map_err(|error| std::io::Error::other(error.to_string()))?;
        let founder = Player::new(node::random());
        let link = Link::found(&founder, node::random(), Ground::VOID);
        let address = Address { link, page: server.local_url() };
        let (stop, stopped) = oneshot::channel();
        tokio::spawn(server.serve(axum::Router::new(), async { _ = stopped.await }));

        let mut peer = node::new_peer(&address.link, &founder);
        peer.declare_complete();
        let owner_link =
            peer.link(Wanted::Recovery, node::now()).map_err(Error::refused)?.to_url(&address.page);
        let settings =
            Settings { storage: Storage::Memory, is_relay_only: true, ..Settings::default() };
        let host = Node::start(&address, peer, settings);
        Ok(Self { link: address.to_url(), owner_link, _host: host, _stop: stop })
    }

    /// The room's edit link.
    pub fn link(&self) -> &str {
        &self.link
    }

    /// A link by which a bot joins as the room's owner.
    pub fn owner_link(&self) -> &str {
        &self.owner_link
    }
}

impl std::fmt::Debug for Sandbox {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sandbox").finish_non_exhaustive()
    }
}
