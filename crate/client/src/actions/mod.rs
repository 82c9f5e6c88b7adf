//! All that a player can do by key, button or gesture, in one [table](CONTROLS).
//!
//! The keyboard, the buttons, the hints and Help are made from it, so they cannot disagree.

mod icons;
mod keymap;
mod table;

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

pub use self::keymap::{Keymap, cap};
pub use self::table::{CONTROLS, GESTURES, SHORTCUTS};

/// What a control does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// For as long as it is held.
    Move(Way),
    /// As a mouse button does, with repeats while it is held.
    Press(Button),
    /// Starts or stops flying.
    Fly,
    /// Holds a slot of the hotbar.
    Slot(usize),
    /// Opens a panel, or closes it again.
    Open(Panel),
    /// Opens the chat with a slash typed, as those who know Minecraft expect.
    Slash,
    /// Turns the orbit camera on or off.
    Orbit,
    /// The same for the view from behind.
    Behind,
    /// Saves the view as a picture.
    Picture,
    /// Hides all but the view, or shows it again.
    Bare,
    /// Uses a tool.
    Tool(Tool),
}

/// A way to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the table says what each does")]
pub enum Way {
    Ahead,
    Left,
    Back,
    Right,
    Up,
    Down,
}

/// What a mouse button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the table says what each does")]
pub enum Button {
    Break,
    Place,
    Pick,
}

/// Something that opens over the view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the table says what each is")]
pub enum Panel {
    Chat,
    Places,
    Claims,
    Map,
    Picker,
    Menu,
    Share,
    Members,
    Board,
    People,
    More,
    Help,
    History,
    Tools,
    Diagnostics,
}

/// It becomes a command on the selection, the target and the held voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the table says what each does")]
pub enum Tool {
    Corner,
    Deselect,
    Raise,
    Lower,
    Nudge(Way),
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
        use Tool::{Copy, Corner, Deselect, Flip, Lower, Mirror, Nudge, Raise, Rotate};
        !matches!(
            self,
            Corner | Deselect | Raise | Lower | Nudge(_) | Copy | Rotate | Flip | Mirror
        )
    }

    /// Whether it is one of the [toolbox](crate::toolbox), whose code comes later.
    pub fn is_taken(self) -> bool {
        use Tool::{Cylinder, Fill, Line, Nudge, Paint, Paste, Replace, Sphere, Stack, Walls};
        matches!(
            self,
            Nudge(_) | Fill | Replace | Walls | Line | Sphere | Cylinder | Stack | Paste | Paint
        )
    }
}

/// Facts about the camera, the device and the role: those that hold, or those that a control needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct When(u8);

#[expect(missing_docs, reason = "the names say it")]
impl When {
    pub const ALWAYS: Self = Self(0);
    pub const EYES: Self = Self(1);
    pub const ORBIT: Self = Self(2);
    pub const KEYS: Self = Self(4);
    pub const FINGERS: Self = Self(8);
    pub const EDITOR: Self = Self(16);

    /// Both, in a constant.
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether all of `needs` is among these.
    pub fn has(self, needs: Self) -> bool {
        self.0 & needs.0 == needs.0
    }

    /// The classes by which the style sheet hides what does not apply.
    pub fn classes(self) -> String {
        let all = ["eyes-only ", "orbit-only ", "keys-only ", "fingers-only ", "editors-only "];
        (0..).zip(all).filter(|(bit, _)| self.0 >> bit & 1 == 1).map(|(_, class)| class).collect()
    }
}

impl BitOr for When {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

/// Where a control has its button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// It has none, or a panel makes its own.
    Nowhere,
    /// In the bar at the top.
    Bar,
    /// In that bar if the screen is wide enough, and else under More.
    WideBar,
    /// Under More.
    More,
    /// In the panel of tools.
    Tools(Drawer),
    /// Under the right thumb.
    Pad,
}

/// A part of the panel of tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "their tabs have these names")]
pub enum Drawer {
    /// It is always open.
    Top,
    Select,
    Fill,
    Shapes,
    Land,
    Copies,
}

impl Drawer {
    /// Its element's id.
    pub fn id(self) -> &'static str {
        [
            "tool-top",
            "drawer-select",
            "drawer-fill",
            "drawer-shapes",
            "drawer-land",
            "drawer-copies",
        ][self as usize]
    }
}

