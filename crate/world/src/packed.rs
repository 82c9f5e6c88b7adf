//! Voxels as a world packs them, for tools that go a quadrant at a time and not place by place.

pub use crate::edit::{Part, Value};
pub use crate::plane::{LEN, Plane};
pub use crate::quadrant::Quadrant;
pub use crate::size::REGION_BYTES_MAX;
pub use crate::stamp::Mark;
