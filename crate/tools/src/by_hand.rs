//! What a click does: a block goes down the way that a builder expects, and what takes two voxels
//! comes, goes and opens as one.

use cairn_world::physics::Look;
use cairn_world::ray::Hit;
use cairn_world::{
    Block, Edit, Face, Material, Original, Pose, Shape, Voxel, World, WorldPos, contact,
};
use glam::IVec3;

type Writes = Vec<(WorldPos, Voxel)>;

/// The writes that put a held voxel against what is pointed at. `None` if something is in the way.
pub fn placed(world: &World, held: Voxel, hit: Hit, look: Look) -> Option<Writes> {
    if let Some(grown) = held.block().and_then(|held| piled(world.get(hit.at).block()?, held, hit))
    {
        return Some(vec![(hit.at, grown.voxel())]);
    }
    let yields = |at| {
        let found = world.get(at);
        !found.is_solid()
            || contact::liquid(world, at).is_some()
            || found.shape() == Some(Shape::Plant)
    };
    let is_replaced = yields(hit.at) && world.get(hit.at) != held;
    let at = if is_replaced { hit.at } else { hit.at.offset(hit.normal) };
    // The open half of a slab is also reached by way of the wall beside it.
    let open_side = |it: Block| Hit { normal: it.pose.facing.normal(), ..hit };
    if let Some(grown) =
        world.get(at).block().and_then(|it| piled(it, held.block()?, open_side(it)))
    {
        return Some(vec![(at, grown.voxel())]);
    }
    let mut writes = vec![(at, held)];
    if let Some(held) = held.block() {
        let block = oriented(world, held, at, hit, look);
        writes[0].1 = block.voxel();
        writes
            .extend(other_half(block).map(|(side, half)| (at.offset(side.normal()), half.voxel())));
    }
    writes.iter().all(|&(at, _)| yields(at)).then_some(writes)
}

/// The writes that take away what is at a place.
pub fn broken(world: &World, at: WorldPos) -> Writes {
    whole(world, at).into_iter().map(|(at, _)| (at, Voxel::AIR)).collect()
}

/// The edits that open or shut a door, a gate or a trapdoor. None for anything else. It keeps its
/// origin, so it stays its builder's for blame, undo and revert.
pub fn toggled(world: &World, at: WorldPos) -> Vec<Edit> {
    let Some(block) = world.get(at).block().filter(|it| it.shape.freedom().opens) else {
        return Vec::new();
    };
    let toggle = |(at, voxel): (WorldPos, Voxel)| {
        let half = voxel.block()?;
        let voxel = half.posed(Pose { is_open: !block.pose.is_open, ..half.pose }).voxel();
        Some((at, Original { origin: world.cell(at)?.origin, voxel }))
    };
    let halves = whole(world, at).into_iter().filter_map(toggle).collect();
    cairn_world::Writes::split(halves).into_iter().map(Edit::RestoreWrites).collect()
}

/// A voxel as one holds it, whichever way it stood.
pub fn picked(voxel: Voxel) -> Voxel {
    // A layer's thickness is what it is, and not how it stands.
    voxel.block().filter(|it| it.shape != Shape::Layer).map_or(voxel, |it| {
        let is_upright_slab = it.shape == Shape::Slab && it.pose.facing.axis() != 1;
        let shape = if it.shape == Shape::WallSign { Shape::Sign } else { it.shape };
        let pose = if is_upright_slab { Pose::facing(Face::North) } else { Pose::default() };
        Block { shape, pose, ..it }.voxel()
    })
}

/// The voxel at a place, and its other half if that is there.
fn whole(world: &World, at: WorldPos) -> Writes {
    let voxel = world.get(at);
    let other = voxel.block().and_then(other_half).and_then(|(side, expected)| {
        let at = at.offset(side.normal());
        let found = world.get(at).block()?;
        let part = |it: Block| (it.shape, it.pose.facing, it.pose.is_top, it.pose.step);
        (part(found) == part(expected)).then_some((at, found.voxel()))
    });
    [(at, voxel)].into_iter().chain(other).collect()
}

