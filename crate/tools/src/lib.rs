//! A builder's tools, undo and revert: functions from a world to writes, free of I/O.
//!
//! Each tool gives one action: edits that share a stamp, and write each voxel once. One that is
//! out of range or over [`ACTION_VOXELS_MAX`](cairn_world::ACTION_VOXELS_MAX) is refused before any work
//! is done. The tools that read the world may give 16 bytes of edits a voxel, so each is a
//! [`Job`], done in slices.
//!
//! ```
//! use cairn_tools::{self as tools, UndoStack};
//! use cairn_world::{Ground, Kind, Stamp, Voxel, World, WorldPos, WriterId};
//!
//! let (mut world, mut stack) = (World::new(Ground::VOID), UndoStack::default());
//! let ball = tools::sphere(WorldPos::new(0, 40, 0), 1, Voxel::new(Kind::Glass, 0x88ccff))?;
//!
//! let stamp = Stamp::new(1, WriterId(7));
//! stack.record(&world, stamp, &ball);
//! ball.iter().for_each(|edit| _ = world.apply(stamp, edit));
//! assert_eq!(world.built(), 19);
//!
//! let stamp = Stamp::new(2, WriterId(7));
//! let undo = stack.undo(&world, stamp).expect("there is a step");
//! undo.edits.iter().for_each(|edit| _ = world.apply(stamp, edit));
//! assert_eq!((world.built(), undo.quadrants_left), (0, 0));
//! # Ok::<(), cairn_world::Error>(())
//! ```

mod batch;
pub mod by_hand;
mod job;
mod mirror;
mod note;
mod place;
mod places;
mod restoration;
mod revert;
mod rework;
mod shapes;
mod turner;
mod undo_stack;

use cairn_world::{Axis, Error, WorldPos};

pub use self::job::Job;
pub use self::mirror::Mirroring;
pub use self::place::{place, placing};
pub use self::restoration::{Restoration, Reversal};
pub use self::revert::{Revert, Unwanted};
pub use self::rework::{paint, replace, restore, stack};
pub use self::shapes::{cylinder, line, sphere, walls};
pub use self::undo_stack::{UNDO_BYTES_MAX, UNDO_STEPS_MAX, UndoStack};

/// The place `step` along an axis, refused if either end is out of range.
fn moved(from: WorldPos, axis: Axis, step: i64) -> Result<WorldPos, Error> {
    let mut to = from.validate()?.vector().to_array().map(i64::from);
    to[axis as usize] += step;
    WorldPos::checked(to[0], to[1], to[2])
}
