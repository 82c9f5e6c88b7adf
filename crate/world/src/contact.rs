//! What a body or a line of sight meets in a voxel.

use glam::DVec3;

use crate::{Block, Bounds, Cuboid, Material, Shape, Voxel, World, WorldPos, ground};

/// The lowest and the highest corner of a box that is not on the grid.
pub type Span = [DVec3; 2];

/// Bodies stop this far short of a face, so that rounding never puts them inside it.
pub(crate) const SKIN: f64 = 1e-4;

/// Whether two boxes share more than a face.
pub(crate) fn overlap([min, max]: Span, other: Span) -> bool {
    (min + SKIN).cmplt(other[1]).all() && (max - SKIN).cmpgt(other[0]).all()
}

/// The voxels that a box is in.
pub(crate) fn bounds_of([min, max]: Span) -> Bounds {
    Bounds::new(WorldPos::containing(min + SKIN), WorldPos::containing(max - SKIN))
}

/// The liquid at a place. The ground's ponds are plain glass by number, and water all the same.
pub fn liquid(world: &World, at: WorldPos) -> Option<Voxel> {
    Some(world.get(at)).filter(|&voxel| is_liquid(world, at, voxel))
}

fn is_liquid(world: &World, at: WorldPos, voxel: Voxel) -> bool {
    voxel.material().is_some_and(Material::is_liquid) || is_pond(world, at, voxel)
}

/// Whether what is found at a place is the ground's own water. Anywhere else it would be glass.
#[inline]
pub fn is_pond(world: &World, at: WorldPos, voxel: Voxel) -> bool {
    voxel == ground::WATER && world.ground().get(at) == voxel
}

/// The boxes that a voxel would take up at a place. Air and liquids have none.
pub fn outline(world: &World, at: WorldPos, voxel: Voxel) -> Vec<Span> {
    let cuboids = match voxel.block() {
        _ if !voxel.is_solid() || is_liquid(world, at, voxel) => Vec::new(),
        Some(block) => block.outline(block.joins(|side| world.get(at.offset(side.normal())))),
        None => vec![Cuboid::WHOLE],
    };
    cuboids.into_iter().map(|it| it.corners(at)).collect()
}

/// The smallest box around the shape at a place, or else its whole voxel.
pub fn around(world: &World, at: WorldPos) -> Span {
    let spans = outline(world, at, world.get(at)).into_iter();
    spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or(Cuboid::WHOLE.corners(at))
}

/// Whether a body is stopped by a voxel. One who cannot open doors `passes_doors`.
pub(crate) fn stops(voxel: Voxel, passes_doors: bool) -> bool {
    let is_passable = |it: Block| {
        it.shape.is_passable() || passes_doors && matches!(it.shape, Shape::Door | Shape::Gate)
    };
    !voxel.block().is_some_and(is_passable)
}

/// The boxes that stop a body, of those that overlap a box.
pub(crate) fn obstacles(world: &World, span: Span, passes_doors: bool) -> Vec<Span> {
    let mut found = Vec::new();
    for (at, voxel) in bounds_of(span).voxels().map(|at| (at, world.get(at))) {
        if stops(voxel, passes_doors) {
            found.extend(outline(world, at, voxel).into_iter().filter(|&it| overlap(span, it)));
        }
    }
    found
}
