//! The bot: joining, leaving and its status. Each submodule adds a group of its methods.

mod avatar;
mod chat;
mod claims;
mod news;
mod options;
mod places;
mod tools;

use std::time::Duration;

use cairn_room::PlayerName;
use cairn_sync::clean_name;
use cairn_world::{Bounds, WorldPos};

pub use self::claims::Claim;
pub use self::news::{Change, ChatLine, Events, Peer, Player, Status, Via};
pub use self::options::Options;
pub use self::places::Place;
use crate::Error;
use crate::node::{self, Address, Node, Settings, Storage};

/// A voxel's place, as `[x, y, z]`. Y is up, and each is within ±1,048,576.
pub type Point = [i32; 3];

fn world_pos([x, y, z]: Point) -> WorldPos {
    WorldPos::new(x, y, z)
}

fn corners(from: Point, to: Point) -> Bounds {
    Bounds::new(world_pos(from), world_pos(to))
}

/// A peer of a room, with an avatar and a name that is marked as a bot's.
///
/// It holds the whole world, so reads never wait. It reconnects for as long as it lives, and what
/// it builds meanwhile is sent then. End with [`leave`](Self::leave): a bot has no store, so
/// dropping it loses what nobody has saved yet.
pub struct Bot {
    node: Node,
    patience: Duration,
}

impl Bot {
    /// Joins the room of a link, and waits until the whole world is here.
    ///
    /// # Errors
    ///
    /// It never waits for ever. Chiefly: [`Error::Link`], [`Error::Unreachable`] if the server
    /// does not answer, and [`Error::EmptyRoom`] if it does, but nobody there has the world.
    pub async fn join(link: &str, name: &str) -> Result<Self, Error> {
        Self::join_with(link, Options::new(name)).await
    }

    /// [`join`](Self::join), with more settings.
    pub async fn join_with(link: &str, options: Options) -> Result<Self, Error> {
        let Options { name, colour, key, patience, is_relay_only } = options;
        let address = Address::parse(link)?;
        let peer = node::new_peer(&address.link, key.unwrap_or_else(node::random));
        let given = PlayerName::of(peer.player());
        let settings = Settings {
            name: Some(if clean_name(&name).is_empty() { given.name } else { name }),
            colour: colour.unwrap_or(given.colour),
            storage: Storage::None,
            is_relay_only,
            patience,
        };
        let node = Node::start(&address, peer, settings);
        node.synced(patience).await?;
        Ok(Self { node, patience })
    }

    /// Waits until the bot and all its peers hold the same world, which takes a pause in building.
    pub async fn synced(&self) -> Result<(), Error> {
        self.node.level(self.patience).await
    }

    /// Waits until a browser or a keeper has saved all that the bot has done so far.
    ///
    /// # Errors
    ///
    /// [`Error::Undelivered`] once patience has run out. Nothing is lost yet: it may be called again.
    pub async fn delivered(&self) -> Result<(), Error> {
        self.node.delivered(self.patience).await
    }

    /// Waits until all is [`delivered`](Self::delivered), and leaves the room even if it is not.
    pub async fn leave(self) -> Result<(), Error> {
        let outcome = self.delivered().await;
        self.node.close().await;
        outcome
    }

    #[doc(hidden)]
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// How things stand.
    pub fn status(&self) -> Status {
        self.node.with(|me, now| {
            let status = me.status(now);
            Status {
                digest: format!("{:032x}", status.digest),
                voxels: status.voxels,
                name: status.name,
                synced: status.is_synced,
                undelivered: me.peer.undelivered(),
                can_edit: me.peer.can_edit(),
                peers: status.peers.into_iter().map(Peer::of).collect(),
            }
        })
    }

    /// The bot as others know it. They need its id to make it a guest of a claim.
    pub fn player(&self) -> Player {
        self.node.with(|me, _| Player::of(me.peer.player(), me))
    }

    /// Everyone else who is here or has written something.
    pub fn players(&self) -> Vec<Player> {
        self.node
            .with(|me, _| me.other_players().into_iter().map(|id| Player::of(id, me)).collect())
    }

    /// Where voxels change from now on, from any cause. No change is missed: a reader that falls
    /// behind gets larger boxes.
    ///
    /// ```
    /// # #[tokio::main]
    /// # async fn main() -> Result<(), cairn::Error> {
    /// # let sandbox = cairn::Sandbox::start().await?;
    /// # let bot = cairn::Bot::join(sandbox.link(), "Watcher").await?;
    /// let mut changes = bot.changes();
    /// bot.set([1, 2, 3], cairn::Voxel::new(cairn::Kind::Glass, 0x88ccff)).await?;
    /// let change = changes.next().await.unwrap();
    /// assert!((change.from[1]..=change.to[1]).contains(&2));
    /// # Ok(())
    /// # }
    /// ```
    pub fn changes(&self) -> Events<Change> {
        let state = &mut *self.node.lock();
        Events(state.feeds.follow_changes(&mut state.me))
    }
}

impl std::fmt::Debug for Bot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bot").finish_non_exhaustive()
    }
}
