//! Bedrock Edition's `.mcstructure`: a palette, and two layers of numbers. The second is the water
//! that a block stands in.

use std::collections::HashMap;

use cairn_world::Face;
use glam::IVec3;

use super::numbered::{Detail, Lookup};
use super::site::{Known, STATES_MAX, Site, entry};
use crate::minecraft::Error;
use crate::minecraft::blocks::{Named, bedrock};
use crate::minecraft::grid::{Grid, TOO_FEW, vector};
use crate::minecraft::nbt::Tag;

pub fn read(root: Tag, site: &mut Site) -> Result<&'static str, Error> {
    let [size, structure] = root.pick(["size", "structure"]);
    let grid = Grid::bedrock(vector(size).ok_or(Error::NotSchematic)?);
    site.expect(grid.volume())?;
    let [layers, entities, palette] = structure.pick(["block_indices", "entities", "palette"]);
    site.leave_out(entities);
    let [palette, extras] = palette.get("default").pick(["block_palette", "block_position_data"]);
    Error::check(palette.items().len() as u64, STATES_MAX, "states of blocks")?;
    let palette: Vec<_> = palette.items().map(|it| it.pick(["name", "states"])).collect();
    let is_water = |[name, _]: &[Tag; 2]| name.text().is_some_and(|it| it.ends_with("water"));
    let waters: Vec<_> = palette.iter().map(is_water).collect();

    let mut layers = layers.items().map(|it| it.packed::<4>().unwrap_or_default());
    let [blocks, liquids] = [(); 2].map(|()| layers.next().unwrap_or_default());
    if (blocks.len() as u64) < grid.volume() {
        return Err(TOO_FEW);
    }
    let mut details = HashMap::new();
    for (index, extra) in extras.fields() {
        let index = index.text().and_then(|it| it.parse().ok());
        if let Some((index, at)) = index.and_then(|index| Some((index, grid.place(index)?))) {
            let extra = extra.get("block_entity_data");
            site.furnish(at, extra)?;
            details.extend(Detail::of(extra).map(|detail| (index, detail)));
        }
    }

    // A place that the structure leaves alone has -1.
    let code = |layer: &[[u8; 4]], index: usize| {
        u32::try_from(i32::from_le_bytes(*layer.get(index)?)).ok()
    };
    let mut lookup = Lookup::new(|code| {
        let [name, states] = entry(&palette, code)?;
        Ok(bedrock::as_java(&Named::from_tags(name, states)))
    });
    site.fill(IVec3::ZERO, grid, |site, index, at| {
        let Some(own) = code(blocks, index) else { return Ok(Known::AIR) };
        let mut detail = details.get(&index).copied().unwrap_or_default();
        detail.is_wet = code(liquids, index).is_some_and(|it| entry(&waters, it) == Ok(true));
        lookup.get(site, own, detail, |side: Face| code(blocks, grid.index(at + side.normal())?))
    })?;
    Ok("Bedrock structure")
}
