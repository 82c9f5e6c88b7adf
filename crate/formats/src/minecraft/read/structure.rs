//! The `.nbt` of Java Edition's structure block: a palette, and a list of blocks with their places.

use super::site::{Site, entry};
use crate::minecraft::Error;
use crate::minecraft::grid::vector;
use crate::minecraft::nbt::Tag;

pub fn read(root: Tag, site: &mut Site) -> Result<&'static str, Error> {
    let [version, palette, palettes, blocks, entities] =
        root.pick(["DataVersion", "palette", "palettes", "blocks", "entities"]);
    site.version = version.int();
    site.leave_out(entities);
    // A shipwreck has a palette for each wood that it comes in.
    let palette = site.know_all(palette.or(palettes.items().next().unwrap_or_default()))?;
    site.expect(blocks.items().len() as u64)?;
    for block in blocks.items() {
        let [at, state, extra] = block.pick(["pos", "state", "nbt"]);
        let at = vector(at).ok_or(Error::Damaged("it has a block without a place"))?;
        if extra.exists() {
            site.furnish(at, extra)?;
        }
        site.place(at, entry(&palette, state.int().unwrap_or(-1))?)?;
    }
    Ok("Minecraft structure")
}
