//! The land under the edits: an integer function of a kind and a seed, never stored or sent.
//!
//! This function is a format. Stored worlds hold only their edits, so any change to it would move
//! the land under them: a new look needs a new [`GroundKind`].

mod land;
mod noise;
mod prop;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use self::land::Column;
pub(crate) use self::land::WATER;
use self::prop::Prop;
use crate::{Bounds, Voxel, WorldPos};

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

impl Ground {
    /// No land.
    pub const VOID: Self = Self { kind: GroundKind::Void, seed: 0 };
    /// From this height up, all ground is air.
    pub const CEILING: i32 = 32;
    /// At this height and below, all ground is opaque, unless it is void.
    pub const FLOOR: i32 = 0;

    /// Whether there is sure to be only air from a height up.
    pub fn is_air_from(self, y: i32) -> bool {
        self.kind == GroundKind::Void || y >= Self::CEILING
    }

    /// Heights between which all that can be seen of the ground lies, over the x and z of a box:
    /// it is opaque at the first and below, and air above the last. The void has none.
    pub fn heights(self, _over: Bounds) -> Option<RangeInclusive<i32>> {
        (self.kind != GroundKind::Void).then_some(Self::FLOOR..=Self::CEILING - 1)
    }

    /// The land or water as seen from above, without what stands on it. The void has none.
    pub fn top(self, x: i32, z: i32) -> Option<Top> {
        (self.kind != GroundKind::Void).then(|| {
            let column = self.column(x, z);
            Top { y: column.top(), voxel: column.get(column.top()), land_y: column.surface_y }
        })
    }

    /// [`Self::top`], with trees and rocks. It costs about twice as much.
    pub fn top_with_trees(self, x: i32, z: i32) -> Option<Top> {
        let bare = self.top(x, z)?;
        let column = Bounds::column(x, z);
        Some(self.props(column).fold(bare, |top, prop| {
            let Some(part) = prop.bounds().intersect(column) else { return top };
            let heights = (part.min().y.max(top.y + 1)..=part.max().y).rev();
            let mut tops =
                heights.map(|y| Top { y, voxel: prop.get(WorldPos::new(x, y, z)), ..top });
            tops.find(|it| it.voxel.is_solid()).unwrap_or(top)
        }))
    }

    /// The ground at one place.
    pub fn get(self, at: WorldPos) -> Voxel {
        if self.is_air_from(at.y) {
            return Voxel::AIR;
        }
        let props = self.props(Bounds::point(at)).filter(|prop| prop.bounds().contains(at));
        let props = props.map(|prop| prop.get(at));
        let mut layers = std::iter::once(self.column(at.x, at.z).get(at.y)).chain(props);
        layers.find(|voxel| voxel.is_solid()).unwrap_or(Voxel::AIR)
    }

    /// [`Self::get`] for a whole box, in the order of [`Bounds::voxels`]. `voxels` starts as air.
    pub fn read(self, bounds: Bounds, voxels: &mut [Voxel]) {
        let (min, max) = (bounds.min(), bounds.max());
        if self.is_air_from(min.y) {
            return;
        }
        let layer_len = (bounds.size().x * bounds.size().z) as usize;
        let places = (min.z..=max.z).flat_map(|z| (min.x..=max.x).map(move |x| (x, z)));
        for (index, (x, z)) in places.enumerate() {
            let column = self.column(x, z);
            let stack = voxels[index..].iter_mut().step_by(layer_len);
            (min.y..=column.top()).zip(stack).for_each(|(y, voxel)| *voxel = column.get(y));
        }
        for prop in self.props(bounds) {
            let Some(part) = prop.bounds().intersect(bounds) else { continue };
            part.voxels().for_each(|at| {
                let voxel = &mut voxels[bounds.index_of(at)];
                if !voxel.is_solid() {
                    *voxel = prop.get(at);
                }
            });
        }
    }

    fn column(self, x: i32, z: i32) -> Column {
        match self.kind {
            GroundKind::Meadow => Column::of_meadow(self.seed, x, z),
            GroundKind::Flat | GroundKind::Void => Column::PLAIN,
        }
    }

    /// What stands on the land in a box. Where two overlap, the earlier shows.
    fn props(self, bounds: Bounds) -> impl Iterator<Item = Prop> {
        let has_props = self.kind == GroundKind::Meadow && bounds.max().y > Self::FLOOR;
        has_props.then(|| Prop::all_near(self.seed, bounds)).into_iter().flatten()
    }
}
