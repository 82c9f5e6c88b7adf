//! The written regions: those in use unpacked, and the rest coded.
//!
//! Coded terrain takes about a hundredth of a byte a voxel, so all of a world stays in memory, and no
//! read ever waits for a store. A read unpacks its region. The regions that have gone longest
//! without use are let go again by whoever next has the world to themselves.

mod coded;
mod unpacked;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

pub use self::coded::CodedRegion;
pub(crate) use self::unpacked::{ENTRY_BYTES, REGION_BYTES, Unpacked};
use crate::quadrant::{Quadrant, Tally};
use crate::size::REGION_BYTES_MAX;
use crate::{Bounds, QuadrantPos, RegionPos, Size};

/// What unpacked regions may take, unless a world is told otherwise. Those within a desktop's view fit.
pub const CACHE_BYTES: u64 = 32 << 20;
/// Changed regions that may wait to be measured. Till then the cache does not know what they take.
const UNSETTLED_MAX: usize = 256;

/// It has one of its two forms, or both.
#[derive(Debug, Default)]
struct Region {
    /// A write drops it.
    coded: Option<CodedRegion>,
    unpacked: OnceLock<Unpacked>,
    /// As of when it was last settled.
    tally: Tally,
    /// Since the cache last passed it.
    is_used: AtomicBool,
}

impl Clone for Region {
    fn clone(&self) -> Self {
        let (coded, unpacked) = (self.coded.clone(), self.unpacked.clone());
        Self { coded, unpacked, tally: self.tally, is_used: AtomicBool::default() }
    }
}

impl Region {
    fn code(&mut self, at: RegionPos, page: Option<&[u8]>) -> &CodedRegion {
        let unpacked = self.unpacked.get();
        self.coded.get_or_insert_with(|| {
            CodedRegion::new(at, unpacked.expect("it has one form"), self.tally, page)
        })
    }

    fn decode(&self) -> Unpacked {
        self.coded.as_ref().map(CodedRegion::unpack).unwrap_or_default()
    }
}

/// Which regions are unpacked, and what all take. Reads change that.
#[derive(Clone, Debug, Default)]
struct Cache {
    /// The next to be let go is the first.
    queue: VecDeque<RegionPos>,
    unpacked: Size,
    /// The regions that are coded alone.
    coded: Size,
}

/// So that threads can read one world.
#[derive(Debug, Default)]
struct SharedCache(Mutex<Cache>);

impl SharedCache {
    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_mut(&mut self) -> &mut Cache {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for SharedCache {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Regions {
    map: BTreeMap<RegionPos, Region>,
    tally: Tally,
    unsettled: BTreeSet<RegionPos>,
    cache: SharedCache,
    cache_bytes: u64,
}

impl Default for Regions {
    fn default() -> Self {
        let (map, tally, unsettled, cache) = Default::default();
        Self { map, tally, unsettled, cache, cache_bytes: CACHE_BYTES }
    }
}

#[inline]
fn unpack<'a>(region: &'a Region, at: RegionPos, cache: &SharedCache) -> &'a Unpacked {
    region.is_used.store(true, Ordering::Relaxed);
    region.unpacked.get_or_init(|| {
        let cache = &mut *cache.lock();
        cache.queue.push_back(at);
        cache.unpacked += region.tally.size;
        cache.coded -= region.coded.as_ref().map(CodedRegion::size).unwrap_or_default();
        region.decode()
    })
}

impl Regions {
    pub fn contains(&self, at: RegionPos) -> bool {
        self.map.contains_key(&at)
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = RegionPos> {
        self.map.keys().copied()
    }

    /// Those that a box touches, however large the box.
    pub fn within(&self, bounds: Bounds) -> impl Iterator<Item = RegionPos> {
        let regions = self.map.range(bounds.min().region()..=bounds.max().region());
        regions.map(|(&at, _)| at).filter(move |at| at.bounds().intersect(bounds).is_some())
    }

    #[inline]
    pub fn get(&self, at: RegionPos) -> Option<&Unpacked> {
        Some(unpack(self.map.get(&at)?, at, &self.cache))
    }

    /// For a walk over many regions, which must not fill the cache.
    pub fn glance(&self, at: RegionPos) -> Option<Cow<'_, Unpacked>> {
        let region = self.map.get(&at)?;
        Some(region.unpacked.get().map_or_else(|| Cow::Owned(region.decode()), Cow::Borrowed))
    }

    /// Lets `write` change a quadrant, and passes on its word of whether it did.
    pub fn update(&mut self, at: QuadrantPos, write: impl FnOnce(&mut Quadrant) -> bool) -> bool {
        let region = self.map.entry(at.region()).or_default();
        unpack(region, at.region(), &self.cache);
        let changed = region.unpacked.get_mut().is_some_and(|it| it.update(at, write));
        if changed {
            region.coded = None;
            self.unsettled.insert(at.region());
        }
        changed
    }

