//! From a file to a model.

use cairn_world::{Kind, Model, ModelBuilder, Voxel};
use dot_vox::Material;
use glam::IVec3;

use super::chunks::{self, File};
use super::{Error, VOXELS_MAX, scene};

/// Scattered voxels cost a quadrant each. This is eight times what a solid 256³ takes.
const QUADRANTS_MAX: usize = 1 << 18;

/// What shows in the first frame of a file's scene. A file with nothing in it is an empty model.
pub fn read(bytes: &[u8]) -> Result<Model, Error> {
    let file = chunks::parse(bytes)?;
    let instances = scene::instances(&file)?;
    let count = instances.iter().map(|instance| instance.voxels.len() as u64).sum();
    if count > VOXELS_MAX {
        return Err(Error::TooManyVoxels(count));
    }

    let palette = palette_of(&file);
    let mut builder = ModelBuilder::default();
    for instance in instances {
        for &dot_vox::Voxel { x, y, z, i } in instance.voxels {
            let at = instance.transform.apply(IVec3::new(x.into(), y.into(), z.into()));
            let missing = Error::Damaged("a voxel's colour is not in the palette");
            builder.set(at.into(), *palette.get(usize::from(i)).ok_or(missing)?);
            if builder.quadrant_count() > QUADRANTS_MAX {
                return Err(Error::SceneTooLarge("its voxels are too scattered"));
            }
        }
    }
    Ok(builder.finish())
}

fn palette_of(file: &File) -> Vec<Voxel> {
    let matte = |colour: &dot_vox::Color| {
        Voxel::new(Kind::Matte, u32::from_be_bytes([0, colour.r, colour.g, colour.b]))
    };
    let mut palette: Vec<Voxel> = file.data.palette.iter().map(matte).collect();

    let old = file.old_materials.iter().map(|&[id, number]| match number {
        2 => (id, Kind::Glass),
        3 => (id, Kind::Glowing),
        _ => (id, Kind::Matte),
    });
    let new = file.data.materials.iter().map(|material| (material.id, kind_of(material)));
    for (id, kind) in old.chain(new) {
        // Materials count colours from 1, as the file does, and `dot_vox` counts them from 0.
        if let Some(voxel) = id.checked_sub(1).and_then(|slot| palette.get_mut(slot as usize)) {
            *voxel = Voxel::new(kind, voxel.rgb());
        }
    }
    palette
}

fn kind_of(material: &Material) -> Kind {
    // Looking for a digit keeps the parser of floats out of the app.
    let is_set = |key| {
        let value = material.properties.get(key);
        value.is_some_and(|value| value.bytes().any(|digit| matches!(digit, b'1'..=b'9')))
    };
    match material.material_type() {
        Some("_glass" | "_media") => Kind::Glass,
        Some("_emit") => Kind::Glowing,
        Some("_blend") if is_set("_alpha") || is_set("_trans") => Kind::Glass,
        Some("_blend") if is_set("_emit") => Kind::Glowing,
        _ => Kind::Matte,
    }
}
