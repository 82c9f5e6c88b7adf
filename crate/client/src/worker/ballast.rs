//! Holds space in the store for a player's own edits, by filling it.
//!
//! Chromium claims to have gigabytes free until a write fails, and over plain HTTP no browser tells.
//! So ballast goes in with a large world's voxels, and is thrown out once edits alone do not fit.

use cairn_sync::Batch;
use idb::KeyRange;

use crate::browser::database::{Database, SETTINGS, StoreError, Transaction};
use crate::browser::{js_bytes, random};

/// It is random, since a browser may compress what it stores.
const PIECE_BYTES: usize = 64 << 10;
/// A small world needs none.
const VOXEL_BYTES_MIN: usize = 128 << 10;
const PIECES_MIN: usize = 4;
/// There is one more for each so many bytes of voxels, up to 8 MiB.
const VOXEL_BYTES_A_PIECE: usize = 16 * PIECE_BYTES;
const PIECES_MAX: usize = 128;

/// What this run has stored.
#[derive(Clone, Copy, Default)]
pub struct Ballast {
    voxel_bytes: usize,
}

impl Ballast {
    /// As it is to be once a batch is saved.
    pub fn after(self, batch: &Batch) -> Self {
        let voxels = batch.put.iter().filter(|(key, _)| key.is_of_voxels());
        Self {
            voxel_bytes: voxels.fold(self.voxel_bytes, |sum, it| sum.saturating_add(it.1.len())),
        }
    }

    pub fn pieces(self) -> usize {
        let pieces = (PIECES_MIN + self.voxel_bytes / VOXEL_BYTES_A_PIECE).min(PIECES_MAX);
        if self.voxel_bytes < VOXEL_BYTES_MIN { 0 } else { pieces }
    }

    /// In the batch's own transaction, so that voxels never take the last of the space.
    pub fn grow_to(self, wanted: Self, transaction: &Transaction) -> Result<(), StoreError> {
        for number in self.pieces()..wanted.pieces() {
            let name = format!("ballast/{number}").into();
            transaction.store(SETTINGS)?.put(&js_bytes(&random::<PIECE_BYTES>()), Some(&name))?;
        }
        Ok(())
    }

    pub async fn throw_out(&mut self, database: &Database) -> Result<(), StoreError> {
        let all = KeyRange::bound(&"ballast/".into(), &"ballast/:".into(), None, None)?;
        let transaction = database.write(&[SETTINGS])?;
        transaction.store(SETTINGS)?.delete(all)?;
        *self = Self::default();
        transaction.commit().await
    }
}
