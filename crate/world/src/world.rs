//! Every written voxel, over the ground.

use std::collections::{BTreeMap, BTreeSet};

use crate::edit::Part;
use crate::quadrant::{Quadrant, Tally};
use crate::region::Region;
use crate::size::REGION_BYTES_MAX;
use crate::{
    Bounds, Cell, Edit, Ground, Page, QuadrantPos, RegionPos, Size, Stamp, Voxel, WorldPos,
};

/// Every written voxel with its stamp, over a [`Ground`].
///
/// Hashes are brought up to date when they are asked for, which is why those methods take
/// `&mut self`: a quadrant written a thousand times between two heartbeats is hashed once.
#[derive(Clone, Debug)]
pub struct World {
    ground: Ground,
    regions: BTreeMap<RegionPos, Region>,
    tally: Tally,
    unsettled: BTreeSet<RegionPos>,
    changes: BTreeMap<RegionPos, Bounds>,
    extent: Option<Bounds>,
}

impl World {
    /// A world that nobody has written in.
    pub fn new(ground: Ground) -> Self {
        Self {
            ground,
            regions: BTreeMap::new(),
            tally: Tally::default(),
            unsettled: BTreeSet::new(),
            changes: BTreeMap::new(),
            extent: None,
        }
    }

    /// What lies under the edits.
    pub fn ground(&self) -> Ground {
        self.ground
    }

    /// What a player finds at a place: the winning write, else the ground.
    pub fn get(&self, at: WorldPos) -> Voxel {
        self.shown_as(at, self.cell(at).map_or(Voxel::GROUND, |cell| cell.voxel))
    }

    /// The winning write at a place, if there has been one.
    pub fn cell(&self, at: WorldPos) -> Option<Cell> {
        Some(self.quadrant(at.quadrant())?.cell(at.index())).filter(|&cell| cell != Cell::UNWRITTEN)
    }

    /// Whether anything has been written in a region.
    pub fn is_written(&self, at: RegionPos) -> bool {
        self.regions.contains_key(&at)
    }

    /// A box around everything written, perhaps with a margin of under one quadrant.
    pub fn extent(&self) -> Option<Bounds> {
        self.extent
    }

    /// Merges an edit. Returns whether it won any voxel.
    ///
    /// # Panics
    /// If the stamp's time is 0, which stands for "never written".
    pub fn apply(&mut self, stamp: Stamp, edit: &Edit) -> bool {
        assert!(stamp.time > 0, "times start at 1");
        let mut changed = false;
        edit.visit(stamp, |at, part| {
            let bounds = if let Part::Fill(bounds, _) = part { bounds } else { at.bounds() };
            changed |= self.update(at, bounds, |quadrant| quadrant.apply(part));
        });
        changed
    }

    /// Merges a page. Returns whether it won any voxel.
    pub fn merge(&mut self, page: &Page) -> bool {
        page.quadrants().fold(false, |changed, (at, theirs)| {
            self.update(at, at.bounds(), |ours| ours.merge(theirs)) | changed
        })
    }

    /// Takes whole regions off the end of `regions`, as many as fit a page, and copies them out.
    /// `None` once no written region is left.
    pub fn next_page(&self, regions: &mut Vec<RegionPos>) -> Option<Page> {
        let mut quadrants = Vec::new();
        while let Some(&at) = regions.last() {
            if quadrants.len() + self.quadrants_in(at).count() > Page::QUADRANTS_MAX {
                break;
            }
            quadrants.extend(self.quadrants_in(at).map(|(at, quadrant)| (at, quadrant.clone())));
            regions.pop();
        }
        (!quadrants.is_empty()).then(|| Page::new(quadrants))
    }

