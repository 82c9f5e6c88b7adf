//! Litematica's `.litematic`: regions, each with a palette and numbers packed into longs.

use glam::IVec3;

use super::site::{Site, entry};
use crate::minecraft::Error;
use crate::minecraft::grid::{Grid, TOO_FEW, vector};
use crate::minecraft::nbt::Tag;

pub fn read(root: Tag, site: &mut Site) -> Result<&'static str, Error> {
    let [version, data_version, regions] =
        root.pick(["Version", "MinecraftDataVersion", "Regions"]);
    // Those for Minecraft 1.12 give no version of it.
    site.version = data_version.int().or(version.int().filter(|&it| it < 5));
    for (_, region) in regions.fields() {
        site.expect(extent(region)?.1.volume())?;
    }
    regions.fields().try_for_each(|(_, region)| read_region(region, site))?;
    Ok("Litematica schematic")
}

/// A size is negative along an axis where the position is the highest corner.
fn extent(region: Tag) -> Result<(IVec3, Grid), Error> {
    let [position, size] = region.pick(["Position", "Size"]).map(vector);
    let (position, size) = position.zip(size).ok_or(Error::Damaged("a region has no size"))?;
    Ok((position + (size + 1).min(IVec3::ZERO), Grid::java(size)))
}

fn read_region(region: Tag, site: &mut Site) -> Result<(), Error> {
    let (corner, grid) = extent(region)?;
    let [palette, longs, extras, entities] =
        region.pick(["BlockStatePalette", "BlockStates", "TileEntities", "Entities"]);
    site.leave_out(entities);
    for extra in extras.items() {
        vector(extra).map_or(Ok(()), |at| site.furnish(corner + at, extra))?;
    }
    let palette = site.know_all(palette)?;
    let width = palette.len().next_power_of_two().ilog2().max(2);
    let mut longs = longs.packed().unwrap_or_default().iter();
    // A number may begin in one long and end in the next.
    let (mut bits, mut held) = (0_u128, 0);
    site.fill(corner, grid, |_, _, _| {
        if held < width {
            bits |= u128::from(u64::from_be_bytes(*longs.next().ok_or(TOO_FEW)?)) << held;
            held += 64;
        }
        let index = bits as usize & ((1 << width) - 1);
        (bits, held) = (bits >> width, held - width);
        entry(&palette, index)
    })
}
