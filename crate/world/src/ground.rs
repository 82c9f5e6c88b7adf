//! The land under the edits: an integer function of a kind and a seed, never stored or sent.
//!
//! This function is a format. Stored worlds hold only their edits, so any change to it would move
//! the land under them: a new look needs a new [`GroundKind`].

mod highlands;
mod land;
mod names;
mod noise;
mod prop;
mod survey;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use self::highlands::Highlands;
pub(crate) use self::land::WATER;
pub use self::names::{landscape, landscape_name};
pub use self::survey::Survey;
use crate::{Bounds, Voxel, WorldPos};

/// The heights of a wider box would take long to find, and be little better than floor and ceiling.
const SURVEYED_SIDE_MAX: i32 = 2048;

/// The shape of the land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GroundKind {
    /// Low hills, with trees and ponds.
    Meadow,
    /// A level plain.
    Flat,
    /// Nothing at all.
    Void,
    /// Mountains, valleys, lakes and woods.
    Highlands,
}

/// The land under the edits. Every peer of a room computes the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ground {
    /// The shape of the land.
    pub kind: GroundKind,
    /// Which of the lands of that shape.
    #[serde(with = "postcard::fixint::le")]
    pub seed: u32,
}

/// The highest voxel of a column of ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Top {
    /// Its height.
    pub y: i32,
    /// What it is.
    pub voxel: Voxel,
    /// The height of the land under it, which is lower if it is water or a tree.
    pub land_y: i32,
}

/// What a box of ground is sure to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filling {
    /// Nothing.
    Air,
    /// Only opaque voxels.
    Opaque,
    /// Perhaps some of each.
    Mixed,
}

impl Ground {
    /// No land.
    pub const VOID: Self = Self { kind: GroundKind::Void, seed: 0 };
    /// At this height and below, all ground is opaque, unless it is void.
    pub const FLOOR: i32 = 0;
    /// The [ceiling](Self::ceiling) of all grounds but the highlands.
    pub const LOW_CEILING: i32 = 32;

    /// From this height up, it is all air.
    pub const fn ceiling(self) -> i32 {
        match self.kind {
            GroundKind::Highlands => highlands::CEILING,
            _ => Self::LOW_CEILING,
        }
    }

    /// Whether there is sure to be only air from a height up.
    pub fn is_air_from(self, y: i32) -> bool {
        self.kind == GroundKind::Void || y >= self.ceiling()
    }

    /// Heights between which all that can be seen of the ground lies, over the x and z of a box:
    /// it is opaque at the first and below, and air above the last. The void has none.
    pub fn heights(self, over: Bounds) -> Option<RangeInclusive<i32>> {
        let is_small = over.size().x.max(over.size().z) <= SURVEYED_SIDE_MAX;
        let (low, high) = match self.kind {
            GroundKind::Void => return None,
            GroundKind::Highlands if is_small => Highlands::new(self.seed).heights(over),
            _ => (Self::FLOOR, self.ceiling() - 1),
        };
        Some(low..=high)
    }

    /// Whether a box is sure to be all air, all opaque, or neither.
    pub fn filling(self, bounds: Bounds) -> Filling {
        if self.is_air_from(bounds.min().y) {
            return Filling::Air;
        } else if bounds.max().y <= Self::FLOOR {
            return Filling::Opaque;
        }
        match self.heights(bounds) {
            Some(heights) if bounds.max().y <= *heights.start() => Filling::Opaque,
            Some(heights) if bounds.min().y <= *heights.end() => Filling::Mixed,
            _ => Filling::Air,
        }
    }

    /// For asking about many columns. Where they are close, that is several times as quick.
    pub fn survey(self) -> Survey {
        Survey::new(self)
    }

    /// The land or water as seen from above, without what stands on it. The void has none.
    pub fn top(self, x: i32, z: i32) -> Option<Top> {
        self.survey().top(x, z)
    }

    /// [`Self::top`], with trees and rocks. It costs about twice as much.
    pub fn top_with_trees(self, x: i32, z: i32) -> Option<Top> {
        self.survey().top_with_trees(x, z)
    }

    /// The ground at one place.
    pub fn get(self, at: WorldPos) -> Voxel {
        if self.is_air_from(at.y) { Voxel::AIR } else { self.survey().get(at) }
    }

    /// [`Self::get`] for a whole box, in the order of [`Bounds::voxels`]. `voxels` starts as air.
    pub fn read(self, bounds: Bounds, voxels: &mut [Voxel]) {
        if !self.is_air_from(bounds.min().y) {
            self.survey().read(bounds, voxels);
        }
    }
}
