//! Gathers voxels, in any order, into a model.

use std::collections::BTreeMap;

use super::Model;
use crate::plane::Plane;
use crate::{QuadrantPos, Voxel, WorldPos};

/// A [`Model`] that is being gathered.
#[derive(Default)]
pub struct ModelBuilder {
    quadrants: Vec<(QuadrantPos, Plane<Voxel>)>,
    slots: BTreeMap<QuadrantPos, usize>,
    /// Neighbours mostly come together, which spares the search.
    last_slot: usize,
}

impl ModelBuilder {
    /// Of several voxels at one place, the last counts.
    pub fn set(&mut self, at: WorldPos, voxel: Voxel) {
        let quadrant = at.quadrant();
        if self.quadrants.get(self.last_slot).is_none_or(|(last, _)| *last != quadrant) {
            self.last_slot = *self.slots.entry(quadrant).or_insert_with(|| {
                self.quadrants.push((quadrant, Plane::uniform(Voxel::AIR)));
                self.quadrants.len() - 1
            });
        }
        self.quadrants[self.last_slot].1.set(at.index(), voxel);
    }

    /// How many quadrants the voxels touch. Its memory follows that.
    pub fn quadrant_count(&self) -> usize {
        self.quadrants.len()
    }

    /// The model.
    pub fn finish(self) -> Model {
        Model::new(self.quadrants)
    }
}
