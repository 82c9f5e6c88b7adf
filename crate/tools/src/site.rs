//! A world as a tool sees it: as it is, or in the mirror.
//!
//! A tool that is run on the world's image, and whose writes are then reflected, does on the other
//! side what it would have done had it been used there. So no tool knows of the mirror.

use cairn_world::{Block, Bounds, Material, Shape, Transform, Voxel, World, WorldPos, contact};

use crate::turner::Turner;

#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    world: &'a World,
    mirror: Option<Transform>,
}

/// The voxels of a box.
pub(crate) struct Grid {
    bounds: Bounds,
    voxels: Vec<Voxel>,
}

impl Grid {
    /// Air outside the box.
    pub fn get(&self, at: WorldPos) -> Voxel {
        if self.bounds.contains(at) { self.voxels[self.bounds.index_of(at)] } else { Voxel::AIR }
    }

    /// In the order of [`Bounds::voxels`].
    pub fn voxels(&self) -> &[Voxel] {
        &self.voxels
    }
}

impl<'a> Site<'a> {
    pub fn new(world: &'a World, mirror: Option<Transform>) -> Self {
        Self { world, mirror }
    }

    pub fn is_mirrored(self) -> bool {
        self.mirror.is_some()
    }

    /// For what is never mirrored.
    pub fn world(self) -> &'a World {
        self.world
    }

    /// What a player finds.
    pub fn read(self, bounds: Bounds) -> Grid {
        self.see(bounds, |bounds, voxels| self.world.read(bounds, voxels))
    }

    /// The same, with ponds as the water that they would be if they were written.
    pub fn read_to_copy(self, bounds: Bounds) -> Grid {
        let water = Block::new(Material::Water, Shape::Cube).voxel();
        self.see(bounds, |bounds, voxels| {
            self.world.read(bounds, voxels);
            for (at, voxel) in bounds.voxels().zip(voxels) {
                if contact::is_pond(self.world, at, *voxel) {
                    *voxel = water;
                }
            }
        })
    }

    /// What players have written, and [`Voxel::GROUND`] elsewhere.
    pub fn written(self, bounds: Bounds) -> Grid {
        self.see(bounds, |bounds, voxels| {
            voxels.resize(bounds.volume() as usize, Voxel::GROUND);
            for (at, quadrant) in self.world.quadrants_within(bounds) {
                for at in at.bounds().intersect(bounds).into_iter().flat_map(Bounds::voxels) {
                    voxels[bounds.index_of(at)] = quadrant.voxels.get(at.index());
                }
            }
        })
    }

    /// The ground as it was at first, without the trees and rocks that stand on it.
    pub fn bare_ground(self, bounds: Bounds) -> Grid {
        self.see(bounds, |bounds, voxels| {
            let (ground, min, max) = (self.world.ground(), bounds.min(), bounds.max());
            voxels.resize(bounds.volume() as usize, Voxel::AIR);
            if ground.is_air_from(min.y) {
                return;
            }
            ground.read(bounds, voxels);
            let survey = ground.survey();
            for foot in Bounds::new(min, WorldPos { y: min.y, ..max }).voxels() {
                let top = survey.top(foot.x, foot.z).map_or(min.y, |top| top.y + 1);
                for y in top.max(min.y)..=max.y {
                    voxels[bounds.index_of(WorldPos { y, ..foot })] = Voxel::AIR;
                }
            }
        })
    }

    fn see(self, bounds: Bounds, read: impl FnOnce(Bounds, &mut Vec<Voxel>)) -> Grid {
        let (real, mut voxels) = (self.mirror.map_or(bounds, |it| it.bounds(bounds)), Vec::new());
        read(real, &mut voxels);
        if let Some(mirror) = self.mirror {
            let mut turner = Turner::new(mirror);
            let image = |at| turner.turn(voxels[real.index_of(mirror.place(at))]);
            voxels = bounds.voxels().map(image).collect();
        }
        Grid { bounds, voxels }
    }
}
