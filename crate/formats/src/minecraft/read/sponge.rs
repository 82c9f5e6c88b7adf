//! Sponge's `.schem`, which WorldEdit writes: a palette of names, and a varint for each place.

use glam::IVec3;

use super::site::{Known, NOT_IN_PALETTE, STATES_MAX, Site, entry};
use crate::minecraft::Error;
use crate::minecraft::blocks::Named;
use crate::minecraft::grid::{Grid, TOO_FEW, vector};
use crate::minecraft::nbt::Tag;

pub fn read(root: Tag, site: &mut Site) -> Result<&'static str, Error> {
    let [version, data_version, blocks, entities] =
        root.pick(["Version", "DataVersion", "Blocks", "Entities"]);
    let format = match version.int().unwrap_or(1) {
        1 => "Sponge schematic 1",
        2 => "Sponge schematic 2",
        3 => "Sponge schematic 3",
        _ => return Err(Error::Damaged("it is of a later version than 3, or of none")),
    };
    site.version = data_version.int();
    site.leave_out(entities);
    let grid = Grid::of_sides(root)?;
    site.expect(grid.volume())?;

    // Version 3 nests what the others have at the top.
    let [names, data, old_data, extras, old_extras] =
        blocks.or(root).pick(["Palette", "Data", "BlockData", "BlockEntities", "TileEntities"]);
    for extra in extras.or(old_extras).items() {
        let [at, data] = extra.pick(["Pos", "Data"]);
        vector(at).map_or(Ok(()), |at| site.furnish(at, data.or(extra)))?;
    }
    let palette = palette(names, site)?;
    let data = data.or(old_data).packed().ok_or(Error::Damaged("it has no list of blocks"))?;
    let mut bytes = data.iter();
    site.fill(IVec3::ZERO, grid, |_, _, _| {
        let mut index = 0;
        for shift in [0, 7, 14] {
            let &[byte] = bytes.next().ok_or(TOO_FEW)?;
            index |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return entry(&palette, index)?.ok_or(NOT_IN_PALETTE);
            }
        }
        Err(NOT_IN_PALETTE)
    })?;
    Ok(format)
}

/// Its numbers may have gaps.
fn palette(names: Tag, site: &mut Site) -> Result<Vec<Option<Known>>, Error> {
    let mut palette = Vec::new();
    for (name, number) in names.fields() {
        let number = number.int().and_then(|it| usize::try_from(it).ok());
        let number = number.ok_or(Error::Damaged("its palette has a name without a number"))?;
        Error::check(number as u64, STATES_MAX, "states of blocks")?;
        palette.resize(palette.len().max(number + 1), None);
        let mut named = Named::parse(&name.text().unwrap_or_default());
        // Files that give no version are of Minecraft 1.13, which had no rough slab of stone.
        if named.name == "stone_slab" && site.version.is_none() {
            named.name = "smooth_stone_slab".into();
        }
        palette[number] = Some(site.know(&named)?);
    }
    Ok(palette)
}