    /// Adds one that is not here yet. Gives a box around what is written in it.
    pub fn insert(&mut self, coded: CodedRegion) -> Bounds {
        let (at, tally, extent) = (coded.at(), coded.tally(), coded.extent());
        self.tally.replace(Tally::default(), tally);
        self.cache.get_mut().coded += coded.size();
        self.map.insert(at, Region { coded: Some(coded), tally, ..Region::default() });
        extent
    }

    pub fn remove(&mut self, regions: &BTreeSet<RegionPos>) {
        let cache = self.cache.get_mut();
        for at in regions {
            let Some(region) = self.map.remove(at) else { continue };
            self.unsettled.remove(at);
            self.tally.replace(region.tally, Tally::default());
            match (region.unpacked.get(), &region.coded) {
                (None, Some(coded)) => cache.coded -= coded.size(),
                _ => cache.unpacked -= region.tally.size,
            }
        }
        cache.queue.retain(|at| !regions.contains(at));
    }

    /// A copy that shares what is coded, and has only the rest unpacked.
    pub fn fork(&self) -> Self {
        let mut fork = Self { cache_bytes: self.cache_bytes, ..Self::default() };
        for (&at, region) in &self.map {
            if let Some(coded) = &region.coded {
                fork.insert(coded.clone());
                continue;
            }
            let cache = fork.cache.get_mut();
            cache.queue.push_back(at);
            cache.unpacked += region.tally.size;
            fork.tally.replace(Tally::default(), region.tally);
            fork.map.insert(at, region.clone());
        }
        fork.unsettled.clone_from(&self.unsettled);
        fork
    }

    /// A region's hash, unless it is absent or has changed since it was measured.
    pub fn ready_hash(&self, at: RegionPos) -> Option<u128> {
        self.map.get(&at).filter(|_| !self.unsettled.contains(&at)).map(|it| it.tally.hash)
    }

    /// `page` is its encoding, if that is at hand.
    pub fn code(&mut self, at: RegionPos, page: Option<&[u8]>) -> Option<&CodedRegion> {
        self.settle();
        Some(self.map.get_mut(&at)?.code(at, page))
    }

    /// Its coded form, if that need not be made.
    pub fn ready_coded(&self, at: RegionPos) -> Option<&CodedRegion> {
        self.map.get(&at)?.coded.as_ref()
    }

    /// That of a region, as of when it was last settled.
    pub fn last_tally(&self, at: RegionPos) -> Tally {
        self.map.get(&at).map(|region| region.tally).unwrap_or_default()
    }

    pub fn hashes(&mut self) -> impl Iterator<Item = (RegionPos, u64)> {
        self.settle();
        self.map.iter().map(|(&at, region)| (at, region.tally.hash as u64))
    }

    pub fn tally(&mut self) -> Tally {
        self.settle();
        self.tally
    }

    pub fn size(&mut self) -> Size {
        self.settle();
        let Cache { mut unpacked, coded, .. } = *self.cache.get_mut();
        unpacked += coded;
        unpacked
    }

    pub fn size_at_most(&self) -> u64 {
        let Cache { unpacked, coded, .. } = *self.cache.lock();
        unpacked.all + coded.all + self.unsettled.len() as u64 * REGION_BYTES_MAX
    }

    pub fn set_cache_bytes(&mut self, bytes: u64) {
        self.cache_bytes = bytes;
    }

    /// For after a write. It seldom finds work, unless [`Self::rest`] is not called or falls behind.
    pub fn keep_within_bounds(&mut self) {
        if self.unsettled.len() > UNSETTLED_MAX {
            self.settle();
        }
        while self.let_one_go_past(self.cache_bytes.saturating_mul(2)) {}
    }

    /// Lets one region go, if the cache is too full. Returns whether it did.
    pub fn rest(&mut self) -> bool {
        self.let_one_go_past(self.cache_bytes)
    }

    fn let_one_go_past(&mut self, bytes: u64) -> bool {
        if self.cache.get_mut().unpacked.all <= bytes {
            return false;
        }
        self.settle();
        let cache = self.cache.get_mut();
        while let Some(at) = cache.queue.pop_front() {
            let region = self.map.get_mut(&at).expect("a region that is removed leaves every list");
            if std::mem::take(region.is_used.get_mut()) {
                cache.queue.push_back(at);
                continue;
            }
            cache.coded += region.code(at, None).size();
            cache.unpacked -= region.tally.size;
            region.unpacked.take();
            return true;
        }
        false
    }

    fn settle(&mut self) {
        while let Some(at) = self.unsettled.pop_first() {
            let region = self.map.get_mut(&at).expect("a region that is removed leaves every list");
            let tally = region.unpacked.get_mut().expect("it is settled before it goes").tally(at);
            let old = std::mem::replace(&mut region.tally, tally);
            self.tally.replace(old, tally);
            let cache = self.cache.get_mut();
            cache.unpacked += tally.size;
            cache.unpacked -= old.size;
        }
    }
}
