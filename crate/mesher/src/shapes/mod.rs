//! The faces of blocks that do not fill their voxels.

mod carpenter;
mod models;
mod plants;

use cairn_world::{
    Block, Face, Joins, Kind, PaddedRegion, RegionPos, Shape, Voxel, World, WorldPos,
};
use glam::IVec3;

use self::carpenter::Carpenter;
use crate::pattern::Finish;

/// One flat piece of a block's surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facet {
    /// Its voxel, within the region.
    pub at: [u8; 3],
    /// In sixteenths from that voxel's lowest corner, and anticlockwise as seen from outside. A
    /// triangle has two alike.
    pub corners: [[u8; 3]; 4],
    /// The way that it looks, roughly: each is -1, 0 or 1.
    pub normal: [i8; 3],
    /// The face that it is nearest to, whose [plane](Face::plane) its pattern is laid out in.
    pub face: Face,
    /// Whether it looks exactly that way.
    pub is_square: bool,
    /// Whether it looks out of a side that its block covers, and so is lit from beyond that.
    pub is_outer: bool,
    /// What it looks like.
    pub finish: Finish,
}

impl Facet {
    /// Whether it lies in the side of its voxel, where a neighbour may cover it.
    pub fn is_on_side(&self) -> bool {
        let side = if self.face.is_positive() { 16 } else { 0 };
        self.is_square && self.corners[0][self.face.axis()] == side
    }
}

/// The facets of any one voxel on its own, for a picture of it.
pub fn facets_of(voxel: Voxel, joins: Joins) -> Vec<Facet> {
    let mut facets = Vec::new();
    let mut carpenter = Carpenter::new(voxel, [0; 3], &mut facets);
    match voxel.block() {
        Some(block) => models::make(&mut carpenter, block, joins, 0),
        None => carpenter.cube(),
    }
    carpenter.finish();
    facets
}

/// With whether they were too many, and so are those of cubes.
pub(crate) fn facets(
    region: &PaddedRegion,
    world: &World,
    at: RegionPos,
    facets_max: usize,
) -> (Vec<Facet>, bool) {
    let origin = at.bounds().min();
    let get = |place: IVec3| region.get(place).unwrap_or_else(|| world.get(origin.offset(place)));
    let blocks = || region.shaped().filter_map(|(place, voxel)| Some((place, voxel.block()?)));
    let mut facets = Vec::new();
    let do_all_fit = blocks().all(|(place, block)| {
        let beside = |side: Face| get(place + side.normal());
        let (joins, seed) = (block.joins(beside), seed(origin.offset(place)));
        let is_hidden = |side| hides(beside(side), block.voxel(), side);
        add(&mut facets, place, block, &is_hidden, &|it| models::make(it, block, joins, seed));
        facets.len() <= facets_max
    });
    if !do_all_fit {
        facets.clear();
        for (place, block) in blocks().filter(|(_, block)| !block.shape.is_passable()) {
            let is_hidden = |side: Face| get(place + side.normal()).is_solid();
            add(&mut facets, place, block, &is_hidden, &|it| it.cube());
        }
    }
    (facets, !do_all_fit)
}

/// Adds the facets that `make` gives a block, less those in its hidden sides.
fn add(
    facets: &mut Vec<Facet>,
    place: IVec3,
    block: Block,
    is_hidden: &dyn Fn(Face) -> bool,
    make: &dyn Fn(&mut Carpenter),
) {
    let start = facets.len();
    let mut carpenter = Carpenter::new(block.voxel(), place.to_array().map(|it| it as u8), facets);
    make(&mut carpenter);
    carpenter.finish();
    let hidden: u8 = Face::ALL.into_iter().filter(|&side| is_hidden(side)).map(Face::bit).sum();
    facets.extract_if(start.., |it| it.is_on_side() && hidden & it.face.bit() != 0).count();
}

/// Whether the neighbour on a side hides all that a voxel has there.
fn hides(neighbour: Voxel, voxel: Voxel, side: Face) -> bool {
    if neighbour.is_whole() || !neighbour.is_solid() {
        return neighbour.is_opaque();
    }
    let is_glass = |it: Voxel| it.kind() == Some(Kind::Glass);
    let Some(block) = neighbour.block().filter(|_| is_glass(voxel) || !is_glass(neighbour)) else {
        return false;
    };
    let is_alike = voxel.block().is_some_and(|it| (it.shape, it.pose) == (block.shape, block.pose));
    match block.shape {
        Shape::Slab if is_alike && side.axis() != block.pose.facing.axis() => true,
        Shape::Carpet | Shape::Layer if is_alike && side.axis() != 1 => true,
        Shape::Pane => is_alike && is_glass(voxel),
        Shape::Stairs if side.axis() != 1 => false,
        Shape::Slab | Shape::Stairs => block.covered_sides() & side.opposite().bit() != 0,
        _ => false,
    }
}

/// So that no two plants in a meadow stand alike.
fn seed(at: WorldPos) -> u32 {
    let mixed = at.vector().wrapping_mul(IVec3::new(73_856_093, 19_349_663, 83_492_791));
    (mixed.x ^ mixed.y ^ mixed.z) as u32
}
