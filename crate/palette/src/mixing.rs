//! Changes one of a voxel's material, shape and colour.

use cairn_tools::by_hand::picked;
use cairn_world::{Block, Face, Kind, Material, Pose, Shape, Voxel};

/// A shape as it is held. A slab can be held in two ways.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub shape: Shape,
    is_upright: bool,
}

impl Cut {
    /// Without the shapes that placing makes of others.
    pub fn all() -> impl Iterator<Item = Self> {
        let is_held = |it: &Shape| !matches!(it, Shape::DoubleSlab | Shape::WallSign);
        Shape::ALL.into_iter().filter(is_held).flat_map(|shape| {
            let ways = [false, true].map(|is_upright| Self { shape, is_upright });
            ways.into_iter().take(if shape == Shape::Slab { 2 } else { 1 })
        })
    }

    pub fn name(self) -> String {
        words(if self.is_upright { "upright slab" } else { self.shape.name() })
    }

    /// In the material and the colour of another block.
    pub fn of(self, stuff: Block) -> Voxel {
        let pose = if self.is_upright { Pose::facing(Face::North) } else { Pose::default() };
        Block { shape: self.shape, pose, ..stuff }.voxel()
    }
}

pub(crate) fn words(name: &str) -> String {
    name.replace('_', " ")
}

pub(crate) fn is_upright(block: Block) -> bool {
    block.shape == Shape::Slab && block.pose.facing.axis() != 1
}

/// A plain voxel has no material, and so takes the one that looks most like it.
fn as_block(voxel: Voxel) -> Block {
    picked(voxel).block().unwrap_or_else(|| {
        let material = match voxel.kind() {
            Some(Kind::Glass) => Material::Glass,
            Some(Kind::Glowing) => Material::Lamp,
            _ => Material::Plain,
        };
        Block::new(material, Shape::Cube).tinted(voxel.rgb())
    })
}

/// The same in the colour `0xRRGGBB`.
pub fn tinted(voxel: Voxel, rgb: u32) -> Voxel {
    match voxel.block() {
        Some(block) => block.tinted(rgb).voxel(),
        None => Voxel::new(voxel.kind().unwrap_or(Kind::Matte), rgb),
    }
}

/// Its shape in every material, each in that material's usual colour.
pub fn in_each_material(voxel: Voxel) -> Vec<Voxel> {
    let block = as_block(voxel);
    let made_of = |material: Material| Block { material, rgb: material.usual_rgb(), ..block };
    Material::ALL.into_iter().map(|it| made_of(it).voxel()).collect()
}

/// Its material and colour in every shape.
pub fn in_each_shape(voxel: Voxel) -> Vec<Voxel> {
    let shaped = |cut: Cut| match cut.shape {
        Shape::Cube if voxel.block().is_none() => voxel,
        _ => cut.of(as_block(voxel)),
    };
    Cut::all().map(shaped).collect()
}