    /// Every written region.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = RegionPos> {
        self.regions.keys().copied()
    }

    /// Every written region that a box touches, from west to east.
    pub fn regions_within(&self, bounds: Bounds) -> impl Iterator<Item = RegionPos> {
        let regions = self.regions.range(bounds.min().region()..=bounds.max().region());
        regions.map(|(&at, _)| at).filter(move |at| at.bounds().intersect(bounds).is_some())
    }

    /// Every written region with a hash of its stamped voxels.
    pub fn region_hashes(&mut self) -> impl Iterator<Item = (RegionPos, u64)> {
        self.settle();
        self.regions.iter().map(|(&at, region)| (at, region.tally().hash as u64))
    }

    /// A hash of all stamped voxels. It finds accidents, and is no defence against an editor.
    pub fn digest(&mut self) -> u128 {
        self.settle();
        self.tally.hash
    }

    /// How many voxels players have built, air aside.
    pub fn built(&mut self) -> u64 {
        self.settle();
        self.tally.built
    }

    /// The memory that it takes.
    pub fn size(&mut self) -> Size {
        self.settle();
        self.tally.size
    }

    /// A bound on [`Size::all`] that costs nothing to find.
    pub fn size_at_most(&self) -> u64 {
        self.tally.size.all + self.unsettled.len() as u64 * REGION_BYTES_MAX
    }

    /// What a player finds at a place in which `voxel` is written.
    pub fn shown_as(&self, at: WorldPos, voxel: Voxel) -> Voxel {
        if voxel == Voxel::GROUND { self.ground.get(at) } else { voxel }
    }

    /// Whether any place would look different for an edit.
    pub fn would_show(&self, edit: &Edit) -> bool {
        let (mut differs, mut shown) = (false, Vec::new());
        edit.visit(Stamp::NEVER, |at, part| {
            if !differs {
                self.read(at.bounds(), &mut shown);
                differs = part.cells().any(|(index, cell)| {
                    self.shown_as(at.voxel(index), cell.voxel) != shown[index]
                        || cell.voxel.is_sign()
                });
            }
        });
        differs
    }

    /// The stamps and the origins of the writes that show in a region, each once or more.
    pub fn stamps_in(&self, at: RegionPos) -> impl Iterator<Item = Stamp> {
        let marks = self.quadrants_in(at).flat_map(|(_, quadrant)| quadrant.marks.palette());
        marks.flat_map(|mark| [mark.stamp, mark.origin]).filter(|&stamp| stamp != Stamp::NEVER)
    }

    /// Boxes around what has changed since the last call, at most one a region.
    pub fn take_changes(&mut self) -> Vec<Bounds> {
        std::mem::take(&mut self.changes).into_values().collect()
    }

    /// Every written quadrant that a box touches, however large the box.
    pub fn quadrants_within(
        &self,
        bounds: Bounds,
    ) -> impl Iterator<Item = (QuadrantPos, &Quadrant)> {
        let regions = self.regions.range(bounds.min().region()..=bounds.max().region());
        let parts =
            regions.filter_map(move |(at, all)| Some((at.bounds().intersect(bounds)?, all)));
        parts
            .flat_map(|(part, all)| part.quadrants().filter_map(|at| Some((at, all.quadrant(at)?))))
    }

    /// A quadrant, if anything has been written in it.
    pub fn quadrant(&self, at: QuadrantPos) -> Option<&Quadrant> {
        self.regions.get(&at.region())?.quadrant(at)
    }

    fn quadrants_in(&self, at: RegionPos) -> impl Iterator<Item = (QuadrantPos, &Quadrant)> {
        self.regions.get(&at).into_iter().flat_map(move |region| region.quadrants(at))
    }

    fn update(
        &mut self,
        at: QuadrantPos,
        part: Bounds,
        write: impl FnOnce(&mut Quadrant) -> bool,
    ) -> bool {
        let region = at.region();
        let changed = self.regions.entry(region).or_default().update(at, write);
        if changed {
            self.unsettled.insert(region);
            self.changes.entry(region).and_modify(|all| *all = all.union(part)).or_insert(part);
            self.extent = Some(self.extent.map_or(part, |extent| extent.union(part)));
        }
        changed
    }

    fn settle(&mut self) {
        while let Some(at) = self.unsettled.pop_first() {
            let region = self.regions.get_mut(&at).expect("regions are never removed");
            let old = region.tally();
            region.settle(at);
            self.tally.replace(old, region.tally());
        }
    }
}
