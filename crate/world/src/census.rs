//! Measures what is built, without holding all of it.

use std::collections::BTreeSet;

use crate::{Bounds, Model, World};

/// What some voxels come to.
#[derive(Clone, Debug, Default)]
pub struct Census {
    /// How many there are.
    pub voxels: u64,
    /// The smallest box around them.
    pub bounds: Option<Bounds>,
    /// As `0xRRGGBB`, whatever their kinds.
    pub colours: BTreeSet<u32>,
}

impl Census {
    /// Of all that players have built, a region at a time.
    pub fn of_world(world: &World) -> Self {
        let mut census = Self::default();
        world.regions().for_each(|at| census.add(&Model::built(world, Some(at.bounds()))));
        census
    }

    /// Of a model, where it was found.
    pub fn of_model(model: &Model) -> Self {
        let mut census = Self::default();
        census.add(model);
        census
    }

    fn add(&mut self, model: &Model) {
        self.voxels += model.len();
        self.bounds = self.bounds.into_iter().chain(model.source()).reduce(Bounds::union);
        self.colours.extend(model.palettes().map(|voxel| voxel.rgb()));
    }
}
