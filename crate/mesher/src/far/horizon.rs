//! Decides which region to read or which tile to make next, and when the renderer is given it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use cairn_world::{Bounds, RegionPos, World, WorldPos};
use glam::{IVec2, Vec3Swizzles};
use xxhash_rust::xxh3::xxh3_64;

use super::atlas::Atlas;
use super::{FarSurface, TilePos, tile};

/// The eye is followed in steps of this many voxels.
const STRIDE: i32 = 16;
/// Tiles are made this far ahead, so that the fog need not close in on someone who flies.
const MARGIN: i32 = 128;
/// How many times its width a cell is away, at least, for a near horizon and a far one. Any more,
/// and the highlands would take more quads than a view of 384 in full detail.
const KEENNESS: RangeInclusive<i32> = 32..=44;
/// Edits are taken in no more often, since each costs a whole tile.
const EDITS_EVERY_MS: u64 = 250;

/// Keeps a renderer's tiles in step with the eye and the world.
///
/// Tell it of moves with [`Self::look_from`] and of edits with [`Self::invalidate`], then call
/// [`Self::work`] for as long as there is time. The renderer's tiles never overlap, and one goes
/// only together with all that take its place.
#[derive(Debug, Default)]
pub struct Horizon {
    eye: IVec2,
    distance: i32,
    atlas: Atlas,
    /// Nearest first.
    wanted: Vec<TilePos>,
    /// What the renderer holds, with a hash of each.
    shown: BTreeMap<TilePos, u64>,
    /// Made, but waiting for the other parts of a tile that is shown.
    staged: BTreeMap<TilePos, FarSurface>,
    /// Those that are shown or staged, and that no edit has outdated.
    fresh: BTreeSet<TilePos>,
    /// The tile that is next, and what is still to be read for it.
    job: Option<(TilePos, Vec<RegionPos>)>,
    has_moved: bool,
    edited: BTreeSet<RegionPos>,
    edits_due_ms: u64,
}

impl Horizon {
    /// Reads nothing yet.
    pub fn new(world: &World) -> Self {
        let mut horizon = Self::default();
        world.regions().for_each(|at| horizon.atlas.invalidate(at));
        horizon
    }

    /// Asks for everything within `distance` voxels of `eye`, at any height. The further that is,
    /// the finer all of it is drawn.
    pub fn look_from(&mut self, eye: WorldPos, distance: u16) {
        let (eye, distance) = ((eye.vector().xz() & -STRIDE) + STRIDE / 2, i32::from(distance));
        if (eye, distance) != (self.eye, self.distance) {
            let keenness = (distance / 64).clamp(*KEENNESS.start(), *KEENNESS.end());
            let reach = if distance == 0 { 0 } else { distance + MARGIN };
            self.wanted = tile::choose(eye, reach, keenness, &self.wanted);
            (self.eye, self.distance, self.job, self.has_moved) = (eye, distance, None, true);
        }
    }

    /// Notes that the voxels in a box have changed.
    pub fn invalidate(&mut self, changed: Bounds) {
        self.edited.extend(changed.regions());
    }

    /// Reads one region or makes one tile, and tells what the renderer must now change, all at once.
    /// An empty surface removes a tile. Returns whether there was anything to do.
    pub fn work(
        &mut self,
        world: &World,
        now_ms: u64,
        tell: &mut dyn FnMut(TilePos, FarSurface),
    ) -> bool {
        if std::mem::take(&mut self.has_moved) {
            self.leave_behind(tell);
            self.show_staged(tell);
        }
        if !self.edited.is_empty() && now_ms >= self.edits_due_ms {
            self.take_edits();
            self.edits_due_ms = now_ms + EDITS_EVERY_MS;
        }
        self.job = self.job.take().or_else(|| self.next().map(|it| (it, self.atlas.unread(it))));
        let Some((tile, unread)) = &mut self.job else { return false };
        let tile = *tile;
        if let Some(at) = unread.pop() {
            self.atlas.read(world, at, tile.level);
            return true;
        }
        self.job = None;
        self.atlas.trim(tile, tile.level);
        let regions: Vec<_> =
            self.atlas.within(tile).filter_map(|(at, it)| Some((at, it?))).collect();
        self.staged.insert(tile, FarSurface::new(world.ground(), tile, &regions));
        self.fresh.insert(tile);
        self.show_staged(tell);
        true
    }

