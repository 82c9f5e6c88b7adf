//! How land looks from outside.

use cairn_world::{Material, Top, Voxel};
use glam::Vec3;
use serde::{Deserialize, Serialize};

const SHALLOWS: u32 = 0x6c_c4d8;
const DEEPS: u32 = 0x24_74bc;

/// Red, green, blue and opacity, as a canvas takes them.
pub type Pixel = [u8; 4];

/// From `0xRRGGBB`, in channels from 0 to 255.
pub fn channels(rgb: u32) -> Vec3 {
    let [_, red, green, blue] = rgb.to_be_bytes().map(f32::from);
    Vec3::new(red, green, blue)
}

pub fn pixel(colour: Vec3) -> Pixel {
    [colour.x as u8, colour.y as u8, colour.z as u8, 255]
}

/// The meadow's ponds are plain glass.
fn is_water(voxel: Voxel) -> bool {
    voxel.is_whole()
        && !voxel.is_opaque()
        && voxel.material().is_none_or(|it| it == Material::Water)
}

/// The ground's water is darker where it is deep.
pub fn of_ground(top: Top) -> Vec3 {
    match is_water(top.voxel) {
        true => {
            channels(SHALLOWS).lerp(channels(DEEPS), ((top.y - top.land_y) as f32 / 6.0).min(1.0))
        }
        false => channels(top.voxel.rgb()),
    }
}

/// What one pixel of the map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot {
    pub y: i32,
    pub colour: [u8; 3],
}

impl Spot {
    /// Lower than any other.
    pub const NOTHING: Self = Self { y: i32::MIN, colour: [0x1a, 0x22, 0x33] };

    pub fn new(y: i32, colour: Vec3) -> Self {
        Self { y, colour: colour.to_array().map(|it| it as u8) }
    }

    /// Lit from the north-west, where these two are, `step` voxels away.
    pub fn shaded(self, west: Self, north: Self, step: i32) -> Pixel {
        let rise = |other: Self| if self.y.min(other.y) == i32::MIN { 0 } else { self.y - other.y };
        // Slopes average out over a long step, and would fade.
        let slope = (rise(west) + rise(north)) as f32 / (0.5 + step.min(64) as f32 * 0.5);
        let light = (1.0 + 0.11 * slope).clamp(0.66, 1.16);
        pixel(Vec3::from(self.colour.map(f32::from)) * light)
    }
}