fn other_half(block: Block) -> Option<(Face, Block)> {
    let pose @ Pose { facing, is_top, step, .. } = block.voxel().block()?.pose;
    let (side, pose) = match block.shape {
        Shape::Door | Shape::TallPlant => {
            (if is_top { Face::Down } else { Face::Up }, Pose { is_top: !is_top, ..pose })
        }
        Shape::Bed => {
            (if step == 0 { facing } else { facing.opposite() }, Pose { step: 1 - step, ..pose })
        }
        _ => return None,
    };
    Some((side, block.posed(pose)))
}

/// A slab or a layer on one of its kind fills that one's voxel further.
fn piled(found: Block, held: Block, hit: Hit) -> Option<Block> {
    let is_alike = found.posed(held.pose) == held && hit.normal == found.pose.facing.normal();
    match found.shape {
        Shape::Slab if is_alike => Some(Block { shape: Shape::DoubleSlab, ..found }),
        Shape::Layer if is_alike && found.pose.step < 7 => {
            Some(found.posed(Pose { step: found.pose.step + 1, ..found.pose }))
        }
        _ => None,
    }
}

fn oriented(world: &World, held: Block, at: WorldPos, hit: Hit, look: Look) -> Block {
    let ahead = Face::toward(look.ahead());
    let out =
        if hit.normal == IVec3::ZERO { Face::Up } else { Face::toward(hit.normal.as_dvec3()) };
    let is_on_wall = out.axis() != 1;
    let is_top = out == Face::Down || is_on_wall && hit.point.y >= 8;
    let from_wall = if is_on_wall { out } else { ahead.opposite() };
    let has_grain = matches!(held.material, Material::Log | Material::Timber | Material::Thatch);
    let pose = match held.shape {
        Shape::Cube if !has_grain => held.pose,
        Shape::Layer => held.pose,
        Shape::Cube | Shape::Post | Shape::Rod | Shape::Torch | Shape::Sheet => Pose::facing(out),
        Shape::Slab if held.pose.facing.axis() != 1 => Pose::facing(from_wall),
        Shape::Slab => Pose::facing(if is_top { Face::Down } else { Face::Up }),
        Shape::Stairs | Shape::Ramp => Pose { is_top, ..Pose::facing(ahead) },
        Shape::Trapdoor => Pose { is_top, ..Pose::facing(from_wall) },
        Shape::Gate | Shape::Bed => Pose::facing(ahead),
        Shape::Door => {
            Pose { is_right: is_hinged_right(world, at, ahead, hit), ..Pose::facing(ahead) }
        }
        Shape::Lantern => Pose { is_top: out == Face::Down, ..Pose::default() },
        Shape::Button => Pose {
            is_top: out == Face::Down,
            step: u8::from(!is_on_wall),
            ..Pose::facing(from_wall)
        },
        Shape::Sign | Shape::WallSign if is_on_wall => {
            return Block { shape: Shape::WallSign, pose: Pose::facing(out), ..held };
        }
        Shape::Sign | Shape::WallSign => {
            // In sixteenths of a turn clockwise from north, toward whoever places it.
            let turn = (8 - (look.yaw * 8.0 / std::f32::consts::PI).round() as i32) as usize % 16;
            let pose = Pose { step: turn as u8 % 4, ..Pose::facing(Face::LEVEL[turn / 4]) };
            return Block { shape: Shape::Sign, pose, ..held };
        }
        Shape::Ladder => Pose::facing(from_wall),
        _ => Pose::facing(ahead.opposite()),
    };
    held.posed(pose)
}

/// Beside another door it makes a pair. Else the hinge is on the side that was clicked.
fn is_hinged_right(world: &World, at: WorldPos, ahead: Face, hit: Hit) -> bool {
    let is_door = |side: Face| world.get(at.offset(side.normal())).shape() == Some(Shape::Door);
    let clicked = (hit.at.vector() - at.vector()) * 16 + hit.point - 8;
    is_door(ahead.left()) || !is_door(ahead.right()) && clicked.dot(ahead.right().normal()) > 0
}