    /// How many tiles are still to be made, with one more if there is news to take in.
    pub fn pending(&self) -> usize {
        let unmade = self.wanted.iter().filter(|tile| !self.fresh.contains(tile));
        unmade.count() + usize::from(self.has_moved || !self.edited.is_empty())
    }

    /// How far from the eye the renderer's tiles leave no gap, up to the distance asked for.
    pub fn reach(&self) -> u16 {
        let is_covered = |tile: &TilePos| {
            let parts = self.shown.keys().filter(|&&part| tile.contains(part));
            self.shown_around(*tile).is_some()
                || parts.map(|part| part.side().pow(2)).sum::<i32>() == tile.side().pow(2)
        };
        let gap = self.wanted.iter().find(|tile| !is_covered(tile));
        gap.map_or(self.distance, |it| it.distance(self.eye) - STRIDE).clamp(0, self.distance)
            as u16
    }

    /// The memory that the summaries of regions take.
    pub fn summary_bytes(&self) -> usize {
        self.atlas.bytes()
    }

    /// What is on screen and wrong comes before what is missing.
    fn next(&self) -> Option<TilePos> {
        let mut unmade = self.wanted.iter().filter(|tile| !self.fresh.contains(tile));
        let outdated = unmade.clone().find(|tile| self.shown.contains_key(tile));
        outdated.or_else(|| unmade.find(|tile| !self.staged.contains_key(tile))).copied()
    }

    fn take_edits(&mut self) {
        for at in std::mem::take(&mut self.edited) {
            self.atlas.invalidate(at);
            let finest = TilePos::containing(TilePos::LEVEL_MIN, at.bounds().min().vector().xz());
            finest.lineage().for_each(|tile| _ = self.fresh.remove(&tile));
        }
        self.job = None;
    }

    fn shown_around(&self, tile: TilePos) -> Option<TilePos> {
        tile.lineage().find(|it| self.shown.contains_key(it))
    }

    fn leave_behind(&mut self, tell: &mut dyn FnMut(TilePos, FarSurface)) {
        let root = |tile: &TilePos| TilePos::containing(TilePos::LEVEL_MAX, tile.corner());
        let roots: BTreeSet<_> = self.wanted.iter().map(root).collect();
        for (tile, _) in self.shown.extract_if(.., |tile, _| !roots.contains(&root(tile))) {
            self.fresh.remove(&tile);
            self.atlas.trim(tile, TilePos::LEVEL_MAX);
            tell(tile, FarSurface::default());
        }
        for (tile, _) in self.staged.extract_if(.., |tile, _| !self.wanted.contains(tile)) {
            self.fresh.remove(&tile);
            self.atlas.trim(tile, TilePos::LEVEL_MAX);
        }
    }

    fn show_staged(&mut self, tell: &mut dyn FnMut(TilePos, FarSurface)) {
        let unstaged = self.wanted.iter().filter(|tile| !self.staged.contains_key(tile));
        let needed: BTreeSet<_> = unstaged.filter_map(|&tile| self.shown_around(tile)).collect();
        let is_due = |tile: &TilePos, _: &mut _| !tile.lineage().any(|it| needed.contains(&it));
        for (tile, surface) in self.staged.extract_if(.., is_due) {
            let is_replaced = |&old: &TilePos, _: &mut _| {
                old != tile && (old.contains(tile) || tile.contains(old))
            };
            for (old, _) in self.shown.extract_if(.., is_replaced) {
                self.fresh.remove(&old);
                tell(old, FarSurface::default());
            }
            // Most edits are too small to alter a tile.
            let hash = xxh3_64(&surface.vertices);
            if self.shown.insert(tile, hash) != Some(hash) {
                tell(tile, surface);
            }
        }
    }
}
