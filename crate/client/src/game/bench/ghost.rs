//! What some edits would change, as surfaces to draw over the world.

use cairn_mesher::{Mesher, Surface};
use cairn_world::{Edit, Ground, RegionPos, Stamp, Voxel, World, WriterId};

use crate::scene::REMOVAL;

/// Past this many places, writes are shown without asking whether they change anything.
const COMPARED_MAX: u64 = 400_000;
/// Past any of these there is no ghost, and only its outline shows.
const COST_MAX: usize = 3_000_000;
const REGIONS_MAX: usize = 1000;
const BYTES_MAX: usize = 24 << 20;

const STAMP: Stamp = Stamp::new(1, WriterId(0));

pub(super) type Surfaces = Vec<(RegionPos, Surface)>;

/// [`add`](Self::add) the edits, and [`work`](Self::work) until there is none left.
pub(super) struct Ghost {
    world: World,
    /// With whether each is to be compared with the world.
    waiting: Vec<(Edit, bool)>,
    compared: u64,
    cost: usize,
    /// Once meshing has begun: the regions that are left.
    regions: Option<Vec<RegionPos>>,
    mesher: Mesher,
    surfaces: Surfaces,
    bytes: usize,
}

fn marked(voxel: Voxel) -> Voxel {
    if voxel.is_solid() { voxel } else { REMOVAL }
}

impl Ghost {
    pub fn new() -> Self {
        let (waiting, compared, cost, regions, mesher, surfaces, bytes) = Default::default();
        Self {
            world: World::new(Ground::VOID),
            waiting,
            compared,
            cost,
            regions,
            mesher,
            surfaces,
            bytes,
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.cost > COST_MAX || self.world.regions().len() > REGIONS_MAX || self.bytes > BYTES_MAX
    }

    pub fn add(&mut self, edit: Edit) {
        let is_compared = self.compared + edit.places() <= COMPARED_MAX;
        self.compared += if is_compared { edit.places() } else { 0 };
        self.cost += edit.cost();
        match edit {
            Edit::Fill(bounds, voxel) => {
                self.waiting
                    .extend(bounds.by_region().map(|it| (Edit::Fill(it, voxel), is_compared)));
            }
            _ => self.waiting.push((edit, is_compared)),
        }
    }

    /// Takes in a slice of what was added. Returns whether there was any.
    pub fn take_in(&mut self, real: &World) -> bool {
        let Some((edit, is_compared)) = self.waiting.pop().filter(|_| !self.is_too_large()) else {
            return false;
        };
        if let (Edit::Fill(bounds, voxel), false) = (&edit, is_compared) {
            self.world.apply(STAMP, &Edit::Fill(*bounds, marked(*voxel)));
            return true;
        }
        let mut writes = Vec::new();
        edit.visit(STAMP, |quadrant, part| {
            for (at, cell) in part.cells().map(|(index, cell)| (quadrant.voxel(index), cell)) {
                let voxel = real.shown_as(at, cell.voxel);
                writes
                    .extend((!is_compared || voxel != real.get(at)).then_some((at, marked(voxel))));
            }
        });
        Edit::writes(writes).iter().flatten().for_each(|edit| _ = self.world.apply(STAMP, edit));
        true
    }

    /// Once all has been added: does a slice of the rest, and at the end gives the surfaces.
    pub fn work(&mut self, real: &World) -> Option<Surfaces> {
        if self.take_in(real) {
            return None;
        }
        if self.is_too_large() {
            return Some(Surfaces::new());
        }
        let regions = self.regions.get_or_insert_with(|| self.world.regions().collect());
        let Some(region) = regions.pop() else { return Some(std::mem::take(&mut self.surfaces)) };
        let surface = Surface::new(&self.mesher.mesh(&self.world, region), None);
        self.bytes += surface.vertices.len();
        self.surfaces.extend((!surface.is_empty()).then_some((region, surface)));
        None
    }
}
