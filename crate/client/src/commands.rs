//! The builder's tools, as keys and buttons.

pub use cairn_room::Action;
use serde::{Deserialize, Serialize};

/// A key or a button. It becomes an [`Action`] on the selection, the target and the held voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`COMMANDS` says what each does")]
pub enum Command {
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

impl Command {
    /// Whether it can change the world.
    pub fn builds(self) -> bool {
        use Command::{Copy, Corner, Deselect, Flip, Lower, Mirror, Raise, Rotate};
        !matches!(self, Corner | Deselect | Raise | Lower | Copy | Rotate | Flip | Mirror)
    }
}

/// Each command with its label, its key's `code`, and its hint.
pub const COMMANDS: [(Command, &str, &str, &str); 21] = [
    (Command::Undo, "Undo", "KeyZ", "Take back your last action"),
    (Command::Redo, "Redo", "KeyY", "Take back the last undo"),
    (Command::Corner, "Corner", "KeyQ", "Mark a corner of the selection where you point"),
    (Command::Deselect, "Deselect", "Backspace", "Drop the selection, or stop pasting"),
    (Command::Raise, "Raise", "BracketRight", "Move the second corner up, to make the box taller"),
    (Command::Lower, "Lower", "BracketLeft", "Move the second corner down"),
    (Command::Fill, "Fill", "KeyG", "Fill the selection with the held voxel"),
    (Command::Clear, "Clear", "Delete", "Empty the selection"),
    (
        Command::Replace,
        "Replace",
        "KeyJ",
        "In the selection, swap the voxel that you point at for the held one",
    ),
    (Command::Walls, "Walls", "KeyK", "Build the four sides of the selection"),
    (Command::Line, "Line", "KeyL", "Join the two corners"),
    (Command::Sphere, "Sphere", "KeyO", "Around the first corner, out to the second"),
    (Command::Cylinder, "Cylinder", "KeyU", "From the first corner, out and up to the second"),
    (Command::Stack, "Stack", "KeyI", "Repeat the selection once, the way you are facing"),
    (Command::Copy, "Copy", "KeyB", "Copy the selection"),
    (Command::Cut, "Cut", "KeyX", "Copy the selection, and empty it"),
    (Command::Paste, "Paste", "KeyV", "Show the copy where you point; again, to place it"),
    (Command::Rotate, "Rotate", "KeyR", "Turn the copy a quarter"),
    (Command::Flip, "Flip", "Period", "Flip the copy from left to right"),
    (Command::Paint, "Paint", "KeyP", "Recolour what is around where you point"),
    (
        Command::Mirror,
        "Mirror",
        "KeyN",
        "Mirror what you build, left to right through where you point",
    ),
];
