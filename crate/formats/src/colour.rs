//! Between sRGB, in which voxels and pictures give colours, and light, in which glTF does.

/// Both are from 0 to 1.
pub fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// The reverse.
pub fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// The channels of `0xRRGGBB`, from 0 to 1.
pub fn channels(rgb: u32) -> [f32; 3] {
    let [_, channels @ ..] = rgb.to_be_bytes();
    channels.map(|channel| f32::from(channel) / 255.0)
}
