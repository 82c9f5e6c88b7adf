//! The height of the land in each column of a box.

use cairn_world::{Bounds, GroundKind, Material, Voxel, WorldPos, landscape_name};
use glam::IVec3;

use crate::batch::Write;
use crate::site::{Grid, Site};

/// The land is the highest cube of ground, soil or rock. A column has none if a building stands on
/// that, or if it is at the top of the box, where more may lie above.
pub(crate) struct Relief {
    bounds: Bounds,
    /// The lowest layer of `bounds`.
    floor: Bounds,
    shown: Grid,
    heights: Vec<Option<i32>>,
}

pub(super) fn is_plant(voxel: Voxel) -> bool {
    use cairn_world::Shape::{Flower, Plant, Sapling, TallPlant};
    matches!(voxel.shape(), Some(Plant | Flower | Sapling | TallPlant))
}

fn is_growth_or_liquid(voxel: Voxel) -> bool {
    let is_tree =
        landscape_name(voxel).is_some_and(|it| it.ends_with("_log") || it.ends_with("_leaves"));
    is_tree
        || is_plant(voxel)
        || voxel
            .material()
            .is_some_and(|it| it.is_liquid() || matches!(it, Material::Leaves | Material::Log))
}

fn is_soil(voxel: Voxel) -> bool {
    use Material::{Dirt, Grass, Gravel, Sand, Snow, Stone};
    matches!(voxel.material(), Some(Dirt | Grass | Gravel | Sand | Snow | Stone))
        || landscape_name(voxel).is_some()
}

impl Relief {
    pub fn read(site: Site, bounds: Bounds) -> Self {
        // A void has no ground, so there plain colours are taken for that.
        let is_void = site.world().ground().kind == GroundKind::Void;
        Self::of(site, bounds, &|voxel| is_soil(voxel) || is_void && voxel.block().is_none())
    }

    /// With what `is_soil` among the voxels that players have written.
    pub fn of(site: Site, bounds: Bounds, is_soil: &dyn Fn(Voxel) -> bool) -> Self {
        let (shown, written, bare) =
            (site.read_to_copy(bounds), site.written(bounds), site.bare_ground(bounds));
        // `None` for what is looked through: air, liquids, trees and plants.
        let is_land = |at: WorldPos| match (shown.get(at), written.get(at).is_solid()) {
            (voxel, false) => (voxel.is_opaque() && bare.get(at).is_solid()).then_some(true),
            (voxel, true) if is_growth_or_liquid(voxel) => None,
            (voxel, true) => Some(voxel.is_opaque() && is_soil(voxel)),
        };
        let (low, high) = (bounds.min().y, bounds.max().y);
        let floor = Bounds::new(bounds.min(), WorldPos { y: low, ..bounds.max() });
        let height =
            |foot| (low..=high).rev().find_map(|y| Some((y, is_land(WorldPos { y, ..foot })?)));
        let heights = floor
            .voxels()
            .map(|foot| height(foot).filter(|&(y, is_land)| is_land && y < high).map(|it| it.0))
            .collect();
        Self { bounds, floor, shown, heights }
    }

    pub fn get(&self, at: WorldPos) -> Voxel {
        self.shown.get(at)
    }

    /// The highest voxel of the land in each column that has any.
    pub fn tops(&self) -> impl Iterator<Item = WorldPos> {
        self.floor
            .voxels()
            .zip(&self.heights)
            .filter_map(|(foot, &y)| Some(WorldPos { y: y?, ..foot }))
    }

    /// What grows on a top.
    pub fn plants_on(&self, top: WorldPos) -> impl Iterator<Item = Write> {
        let above = (1..=2).map(move |up| top.offset(IVec3::Y * up));
        above.map(|at| (at, self.get(at))).take_while(|it| is_plant(it.1))
    }

    /// The height of each top, once it has been blended with its neighbours' so many times.
    pub fn evened(&self, rounds: u16) -> impl Fn(WorldPos) -> f64 + use<> {
        const SHARES: [f64; 5] = [1.0, 4.0, 6.0, 4.0, 1.0];
        let floor = self.floor;
        let mut heights: Vec<_> = self.heights.iter().map(|it| it.map(f64::from)).collect();
        for along in [IVec3::X, IVec3::Z].repeat(rounds.into()) {
            let blend = |foot: WorldPos| {
                let own = heights[floor.index_of(foot)]?;
                let others = (-2..=2).map(|step| foot.offset(along * step));
                let height = |at| floor.contains(at).then(|| heights[floor.index_of(at)]).flatten();
                Some(
                    others
                        .zip(SHARES)
                        .map(|(at, share)| height(at).unwrap_or(own) * share)
                        .sum::<f64>()
                        / 16.0,
                )
            };
            heights = floor.voxels().map(blend).collect();
        }
        move |top| {
            heights[floor.index_of(WorldPos { y: floor.min().y, ..top })].unwrap_or(top.y.into())
        }
    }

    /// Adds the writes that bring a top to another height. Its turf and its plants go along, and
    /// the water or the trunk above it follows it down.
    pub fn reshape(&self, top: WorldPos, y: i32, writes: &mut Vec<Write>) {
        let (y, at) =
            (y.clamp(self.bounds.min().y, self.bounds.max().y - 1), |y| WorldPos { y, ..top });
        if y == top.y {
            return;
        }
        let (turf, below, above) =
            (self.get(top), self.get(at(top.y - 1)), self.get(at(top.y + 1)));
        let (soil, cover) = (
            if below.is_opaque() { below } else { turf },
            if above.is_whole() { above } else { Voxel::AIR },
        );
        writes.extend(self.plants_on(top).map(|(at, _)| (at, Voxel::AIR)));
        writes.extend((top.y..y).map(|y| (at(y), soil)));
        writes.extend((y + 1..=top.y).map(|y| (at(y), cover)));
        writes.push((at(y), turf));
        writes.extend(self.plants_on(top).map(|(old, plant)| (at(old.y - top.y + y), plant)));
    }
}
