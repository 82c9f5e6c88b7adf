//! From a picture to voxels.

use cairn_world::{
    ACTION_VOXELS_MAX, Block, Kind, Material, Model, ModelBuilder, Shape, Voxel, WorldPos,
};

use super::{Picture, Pixel};
use crate::error::Limit;
use crate::{Error, Meaning, Options, Question};

const VOXELS: Limit = Limit {
    what: "voxels in the height map",
    most: ACTION_VOXELS_MAX,
    advice: " (256³), so choose a smaller size or height",
};

/// A pixel that is less opaque is left out.
const ALPHA_MIN: u8 = 0x80;
/// How far a pixel's channels may differ, as a JPEG's do, for it to count as grey.
const GREY_SPREAD_MAX: u8 = 8;
/// The earth under a height map's top, above its rock.
const SOIL_DEPTH: i32 = 2;

pub fn build(
    picture: &Picture,
    options: Options,
    notes: &mut Vec<String>,
    progress: &mut dyn FnMut(f32),
) -> Result<Model, Error> {
    let [old_width, old_height] = picture.size();
    let side = options.size.unwrap_or(Question::Picture(picture.size()).usual_size());
    let picture = &picture.resized(side);
    let [width, height] = picture.size();
    if options.size.is_none() && [width, height] != [old_width, old_height] {
        notes.push(format!(
            "The picture was shrunk from {old_width} × {old_height} pixels to {width} × {height}."
        ));
    }
    let row = |y| (0..width).map(move |x| (x as i32, picture.get(x, y)));
    let row = |y| row(y).filter(|(_, pixel)| pixel[3] >= ALPHA_MIN);
    let pixels = || (0..height).flat_map(row).map(|(_, pixel)| pixel);
    let tallest = options.height.unwrap_or(Options::HEIGHT);
    let top_of = |pixel| ((u32::from(lightness(pixel)) * (tallest - 1) + 127) / 255) as i32;
    if options.picture == Meaning::HeightMap {
        VOXELS.check(pixels().map(|pixel| top_of(pixel) as u64 + 1).sum())?;
    }

    let (is_grey, mut builder) = (pixels().all(is_grey), ModelBuilder::default());
    for line in 0..height {
        for (x, pixel @ [red, green, blue, _]) in row(line) {
            let voxel = Voxel::new(Kind::Matte, u32::from_be_bytes([0, red, green, blue]));
            let mut set = |y, z, voxel| builder.set(WorldPos::new(x, y, z), voxel);
            match options.picture {
                Meaning::Upright => set((height - 1 - line) as i32, 0, voxel),
                Meaning::Flat => set(0, line as i32, voxel),
                Meaning::HeightMap => {
                    let top = top_of(pixel);
                    let layers = if is_grey { land(lightness(pixel)) } else { [voxel; 3] };
                    for depth in 0..=top {
                        let layer = usize::from(depth > 0) + usize::from(depth > SOIL_DEPTH);
                        set(top - depth, line as i32, layers[layer]);
                    }
                }
            }
        }
        progress(line as f32 / height as f32);
    }
    Ok(builder.finish())
}

fn lightness([red, green, blue, _]: Pixel) -> u8 {
    ((54 * u32::from(red) + 183 * u32::from(green) + 19 * u32::from(blue)) >> 8) as u8
}

fn is_grey([red, green, blue, _]: Pixel) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) <= GREY_SPREAD_MAX
}

/// The top, the soil and the rock, for a picture that has no colours of its own.
fn land(lightness: u8) -> [Voxel; 3] {
    use Material::*;
    let layers = match lightness {
        0..24 => [Sand, Sand, Stone],
        24..168 => [Grass, Dirt, Stone],
        168..224 => [Stone; 3],
        _ => [Snow, Stone, Stone],
    };
    layers.map(|material| Block::new(material, Shape::Cube).voxel())
}
