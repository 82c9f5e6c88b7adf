//! The always-on peer. It has no avatar, and writes nothing of its own to the room.

mod folder;
mod lock;
mod log;
mod printer;
mod salvage;
mod store;

use std::pin::pin;

use cairn::node::{self, Node, Settings, Storage};

pub use self::folder::Folder;
use self::log::Log;
use crate::commands::failure::Result;

/// Keeps the room until a signal comes, or the folder cannot be written. Going on without a disk
/// would let players leave in the belief that their work is kept.
pub async fn run(folder: Folder, is_json: bool) -> Result<()> {
    let mut stop = pin!(cairn_signaling::stop_signal()?);
    let mut peer = folder.load()?;
    let mut log = Log::start(is_json, peer.can_edit(), peer.status(node::now()));
    if let Some(damage) = &folder.damage {
        log.notice(&damage.describe(&mut peer));
    }
    let settings = Settings { storage: Storage::Caller, ..Settings::default() };
    let node = Node::start(&folder.address, peer, settings);

    let outcome = loop {
        tokio::select! {
            () = &mut stop => break Ok(()),
            () = node.turn() => log.handle_status(node.status()),
        }
        if let Err(failure) = save(&folder, &node, &mut log) {
            break Err(failure);
        }
    };
    node.close().await;
    let outcome = outcome.and_then(|()| save(&folder, &node, &mut log));
    log.stop(outcome.is_err());
    outcome
}

/// Writes all that is new. The node has a thread of its own, and serves the room meanwhile.
fn save(folder: &Folder, node: &Node, log: &mut Log) -> Result<()> {
    folder.check_store()?;
    // A status from after the write could count edits that came during it.
    let due = node.with(|peer, now| Some((peer.poll_batch(now)?, peer.status(now))));
    if let Some((batch, status)) = due {
        folder
            .write(&batch)
            .map_err(|failure| failure.adding("What was logged as saved is safe"))?;
        folder.check_store()?;
        node.with(|peer, _| peer.handle_saved());
        log.handle_saved(status);
    }
    Ok(())
}