/// One row of the table.
#[derive(Debug)]
pub struct Control {
    /// A player's own keys are stored by this, so it must not change.
    pub id: &'static str,
    /// On its button, and in Help.
    pub label: &'static str,
    /// What it does.
    pub action: Action,
    /// The `code`s of its usual keys, with spaces between.
    pub keys: &'static str,
    /// What must hold for it to work, and so to be shown.
    pub needs: When,
    /// Where its button is.
    pub home: Home,
    /// An SVG path, stroked in a square of 24.
    pub icon: &'static str,
    /// A longer word on what it does.
    pub hint: &'static str,
}

impl Control {
    /// The row for an action.
    pub fn of(action: Action) -> &'static Self {
        CONTROLS.iter().find(|it| it.action == action).expect("every action has a row")
    }

    /// The row with an id.
    pub fn with_id(id: &str) -> Option<&'static Self> {
        CONTROLS.iter().find(|it| it.id == id)
    }

    /// Its hint, or its label if that says enough.
    pub fn description(&self) -> &'static str {
        if self.hint.is_empty() { self.label } else { self.hint }
    }

    /// Whether its key acts again while it is held.
    pub fn repeats(&self) -> bool {
        matches!(self.action, Action::Tool(Tool::Raise | Tool::Lower | Tool::Nudge(_)))
    }

    /// Whether two quick presses of its button are meant as two.
    pub fn can_be_hammered(&self) -> bool {
        use Tool::{Redo, Rotate, Undo};
        self.repeats()
            || matches!(
                self.action,
                Action::Move(_) | Action::Press(_) | Action::Tool(Rotate | Undo | Redo)
            )
    }

    /// Whether a key works only while the tools are open. Otherwise one who typed a word, or pressed
    /// a key of another game, would change the world.
    pub fn needs_tools_open(&self, code: &str) -> bool {
        let is_risky = |tool: Tool| tool.builds() || tool == Tool::Mirror;
        matches!(self.action, Action::Tool(tool) if is_risky(tool)) && code != "Delete"
    }
}

/// Something that is done with the mouse or a finger.
#[derive(Debug)]
pub struct Gesture {
    /// When it works.
    pub needs: When,
    /// What to do.
    pub how: &'static str,
    /// What comes of it.
    pub does: &'static str,
}

/// A letter with Ctrl, or on a Mac with Command.
#[derive(Debug)]
pub struct Shortcut {
    /// In upper case.
    pub letter: char,
    /// What it uses.
    pub tool: Tool,
    /// Whether it is for text, unless the player is pointing at the world.
    pub is_for_text_too: bool,
}

impl Shortcut {
    /// It goes by the letter, as in every other program, and in a script without Latin letters by
    /// the key's position.
    pub fn find(key: &str, code: &str) -> Option<&'static Self> {
        let name = if key.is_ascii() { key } else { code.strip_prefix("Key")? };
        SHORTCUTS.iter().find(|it| name.eq_ignore_ascii_case(it.letter.encode_utf8(&mut [0; 4])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_controls_share_a_name_a_key_or_an_action() {
        for (index, one) in CONTROLS.iter().enumerate() {
            for other in &CONTROLS[..index] {
                let is_shared = |key| other.keys.split_whitespace().any(|it| it == key);
                assert!(one.id != other.id && one.action != other.action, "{one:?}");
                assert!(!one.keys.split_whitespace().any(is_shared), "{one:?}");
            }
            assert!(one.home == Home::Nowhere || !one.icon.is_empty(), "{one:?}");
        }
    }

    #[test]
    fn with_the_tools_closed_no_key_that_types_changes_the_world() {
        let builds = |it: &&Control| matches!(it.action, Action::Tool(tool) if tool.builds());
        for control in CONTROLS.iter().filter(builds) {
            assert!(control.keys == "Delete" || control.needs_tools_open(control.keys));
        }
    }

    #[test]
    fn a_shortcut_goes_by_its_letter_and_else_by_its_place() {
        let tool = |key, code| Shortcut::find(key, code).map(|it| it.tool);
        assert_eq!(tool("z", "KeyY"), Some(Tool::Undo), "German");
        assert_eq!(tool("я", "KeyZ"), Some(Tool::Undo), "Russian");
        assert_eq!(tool("V", "KeyV"), Some(Tool::Paste), "Caps Lock");
        assert_eq!([tool("w", "KeyZ"), tool(";", "KeyZ")], [None; 2], "French and Dvorak");
    }
}
