//! The builder's tools, as keys and buttons.

use serde::{Deserialize, Serialize};

/// A key or a button. It becomes a command on the selection, the target and the held voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`TOOLS` says what each does")]
pub enum Tool {
    Corner,
    Deselect,
    Raise,
    Lower,
    Fill,
    Clear,
    Replace,
    Walls,
    Line,
    Sphere,
    Cylinder,
    Stack,
    Copy,
    Cut,
    Paste,
    Rotate,
    Flip,
    Paint,
    Mirror,
    Undo,
    Redo,
}

impl Tool {
    /// Whether it can change the world.
    pub fn builds(self) -> bool {
        use Tool::{Copy, Corner, Deselect, Flip, Lower, Mirror, Raise, Rotate};
        !matches!(self, Corner | Deselect | Raise | Lower | Copy | Rotate | Flip | Mirror)
    }
}

/// Each tool with its label, its key's `code`, and its hint.
pub const TOOLS: [(Tool, &str, &str, &str); 21] = [
    (Tool::Undo, "Undo", "KeyZ", "Take back your last action"),
    (Tool::Redo, "Redo", "KeyY", "Take back the last undo"),
    (Tool::Corner, "Corner", "KeyQ", "Mark a corner of the selection where you point"),
    (Tool::Deselect, "Deselect", "Backspace", "Drop the selection, or stop pasting"),
    (Tool::Raise, "Raise", "BracketRight", "Move the second corner up, to make the box taller"),
    (Tool::Lower, "Lower", "BracketLeft", "Move the second corner down"),
    (Tool::Fill, "Fill", "KeyG", "Fill the selection with the held voxel"),
    (Tool::Clear, "Clear", "Delete", "Empty the selection"),
    (
        Tool::Replace,
        "Replace",
        "KeyJ",
        "In the selection, swap the voxel that you point at for the held one",
    ),
    (Tool::Walls, "Walls", "KeyK", "Build the four sides of the selection"),
    (Tool::Line, "Line", "KeyL", "Join the two corners"),
    (Tool::Sphere, "Sphere", "KeyO", "Around the first corner, out to the second"),
    (Tool::Cylinder, "Cylinder", "KeyU", "From the first corner, out and up to the second"),
    (Tool::Stack, "Stack", "KeyI", "Repeat the selection once, the way you are facing"),
    (Tool::Copy, "Copy", "KeyB", "Copy the selection"),
    (Tool::Cut, "Cut", "KeyX", "Copy the selection, and empty it"),
    (Tool::Paste, "Paste", "KeyV", "Show the copy where you point; again, to place it"),
    (Tool::Rotate, "Rotate", "KeyR", "Turn the copy a quarter"),
    (Tool::Flip, "Flip", "Period", "Flip the copy from left to right"),
    (Tool::Paint, "Paint", "KeyP", "Recolour what is around where you point"),
    (
        Tool::Mirror,
        "Mirror",
        "KeyN",
        "Mirror what you build, left to right through where you point",
    ),
];
