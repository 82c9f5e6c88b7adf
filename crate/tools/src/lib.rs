//! A builder's tools, undo and revert: functions from a world to writes, free of I/O.
//!
//! Each tool gives one action: edits that share a stamp, and write each voxel once. One that is
//! out of range or over [`ACTION_VOXELS_MAX`](cairn_world::ACTION_VOXELS_MAX) is refused before any work
//! is done. The tools that read the world may give 16 bytes of edits a voxel, so each is a
//! [`Job`], done in slices. A job can be given a [`Mask`], or be used in a mirror, and most take a
//! [`Pattern`] to build with.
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
mod brushes;
pub mod by_hand;
mod carry;
mod dice;
mod error;
mod figures;
mod job;
mod mask;
mod measure;
mod mirror;
mod note;
mod pattern;
mod place;
mod places;
mod restoration;
mod revert;
mod rework;
mod shapes;
mod site;
mod spread;
mod turner;
mod undo_stack;
mod words;

use cairn_world::{Axis, WorldPos};

pub use self::brushes::{Brush, Seeds, scatter, sculpt, smooth};
pub use self::carry::Carry;
pub use self::error::{Error, SURVEY_VOXELS_MAX};
pub use self::figures::{Figure, Form, Lettering, POINTS_MAX, Roof, Stencil, curve, path, roof};
pub use self::job::Job;
pub use self::mask::{MASK_WORDS, Mask};
pub use self::measure::{connected, count, fit, has_cellar};
pub use self::mirror::Mirroring;
pub use self::pattern::Pattern;
pub use self::place::{place, placing, placing_with_air, scaled};
pub use self::restoration::{Restoration, Reversal};
pub use self::revert::{Revert, Unwanted};
pub use self::rework::{overlay, paint, patterned, replace, restore, stack};
pub use self::shapes::{cylinder, line, sphere, walls};
pub use self::spread::{extrude, flood, hollow};
pub use self::undo_stack::{UNDO_BYTES_MAX, UNDO_STEPS_MAX, UndoStack};

/// The place `step` along an axis, refused if either end is out of range.
fn moved(from: WorldPos, axis: Axis, step: i64) -> Result<WorldPos, cairn_world::Error> {
    let mut to = from.validate()?.vector().to_array().map(i64::from);
    to[axis as usize] += step;
    WorldPos::checked(to[0], to[1], to[2])
}
