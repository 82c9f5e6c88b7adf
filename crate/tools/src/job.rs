//! An action that is worked out a slice at a time.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::vec::IntoIter;

use cairn_world::packed::REGION_BYTES_MAX;
use cairn_world::{Bounds, Edit, Original, RegionPos, Transform, World, WorldPos};

use crate::batch::{Batch, Write};
use crate::site::Site;
use crate::{Mask, Pattern, pattern};

/// Gives the edits of one slice, which takes as many of the parts as it has time for.
type Slice = dyn Fn(Site, &Sieve, &mut IntoIter<Bounds>) -> Vec<Edit> + Send + Sync;

/// An action that has passed its checks, and whose edits are still to be worked out.
///
/// Call [`Self::next_slice`] until it gives `None`, and apply every edit with the same stamp.
/// This is no `Iterator`, which would have to borrow the world that those edits are to change.
#[derive(Clone)]
pub struct Job {
    parts_left: IntoIter<Bounds>,
    parts: usize,
    slice: Arc<Slice>,
    sieve: Sieve,
    mirror: Option<Transform>,
    /// Around all that it writes and reads.
    bounds: Option<Bounds>,
    is_blind: bool,
    looks_around: bool,
}

/// What every tool's writes go through.
#[derive(Clone, Default)]
struct Sieve {
    mask: Mask,
    keeps_shapes: bool,
}

impl Sieve {
    fn is_idle(&self) -> bool {
        self.mask.is_all() && !self.keeps_shapes
    }

    /// Returns how many places it looked at.
    fn sift(&self, site: Site, writes: &mut Vec<Write>, start: usize) -> usize {
        let places = writes[start..].iter().map(|&(at, _)| Bounds::point(at));
        let Some(bounds) = places.reduce(Bounds::union) else { return 0 };
        let view = self.mask.view(site, bounds);
        let mut sifted = writes.split_off(start);
        sifted.retain_mut(|(at, voxel)| {
            let found = view.get(*at);
            *voxel = if self.keeps_shapes { pattern::reshaped(found, *voxel) } else { *voxel };
            *voxel != found && view.lets(*at)
        });
        writes.append(&mut sifted);
        bounds.volume() as usize
    }
}

impl Job {
    /// Each part is about a region's worth of work, and no two write to the same place. `write` adds
    /// the writes for one, and returns how many places it looked at.
    pub(crate) fn new(
        parts: Vec<Bounds>,
        write: impl Fn(Site, Bounds, &mut Vec<Write>) -> usize + Send + Sync + 'static,
    ) -> Self {
        Self::of_voxels(parts, Box::new(write))
    }

    /// For a tool that only says where a pattern goes. `bounds` is what a gradient spans.
    pub(crate) fn painting(
        parts: Vec<Bounds>,
        (pattern, bounds): (&Pattern, Bounds),
        visit: impl Fn(Site, Bounds, &mut dyn FnMut(WorldPos)) -> usize + Send + Sync + 'static,
    ) -> Self {
        let own = pattern.clone();
        let job = Self::new(parts, move |site, part, writes| {
            visit(site, part, &mut |at| writes.push((at, own.at(at, bounds))))
        });
        job.keeping_shapes(pattern.keeps_shapes())
    }

    /// For a tool that must see all of a box before it can write any of it. Of two writes to one
    /// place the later counts, and those outside the box are dropped.
    pub(crate) fn whole(
        bounds: Bounds,
        work_out: impl Fn(Site) -> Vec<Write> + Send + Sync + 'static,
    ) -> Self {
        let sides = <[OnceLock<BTreeMap<RegionPos, Vec<Write>>>; 2]>::default();
        Self::new(bounds.by_region().collect(), move |site, part, writes| {
            let all = sides[usize::from(site.is_mirrored())].get_or_init(|| {
                let mut all = BTreeMap::<_, Vec<Write>>::new();
                for write in work_out(site).into_iter().rev().filter(|it| bounds.contains(it.0)) {
                    all.entry(write.0.region()).or_default().push(write);
                }
                all
            });
            let mut some = all.get(&part.min().region()).cloned().unwrap_or_default();
            tiny_sort::stable::sort_by_key(&mut some, |it| it.0);
            some.dedup_by_key(|it| it.0);
            writes.append(&mut some);
            1
        })
    }

