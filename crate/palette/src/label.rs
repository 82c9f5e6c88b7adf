//! What players call a voxel.

use cairn_names::Table;
use cairn_world::{Block, Kind, Shape, Voxel};

use crate::mixing::{is_upright, words};

/// A few words in lower case, with no pose: `oak stairs`, `marble ramp #ff0000`, `glass #88ccff`.
pub fn label(voxel: Voxel) -> String {
    let with_colour = |name: &str| format!("{name} #{:06x}", voxel.rgb());
    let Some(block) = voxel.block() else {
        return match voxel.kind() {
            Some(Kind::Glass) => with_colour("glass"),
            Some(Kind::Glowing) => with_colour("glowing"),
            Some(_) => with_colour("matte"),
            None => cairn_names::describe(voxel),
        };
    };
    let shaped = |stuff: String| match block.shape {
        Shape::Cube => stuff,
        shape => [stuff, words(shape.name())].join(" "),
    };
    let cube = Block::new(block.material, Shape::Cube);
    let name = named(block).unwrap_or_else(|| {
        let own = shaped(block.material.name().into());
        if cube.voxel().rgb() == block.rgb {
            return own;
        }
        named(cube.tinted(block.rgb)).map_or_else(|| with_colour(&own), shaped)
    });
    if is_upright(block) { ["upright", &name].join(" ") } else { name }
}

fn named(block: Block) -> Option<String> {
    Table::get().owner(block).map(|(entry, _)| words(&entry.name))
}
