//! Pictures of a world that need no GPU: its map, and a [`Vista`] of its ground.
//!
//! The map is an [`Atlas`] of tiles. It draws the ground itself, and for what is built it puts a
//! [`Query`] to whoever has the world. Each step is short, and that side keeps no state.
//!
//! ```
//! use cairn_map::{Atlas, Step, View};
//! use cairn_world::{Edit, Ground, Kind, Stamp, Voxel, World, WorldPos, WriterId};
//!
//! let mut world = World::new(Ground::VOID);
//! let edit = Edit::set(WorldPos::new(3, 40, 3), Voxel::new(Kind::Matte, 0xff0000));
//! world.apply(Stamp::new(1, WriterId(1)), &edit);
//!
//! let (mut atlas, sheet) = (Atlas::new(world.ground()), View::new([100.0; 2].into()).sheet());
//! while let Some(step) = atlas.work(sheet) {
//!     if let Step::Ask(query) = step {
//!         atlas.handle_findings(query.answer(&world));
//!     }
//! }
//! assert_eq!(atlas.picture(sheet).iter().filter(|pixel| pixel[0] > 200).count(), 1);
//! ```

mod atlas;
mod colour;
mod gesture;
mod query;
mod sheet;
mod unknown;
mod view;
mod vista;

pub use atlas::{Atlas, Step};
pub use colour::Pixel;
pub use gesture::Gesture;
pub use query::{Findings, Query};
pub use sheet::Sheet;
pub use unknown::unknown;
pub use view::View;
pub use vista::Vista;
