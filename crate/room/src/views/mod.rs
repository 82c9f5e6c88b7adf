//! What programs and panels are told of a room, with every player named.
//!
//! Each type is public in the `cairn` crate, and as JSON it is what `window.cairn` and a bot's line
//! give. So a field may be added, and none may change.

mod members;
mod past;
mod room;

use cairn_world::Bounds;

pub use self::members::{Invitation, Member, Removed};
pub use self::past::{Activity, Blame, Builder, Covered, Deed, History, Removal};
pub use self::room::{Change, ChatLine, Claim, Place, Player};

/// A voxel's place, as `[x, y, z]`. Y is up, and each is within ±1,048,576.
pub type Point = [i32; 3];

/// A box's lowest and highest corner.
pub fn corners(bounds: Bounds) -> [Point; 2] {
    [bounds.min(), bounds.max()].map(|corner| corner.vector().to_array())
}

/// The box between two corners.
pub fn between(from: Point, to: Point) -> Bounds {
    let [from, to] = [from, to].map(|[x, y, z]| cairn_world::WorldPos::new(x, y, z));
    Bounds::new(from, to)
}
