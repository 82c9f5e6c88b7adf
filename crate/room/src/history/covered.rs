//! Our work that others built over while we were apart, and how to bring it back.

use std::collections::{BTreeMap, BTreeSet};

use cairn_sync::{Change, Map, OperationId, Peer, PlayerId};
use cairn_tools::Restoration;
use cairn_world::{Bounds, RegionPos, WriterId};
use litemap::LiteMap;
use serde::{Deserialize, Serialize};

use super::index::Index;
use super::overwritten::{Finding, Search};
use crate::Participant;
use crate::accepted::{self, Topic};
use crate::claims::bars::Bars;

/// What one player has covered of our work without having seen it, by an edit, an undo or a revert.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CoveredWork {
    /// Who.
    pub by: PlayerId,
    /// How many voxels.
    pub voxels: u64,
    /// A box around those in the region that has most.
    pub near: Bounds,
    /// When they last did so, by their clock.
    pub unix_ms: u64,
}

/// The same for one region, with the last operation of each of their writers that did so.
struct Patch {
    work: CoveredWork,
    operations: LiteMap<(Topic, WriterId), OperationId>,
}

#[derive(Default)]
pub(crate) struct Covers {
    /// The regions in which we have written.
    our_regions: BTreeSet<RegionPos>,
    /// In each of those, a box around what has been written since it was searched.
    unsearched: BTreeMap<RegionPos, Bounds>,
    search: Option<Search>,
    found: LiteMap<RegionPos, Vec<Patch>>,
    accepted_digest: u128,
    summary: Vec<CoveredWork>,
}

fn patches<'a>(findings: impl Iterator<Item = Finding<'a>>) -> Vec<Patch> {
    let mut patches: LiteMap<_, _> = LiteMap::new();
    for Finding { at, topic, by, operation, .. } in findings {
        let work = CoveredWork { by, voxels: 0, near: Bounds::point(at), unix_ms: 0 };
        let Patch { work, operations } =
            patches.entry(by).or_insert(Patch { work, operations: LiteMap::new() });
        (work.voxels, work.near) = (work.voxels + 1, work.near.union(Bounds::point(at)));
        work.unix_ms = work.unix_ms.max(operation.unix_ms());
        let last = operations.entry((topic, operation.stamp().writer)).or_insert(operation.id());
        *last = operation.id().max(*last);
    }
    patches.into_iter().map(|(_, it)| it).collect()
}

impl Covers {
    pub fn all(&self) -> &[CoveredWork] {
        &self.summary
    }

    /// An edit has entered the index.
    pub fn handle_edit(
        &mut self,
        (writer, player): (WriterId, PlayerId),
        bounds: Bounds,
        regions: &[RegionPos],
        peer: &Peer,
    ) {
        let is_ours = player == peer.player();
        // What this run writes lies on top of all that we have, so it can only end a finding.
        let is_on_top = peer.writer() == Ok(writer);
        for &region in regions {
            if is_ours {
                self.our_regions.insert(region);
            }
            let is_searched = |search: &Search| search.within().min().region() == region;
            let matters = match is_on_top {
                true => {
                    self.found.contains_key(&region)
                        || self.search.as_ref().is_some_and(is_searched)
                }
                false => self.our_regions.contains(&region),
            };
            if let Some(part) = bounds.intersect(region.bounds()).filter(|_| matters) {
                self.unsearched
                    .entry(region)
                    .and_modify(|all| *all = all.union(part))
                    .or_insert(part);
            }
        }
    }

    /// Does a few milliseconds of searching. Returns whether there was any to do.
    pub fn work(&mut self, peer: &Peer, index: &Index) -> bool {
        let digest = peer.document().digest_of(Map::Accepted);
        if std::mem::replace(&mut self.accepted_digest, digest) != digest {
            self.unsearched.extend(self.found.keys().map(|&region| (region, region.bounds())));
        }
        let Some(mut search) = self.search.take().or_else(|| {
            // What is known of a region is known of all of it.
            let (region, part) = self.unsearched.pop_first()?;
            let within = if self.found.contains_key(&region) { region.bounds() } else { part };
            Some(Search::new(within, peer, index))
        }) else {
            return false;
        };
        if !search.work(peer) {
            self.search = Some(search);
            return true;
        }
        let (region, patches) = (search.within().min().region(), patches(search.findings(peer)));
        if self.found.remove(&region).is_some() || !patches.is_empty() {
            (!patches.is_empty()).then(|| self.found.insert(region, patches));
            self.sum_up();
        }
        true
    }

    pub fn has_work(&self, peer: &Peer) -> bool {
        self.search.is_some()
            || !self.unsearched.is_empty()
            || self.accepted_digest != peer.document().digest_of(Map::Accepted)
    }

    /// Forgets what a player has covered, and gives the changes that close the matter for good.
    pub fn accept(&mut self, by: PlayerId) -> Vec<Change> {
        let theirs = self.found.values().flatten().filter(|patch| patch.work.by == by);
        let operations = theirs.flat_map(|patch| &patch.operations);
        let changes = accepted::changes(operations.map(|(&(topic, _), &id)| (topic, id)));
        self.found.iter_mut().for_each(|(_, patches)| patches.retain(|patch| patch.work.by != by));
        self.sum_up();
        changes
    }

    fn sum_up(&mut self) {
        let mut sums: LiteMap<PlayerId, (CoveredWork, u64)> = LiteMap::new();
        for &Patch { work, .. } in self.found.values().flatten() {
            let (sum, most) = sums.entry(work.by).or_insert((CoveredWork { voxels: 0, ..work }, 0));
            (sum.voxels, sum.unix_ms) = (sum.voxels + work.voxels, sum.unix_ms.max(work.unix_ms));
            if work.voxels > *most {
                (sum.near, *most) = (work.near, work.voxels);
            }
        }
        self.summary = sums.into_iter().map(|(_, it)| it).map(|(sum, _)| sum).collect();
    }
}

/// Works out how to bring back what a player has covered, a slice at a time.
pub struct Recovery {
    by: PlayerId,
    regions: Vec<RegionPos>,
    search: Option<Search>,
    found: Restoration,
    claimed: u64,
}

impl Recovery {
    /// It keeps out of claims in which we may not build.
    pub fn new(me: &Participant, by: PlayerId) -> Self {
        let found = me.watch().covers().found.iter();
        let theirs = found.filter(|(_, patches)| patches.iter().any(|patch| patch.work.by == by));
        let regions = theirs.map(|(&region, _)| region).collect();
        Self { by, regions, search: None, found: Restoration::default(), claimed: 0 }
    }

    /// How many voxels stay covered, because they are in a claim.
    pub fn claimed(&self) -> u64 {
        self.claimed
    }

    /// Does a few milliseconds of it. The last call gives the writes to bring back.
    pub fn work(&mut self, me: &Participant) -> Option<Restoration> {
        let peer = &me.peer;
        let begin = || Some(Search::new(self.regions.pop()?.bounds(), peer, me.watch().index()));
        let Some(mut search) = self.search.take().or_else(begin) else {
            return Some(std::mem::take(&mut self.found));
        };
        if !search.work(peer) {
            self.search = Some(search);
            return None;
        }
        let bars = Bars::new(peer, peer.player());
        let theirs = search.findings(peer).filter(|finding| finding.by == self.by);
        self.found.extend(theirs.filter_map(|Finding { at, ours, .. }| {
            self.claimed += u64::from(bars.is_barred(at));
            Some((at, peer.world().cell(at).filter(|_| !bars.is_barred(at))?.original(), ours))
        }));
        None
    }
}
