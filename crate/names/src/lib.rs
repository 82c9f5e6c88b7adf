//! A name for every voxel, and a voxel for every block of Minecraft.
//!
//! | Form | Example |
//! | --- | --- |
//! | A block of Minecraft, with any of its states | `oak_stairs[facing=east]`, `minecraft:stone` |
//! | A material, alone for a cube or with a shape | `marble`, `marble_ramp[facing=east]` |
//! | Either in another colour | `oak_door[color=#ff0000]` |
//! | A plain voxel | `#ff0000`, `plain_glass[color=#88ccff]`, `plain_glowing[color=#ffd166]` |
//! | Nothing, or what the ground has there | `air`, `ground` |
//!
//! Where one of ours is also a name of Minecraft's, it means Minecraft's, and `cairn:stone` ours.
//!
//! ```
//! let voxel = cairn_names::parse("Oak Stairs [facing = east]")?;
//! assert_eq!(voxel.shape(), Some(cairn_world::Shape::Stairs));
//! assert_eq!(cairn_names::describe(voxel), "oak_stairs[facing=east]");
//! # Ok::<(), cairn_names::Error>(())
//! ```

mod describe;
mod entry;
mod error;
mod families;
mod nearest;
mod parse;
mod state;
mod table;
mod turning;

use cairn_world::{Block, Kind, Material, Shape, Voxel};

pub use self::describe::describe;
pub use self::entry::Entry;
pub use self::error::Error;
pub use self::nearest::distance;
pub use self::parse::{matching, parse};
pub use self::state::{Keeping, State};
pub use self::table::Table;
pub use self::turning::states_turned;

const PLAIN: [(Kind, &str); 3] =
    [(Kind::Matte, "plain_matte"), (Kind::Glass, "plain_glass"), (Kind::Glowing, "plain_glowing")];

/// Each of Minecraft's blocks in its default pose, family by family with the common ones first.
/// Then a cube of each material whose name is not among those.
pub fn catalogue() -> impl Iterator<Item = (String, Voxel)> {
    let table = Table::get();
    let ours = Material::ALL.into_iter().filter(|it| table.named(it.name()).is_none());
    let theirs = table.entries().iter().map(|it| (it.name.clone(), it.usual().voxel()));
    theirs.chain(ours.map(|it| (it.name().into(), Block::new(it, Shape::Cube).voxel())))
}
