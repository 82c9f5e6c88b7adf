//! The summaries of the written regions, each no finer than its tile needs.

use std::collections::BTreeMap;

use cairn_world::{RegionPos, World};
use glam::IVec2;

use super::{Summary, TilePos};

/// This level is kept of every region that has been read, however far off.
const LEVEL_KEPT: u8 = 4;

/// By x, z and y, so that a tile's regions lie in a few ranges.
type Key = [i32; 3];

/// `None` is a region that is yet to be read.
#[derive(Debug, Default)]
pub(super) struct Atlas(BTreeMap<Key, Option<Summary>>);

fn rows(tile: TilePos) -> impl Iterator<Item = std::ops::Range<Key>> {
    let (IVec2 { x, y: z }, count) = (tile.corner() / RegionPos::SIDE, tile.cell());
    (x..x + count).map(move |x| [x, z, i32::MIN]..[x, z + count, i32::MIN])
}

impl Atlas {
    pub fn invalidate(&mut self, at: RegionPos) {
        self.0.insert([at.x, at.z, at.y], None);
    }

    /// What must be [read](Self::read) before a tile is made.
    pub fn unread(&self, tile: TilePos) -> Vec<RegionPos> {
        let lacks = |summary: Option<&Summary>| summary.is_none_or(|it| !it.has(tile.level));
        self.within(tile).filter(|&(_, summary)| lacks(summary)).map(|(at, _)| at).collect()
    }

    pub fn read(&mut self, world: &World, at: RegionPos, level: u8) {
        let key = [at.x, at.z, at.y];
        match world.is_written(at) {
            true => self.0.insert(key, Some(Summary::new(world, at, level.min(LEVEL_KEPT)))),
            false => self.0.remove(&key),
        };
    }

    /// Each column of regions comes from the bottom up.
    pub fn within(&self, tile: TilePos) -> impl Iterator<Item = (RegionPos, Option<&Summary>)> {
        let entries = rows(tile).flat_map(|row| self.0.range(row));
        entries.map(|(&[x, z, y], summary)| (RegionPos::new(x, y, z), summary.as_ref()))
    }

    /// Forgets what is finer than `level` in a tile.
    pub fn trim(&mut self, tile: TilePos, level: u8) {
        for row in rows(tile) {
            let summaries = self.0.range_mut(row).filter_map(|(_, summary)| summary.as_mut());
            summaries.for_each(|summary| summary.trim(level.min(LEVEL_KEPT)));
        }
    }

    /// With an entry's place in a tree that is half full.
    pub fn bytes(&self) -> usize {
        let boxes: usize = self.0.values().flatten().map(Summary::bytes).sum();
        boxes + self.0.len() * 2 * size_of::<(Key, Option<Summary>)>()
    }
}
