//! Joining a room, and waiting on it.

use std::time::Duration;

use cairn::node::{self, Address, Node, Settings};

use super::failure::Result;
use super::progress::with_bar;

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

/// Joins a room, and gets its world.
pub async fn join(address: &Address, settings: Settings, patience: Patience) -> Result<Node> {
    let (node, joined) = try_to_join(address, settings, patience).await;
    Ok(joined.map(|()| node)?)
}

/// The same, but a failure leaves the node with what it has got.
pub async fn try_to_join(
    address: &Address,
    settings: Settings,
    patience: Patience,
) -> (Node, std::result::Result<(), cairn::Error>) {
    let settings = Settings { patience: patience.duration(), ..settings };
    let node = Node::start(address, node::passing_peer(&address.link), settings);
    let progress =
        || node.status().sync.progress.map_or(0.0, |got| got.done as f32 / got.total.max(1) as f32);
    let joined =
        with_bar(&node, "Joining", progress, node.within(patience.duration()).synced()).await;
    (node, joined)
}
