//! From a model to a file.
//!
//! `dot_vox` can write too, but it holds three copies of the voxels, and orders attributes by a
//! random hash, so that one model would give different files.

use std::collections::BTreeMap;

use cairn_world::{Kind, Model, Transform, Voxel};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::chunks::{Framer, SCENE_BYTES_MAX};
use super::palette::{COLOURS_MAX, Palette};
use super::{Error, SIDE_MAX, VOXELS_MAX};

/// More than one tile takes besides its voxels, and than the palette and materials take.
const TILE_BYTES_MAX: usize = 200;
const PALETTE_BYTES_MAX: usize = 32 << 10;

/// As many as can be read back.
pub(super) const TILES_MAX: usize = (SCENE_BYTES_MAX - PALETTE_BYTES_MAX) / TILE_BYTES_MAX;

/// Stands for no layer, and fills a reserved field.
const NONE: u32 = u32::MAX;

/// A `.vox` file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Export {
    /// Its content.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// How many colours the model had, if that was over 255. A colour counts once for each kind.
    pub colours_reduced_from: Option<usize>,
}

/// The file's models, by their lowest corners, each with its voxels as x, y, z and colour index.
type Tiles = BTreeMap<[i32; 3], Vec<[u8; 4]>>;

/// A file of the model, cut into tiles of up to 256 on a side, standing on the middle of the floor.
pub fn write(model: &Model) -> Result<Export, Error> {
    if model.len() > VOXELS_MAX {
        return Err(Error::TooManyVoxels(model.len()));
    }
    let colours = model.variety();
    let palette = Palette::of(model);
    let size = IVec3::new(model.size().x, model.size().z, model.size().y).max(IVec3::ONE);
    let tiles = tiles(model, &palette);
    if tiles.len() > TILES_MAX {
        return Err(Error::TooFarApart(tiles.len()));
    }

    let voxel_bytes = 4 * model.len() as usize;
    let mut file =
        Framer::with_capacity(voxel_bytes + tiles.len() * TILE_BYTES_MAX + PALETTE_BYTES_MAX);
    let mut pivots = Vec::new();
    for (corner, voxels) in tiles {
        let corner = IVec3::from(corner);
        let tile_size = (size - corner).min(IVec3::splat(SIDE_MAX));
        file.chunk(b"SIZE", &[&numbers(&tile_size.to_array().map(|side| side as u32))]);
        file.chunk(b"XYZI", &[&numbers(&[voxels.len() as u32]), voxels.as_flattened()]);
        pivots.push(corner + tile_size / 2 - (size / 2).with_z(0));
    }
    write_scene(&mut file, &pivots);
    write_palette(&mut file, &palette.voxels);
    let colours_reduced_from = (colours > COLOURS_MAX).then_some(colours);
    Ok(Export { bytes: file.finish(), colours_reduced_from })
}

fn tiles(model: &Model, palette: &Palette) -> Tiles {
    let z_up = Transform::turn([0, 2, 1], IVec3::new(1, -1, 1)).moved(IVec3::Y * model.size().z);
    let mut tiles = Tiles::new();
    model.voxels().for_each(|(at, voxel)| {
        let at = z_up.apply(at);
        let [x, y, z] = (at % SIDE_MAX).to_array().map(|local| local as u8);
        let tile = tiles.entry((at - at % SIDE_MAX).into()).or_default();
        tile.push([x, y, z, palette.slot(voxel) as u8 + 1]);
    });
    if tiles.is_empty() {
        // Many readers take it that a file has a model.
        tiles.insert([0; 3], Vec::new());
    }
    tiles
}

/// A root, a group under it, and under that a transform and a shape for each tile.
fn write_scene(file: &mut Framer, pivots: &[IVec3]) {
    let transform = |file: &mut Framer, id, layer, frame: &[(&str, &str)]| {
        file.chunk(b"nTRN", &[&numbers(&[id, 0, id + 1, NONE, layer, 1]), &attributes(frame)]);
    };
    let ids: Vec<u32> = (0..pivots.len() as u32).map(|tile| 2 + 2 * tile).collect();
    transform(file, 0, NONE, &[]);
    file.chunk(b"nGRP", &[&numbers(&[1, 0, ids.len() as u32]), &numbers(&ids)]);
    for (tile, (&id, IVec3 { x, y, z })) in (0..).zip(ids.iter().zip(pivots)) {
        transform(file, id, 0, &[("_t", &format!("{x} {y} {z}"))]);
        file.chunk(b"nSHP", &[&numbers(&[id + 1, 0, 1, tile, 0])]);
    }
    file.chunk(b"LAYR", &[&numbers(&[0, 0, NONE])]);
}

fn write_palette(file: &mut Framer, voxels: &[Voxel]) {
    let mut colours = [[0, 0, 0, 0xff]; COLOURS_MAX + 1];
    for (colour, voxel) in colours.iter_mut().zip(voxels) {
        *colour = (voxel.rgb() << 8 | 0xff).to_be_bytes();
    }
    file.chunk(b"RGBA", &[colours.as_flattened()]);

    for (id, voxel) in (1..).zip(voxels) {
        let material: &[_] = match voxel.kind() {
            Some(Kind::Glass) => &[("_type", "_glass"), ("_alpha", "0.6"), ("_trans", "0.6")],
            Some(Kind::Glowing) => &[("_type", "_emit"), ("_emit", "0.6"), ("_flux", "1")],
            _ => continue,
        };
        file.chunk(b"MATL", &[&numbers(&[id]), &attributes(material)]);
    }
}

fn numbers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn attributes(pairs: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = numbers(&[pairs.len() as u32]);
    for text in pairs.iter().flat_map(|&(key, value)| [key, value]) {
        bytes.extend((text.len() as u32).to_le_bytes().iter().chain(text.as_bytes()));
    }
    bytes
}
