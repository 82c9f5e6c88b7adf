//! The pattern of each tile. Contrast is low on purpose: a wall of any of them must stay calm.

use cairn_world::Material;

use super::Tile;
use super::noise::{Ink, Piece, cloud, courses, speck, stones};

const SPINES: [u32; 6] = [0xa0_4038, 0x38_6090, 0x48_8050, 0xd0_b060, 0x70_4878, 0xd8_d0b8];

pub(super) fn ink(tile: Tile, x: i32, y: i32) -> Ink {
    let (fine, tint) = (speck(x, y, 0), Ink::tint);
    let cloud = |size, seed| cloud(x, y, size, seed);
    let blotch = cloud([8, 8], 5) + 0.6 * cloud([4, 4], 6);
    // Within one voxel: how far in from its edge, and from its middle.
    let (across, up) = (x % 16, y % 16);
    let (aside, above) = ((2 * across - 15).abs() / 2, (2 * up - 15).abs() / 2);
    let inset = 7 - aside.max(above);
    let bevel = if inset > 0 {
        0.0
    } else if up == 15 || across == 0 {
        5.0
    } else {
        -12.0
    };
    let laid = |piece: Piece, variety: f32, joint: f32| match piece.is_joint {
        true => joint + 2.0 * fine,
        false => 3.0 + variety * piece.shade + 6.0 * piece.relief + 2.5 * fine + 2.0 * blotch,
    };
    let Some(material) = tile.material() else {
        return match tile {
            Tile::RINGS if inset == 0 => tint(-10.0 + 5.0 * fine),
            Tile::RINGS => tint((inset % 2 * 12 - 4) as f32 + 2.0 * fine).mixed(0xd8_b47c, 0.4),
            Tile::TURF if up as f32 > 11.5 + 2.0 * speck(x, 0, 7) => tint(-4.0 + 5.0 * fine),
            Tile::TURF => tint(6.0 * fine + 4.0 * blotch).mixed(Material::Dirt.usual_rgb(), 1.0),
            _ => tint(3.0 * fine + [bevel, 4.0, 4.0, -35.0, -18.0][inset.min(4) as usize]),
        };
    };
    let boards = || {
        let board = courses(x, y, [32, 4], 12);
        let grain = 4.0 * cloud([8, 1], 8) + 1.5 * fine;
        if board.is_joint { -20.0 + grain } else { 5.0 + 5.0 * board.shade + grain }
    };
    match material {
        Material::Plain | Material::Glass | Material::Water => tint(0.8 * fine),
        Material::Planks => tint(boards()),
        Material::Log => tint(15.0 * cloud([1, 8], 9) + 7.0 * cloud([2, 16], 10) + 3.0 * fine),
        Material::Timber => tint(6.0 * cloud([1, 16], 9) + 3.0 * cloud([4, 16], 10) + fine),
        Material::Brick => match courses(x, y, [8, 4], 4) {
            brick if brick.is_joint => tint(3.0 * fine).mixed(0xc4_bcb0, 0.5),
            brick => tint(laid(brick, 8.0, 0.0) - 8.0),
        },
        Material::Masonry => tint(laid(courses(x, y, [16, 8], 8), 5.0, -24.0)),
        Material::Cobble => tint(laid(stones(x, y, 8), 9.0, -26.0) + 2.0),
        Material::Mossy => {
            let moss = (blotch * 1.4 + fine * 0.3).clamp(0.0, 0.75);
            tint(laid(stones(x, y, 8), 8.0, -24.0)).mixed(0x5c_8440, moss)
        }
        Material::Stone => tint(5.0 * cloud([8, 2], 11) + 3.5 * blotch + 2.5 * fine),
        Material::Polished => tint(bevel + 1.0 + 2.5 * blotch + 1.5 * fine),
        Material::Tiles => tint(laid(courses(x, y, [8, 8], 0), 5.0, -20.0)),
        Material::Shingles => {
            let lap = (y % 4) as f32;
            let shingle = courses(x, y + 1, [4, 4], 2);
            tint(if shingle.is_joint { -8.0 } else { 12.0 + 6.0 * shingle.shade } - 4.0 * lap)
        }
        Material::Sand => tint(3.0 * fine + 2.0 * cloud([16, 4], 12)),
        Material::Sandstone => {
            tint(5.0 * cloud([16, 2], 13) + 2.0 * fine - if up == 0 { 8.0 } else { 0.0 })
        }
        Material::Gravel => tint(laid(stones(x, y, 4), 13.0, -14.0)),
        Material::Dirt => tint(6.0 * fine + 4.0 * blotch),
        Material::Grass => tint(4.5 * fine + 3.5 * cloud([2, 2], 14) + 2.0 * blotch),
        Material::Leaves => {
            let leaf = stones(x, y, 4);
            tint(
                if leaf.is_joint { -24.0 } else { 4.0 + 13.0 * leaf.shade + 10.0 * leaf.relief }
                    + 6.0 * blotch,
            )
        }
        Material::Wool => tint(((x / 2 + y) % 2 * 5) as f32 - 3.0 + 1.5 * fine + 1.5 * blotch),
        Material::Metal if (aside, above) == (5, 5) => tint(-18.0),
        Material::Metal => tint(bevel + 2.5 * cloud([16, 1], 15) + 0.4 * (up - 8) as f32),
        Material::Plaster => tint(1.6 * blotch + 1.2 * fine),
        Material::Clay => tint(3.0 * cloud([16, 4], 16) + 1.5 * blotch + 1.5 * fine),
        Material::Marble => {
            let vein = (super::noise::cloud(x + y, y, [16, 32], 17) + 0.25 * blotch).abs();
            tint(1.0 + 0.3 * bevel - (9.0 - 90.0 * vein).max(0.0))
        }
        Material::Snow => tint(1.2 * fine).mixed(0xc8_dcf4, (0.2 * blotch).max(0.0)),
        Material::Thatch => tint(13.0 * cloud([1, 4], 18) + 5.0 - 1.5 * (y % 8) as f32),
        Material::Books if inset == 0 || above == 0 => tint(boards()),
        Material::Books => {
            let book = speck(x - (across + 1) % 2, y / 8, 19);
            let spine = SPINES[((book + 1.0) * 97.0) as usize % SPINES.len()];
            let is_gap = (y % 8) as f32 > 5.6 + book;
            if is_gap { tint(-62.0) } else { tint((x % 2 * 12 - 10) as f32).mixed(spine, 0.9) }
        }
        Material::Crate if inset < 2 => tint(bevel - 10.0 + 3.0 * fine),
        Material::Crate => tint(boards() + 2.0),
        Material::Ore => match cloud([4, 2], 20) > 0.42 {
            true => tint(12.0 * fine),
            false => {
                tint(5.0 * cloud([8, 2], 11) + 2.5 * fine).mixed(Material::Stone.usual_rgb(), 1.0)
            }
        },
        Material::Crystal | Material::Ice => {
            let facet = stones(x, y, 8);
            tint(if facet.is_joint { 16.0 } else { 9.0 * facet.shade + 8.0 * facet.relief - 2.0 })
        }
        Material::Carved => {
            tint(bevel + 2.0 * fine + if matches!(inset, 2 | 5) { -18.0 } else { 4.0 })
        }
        Material::Slate => tint(9.0 * cloud([8, 1], 21) + 5.0 * cloud([16, 4], 22) + 2.0 * fine),
        Material::Glazed => match (aside + above) / 2 {
            1 | 4 => tint(fine).mixed(0xf4_f0e4, 0.55),
            ring => tint(0.5 * bevel - if ring > 5 { 24.0 } else { 6.0 }),
        },
        Material::Lamp if inset == 0 => tint(-34.0),
        Material::Lamp => {
            tint(2.5 * inset as f32 - 8.0 + 3.0 * fine).mixed(0xff_ffff, 0.06 * inset as f32)
        }
        Material::Lava => {
            tint(12.0 * blotch - 4.0).mixed(0xff_e060, (0.7 * blotch).clamp(0.0, 1.0))
        }
    }
}
