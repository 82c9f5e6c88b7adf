//! What one place in the world holds.

use serde::{Deserialize, Serialize};

use crate::block::{FORM_END, FORM_FIRST, FORM_WHOLE_END};
use crate::{Block, Error, Material, Shape, Transform};

/// How a voxel takes light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// Opaque, lit by sun and sky.
    Matte = 1,
    /// Solid, but seen through.
    Glass = 2,
    /// Opaque, and bright in any light.
    Glowing = 3,
}

/// Air, a *plain* kind and colour as `0xKKRRGGBB`, or a [`Block`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Voxel(u32);

impl Voxel {
    /// Nothing. Written by a player, it is an edit like any other, and digs into the ground.
    pub const AIR: Self = Self(0);
    /// Writing this gives a place back to the ground. Reads never return it.
    pub const GROUND: Self = Self(0xff00_0000);

    /// A plain voxel of the colour `0xRRGGBB`.
    pub const fn new(kind: Kind, rgb: u32) -> Self {
        Self((kind as u32) << 24 | rgb & 0xff_ffff)
    }

    /// [`Block::voxel`] for an upright cube, as a constant.
    pub(crate) const fn cube(material: Material, rgb: u32) -> Self {
        Self::of_form(FORM_FIRST, material, rgb)
    }

    pub(crate) const fn of_form(form: u8, material: Material, rgb: u32) -> Self {
        let colour = rgb >> 6 & 0x3_f000 | rgb >> 4 & 0xfc0 | rgb >> 2 & 0x3f;
        Self((form as u32) << 24 | (material as u32) << 18 | colour)
    }

    /// The top byte.
    #[inline]
    pub(crate) const fn form(self) -> u8 {
        (self.0 >> 24) as u8
    }

    /// The kind, which for a block is its material's. `None` for [`Self::AIR`] and [`Self::GROUND`].
    #[inline]
    pub const fn kind(self) -> Option<Kind> {
        match self.form() {
            1 => Some(Kind::Matte),
            2 => Some(Kind::Glass),
            3 => Some(Kind::Glowing),
            _ => match self.material() {
                Some(material) => Some(material.kind()),
                None => None,
            },
        }
    }

    /// The colour as `0xRRGGBB`.
    pub const fn rgb(self) -> u32 {
        if !self.is_block() {
            return self.0 & 0xff_ffff;
        }
        let upper = self.0 << 6 & 0xfc_0000 | self.0 << 4 & 0xfc00 | self.0 << 2 & 0xfc;
        upper | upper >> 6 & 0x03_0303
    }

    /// The voxel as a number: `0xKKRRGGBB` for a plain one.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The block that it is, unless it is a plain colour or nothing.
    pub fn block(self) -> Option<Block> {
        Block::of(self)
    }

    /// A block's material.
    pub const fn material(self) -> Option<Material> {
        const ALL: &[Material] = &Material::ALL;
        let number = (self.0 >> 18 & 0x3f) as usize;
        if self.is_block() && number < ALL.len() { Some(ALL[number]) } else { None }
    }

    /// A block's shape.
    pub fn shape(self) -> Option<Shape> {
        self.block().map(|block| block.shape)
    }

    /// Whether it bears a text. That goes with the write, so two equal signs can still differ.
    pub fn is_sign(self) -> bool {
        !self.is_whole() && self.shape().is_some_and(Shape::is_sign)
    }

    /// The plain voxel that looks most like it, for a format that has no blocks.
    pub const fn plain(self) -> Self {
        match self.kind() {
            Some(kind) => Self::new(kind, self.rgb()),
            None => self,
        }
    }

    /// Whether it is something: any voxel but [`Self::AIR`] and [`Self::GROUND`].
    #[inline]
    pub const fn is_solid(self) -> bool {
        !matches!(self.form(), 0 | 0xff)
    }

    /// Whether it is something that fills its place.
    #[inline]
    pub const fn is_whole(self) -> bool {
        matches!(self.form(), 1..FORM_WHOLE_END)
    }

    /// Whether it hides what is behind it.
    pub const fn is_opaque(self) -> bool {
        self.is_whole() && !matches!(self.kind(), Some(Kind::Glass))
    }

    /// The sides of its place that it covers whole, as [bits](crate::Face::bit).
    pub fn covered_sides(self) -> u8 {
        if self.is_whole() { 0x3f } else { self.block().map_or(0, Block::covered_sides) }
    }

    /// The colour in which it lights its surroundings, if it does.
    pub fn glow(self) -> Option<u32> {
        let has_flame = || matches!(self.shape(), Some(Shape::Torch | Shape::Lantern));
        (self.kind() == Some(Kind::Glowing) || !self.is_whole() && has_flame()).then(|| self.rgb())
    }

    /// As it stands once what it is part of has been turned or mirrored.
    #[inline]
    pub fn transformed(self, transform: Transform) -> Self {
        if !self.is_block() {
            return self;
        }
        self.block().map_or(self, |block| block.transformed(transform).voxel())
    }

    #[inline]
    pub(crate) const fn is_block(self) -> bool {
        matches!(self.form(), FORM_FIRST..FORM_END)
    }
}

impl TryFrom<u32> for Voxel {
    type Error = Error;

    #[inline]
    fn try_from(bits: u32) -> Result<Self, Error> {
        let voxel = Self(bits);
        if voxel.kind().is_some() || voxel == Self::AIR || voxel == Self::GROUND {
            Ok(voxel)
        } else {
            Err(Error::UnknownKind(bits))
        }
    }
}

impl From<Block> for Voxel {
    fn from(block: Block) -> Self {
        block.voxel()
    }
}

impl From<Voxel> for u32 {
    fn from(voxel: Voxel) -> Self {
        voxel.0
    }
}

impl std::fmt::Debug for Voxel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Voxel({:#010x})", self.0)
    }
}
