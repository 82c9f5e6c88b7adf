//! Changes to voxels. None reads the world, so they commute.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{Bounds, Error, Voxel, WorldPos, Writes};

/// The most voxels that one action may cover.
pub const ACTION_VOXELS_MAX: u64 = 256 * 256 * 256;

/// The most quadrants that one edit may touch. This, not its volume, is what an edit costs.
pub(crate) const QUADRANTS_MAX: usize = 4096;

/// A bounded change to voxels. An action is one or more edits with the same stamp.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    /// One voxel throughout a box.
    Fill(Bounds, Voxel),
    /// Any voxels at any places.
    Writes(Writes),
}

impl Edit {
    /// Writes one voxel.
    pub const fn set(at: WorldPos, voxel: Voxel) -> Self {
        Self::Fill(Bounds::point(at), voxel)
    }

    /// The action that fills a box.
    pub fn fill(bounds: Bounds, voxel: Voxel) -> Result<Vec<Self>, Error> {
        check_action_size(bounds.validate()?.volume())?;
        let mut edits = Vec::new();
        let mut boxes = vec![bounds];
        while let Some(bounds) = boxes.pop() {
            match is_bounded(bounds) {
                true => edits.push(Self::Fill(bounds, voxel)),
                false => boxes.extend(halves(bounds)),
            }
        }
        Ok(edits)
    }

    /// The action that makes these writes. Of several to one place, the last counts.
    pub fn writes(writes: Vec<(WorldPos, Voxel)>) -> Result<Vec<Self>, Error> {
        check_action_size(writes.len() as u64)?;
        writes.iter().try_for_each(|(at, _)| at.validate().map(drop))?;
        Ok(Writes::split(writes).into_iter().map(Self::Writes).collect())
    }

    /// Refuses an edit that is out of range or too large.
    pub fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Fill(bounds, _) if !is_bounded(bounds.validate()?) => {
                Err(Error::Malformed("a fill touches too many quadrants"))
            }
            // Writes cannot be made or decoded without being checked.
            Self::Fill(..) | Self::Writes(_) => Ok(()),
        }
    }
}

fn check_action_size(voxels: u64) -> Result<(), Error> {
    if voxels > ACTION_VOXELS_MAX { Err(Error::TooLarge(voxels)) } else { Ok(()) }
}

fn is_bounded(bounds: Bounds) -> bool {
    bounds.quadrants().nth(QUADRANTS_MAX).is_none()
}

/// Cuts across the longest side, between two quadrants.
fn halves(bounds: Bounds) -> [Bounds; 2] {
    let axis = bounds.size().max_position();
    let (min, max) = (bounds.min().vector(), bounds.max().vector());
    let cut = i32::midpoint(min[axis], max[axis]) & !7;
    let moved = |mut corner: IVec3, to| {
        corner[axis] = to;
        WorldPos::from(corner)
    };
    [Bounds::new(min.into(), moved(max, cut - 1)), Bounds::new(moved(min, cut), max.into())]
}
