//! Loose voxels that are not in a world: a clipboard, or an imported file.

mod builder;
mod copying;
mod transform;

use std::sync::Arc;

use glam::IVec3;
use serde::{Deserialize, Serialize};

pub use self::builder::ModelBuilder;
pub use self::copying::Copying;
pub use self::transform::Transform;
use crate::codec::table;
use crate::plane::{LEN, Plane};
use crate::{Axis, Bounds, Error, QuadrantPos, Voxel, World, WorldPos};

/// Solid voxels, in the smallest box around them, whose lowest corner is the origin.
///
/// Voxels stay packed where they were found, and are turned as they are read. So cloning,
/// rotating and flipping cost the same for a model of any size. It serializes as it is held,
/// unchecked, so that is for our own threads and no format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    /// Region by region. Each is compact, and holds a solid voxel.
    quadrants: Arc<[(QuadrantPos, Plane<Voxel>)]>,
    texts: Arc<[(WorldPos, String)]>,
    source: Option<Bounds>,
    transform: Transform,
    len: u64,
    clears_ground: bool,
}

impl Model {
    fn new(mut quadrants: Vec<(QuadrantPos, Plane<Voxel>)>) -> Self {
        quadrants.retain_mut(|(_, plane)| {
            plane.compact();
            plane.palette().iter().any(|voxel| voxel.is_solid())
        });
        tiny_sort::stable::sort_by_key(&mut quadrants, |(at, _)| (at.region(), at.index()));

        let (mut source, mut len) = (None::<Bounds>, 0);
        let mut count = |part: Bounds| {
            source = Some(source.map_or(part, |all| all.union(part)));
            len += part.volume();
        };
        for (at, plane) in &quadrants {
            match plane.palette().iter().all(|voxel| voxel.is_solid()) {
                true => count(at.bounds()),
                false => solids(*at, plane).for_each(|(at, _)| count(Bounds::point(at))),
            }
        }
        let (quadrants, texts) = (quadrants.into(), Arc::default());
        let mut model = Self {
            quadrants,
            texts,
            source,
            transform: Transform::IDENTITY,
            len,
            clears_ground: false,
        };
        model.turn(Transform::IDENTITY);
        model
    }

    /// The solid ones of these voxels. Of several at one place, the last counts.
    pub fn from_voxels(voxels: impl IntoIterator<Item = (WorldPos, Voxel)>) -> Result<Self, Error> {
        let mut builder = ModelBuilder::default();
        for (at, voxel) in voxels {
            builder.set(at.validate()?, voxel);
        }
        Ok(builder.finish())
    }

    /// What players have built, in a box or anywhere. The cost follows what is written there.
    pub fn built(world: &World, within: Option<Bounds>) -> Self {
        let mut quadrants = Vec::new();
        if let Some(bounds) = within.or(world.extent()) {
            world.visit_quadrants(bounds, |at, quadrant| {
                let mut plane = quadrant.voxels.clone();
                if at.bounds().union(bounds) != bounds {
                    let outside = (0..LEN).filter(|&index| !bounds.contains(at.voxel(index)));
                    outside.for_each(|index| plane.set(index, Voxel::AIR));
                }
                quadrants.push((at, plane));
            });
        }
        Self::new(quadrants)
    }

    /// The box in which the voxels were found, before any turn. `None` if there are none.
    pub fn source(&self) -> Option<Bounds> {
        self.source
    }

    /// Voxels along each axis: zero for an empty model.
    pub fn size(&self) -> IVec3 {
        self.source.map_or(IVec3::ZERO, |source| self.transform.bounds(source).size())
    }

    /// From where a voxel was found to where it is in the model.
    pub fn transform(&self) -> Transform {
        self.transform
    }

    /// How many voxels it has.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether it has no voxels.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// How many different colours it has, whatever their kinds.
    pub fn colours(&self) -> usize {
        table(self.palettes().map(Voxel::rgb)).len()
    }

    /// How many different voxels it has.
    pub fn variety(&self) -> usize {
        table(self.palettes()).len()
    }

    /// Every voxel in use, once for each quadrant that has it.
    pub(crate) fn palettes(&self) -> impl Iterator<Item = Voxel> {
        let all = self.quadrants.iter().flat_map(|(_, plane)| plane.palette());
        all.copied().filter(|voxel| voxel.is_solid())
    }

