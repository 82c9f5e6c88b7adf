//! Finds the edits of the log by where they wrote.

use std::collections::{BTreeMap, BTreeSet};

use cairn_sync::{Age, Log};
use cairn_world::{Bounds, Edit, RegionPos, Stamp, Voxel};

/// A fill of more regions is not listed under each, or a hundred bytes could cost megabytes.
const FILL_REGIONS_MAX: usize = 8;

/// What an edit did, in brief.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub bounds: Bounds,
    pub builds: bool,
    pub clears: bool,
}

#[derive(Default)]
pub(crate) struct Index {
    footprints: BTreeMap<Age, Footprint>,
    by_region: BTreeMap<(RegionPos, Age), Bounds>,
    wide: BTreeSet<Age>,
}

impl Index {
    /// `regions` are the edit's.
    pub fn add(&mut self, age: Age, edit: &Edit, regions: &[RegionPos]) -> Option<Bounds> {
        let bounds = edit.bounds()?;
        let (builds, clears) =
            (edit.any_voxel(Voxel::is_solid), edit.any_voxel(|it| !it.is_solid()));
        self.footprints.insert(age, Footprint { bounds, builds, clears });
        if matches!(edit, Edit::Fill(..) | Edit::RestoreFill(..))
            && regions.len() > FILL_REGIONS_MAX
        {
            self.wide.insert(age);
        } else {
            self.by_region.extend(regions.iter().map(|&region| ((region, age), bounds)));
        }
        Some(bounds)
    }

    /// Forgets what has been folded.
    pub fn prune(&mut self, log: &Log) {
        self.footprints.retain(|&age, _| log.at(age).is_some());
        self.by_region.retain(|(_, age), _| self.footprints.contains_key(age));
        self.wide.retain(|age| self.footprints.contains_key(age));
    }

    pub fn footprints(&self) -> &BTreeMap<Age, Footprint> {
        &self.footprints
    }

    /// The edits that may have written in a box, which lies in one region. Newest first.
    pub fn touching(&self, within: Bounds) -> Vec<Age> {
        let region = within.min().region();
        let listed =
            self.by_region.range((region, (Stamp::NEVER, 0))..=(region, (Stamp::LAST, u64::MAX)));
        let listed = listed.map(|(&(_, age), &bounds)| (age, bounds));
        let wide = self.wide.iter().map(|age| (*age, self.footprints[age].bounds));
        let meeting = listed.chain(wide).filter(|(_, bounds)| bounds.intersect(within).is_some());
        let mut ages: Vec<Age> = meeting.map(|(age, _)| age).collect();
        tiny_sort::stable::sort_by(&mut ages, |a, b| b.cmp(a));
        ages
    }
}