    /// As [`Self::new`], for earlier writes. No mask applies to those.
    pub(crate) fn restoring(
        parts: Vec<Bounds>,
        write: impl Fn(&World, Bounds, &mut Vec<Write<Original>>) -> usize + Send + Sync + 'static,
    ) -> Self {
        Self::of_slices(
            parts,
            Arc::new(move |site, _, parts| {
                let mut batch = Batch::default();
                while !batch.is_full()
                    && let Some(part) = parts.next()
                {
                    batch.add(|writes| write(site.world(), part, writes));
                }
                batch.finish()
            }),
        )
    }

    /// Boxed, so that the download has this once and not for each tool.
    #[expect(clippy::type_complexity, reason = "it is `new`'s bound")]
    fn of_voxels(
        parts: Vec<Bounds>,
        write: Box<dyn Fn(Site, Bounds, &mut Vec<Write>) -> usize + Send + Sync>,
    ) -> Self {
        Self::of_slices(
            parts,
            Arc::new(move |site, sieve, parts| {
                let mut batch = Batch::default();
                while !batch.is_full()
                    && let Some(part) = parts.next()
                {
                    batch.add(|writes| {
                        let (start, visits) = (writes.len(), write(site, part, writes));
                        visits + if sieve.is_idle() { 0 } else { sieve.sift(site, writes, start) }
                    });
                }
                batch.finish()
            }),
        )
    }

    fn of_slices(parts: Vec<Bounds>, slice: Arc<Slice>) -> Self {
        Self {
            bounds: parts.iter().copied().reduce(Bounds::union),
            parts: parts.len(),
            parts_left: parts.into_iter(),
            slice,
            sieve: Sieve::default(),
            mirror: None,
            is_blind: false,
            looks_around: false,
        }
    }

    /// The tool itself reads nothing of the world.
    pub(crate) fn blind(self) -> Self {
        Self { is_blind: true, ..self }
    }

    /// Its parts are not places of the world, and it writes within this box.
    pub(crate) fn writing_within(self, bounds: Bounds) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    /// It reads this box too.
    pub(crate) fn reading(self, more: Bounds) -> Self {
        Self { bounds: Some(self.bounds.map_or(more, |it| it.union(more))), ..self }
    }

    /// One part reads what another writes.
    pub(crate) fn looking_around(self) -> Self {
        Self { looks_around: true, ..self }
    }

    pub(crate) fn keeping_shapes(mut self, keeps_shapes: bool) -> Self {
        self.sieve.keeps_shapes |= keeps_shapes;
        self
    }

    /// The same, but only where a mask lets it.
    pub fn masked(mut self, mask: &Mask) -> Self {
        self.sieve.mask = self.sieve.mask.and(mask);
        self
    }

    /// The same tool, used on the world's image in a mirror. Its edits are yet to be reflected.
    /// `None` if they would be its own.
    pub fn in_mirror(&self, reflection: Transform) -> Option<Self> {
        self.reads().map(|_| Self { mirror: Some(reflection), ..self.clone() })
    }

    /// A box around all of the world that its edits depend on.
    pub fn reads(&self) -> Option<Bounds> {
        let bounds = self.bounds.filter(|_| !self.is_blind || !self.sieve.is_idle())?;
        Some(self.mirror.map_or(bounds, |it| it.bounds(bounds)))
    }

    /// Whether all its slices must be taken before any is applied.
    pub fn looks_around(&self) -> bool {
        self.looks_around || self.sieve.mask.looks_around()
    }

    /// Does a few milliseconds of the work. That may come to no edits, with more to follow.
    pub fn next_slice(&mut self, world: &World) -> Option<Vec<Edit>> {
        let site = Site::new(world, self.mirror);
        (!self.is_done()).then(|| (self.slice)(site, &self.sieve, &mut self.parts_left))
    }

    /// As [`Growth::at_most`](cairn_world::Growth::at_most), for all that is left.
    pub fn growth_at_most(&self) -> u64 {
        // A part need not be aligned, so it may reach into more quadrants than a region has.
        2 * REGION_BYTES_MAX * self.parts_left.len() as u64
    }

    /// Whether the last slice has been given.
    pub fn is_done(&self) -> bool {
        self.parts_left.len() == 0
    }

    /// How much has been given, from 0 to 1.
    pub fn progress(&self) -> f32 {
        1.0 - self.parts_left.len() as f32 / self.parts.max(1) as f32
    }

    /// All the edits that are left, in one piece.
    pub fn finish(mut self, world: &World) -> Vec<Edit> {
        std::iter::from_fn(|| self.next_slice(world)).flatten().collect()
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Job({} of {} parts left)", self.parts_left.len(), self.parts)
    }
}
