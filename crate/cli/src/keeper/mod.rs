//! The always-on peer. It has no avatar, and writes nothing of its own to the room.

mod folder;
mod lock;
mod log;
mod printer;
mod salvage;
mod saved;
mod spare;
mod store;

use std::pin::pin;

use cairn::node::{self, Node, Settings, Storage};
use cairn_sync::Keeping;

pub use self::folder::Folder;
use self::log::Log;
pub use self::saved::peer_keeping;
pub use self::store::Store;
use crate::commands::failure::Result;

/// Keeps the room until `stop` ends, or the folder cannot be written. Going on without a disk
/// would let players leave in the belief that their work is kept. Once the room is loaded, `announce`
/// is told whether the folder's link has been closed.
pub async fn run(
    mut folder: Folder,
    history: Keeping,
    is_json: bool,
    server: Option<String>,
    announce: impl FnOnce(bool),
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let mut stop = pin!(stop);
    let mut peer = folder.load(history)?;
    announce(peer.is_link_closed());
    let mut log = Log::start(is_json, &folder.address.link, peer.status(node::now()));
    if let Some(damage) = &folder.damage {
        log.notice(&damage.describe(&mut peer));
    }
    let settings = Settings { storage: Storage::Caller, server, ..Settings::default() };
    let node = Node::start(&folder.address, peer, settings);

    let outcome = loop {
        tokio::select! {
            () = &mut stop => break Ok(()),
            () = node.turn() => log.handle_status(node.status()),
        }
        log.handle_link(node.with(|me, _| me.peer.is_link_closed()));
        if let Err(failure) =
            recall(&folder, &node).and_then(|()| save(&mut folder, &node, &mut log))
        {
            break Err(failure);
        }
        keep_spare(&mut folder, &node, false);
    };
    node.close().await;
    let outcome = outcome.and_then(|()| save(&mut folder, &node, &mut log));
    if outcome.is_ok() {
        keep_spare(&mut folder, &node, true);
    }
    log.stop(outcome.is_err());
    outcome
}

/// A part of a world must not take the place of a whole one.
fn keep_spare(folder: &mut Folder, node: &Node, is_last_call: bool) {
    if node.with(|me, _| me.peer.is_complete()) {
        folder.keep_spare(is_last_call);
    }
}

/// The history is on disk alone, and is read as neighbours ask for it.
fn recall(folder: &Folder, node: &Node) -> Result<()> {
    if let Some(keys) = node.with(|me, _| me.peer.poll_read()) {
        let records = folder.recall(keys)?;
        node.with(|me, _| me.peer.handle_read(records));
        node.wake();
    }
    Ok(())
}

/// Writes all that is new. The node has a thread of its own, and serves the room meanwhile.
fn save(folder: &mut Folder, node: &Node, log: &mut Log) -> Result<()> {
    folder.check_store()?;
    // A status from after the write could count edits that came during it.
    let due = node.with(|me, now| Some((me.peer.poll_batch(now)?, me.peer.status(now))));
    if let Some((batch, status)) = due {
        folder
            .write(&batch)
            .map_err(|failure| failure.adding("What was logged as saved is safe"))?;
        folder.check_store()?;
        node.with(|me, _| me.peer.handle_saved());
        node.wake();
        log.handle_saved(status);
    }
    Ok(())
}
