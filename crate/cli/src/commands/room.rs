//! Finding a room's link, and waiting for its world.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use cairn::node::{self, Address, Node, Settings};
use cairn_sync::{Link, Peer, Player};

use super::failure::{Code, Result};
use super::terminal::Bar;
use crate::files;

/// Several times the longest link.
const LINK_FILE_BYTES_MAX: u64 = 8192;

#[derive(clap::Args)]
pub struct LinkSource {
    /// Read the link from a file, which keeps it out of the process list. So does CAIRN_LINK
    #[arg(long, value_name = "FILE")]
    link_file: Option<PathBuf>,
}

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

impl LinkSource {
    /// The link that was given as an argument or in a file, or else in the environment.
    pub fn find(&self, argument: Option<String>) -> Result<Option<Address>> {
        match (argument, &self.link_file) {
            (Some(_), Some(_)) => Err(Code::Usage.because("give a link or --link-file, not both")),
            (Some(url), None) => Ok(Some(Address::parse(&url)?)),
            (None, Some(path)) => read_link(path).map(Some),
            (None, None) => {
                let url = env::var_os("CAIRN_LINK").filter(|url| !url.is_empty());
                let found = url.map(|url| Address::parse(&url.to_string_lossy()));
                found
                    .transpose()
                    .map_err(|error| Code::Usage.because(format!("CAIRN_LINK: {error}")))
            }
        }
    }

    pub fn require(&self, argument: Option<String>) -> Result<Address> {
        let missing = "no link was given: pass one, use --link-file, or set CAIRN_LINK";
        self.find(argument)?.ok_or_else(|| Code::Usage.because(missing))
    }

    pub fn is_file(&self) -> bool {
        self.link_file.is_some()
    }
}

pub fn read_link(path: &Path) -> Result<Address> {
    files::about(path, || {
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(LINK_FILE_BYTES_MAX).read_to_end(&mut bytes)?;
        Ok(Address::parse(&String::from_utf8_lossy(&bytes))?)
    })
}

/// A peer whose player lasts for this run.
pub fn passing_peer(link: &Link) -> Peer {
    node::new_peer(link, &Player::new(node::random()))
}

/// Joins a room, and gets its world.
pub async fn join(address: &Address, settings: Settings, patience: Patience) -> Result<Node> {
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

/// Checks the address of a signaling server, and ends it with a slash.
pub fn signal_url(text: &str) -> std::result::Result<String, &'static str> {
    folder_url(text, ["ws://", "wss://"]).ok_or("give an address like wss://example.org/signal/")
}

/// Checks the address of the app, and ends it with a slash.
pub fn page_url(text: &str) -> std::result::Result<String, &'static str> {
    folder_url(text.trim_end_matches("index.html"), ["http://", "https://"])
        .ok_or("give the app's address, like https://example.org/ or http://localhost:3536/")
}

fn folder_url(text: &str, schemes: [&str; 2]) -> Option<String> {
    let rest = schemes.iter().find_map(|scheme| text.strip_prefix(scheme))?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-._~:/[]%".contains(c);
    (!rest.is_empty() && !rest.starts_with(['/', ':']) && rest.chars().all(is_allowed))
        .then(|| format!("{}/", text.trim_end_matches('/')))
}
