//! Blocks: voxels that have a material and a shape, as well as a colour.
//!
//! A block is still one [`Voxel`]. Its top byte, the *form*, counts through every pose of every
//! shape. Six bits of material and six for each channel of the colour follow. How it joins its
//! neighbours is not stored, but [worked out](Joins) when it is drawn or met, so edits commute.

mod cuboid;
mod joins;
mod material;
mod outline;
mod shape;

pub use self::cuboid::Cuboid;
pub use self::joins::{Corner, Joins};
pub use self::material::Material;
pub use self::shape::{Freedom, Pose, Shape};
use crate::{Face, Transform, Voxel};

/// Those below are air and the plain kinds.
pub(crate) const FORM_FIRST: u8 = 4;
/// The first form of each shape, and then the first that is free.
const FORMS: [u8; Shape::ALL.len() + 1] = {
    let (mut forms, mut index) = ([FORM_FIRST; Shape::ALL.len() + 1], 0);
    while index < Shape::ALL.len() {
        forms[index + 1] = forms[index] + Shape::ALL[index].freedom().count();
        index += 1;
    }
    forms
};
pub(crate) const FORM_END: u8 = FORMS[Shape::ALL.len()];
/// The forms below this fill their voxels.
pub(crate) const FORM_WHOLE_END: u8 = FORMS[Shape::Slab as usize];

/// A material, in a shape, in a colour.
///
/// ```
/// use cairn_world::{Block, Face, Material, Pose, Shape};
///
/// let stairs = Block::new(Material::Brick, Shape::Stairs).posed(Pose::facing(Face::East));
/// assert_eq!(stairs.voxel().block().unwrap().pose.facing, Face::East);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// What it is made of.
    pub material: Material,
    /// Its form.
    pub shape: Shape,
    /// How it stands.
    pub pose: Pose,
    /// `0xRRGGBB`. A voxel keeps the upper six bits of each channel.
    pub rgb: u32,
}

impl Block {
    /// In the material's usual colour, and the shape's default pose.
    pub const fn new(material: Material, shape: Shape) -> Self {
        let pose = Pose::facing(shape.freedom().facings[0]);
        Self { material, shape, pose, rgb: material.usual_rgb() }
    }

    /// The same in another pose.
    pub const fn posed(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// The same in another colour.
    pub const fn tinted(self, rgb: u32) -> Self {
        Self { rgb, ..self }
    }

    /// As a world holds it: in the nearest pose that the shape has, and the nearest colour.
    pub fn voxel(self) -> Voxel {
        let form = FORMS[self.shape as usize] + self.shape.freedom().number(self.pose);
        Voxel::of_form(form, self.material, self.rgb)
    }

    pub(crate) fn of(voxel: Voxel) -> Option<Self> {
        let (form, material) = (voxel.form(), voxel.material()?);
        let index = FORMS.partition_point(|&first| first <= form) - 1;
        let shape = Shape::ALL[index];
        let pose = shape.freedom().pose(form - FORMS[index]);
        Some(Self { material, shape, pose, rgb: voxel.rgb() })
    }

    /// As it stands once what it is part of has been turned or mirrored.
    pub fn transformed(self, transform: Transform) -> Self {
        let is_mirrored = transform.is_mirrored();
        let mut pose = Pose { facing: transform.face(self.pose.facing), ..self.pose };
        let is_on_wall = self.shape == Shape::Button && pose.step == 0;
        let is_single = self.shape == Shape::Chest && pose.step == 0;
        pose.is_top ^= transform.face(Face::Up) == Face::Down && !is_on_wall;
        pose.is_right ^= is_mirrored && !is_single;
        // Tipped forward or back, stairs stand on what was their back.
        if matches!(self.shape, Shape::Stairs | Shape::Ramp) && pose.facing.axis() == 1 {
            let base = transform.face(if self.pose.is_top { Face::Up } else { Face::Down });
            (pose.facing, pose.is_top) = (base, pose.facing == Face::Up);
        }
        if self.shape == Shape::Sign && is_mirrored && pose.step > 0 {
            (pose.facing, pose.step) = (pose.facing.left(), 4 - pose.step);
        }
        self.posed(pose)
    }

    /// The sides of its voxel that it covers whole, as [bits](Face::bit).
    pub fn covered_sides(self) -> u8 {
        let Pose { facing, is_top, is_open, is_right, .. } = self.pose;
        let base = if is_top { Face::Up } else { Face::Down };
        match self.shape {
            shape if shape.is_whole() => 0x3f,
            Shape::Stairs | Shape::Ramp => base.bit() | facing.bit(),
            Shape::Door if is_open => if is_right { facing.right() } else { facing.left() }.bit(),
            Shape::Trapdoor if !is_open => base.bit(),
            Shape::Slab | Shape::Door | Shape::Trapdoor | Shape::Carpet | Shape::Layer => {
                facing.opposite().bit()
            }
            _ => 0,
        }
    }
}
