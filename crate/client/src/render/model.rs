//! Shapes made of a few boxes: avatars, clouds and the outline.

use cairn_mesher::{Face, Quad};
use cairn_world::Voxel;
use glam::Vec3;

use super::gl::{Attribute, Geometry, QuadIndices};

/// The colour of a [`Block`].
#[derive(Clone, Copy)]
pub enum Paint {
    /// `0xRRGGBB`.
    Fixed(u32),
    /// The player's colour, with this percentage of `0xRRGGBB` mixed in.
    Player(u8, u32),
}

/// One box of a model.
#[derive(Clone, Copy)]
pub struct Block {
    pub centre: Vec3,
    pub size: Vec3,
    pub paint: Paint,
    /// Which of the model's matrices moves it.
    pub joint: u8,
}

impl Block {
    pub const fn plain(centre: Vec3, size: Vec3) -> Self {
        Self { centre, size, paint: Paint::Fixed(0xff_ffff), joint: 0 }
    }
}

/// In the layout that `shaders/avatar.glsl` reads.
pub fn build(
    indices: &QuadIndices,
    blocks: impl Iterator<Item = Block>,
) -> Result<Geometry, String> {
    let mut bytes = Vec::new();
    for block in blocks {
        let (percent, rgb) = match block.paint {
            Paint::Fixed(rgb) => (100, rgb),
            Paint::Player(percent, rgb) => (percent, rgb),
        };
        let [_, red, green, blue] = rgb.to_be_bytes();
        for face in Face::ALL {
            let unit =
                Quad { at: [0; 3], size: [1; 2], face, voxel: Voxel::AIR, occlusion: [0; 4] };
            for corner in face.winding() {
                let offset = unit.corner(corner).as_vec3() - 0.5;
                let is_top = u8::from(offset.y > 0.0);
                let place = block.centre + block.size * offset;
                bytes.extend(place.to_array().into_iter().flat_map(f32::to_le_bytes));
                bytes.extend([red, green, blue, percent, face as u8, block.joint, is_top, 0]);
            }
        }
    }
    Geometry::new(indices, &[Attribute::Point, Attribute::Bytes, Attribute::Bytes], &bytes)
}
