//! What one place in the world holds.

use serde::{Deserialize, Serialize};

use crate::Error;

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

/// Air, or a kind and a colour as `0xKKRRGGBB`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Voxel(u32);

impl Voxel {
    /// Nothing. Written by a player, it is an edit like any other, and digs into the ground.
    pub const AIR: Self = Self(0);
    /// Writing this gives a place back to the ground. Reads never return it.
    pub const GROUND: Self = Self(0xff00_0000);

    /// A voxel of the colour `0xRRGGBB`.
    pub const fn new(kind: Kind, rgb: u32) -> Self {
        Self((kind as u32) << 24 | rgb & 0xff_ffff)
    }

    /// The kind, or `None` for [`Self::AIR`] and [`Self::GROUND`].
    pub const fn kind(self) -> Option<Kind> {
        match self.0 >> 24 {
            1 => Some(Kind::Matte),
            2 => Some(Kind::Glass),
            3 => Some(Kind::Glowing),
            _ => None,
        }
    }

    /// The colour as `0xRRGGBB`.
    pub const fn rgb(self) -> u32 {
        self.0 & 0xff_ffff
    }

    /// The voxel as `0xKKRRGGBB`.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether it stops players and can be pointed at.
    pub const fn is_solid(self) -> bool {
        self.kind().is_some()
    }

    /// Whether it hides what is behind it.
    pub const fn is_opaque(self) -> bool {
        matches!(self.kind(), Some(Kind::Matte | Kind::Glowing))
    }
}

impl TryFrom<u32> for Voxel {
    type Error = Error;

    fn try_from(bits: u32) -> Result<Self, Error> {
        let voxel = Self(bits);
        if voxel.is_solid() || voxel == Self::AIR || voxel == Self::GROUND {
            Ok(voxel)
        } else {
            Err(Error::UnknownKind(bits))
        }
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
