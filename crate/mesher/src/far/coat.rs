//! What a box of many voxels looks like from afar.

use std::sync::LazyLock;

use cairn_world::{Face, Kind, Voxel};
use glam::IVec4;

use crate::pattern::{self, Finish, Texel, Tile};

/// Red, green and blue, and then how it takes light: from 0 for glass to 255 for a lamp.
pub type Paint = [u8; 4];
const MATTE: u8 = 128;

/// The mean of each pattern, which is what mipmaps fade it to.
static MEANS: LazyLock<Vec<Texel>> = LazyLock::new(|| {
    let mean = |tile: Tile| {
        let mut mix = Mix::EMPTY;
        // An odd stride meets every row and column alike.
        for at in (0..pattern::SIDE.pow(2)).step_by(7) {
            mix.add(tile.texel(at, at / pattern::SIDE), 1);
        }
        mix.mean()
    };
    Tile::all().map(mean).collect()
});

/// The colours of a box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coat {
    pub top: Paint,
    pub side: Paint,
    /// The light of the lamps in it.
    pub lamp: [u8; 3],
}

impl Coat {
    pub fn of(voxel: Voxel) -> Self {
        let [top, side] = [Face::Up, Face::South].map(|face| {
            let Finish { tile, rgb, kind, .. } = Finish::of(voxel, face);
            let texel = tile.map_or([0, 0, 0, 128], |tile| MEANS[usize::from(tile.number())]);
            let [red, green, blue] = pattern::tint(texel, rgb);
            let form = match kind {
                Kind::Glass => 0,
                Kind::Glowing => u8::MAX,
                _ => MATTE,
            };
            [red, green, blue, form]
        });
        let [_, lamp @ ..] = voxel.glow().unwrap_or(0).to_be_bytes();
        Self { top, side, lamp }
    }

    pub fn is_lit(self) -> bool {
        self.lamp != [0; 3]
    }
}

/// Whether two paints could pass for one from afar.
pub fn are_alike(a: Paint, b: Paint) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) < 40)
}

/// A weighted mean of paints.
#[derive(Clone, Copy)]
pub struct Mix {
    sums: IVec4,
    weight: i32,
}

impl Mix {
    pub const EMPTY: Self = Self { sums: IVec4::ZERO, weight: 0 };

    pub fn add(&mut self, paint: Paint, weight: i32) {
        self.join(Self { sums: IVec4::from(paint.map(i32::from)) * weight, weight });
    }

    pub fn join(&mut self, other: Self) {
        self.sums += other.sums;
        self.weight += other.weight;
    }

    pub fn is_empty(self) -> bool {
        self.weight == 0
    }

    pub fn mean(self) -> Paint {
        ((self.sums + self.weight / 2) / self.weight.max(1)).to_array().map(|it| it as u8)
    }
}
