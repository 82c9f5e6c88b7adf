//! Joining a room, and waiting on it.

use std::time::Duration;

use cairn::node::{self, Address, Node, Settings};
use cairn_sync::{Link, Peer, Player};

use super::failure::Result;
use super::terminal::Bar;

#[derive(clap::Args, Clone, Copy)]
pub struct Patience {
    /// Give up after this long without progress
    #[arg(
        long = "patience",
        value_name = "SECONDS",
        default_value_t = node::PATIENCE.as_secs(),
        value_parser = clap::value_parser!(u64).range(1..=86_400),
    )]
    seconds: u64,
}

impl Patience {
    pub fn duration(self) -> Duration {
        Duration::from_secs(self.seconds)
    }
}

/// A peer whose player lasts for this run.
pub fn passing_peer(link: &Link) -> Peer {
    node::new_peer(link, &Player::new(node::random()))
}

/// Joins a room, and gets its world.
pub async fn join(address: &Address, settings: Settings, patience: Patience) -> Result<Node> {
    let settings = Settings { patience: patience.duration(), ..settings };
    let node = Node::start(address, passing_peer(&address.link), settings);
    let progress =
        || node.status().sync.progress.map_or(0.0, |got| got.done as f32 / got.total.max(1) as f32);
    with_bar(&node, "Joining", progress, node.synced(patience.duration())).await?;
    Ok(node)
}

/// Shows `progress` until `work` ends.
pub async fn with_bar<T>(
    node: &Node,
    label: &'static str,
    progress: impl Fn() -> f32,
    work: impl Future<Output = T>,
) -> T {
    let (bar, mut work) = (Bar::new(label), std::pin::pin!(work));
    loop {
        tokio::select! {
            outcome = &mut work => return outcome,
            () = node.turn() => bar.show(progress()),
        }
    }
}
