//! A tile, as the vertices that the GPU draws.

use std::ops::Range;

use cairn_world::{Face, Ground, RegionPos};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::faces::{self, Rectangle};
use super::{Summary, TilePos, stack};

/// A tile, ready to draw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FarSurface {
    /// Four to a quad, each of three little-endian words. From the lowest bit:
    ///
    /// 1. x and z from the tile's corner (11 bits each), the face (3), whether it is at its box's
    ///    high end along x, y and z (1 each), and the box's height if that is thin (3)
    /// 2. the box's size along x and z if that is thin (3 each), and y with its sign (26)
    /// 3. red, green and blue (6 each), those of lamplight (4 each), and 0 for glass, 1 for matte
    ///    or 2 for a lamp (2)
    #[serde(with = "serde_bytes")]
    pub vertices: Vec<u8>,
    /// Where each face's quads end.
    ends: [u32; 6],
    /// The least y and the greatest.
    pub heights: [i32; 2],
    /// Whether any of it is a lamp, or has one.
    pub is_glowing: bool,
}

impl FarSurface {
    /// `regions` are all the written ones in the tile, each column of them from the bottom up.
    pub fn new(ground: Ground, tile: TilePos, regions: &[(RegionPos, &Summary)]) -> Self {
        let mut surface = Self { heights: [i32::MAX, i32::MIN], ..Self::default() };
        let stacks = stack::stacks(ground, tile, regions);
        for (count, rectangle) in
            (1..).zip(faces::rectangles(&stacks, tile.cell(), stack::floor(regions)))
        {
            surface.ends[rectangle.sheet.face as usize..].fill(count);
            surface.add(rectangle);
        }
        surface
    }

    /// How many quads it has.
    pub fn quads(&self) -> u32 {
        self.ends[5]
    }

    /// The quads that look one way.
    pub fn run(&self, face: Face) -> Range<u32> {
        (face as usize).checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[face as usize]
    }

    fn add(&mut self, Rectangle { sheet, spans }: Rectangle) {
        let pack = |bits: u32, fields: &[u8]| {
            fields.iter().rfold(0, |all, &it| all << bits | u32::from(it))
        };
        let (face, [thin_x, thin_y, thin_z]) = (sheet.face, sheet.thinness);
        let [colour @ .., form] = sheet.paint;
        let paint = pack(6, &colour) | pack(4, &sheet.lamp) << 18 | u32::from(form) << 30;
        self.is_glowing |= form == 2 || sheet.lamp != [0; 3];
        for corner in face.winding() {
            let (mut at, mut is_high) = (IVec3::splat(sheet.depth), [face.is_positive().into(); 3]);
            for (side, axis) in face.plane().into_iter().enumerate() {
                let end = corner >> side & 1;
                (at[axis], is_high[axis]) = (spans[side][end], end as u8);
            }
            let form = pack(3, &[face as u8, pack(1, &is_high) as u8, thin_y]);
            let place = at.x as u32 | (at.z as u32) << 11 | form << 22;
            let height = pack(3, &[thin_x, thin_z]) | (at.y << 6) as u32;
            self.vertices.extend([place, height, paint].map(u32::to_le_bytes).as_flattened());
            self.heights = [self.heights[0].min(at.y), self.heights[1].max(at.y)];
        }
    }
}
