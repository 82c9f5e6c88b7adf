//! Mountains, valleys, lakes and woods.
//!
//! Their relief takes a dozen layers of noise. So it is worked out only on a lattice, and a column
//! blends the four nodes around it. No column is higher or lower than all of those, which gives
//! cheap bounds for a region.

mod cover;
mod relief;
mod woods;

use std::cell::Cell;

pub use self::cover::{Cover, voxels};
use self::relief::{HEIGHT_MAX, Node, VOXEL, grains};
use super::land::PLAIN_Y;
use super::prop::{self, Prop};
use crate::Bounds;

/// From this height up there is only air.
pub const CEILING: i32 = 288;
const _: () = assert!(PLAIN_Y + HEIGHT_MAX / VOXEL < CEILING);

/// Voxels from one node to the next.
const STEP: i32 = 8;
/// Of the square of nodes that is remembered: enough for a region, with the trees that reach in.
const KNOWN_SIDE: i32 = 8;
/// A column takes the relief from up to this far aside, which makes crags, and hides the lattice.
const JITTER_MAX: i32 = 3;
/// Places between nodes are in this many parts of a step.
const PARTS: i32 = 64;

/// The highlands of one seed, with the nodes that were last used.
pub struct Highlands {
    seed: u32,
    known: [Cell<Option<(i32, i32, Node)>>; (KNOWN_SIDE * KNOWN_SIDE) as usize],
}

/// The land at one x and z, before anything covers it.
#[derive(Clone, Copy)]
struct Site {
    y: i32,
    /// In [`VOXEL`] parts of a voxel, for each voxel across.
    slope: i32,
    woods: i32,
    warmth: i32,
    /// From -2048 to 2047, changing over a few voxels. It frays every border.
    grain: i32,
}

impl Highlands {
    pub fn new(seed: u32) -> Self {
        Self { seed, known: [const { Cell::new(None) }; _] }
    }

    pub fn cover(&self, x: i32, z: i32) -> Cover {
        Cover::of(self.site(x, z))
    }

    /// What grows or lies at a place that a plot has picked, given two random bytes.
    pub fn prop(&self, x: i32, z: i32, luck: i32, pick: i32) -> Option<Prop> {
        let site = self.site(x, z);
        Some(Prop::new(woods::shape(site, luck, pick)?, self.seed, x, site.y, z))
    }

    /// No land is lower than the first over a box, and nothing is higher than the second.
    pub fn heights(&self, over: Bounds) -> (i32, i32) {
        let reach = prop::REACH + JITTER_MAX;
        let nodes = |min: i32, max: i32| {
            (min - reach).div_euclid(STEP)..=(max + reach).div_euclid(STEP) + 1
        };
        let (mut low, mut high) = (i32::MAX, i32::MIN);
        for z in nodes(over.min().z, over.max().z) {
            for x in nodes(over.min().x, over.max().x) {
                let height = self.node(x, z).height;
                (low, high) = (low.min(height), high.max(height));
            }
        }
        let tallest = level(high) + prop::SPRUCE_HEIGHT_MAX;
        (level(low), tallest.min(CEILING - 1))
    }

    #[inline]
    fn node(&self, x: i32, z: i32) -> Node {
        let slot = &self.known
            [(z.rem_euclid(KNOWN_SIDE) * KNOWN_SIDE + x.rem_euclid(KNOWN_SIDE)) as usize];
        match slot.get() {
            Some((known_x, known_z, node)) if (known_x, known_z) == (x, z) => node,
            _ => {
                let node = Node::at(self.seed, x * STEP, z * STEP);
                slot.set(Some((x, z, node)));
                node
            }
        }
    }

    #[inline(never)]
    fn site(&self, x: i32, z: i32) -> Site {
        let grains = grains(self.seed, x, z);
        let aside = |along: i32, grain: i32| {
            along * (PARTS / STEP) + grain * JITTER_MAX * (PARTS / STEP) / 2048
        };
        let (x, z) = (aside(x, grains[0]), aside(z, grains[1]));
        let (west, north) = (x.div_euclid(PARTS), z.div_euclid(PARTS));
        let (east, south) = (x.rem_euclid(PARTS), z.rem_euclid(PARTS));
        let nodes = [
            self.node(west, north),
            self.node(west + 1, north),
            self.node(west, north + 1),
            self.node(west + 1, north + 1),
        ];
        let between = |from: i32, to: i32, along: i32| from * (PARTS - along) + to * along;
        let blended = |[a, b, c, d]: [i32; 4]| {
            between(between(a, b, east), between(c, d, east), south).div_euclid(PARTS * PARTS)
        };

        let heights @ [a, b, c, d] = nodes.map(|node| node.height);
        let rises = [between(b - a, d - c, south), between(c - a, d - b, east)]
            .map(|it| it.abs() / (PARTS * STEP));
        let slope = rises[0].max(rises[1]) + rises[0].min(rises[1]) * 3 / 8;
        Site {
            y: level(blended(heights)),
            slope,
            woods: blended(nodes.map(|node| node.woods)),
            warmth: blended(nodes.map(|node| node.warmth)),
            grain: grains[0],
        }
    }
}

/// The y of land of a height. Low land lingers at a few levels, which gives plains to build on.
fn level(height: i32) -> i32 {
    /// Where each begins, and how much height it swallows, in voxels.
    const BENCHES: [(i32, i32); 3] = [(0, 5), (11, 5), (26, 4)];
    let height = height.div_euclid(VOXEL);
    let swallowed: i32 = BENCHES.iter().map(|&(from, depth)| (height - from).clamp(0, depth)).sum();
    (PLAIN_Y + height - swallowed).max(crate::Ground::FLOOR)
}
