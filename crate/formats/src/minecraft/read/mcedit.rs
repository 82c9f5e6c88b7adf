//! MCEdit's `.schematic`, from before Minecraft 1.13: a number and four bits for each place.

use std::collections::HashMap;

use cairn_world::Face;
use glam::IVec3;

use super::numbered::{Detail, Lookup};
use super::site::{Known, Site};
use crate::minecraft::Error;
use crate::minecraft::blocks::{Named, numeric};
use crate::minecraft::grid::{Grid, TOO_FEW, vector};
use crate::minecraft::nbt::Tag;

/// Numbers have twelve bits.
const IDS: usize = 1 << 12;

pub fn read(root: Tag, site: &mut Site) -> Result<&'static str, Error> {
    let [ids, high, data, extras, entities, by_name, by_id] = root.pick([
        "Blocks",
        "AddBlocks",
        "Data",
        "TileEntities",
        "Entities",
        "SchematicaMapping",
        "BlockIDs",
    ]);
    let grid = Grid::of_sides(root)?;
    site.expect(grid.volume())?;
    site.leave_out(entities);
    let [ids, high, data] =
        [ids, high, data].map(|it| it.packed::<1>().unwrap_or_default().as_flattened());
    if (ids.len().min(data.len()) as u64) < grid.volume() {
        return Err(TOO_FEW);
    }
    let mut details = HashMap::new();
    for extra in extras.items() {
        if let Some((at, index)) = vector(extra).and_then(|at| Some((at, grid.index(at)?))) {
            site.furnish(at, extra)?;
            details.extend(Detail::of(extra).map(|detail| (index, detail)));
        }
    }

    // Schematica and MCEdit Unified each list the names of mods' numbers.
    let mut names = vec![Tag::default(); IDS];
    let by_name = by_name.fields().filter_map(|(name, id)| Some((id.int()?, name)));
    let by_id = by_id.fields().filter_map(|(id, name)| Some((id.text()?.parse().ok()?, name)));
    for (id, name) in by_name.chain(by_id) {
        names[id as usize % IDS] = name;
    }
    // WorldEdit packs the high bits of two numbers the other way round than MCEdit does.
    let swap = usize::from(!root.get("WEOffsetX").exists());
    let code = |index: usize| {
        let high = high.get(index / 2).map_or(0, |both| both >> ((index + swap) % 2 * 4) & 15);
        u32::from(high) << 12 | u32::from(ids[index]) << 4 | u32::from(data[index] & 15)
    };
    let mut lookup = Lookup::new(|code| {
        let id = code as u16 >> 4;
        let modded =
            || Named::parse(&names[usize::from(id)].text().unwrap_or(format!("id {id}").into()));
        Ok(numeric::named(id, code as u8 & 15).unwrap_or_else(modded))
    });
    site.fill(IVec3::ZERO, grid, |site, index, at| {
        let own = code(index);
        if own >> 4 == 0 {
            return Ok(Known::AIR);
        }
        let beside = |side: Face| grid.index(at + side.normal()).map(code);
        let mut detail = details.get(&index).copied().unwrap_or_default();
        // Chests that stood side by side were one.
        if let (54 | 146, 2..=5) = (own >> 4, own & 15) {
            let facing = [Face::North, Face::South, Face::West, Face::East][own as usize % 16 - 2];
            let mut sides = [facing.right(), facing.left()].into_iter();
            detail.partner = sides.find(|&side| beside(side) == Some(own));
        }
        lookup.get(site, own, detail, beside)
    })?;
    Ok("MCEdit schematic")
}
