//! Gets a room from whoever is in it. Its history goes through a store, since it may not fit memory.

use std::path::Path;
use std::time::Instant;

use cairn::node::{Address, Node, Settings, Storage};
use cairn_sync::{Batch, Key, Peer, Read};
use tempfile::TempDir;

use super::Format;
use crate::commands::failure::Result;
use crate::commands::progress::Bar;
use crate::commands::room::{self, Patience};
use crate::files;
use crate::keeper::Store;

pub struct Download {
    node: Node,
    store: Store,
    _folder: TempDir,
}

impl Download {
    /// The store lies beside `out`, where there must be room for as much anyway.
    pub async fn world(
        address: &Address,
        out: &Path,
        format: Format,
        patience: Patience,
    ) -> Result<Self> {
        let settings = Settings { storage: Storage::Passing, ..Settings::default() };
        let (node, joined) = room::try_to_join(address, settings, patience).await;
        let has_some = node.with(|me, _| me.world().extent().is_some());
        match joined {
            // A backup takes what there is, and says that it is a part.
            Err(cairn::Error::NeedsEditor) if has_some && format == Format::Cairn => {}
            joined => joined?,
        }
        files::about(out, || {
            let folder = crate::litter::make(|| {
                tempfile::Builder::new().prefix(".cairn-").tempdir_in(files::folder_of(out))
            })?;
            let (path, room) = (folder.path().join("world.redb"), address.link.room());
            Store::create(&path, room, &Batch::default())?;
            Ok(Self { node, store: Store::open(&path, room)?, _folder: folder })
        })
    }

    /// The history follows the world. This ends when it is all here, or has stopped coming.
    pub async fn history(&self, patience: Patience) -> Result<()> {
        let state = || self.node.with(|me, now| (me.peer.history(now), me.peer.log().count()));
        let (bar, total) = (Bar::new("History"), state().0.missing);
        let (mut most, mut since) = (0, Instant::now());
        while let (history, count) = state()
            && history.is_arriving
            && since.elapsed() < patience.duration()
        {
            self.node.turn().await;
            if let Some(batch) = self.node.with(|me, now| me.peer.poll_batch(now)) {
                self.store.write(&batch)?;
                self.node.with(|me, _| me.peer.handle_saved());
            }
            if count > most {
                (most, since) = (count, Instant::now());
            }
            bar.show(1.0 - history.missing as f32 / total.max(1) as f32);
        }
        Ok(())
    }

    /// Leaves the room, and lends out the peer with what answers its reads.
    pub async fn finish<T>(
        self,
        use_peer: impl FnOnce(&mut Peer, &dyn Fn(Read) -> Result<Vec<(Key, Vec<u8>)>>) -> Result<T>,
    ) -> Result<T> {
        self.node.close().await;
        let records = self.store.records()?;
        self.node.with(|me, _| use_peer(&mut me.peer, &|keys| records.read(keys)))
    }
}
