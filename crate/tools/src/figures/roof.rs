//! Roofs of stairs.

use cairn_world::{
    Axis, Block, Bounds, Error, Face, Kind, Material, Pose, Shape, Voxel, WorldPos,
    check_action_size,
};
use glam::IVec3;

use crate::{Job, Pattern};

/// How a roof is built.
#[derive(Clone, Copy, Debug)]
pub struct Roof {
    /// What the ridge of a gable roof runs along. A hip roof slopes on all four sides, and has `None`.
    pub ridge: Option<Axis>,
    /// How far it reaches past the walls.
    pub overhang: u16,
    /// Whether it has a loft. A gable's end walls are there either way.
    pub is_hollow: bool,
}

/// A roof on top of a box. It rises one voxel for each that it goes in, and a ridge of one is slabs.
pub fn roof(walls: Bounds, plan: Roof, pattern: &Pattern) -> Result<Job, Error> {
    let (overhang, eaves) = (i32::from(plan.overhang), walls.validate()?.grow(plan.overhang));
    let slopes: Vec<Face> = Face::LEVEL
        .into_iter()
        .filter(|it| plan.ridge.is_none_or(|ridge| ridge as usize != it.axis()))
        .collect();
    let span = slopes.iter().map(|it| eaves.size()[it.axis()]).min().unwrap_or(1);
    let (first, foot) = (walls.max().y + 1, walls.max().y + 1 - overhang);
    let bounds = Bounds::new(
        WorldPos { y: foot, ..eaves.min() },
        WorldPos { y: foot + (span - 1) / 2, ..eaves.max() },
    );
    check_action_size(bounds.validate()?.volume())?;

    // From the eave whose stairs climb toward a face.
    let inward = move |at: WorldPos, face: Face| {
        let eave = if face.is_positive() { eaves.min() } else { eaves.max() };
        (at.vector() - eave.vector()).dot(face.normal())
    };
    let is_over_walls = move |at: WorldPos| walls.contains(WorldPos { y: walls.max().y, ..at });
    let is_gable_end = move |at: WorldPos| {
        let step = plan.ridge.map_or(IVec3::ZERO, Axis::unit);
        !is_over_walls(at.offset(step)) || !is_over_walls(at.offset(-step))
    };
    let stuff = pattern.clone();
    let job = Job::new(bounds.by_region().collect(), move |_, part, writes| {
        for column in Bounds::new(part.min(), WorldPos { y: part.min().y, ..part.max() }).voxels() {
            let facing =
                slopes.iter().copied().min_by_key(|&it| inward(column, it)).unwrap_or(Face::North);
            let depth = inward(column, facing);
            let is_at = |face: Face| inward(column, face) == depth;
            let is_ridge = slopes.iter().any(|&it| is_at(it) && is_at(it.opposite()));
            let is_filled = is_over_walls(column) && (!plan.is_hollow || is_gable_end(column));
            for y in part.min().y..=part.max().y.min(foot + depth) {
                let at = WorldPos { y, ..column };
                let shape = match y - foot == depth {
                    true if is_ridge => Shape::Slab,
                    true => Shape::Stairs,
                    false if is_filled && y >= first => Shape::Cube,
                    false => continue,
                };
                writes.push((at, cut(stuff.at(at, bounds), shape, facing)));
            }
        }
        part.volume() as usize / 8
    });
    Ok(job.blind().keeping_shapes(pattern.keeps_shapes()))
}

/// Whoever holds a ramp gets a smooth roof.
fn cut(voxel: Voxel, shape: Shape, facing: Face) -> Voxel {
    let block = match (voxel.block(), voxel.kind()) {
        (Some(block), _) => block,
        (None, Some(kind)) if shape != Shape::Cube => {
            let material = match kind {
                Kind::Glass => Material::Glass,
                Kind::Glowing => Material::Lamp,
                _ => Material::Plain,
            };
            Block::new(material, shape).tinted(voxel.rgb())
        }
        _ => return voxel,
    };
    let (shape, pose) = match shape {
        Shape::Stairs if block.shape == Shape::Ramp => (Shape::Ramp, Pose::facing(facing)),
        Shape::Stairs => (shape, Pose::facing(facing)),
        _ => (shape, Pose::default()),
    };
    Block { shape, pose, ..block }.voxel()
}