    /// Each voxel with its place, which is from zero to under [`Self::size`], in no set order.
    pub fn voxels(&self) -> impl Iterator<Item = (IVec3, Voxel)> {
        let found = self.quadrants.iter().flat_map(|(at, plane)| solids(*at, plane));
        found.map(|found| self.turned(found))
    }

    fn turned(&self, (at, voxel): (WorldPos, Voxel)) -> (IVec3, Voxel) {
        (self.transform.apply(at.vector()), voxel.transformed(self.transform))
    }

    /// The voxel at a place as in [`Self::voxels`], or air.
    pub fn get(&self, at: IVec3) -> Voxel {
        let at = WorldPos::from(self.transform.undo(at));
        let key = |at: QuadrantPos| (at.region(), at.index());
        let found = self.quadrants.binary_search_by_key(&key(at.quadrant()), |it| key(it.0));
        let voxel = found.ok().map(|index| self.quadrants[index].1.get(at.index()));
        voxel.filter(|it| it.is_solid()).map_or(Voxel::AIR, |it| it.transformed(self.transform))
    }

    /// The same as a building, in whose box no hill or tree may stay when it is placed.
    pub fn clearing_ground(self) -> Self {
        Self { clears_ground: true, ..self }
    }

    /// See [`Self::clearing_ground`].
    pub fn clears_ground(&self) -> bool {
        self.clears_ground
    }

    /// Each sign's text, with its place as in [`Self::voxels`].
    pub fn texts(&self) -> impl Iterator<Item = (IVec3, &str)> {
        self.texts.iter().map(|(at, text)| (self.transform.apply(at.vector()), &**text))
    }

    /// The same with texts for its signs, at the places where those were found.
    pub fn with_texts(self, texts: Vec<(WorldPos, String)>) -> Self {
        Self { texts: texts.into(), ..self }
    }

    /// Makes a quarter turn, clockwise as seen from above: what pointed east points south.
    pub fn rotate(&mut self) {
        self.rotate_about(Axis::Y);
    }

    /// Makes a quarter turn, clockwise as seen from the positive end of an axis.
    pub fn rotate_about(&mut self, axis: Axis) {
        self.turn(match axis {
            Axis::X => Transform::turn([0, 2, 1], IVec3::new(1, 1, -1)),
            Axis::Y => Transform::turn([2, 1, 0], IVec3::new(-1, 1, 1)),
            Axis::Z => Transform::turn([1, 0, 2], IVec3::new(1, -1, 1)),
        });
    }

    /// Reverses the model along an axis.
    pub fn flip(&mut self, axis: Axis) {
        self.turn(Transform::flip(axis));
    }

    fn turn(&mut self, turn: Transform) {
        if let Some(source) = self.source {
            let turned = self.transform.then(turn);
            self.transform = turned.moved(-turned.bounds(source).min().vector());
        }
    }

    /// Its voxels in lots of at most a region's worth, for [`Self::visit_part`].
    pub fn parts(&self) -> Vec<Bounds> {
        let mut parts: Vec<_> = self.quadrants.iter().map(|(at, _)| at.region().bounds()).collect();
        parts.dedup();
        parts
    }

    /// [`Self::voxels`] for one of [`Self::parts`]. Returns how many places it looked at.
    pub fn visit_part(&self, part: Bounds, mut visit: impl FnMut(IVec3, Voxel)) -> usize {
        let region = part.min().region();
        let start = self.quadrants.partition_point(|(at, _)| at.region() < region);
        let rest = &self.quadrants[start..];
        let within = &rest[..rest.partition_point(|(at, _)| at.region() == region)];
        for (at, plane) in within {
            solids(*at, plane).map(|it| self.turned(it)).for_each(|(at, voxel)| visit(at, voxel));
        }
        within.len() * LEN
    }
}

fn solids(at: QuadrantPos, plane: &Plane<Voxel>) -> impl Iterator<Item = (WorldPos, Voxel)> {
    let all = (0..LEN).map(|index| (index, plane.get(index)));
    all.filter(|(_, voxel)| voxel.is_solid()).map(move |(index, voxel)| (at.voxel(index), voxel))
}
