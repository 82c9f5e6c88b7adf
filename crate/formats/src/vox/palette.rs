//! Chooses the 255 voxels that stand for all of a model's.
//!
//! The cluster with the greatest squared error is cut in two until there are enough, and k-means
//! then refines them. Image quantisers do not fit: glass must never merge with stone of its colour.

use std::collections::BTreeMap;

use cairn_world::{Model, Voxel};
use glam::DVec3;

/// A file's colour index is a byte, and 0 is air.
pub(super) const COLOURS_MAX: usize = 255;

/// Past this many different voxels, near ones are counted together, which bounds time and memory.
const BINS_MAX: usize = 1 << 15;

/// Most of what k-means can gain comes in its first rounds.
const REFINING_ROUNDS: usize = 3;

pub(super) struct Palette {
    pub voxels: Vec<Voxel>,
    /// The bits of a voxel that name its bin.
    mask: u32,
    /// Ascending.
    bins: Vec<Bin>,
}

/// Voxels of one kind, and of one colour or nearly.
struct Bin {
    key: u32,
    sum: Sum,
    slot: usize,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    count: f64,
    colours: DVec3,
}

impl Sum {
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.colours += other.colours;
    }

    fn mean(self) -> DVec3 {
        self.colours / self.count
    }
}

#[derive(Clone, Copy)]
struct Cluster {
    /// The kind's bits.
    kind: u32,
    mean: DVec3,
    /// Squared, along red, green and blue.
    error: DVec3,
}

impl Palette {
    /// Exact, if the model has no more than [`COLOURS_MAX`] different voxels.
    pub fn of(model: &Model) -> Self {
        let (mask, mut bins) = histogram(model);
        let mut clusters = Vec::new();
        for (slot, bins) in bins.chunk_by_mut(|a, b| a.key >> 24 == b.key >> 24).enumerate() {
            bins.iter_mut().for_each(|bin| bin.slot = slot);
            clusters.extend(cluster(bins, slot));
        }
        while clusters.len() < COLOURS_MAX.min(bins.len()) {
            cut_worst(&mut clusters, &mut bins);
        }
        for _ in 0..REFINING_ROUNDS {
            refine(&mut clusters, &mut bins);
        }
        Self { voxels: clusters.iter().map(Cluster::voxel).collect(), mask, bins }
    }

    /// Which of `self.voxels` stands for one of the model's.
    pub fn slot(&self, voxel: Voxel) -> usize {
        let found =
            self.bins.binary_search_by_key(&(voxel.plain().bits() & self.mask), |bin| bin.key);
        self.bins[found.expect("every voxel of the model was counted")].slot
    }
}

impl Cluster {
    fn voxel(&self) -> Voxel {
        let [red, green, blue] = self.mean.round().to_array().map(|channel| channel as u32);
        let bits = self.kind << 24 | red << 16 | green << 8 | blue;
        Voxel::try_from(bits).expect("the kind is that of a voxel")
    }
}

fn histogram(model: &Model) -> (u32, Vec<Bin>) {
    let (mut mask, mut sums) = (u32::MAX, BTreeMap::<u32, Sum>::new());
    model.voxels().for_each(|(_, voxel)| {
        let voxel = voxel.plain();
        let [_, colour @ ..] = voxel.bits().to_be_bytes().map(f64::from);
        let sum = Sum { count: 1.0, colours: colour.into() };
        sums.entry(voxel.bits() & mask).or_default().add(sum);
        while sums.len() > BINS_MAX {
            mask &= !(0x01_0101 << mask.trailing_zeros());
            for (key, sum) in std::mem::take(&mut sums) {
                sums.entry(key & mask).or_default().add(sum);
            }
        }
    });
    (mask, sums.into_iter().map(|(key, sum)| Bin { key, sum, slot: 0 }).collect())
}

/// `None` if no bin has that slot.
fn cluster(bins: &[Bin], slot: usize) -> Option<Cluster> {
    let members = || bins.iter().filter(|bin| bin.slot == slot);
    let kind = members().next()?.key >> 24;
    let mut sum = Sum::default();
    members().for_each(|bin| sum.add(bin.sum));
    let error = members().map(|bin| {
        let distance = bin.sum.mean() - sum.mean();
        distance * distance * bin.sum.count
    });
    Some(Cluster { kind, mean: sum.mean(), error: error.sum() })
}

/// There must be more bins than clusters.
fn cut_worst(clusters: &mut Vec<Cluster>, bins: &mut [Bin]) {
    const SPLITS: &str = "a cluster with an error has bins on both sides of its mean";
    let error = |slot: &usize| clusters[*slot].error.element_sum();
    let worst = (0..clusters.len()).max_by(|a, b| error(a).total_cmp(&error(b))).expect(SPLITS);
    let Cluster { mean, error, .. } = clusters[worst];
    let (channel, new) = (error.max_position(), clusters.len());
    for bin in bins.iter_mut().filter(|bin| bin.slot == worst) {
        if bin.sum.mean()[channel] > mean[channel] {
            bin.slot = new;
        }
    }
    clusters[worst] = cluster(bins, worst).expect(SPLITS);
    clusters.push(cluster(bins, new).expect(SPLITS));
}

fn refine(clusters: &mut [Cluster], bins: &mut [Bin]) {
    for bin in bins.iter_mut() {
        let (colour, mut nearest) = (bin.sum.mean(), f64::INFINITY);
        for (slot, cluster) in clusters.iter().enumerate() {
            let distance = cluster.mean.distance_squared(colour);
            if distance < nearest && cluster.kind == bin.key >> 24 {
                (nearest, bin.slot) = (distance, slot);
            }
        }
    }
    for (slot, old) in clusters.iter_mut().enumerate() {
        *old = cluster(bins, slot).unwrap_or(*old);
    }
}
