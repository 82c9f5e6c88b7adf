//! What a builder can ask for.

use cairn_world::{Axis, Bounds, Voxel, WorldPos};
use serde::{Deserialize, Serialize};

/// A use of a tool, with all that it needs. Each that writes is one step of undo.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// One voxel throughout a box.
    Fill(Bounds, Voxel),
    /// Any voxels at any places.
    SetMany(Vec<(WorldPos, Voxel)>),
    /// In a box, the second voxel wherever the first shows.
    Replace(Bounds, Voxel, Voxel),
    /// The four upright sides of a box.
    Walls(Bounds, Voxel),
    /// From one place to another.
    Line(WorldPos, WorldPos, Voxel),
    /// Around a centre, with a radius.
    Sphere(WorldPos, u16, Voxel),
    /// Upright, from the middle of its base, with a radius and a height.
    Cylinder(WorldPos, u16, i32, Voxel),
    /// Over all that is solid within a radius.
    Paint(WorldPos, u16, Voxel),
    /// Repeats a box along an axis, or against it if the count is negative.
    Stack(Bounds, Axis, i32),
    /// Puts what a box shows on the clipboard.
    Copy(Bounds),
    /// The same, and then empties the box.
    Cut(Bounds),
    /// Places the clipboard, by its lowest corner.
    Paste(WorldPos),
    /// Turns the clipboard a quarter about the vertical.
    Rotate,
    /// Flips the clipboard along an axis.
    Flip(Axis),
    /// Mirrors later actions through the voxels at this coordinate, or stops doing so.
    Mirror(Option<(Axis, i32)>),
    /// Takes back our last action, sparing what others have built over or claimed since.
    Undo,
    /// Takes back the last undo.
    Redo,
}
