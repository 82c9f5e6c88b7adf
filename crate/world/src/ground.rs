//! The land under the edits: an integer function of a kind and a seed, never stored or sent.

use serde::{Deserialize, Serialize};

use crate::{Bounds, Kind, Voxel, WorldPos};

/// The shape of the land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GroundKind {
    /// Low hills, with trees and ponds.
    Meadow,
    /// A level plain.
    Flat,
    /// Nothing at all.
    Void,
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

impl Ground {
    /// No land.
    pub const VOID: Self = Self { kind: GroundKind::Void, seed: 0 };
    /// From this height up, all ground is air.
    pub const CEILING: i32 = 32;
    /// Below this height, all ground is solid, unless it is void.
    pub const FLOOR: i32 = 0;

    /// The ground at one place.
    pub fn get(self, at: WorldPos) -> Voxel {
        match self.kind {
            GroundKind::Meadow | GroundKind::Flat if at.y < 8 => Voxel::new(Kind::Matte, 0x6fae4b),
            _ => Voxel::AIR,
        }
    }

    /// [`Self::get`] for a whole box, in the order of [`Bounds::voxels`]. `voxels` starts as air.
    pub(crate) fn read(self, bounds: Bounds, voxels: &mut [Voxel]) {
        bounds.voxels().zip(voxels).for_each(|(at, voxel)| *voxel = self.get(at));
    }
}
