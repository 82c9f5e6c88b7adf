//! Every written voxel, over the ground.

use std::collections::{BTreeMap, BTreeSet};

use crate::edit::Part;
use crate::quadrant::Quadrant;
use crate::regions::{Regions, Unpacked};
use crate::{
    Bounds, Cell, CodedRegion, Edit, Ground, Page, QuadrantPos, RegionPos, Size, Stamp, Voxel,
    WorldPos,
};

/// Every written voxel with its stamp, over a [`Ground`].
///
/// Hashes are brought up to date when they are asked for, which is why those methods take
/// `&mut self`: a quadrant written a thousand times between two heartbeats is hashed once.
///
/// Regions that are not in use are kept coded, and a read unpacks its region. So whoever reads much of
/// a large world should let it [rest](Self::rest) in between.
#[derive(Clone, Debug)]
pub struct World {
    ground: Ground,
    regions: Regions,
    changes: BTreeMap<RegionPos, Bounds>,
    extent: Option<Bounds>,
}

impl World {
    /// A world that nobody has written in.
    pub fn new(ground: Ground) -> Self {
        Self { ground, regions: Regions::default(), changes: BTreeMap::new(), extent: None }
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
        self.regions.contains(at)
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
        self.regions.keep_within_bounds();
        changed
    }

    /// Merges a page. Returns whether it won any voxel.
    pub fn merge(&mut self, page: &Page) -> bool {
        let changed = self.merge_quadrants(page);
        self.regions.keep_within_bounds();
        changed
    }

    /// The same, for a page that was decoded from `bytes`. If it is one region that is new here,
    /// those are kept as [its coded form](Self::ready_coded).
    pub fn merge_decoded(&mut self, page: &Page, bytes: &[u8]) -> bool {
        let new = page.sole_region().filter(|&at| !self.is_written(at));
        let changed = self.merge_quadrants(page);
        if let Some(at) = new {
            self.regions.code(at, Some(bytes));
        }
        self.regions.keep_within_bounds();
        changed
    }

    /// Merges a region of a store. One that is new here, or just as we have it, is not decoded.
    pub fn merge_coded(&mut self, coded: &CodedRegion) -> bool {
        match self.regions.ready_coded(coded.at()) {
            Some(ours) if ours.hash() == coded.hash() => false,
            _ if self.is_written(coded.at()) => {
                Page::decode(coded.page()).is_ok_and(|page| self.merge(&page))
            }
            _ => {
                let extent = self.regions.insert(coded.clone());
                self.note_change(extent);
                true
            }
        }
    }

    /// A written region, for a store.
    pub fn coded(&mut self, at: RegionPos) -> Option<CodedRegion> {
        self.regions.code(at, None).cloned()
    }

    /// The same, if it has not changed since it was last coded.
    pub fn ready_coded(&self, at: RegionPos) -> Option<&CodedRegion> {
        self.regions.ready_coded(at)
    }

    /// A world that starts as this one, and shares its coded regions. None of those is decoded.
    pub fn fork(&self) -> Self {
        Self { regions: self.regions.fork(), extent: self.extent, ..Self::new(self.ground) }
    }

    /// Forgets all that was written in some regions. It is for a [fork](Self::fork), since
    /// replicas that forget would not agree.
    pub fn clear_regions(&mut self, regions: &BTreeSet<RegionPos>) {
        self.regions.remove(regions);
        self.changes.extend(regions.iter().map(|&at| (at, at.bounds())));
    }

    /// The regions in which it may differ from another world, found by their hashes.
    pub fn regions_unlike(&mut self, other: &Self) -> Vec<RegionPos> {
        self.regions.tally();
        let differs = |&at: &RegionPos| self.regions.ready_hash(at) != other.regions.ready_hash(at);
        let theirs_alone = other.regions().filter(|&at| !self.is_written(at));
        self.regions().filter(differs).chain(theirs_alone).collect()
    }

    /// Lets go of one unpacked region, if too many are. Returns whether it did.
    pub fn rest(&mut self) -> bool {
        self.regions.rest()
    }

    /// Replaces [`CACHE_BYTES`](crate::CACHE_BYTES).
    pub fn set_cache_bytes(&mut self, bytes: u64) {
        self.regions.set_cache_bytes(bytes);
    }

