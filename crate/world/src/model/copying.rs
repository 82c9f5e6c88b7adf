//! Copies a box of a world, a region at a time.

use super::Model;
use crate::edit::check_action_size;
use crate::plane::Plane;
use crate::{Block, Bounds, Error, Material, QuadrantPos, Shape, Voxel, World, contact, ground};

/// Makes a [`Model`] of all that a player finds in a box, ground included. Each slice reads the
/// world as it is by then.
#[derive(Debug)]
pub struct Copying {
    parts: Vec<Bounds>,
    total: usize,
    quadrants: Vec<(QuadrantPos, Plane<Voxel>)>,
}

impl Copying {
    /// Refuses a box that is larger than an action.
    pub fn new(bounds: Bounds) -> Result<Self, Error> {
        check_action_size(bounds.validate()?.volume())?;
        let parts: Vec<Bounds> = bounds.by_region().collect();
        Ok(Self { total: parts.len(), parts, quadrants: Vec::new() })
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        1.0 - self.parts.len() as f32 / self.total as f32
    }

    /// Does a little of it. The last call gives the copy.
    pub fn work(&mut self, world: &World) -> Option<Model> {
        let Some(part) = self.parts.pop() else {
            return Some(Model::new(std::mem::take(&mut self.quadrants)));
        };
        let mut voxels = Vec::new();
        world.read(part, &mut voxels);
        // Away from its pond, the ground's water would be glass.
        if voxels.contains(&ground::WATER) {
            let water = Block::new(Material::Water, Shape::Cube).voxel();
            for (at, voxel) in part.voxels().zip(&mut voxels) {
                if *voxel == ground::WATER && contact::liquid(world, at).is_some() {
                    *voxel = water;
                }
            }
        }
        for at in part.quadrants() {
            let places = at.bounds().intersect(part).into_iter().flat_map(Bounds::voxels);
            let mut plane = Plane::uniform(Voxel::AIR);
            plane.set_each(places.map(|at| (at.index(), voxels[part.index_of(at)])));
            plane.compact();
            self.quadrants.push((at, plane));
        }
        None
    }
}