    /// Takes whole regions off the end of `regions`, as many as fit a page, and copies them out.
    /// `None` once no written region is left.
    pub fn next_page(&self, regions: &mut Vec<RegionPos>) -> Option<Page> {
        let mut quadrants = Vec::new();
        while let Some(&at) = regions.last().filter(|_| quadrants.len() < Page::QUADRANTS_MAX) {
            let region = self.regions.glance(at).unwrap_or_default();
            if quadrants.len() + region.quadrants(at).count() > Page::QUADRANTS_MAX {
                break;
            }
            quadrants.append(&mut region.copies(at));
            regions.pop();
        }
        (!quadrants.is_empty()).then(|| Page::new(quadrants))
    }

    /// [`Self::next_page`] as bytes, for a large world. A region that is coded already goes as it is.
    pub fn next_page_bytes(&self, regions: &mut Vec<RegionPos>) -> Option<Vec<u8>> {
        let at = regions.pop()?;
        match self.ready_coded(at) {
            Some(coded) => Some(coded.page().to_vec()),
            None => self.next_page(&mut vec![at]).map(Page::encode),
        }
    }

    /// Every written region.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = RegionPos> {
        self.regions.all()
    }

    /// Every written region that a box touches, from west to east.
    pub fn regions_within(&self, bounds: Bounds) -> impl Iterator<Item = RegionPos> {
        self.regions.within(bounds)
    }

    /// Every written region with a hash of its stamped voxels.
    pub fn region_hashes(&mut self) -> impl Iterator<Item = (RegionPos, u64)> {
        self.regions.hashes()
    }

    /// A hash of all stamped voxels. It finds accidents, and is no defence against an editor.
    pub fn digest(&mut self) -> u128 {
        self.regions.tally().hash
    }

    /// How many voxels players have built, air aside.
    pub fn built(&mut self) -> u64 {
        self.regions.tally().built
    }

    /// The memory that it takes.
    pub fn size(&mut self) -> Size {
        self.regions.size()
    }

    /// A bound on [`Size::all`] that costs nothing to find.
    pub fn size_at_most(&self) -> u64 {
        self.regions.size_at_most()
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
        let region = self.regions.glance(at).unwrap_or_default();
        let marks = region.quadrants(at).flat_map(|(_, quadrant)| quadrant.marks.palette());
        let stamps: Vec<_> = marks.flat_map(|mark| [mark.stamp, mark.origin]).collect();
        stamps.into_iter().filter(|&stamp| stamp != Stamp::NEVER)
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
        let regions = self.regions.within(bounds);
        let parts =
            regions.filter_map(move |at| at.bounds().intersect(bounds).zip(self.region(at)));
        parts
            .flat_map(|(part, all)| part.quadrants().filter_map(|at| Some((at, all.quadrant(at)?))))
    }

    /// The same, for a walk that may be long: the regions that it unpacks do not stay so.
    pub fn visit_quadrants(&self, bounds: Bounds, mut visit: impl FnMut(QuadrantPos, &Quadrant)) {
        for at in self.regions.within(bounds) {
            let region = self.regions.glance(at).unwrap_or_default();
            let touched =
                region.quadrants(at).filter(|it| it.0.bounds().intersect(bounds).is_some());
            touched.for_each(|(at, quadrant)| visit(at, quadrant));
        }
    }

    /// The bytes that what is built in the regions of a box would take unpacked. It decodes nothing.
    pub fn unpacked_bytes(&self, bounds: Bounds) -> u64 {
        self.regions.within(bounds).map(|at| self.regions.last_tally(at).size.built).sum()
    }

    /// A quadrant, if anything has been written in it.
    pub fn quadrant(&self, at: QuadrantPos) -> Option<&Quadrant> {
        self.region(at.region())?.quadrant(at)
    }

    #[inline]
    pub(crate) fn region(&self, at: RegionPos) -> Option<&Unpacked> {
        self.regions.get(at)
    }

    fn merge_quadrants(&mut self, page: &Page) -> bool {
        page.quadrants().fold(false, |changed, (at, theirs)| {
            self.update(at, at.bounds(), |ours| ours.merge(theirs)) | changed
        })
    }

    fn update(
        &mut self,
        at: QuadrantPos,
        part: Bounds,
        write: impl FnOnce(&mut Quadrant) -> bool,
    ) -> bool {
        let changed = self.regions.update(at, write);
        if changed {
            self.note_change(part);
        }
        changed
    }

    /// For a box within one region.
    fn note_change(&mut self, part: Bounds) {
        let known = self.changes.entry(part.min().region());
        known.and_modify(|all| *all = all.union(part)).or_insert(part);
        self.extent = Some(self.extent.map_or(part, |extent| extent.union(part)));
    }
}
