//! The table of controls. Buttons and Help keep its order.

use super::Action::{Bare, Behind, Fly, Move, Open, Orbit, Picture, Press, Slash, Slot};
use super::Drawer::{Copies, Fill, Land, Select, Shapes, Top};
use super::Home::{Bar, More, Nowhere, Pad, WideBar};
use super::{
    Action, Button, Control, Drawer, Gesture, Home, Panel, Shortcut, Tool, Way, When, icons,
};

const ALWAYS: When = When::ALWAYS;
const EYES: When = When::EYES;
const EDITOR: When = When::EDITOR;
const NUDGE: Text = "Nudge the selection, or what you hold";

type Text = &'static str;

const fn key(id: Text, label: Text, action: Action, keys: Text, needs: When) -> Control {
    Control { id, label, action, keys, needs, home: Nowhere, icon: "", hint: "" }
}

const fn button(control: Control, home: Home, icon: Text, hint: Text) -> Control {
    Control { home, icon, hint, ..control }
}

const fn tool(
    drawer: Drawer,
    id: Text,
    label: Text,
    tool: Tool,
    keys: Text,
    icon: Text,
    hint: Text,
) -> Control {
    button(key(id, label, Action::Tool(tool), keys, EDITOR), Home::Tools(drawer), icon, hint)
}

/// Every key and button. Keys go by position, so every layout gets the same shape.
#[rustfmt::skip]
pub static CONTROLS: &[Control] = &[
    key("ahead", "Forward", Move(Way::Ahead), "KeyW ArrowUp", ALWAYS),
    key("left", "Left", Move(Way::Left), "KeyA ArrowLeft", ALWAYS),
    key("back", "Back", Move(Way::Back), "KeyS ArrowDown", ALWAYS),
    key("right", "Right", Move(Way::Right), "KeyD ArrowRight", ALWAYS),
    button(key("fly", "Fly", Fly, "KeyF", EYES), Pad, icons::FLY, ""),
    button(key("down", "Sink", Move(Way::Down), "ShiftLeft ShiftRight", EYES), Pad, icons::DOWN, "Run, or sink"),
    button(key("up", "Jump", Move(Way::Up), "Space", EYES), Pad, icons::UP, "Jump, or rise"),
    button(key("pick", "Pick", Press(Button::Pick), "", EDITOR), Pad, icons::PICK, ""),
    button(key("break", "Break", Press(Button::Break), "", EDITOR), Pad, icons::BREAK, ""),
    button(key("place", "Place", Press(Button::Place), "", EDITOR), Pad, icons::PLACE, ""),

    key("slot-1", "Slot 1", Slot(0), "Digit1 Numpad1", EDITOR),
    key("slot-2", "Slot 2", Slot(1), "Digit2 Numpad2", EDITOR),
    key("slot-3", "Slot 3", Slot(2), "Digit3 Numpad3", EDITOR),
    key("slot-4", "Slot 4", Slot(3), "Digit4 Numpad4", EDITOR),
    key("slot-5", "Slot 5", Slot(4), "Digit5 Numpad5", EDITOR),
    key("slot-6", "Slot 6", Slot(5), "Digit6 Numpad6", EDITOR),
    key("slot-7", "Slot 7", Slot(6), "Digit7 Numpad7", EDITOR),
    key("slot-8", "Slot 8", Slot(7), "Digit8 Numpad8", EDITOR),
    key("slot-9", "Slot 9", Slot(8), "Digit9 Numpad9", EDITOR),
    key("picker", "Palette", Open(Panel::Picker), "KeyC KeyE", EDITOR),

    button(key("people", "Players", Open(Panel::People), "", ALWAYS), Nowhere, icons::PEOPLE, ""),
    button(key("chat", "Chat", Open(Panel::Chat), "KeyT Enter NumpadEnter", ALWAYS), Bar, icons::CHAT, ""),
    key("slash", "Type a command", Slash, "Slash", EDITOR),
    button(key("tools", "Tools", Open(Panel::Tools), "Backquote", EDITOR), Bar, icons::TOOLS, ""),
    button(key("places", "Places", Open(Panel::Places), "Comma", ALWAYS), WideBar, icons::PLACES, ""),
    button(key("claims", "Claims", Open(Panel::Claims), "Quote", ALWAYS), WideBar, icons::CLAIMS, ""),
    button(key("history", "History", Open(Panel::History), "Semicolon", ALWAYS), WideBar, icons::HISTORY, ""),
    button(key("orbit", "Orbit", Orbit, "F4", ALWAYS), WideBar, icons::ORBIT, "Orbit camera"),
    button(key("help", "Help", Open(Panel::Help), "KeyH", ALWAYS), WideBar, icons::HELP, ""),
    button(key("menu", "Menu", Open(Panel::Menu), "KeyM", ALWAYS), WideBar, icons::MENU, "Worlds and settings"),
    button(key("more", "More", Open(Panel::More), "", ALWAYS), Bar, icons::MORE, ""),
    button(key("share", "Share", Open(Panel::Share), "", ALWAYS), Bar, icons::SHARE, "Invite a friend"),
    button(key("map", "Map", Open(Panel::Map), "Digit0 Numpad0", ALWAYS), More, icons::MAP, "The world from above"),
    button(key("members", "Members", Open(Panel::Members), "Backslash", ALWAYS), More, icons::MEMBERS, "Members, roles and invitations"),
    button(key("board", "Board", Open(Panel::Board), "Equal", ALWAYS), More, icons::BOARD, "The notice board"),
    button(key("behind", "Behind", Behind, "F5", EYES), More, icons::BEHIND, "View from behind"),
    button(key("picture", "Picture", Picture, "F8", ALWAYS), More, icons::PICTURE, "Save a picture"),
    button(key("bare", "Hide", Bare, "F2 F1", When::KEYS), More, icons::BARE, "Hide all but the view"),
    button(key("diagnostics", "Diagnostics", Open(Panel::Diagnostics), "F3", ALWAYS), More, icons::DIAGNOSTICS, ""),

    tool(Top, "undo", "Undo", Tool::Undo, "KeyZ", icons::UNDO, "Take back your last action"),
    tool(Top, "redo", "Redo", Tool::Redo, "KeyY", icons::REDO, "Take back the last undo"),
    tool(Top, "corner", "Corner", Tool::Corner, "KeyQ", icons::CORNER, "Mark a corner of the selection where you point, or pin what you hold"),
    tool(Top, "deselect", "Deselect", Tool::Deselect, "Backspace", icons::DESELECT, "Put away what you hold, or else drop the selection"),
    tool(Select, "raise", "Taller", Tool::Raise, "BracketRight", icons::RAISE, "Move the second corner up, or what you hold"),
    tool(Select, "lower", "Shorter", Tool::Lower, "BracketLeft", icons::LOWER, "Move the second corner down, or what you hold"),
    tool(Select, "nudge-left", "Left", Tool::Nudge(Way::Left), "Home", icons::LEFT, NUDGE),
    tool(Select, "nudge-right", "Right", Tool::Nudge(Way::Right), "End", icons::RIGHT, NUDGE),
    tool(Select, "nudge-away", "Away", Tool::Nudge(Way::Ahead), "PageUp", icons::UP, NUDGE),
    tool(Select, "nudge-nearer", "Nearer", Tool::Nudge(Way::Back), "PageDown", icons::DOWN, NUDGE),
    tool(Fill, "fill", "Fill", Tool::Fill, "KeyG", icons::FILL, "Fill the selection"),
    tool(Fill, "clear", "Clear", Tool::Clear, "Delete", icons::CLEAR, "Empty the selection"),
    tool(Fill, "replace", "Replace", Tool::Replace, "KeyJ", icons::REPLACE, "In the selection, swap the voxel that you point at for the held one"),
    tool(Fill, "walls", "Walls", Tool::Walls, "KeyK", icons::WALLS, "Build the four sides of the selection"),
    tool(Fill, "stack", "Stack", Tool::Stack, "KeyI", icons::STACK, "Repeat the selection, the way you are facing"),
    tool(Shapes, "line", "Line", Tool::Line, "KeyL", icons::LINE, "Join the two corners"),
    tool(Shapes, "sphere", "Sphere", Tool::Sphere, "KeyO", icons::SPHERE, "A ball around where you point"),
    tool(Shapes, "cylinder", "Cylinder", Tool::Cylinder, "KeyU", icons::CYLINDER, "Stand one where you point, and select it"),
    tool(Land, "paint", "Paint", Tool::Paint, "KeyP", icons::PAINT, "Recolour what is around where you point"),
    tool(Copies, "copy", "Copy", Tool::Copy, "KeyB", icons::COPY, "Copy the selection"),
    tool(Copies, "cut", "Cut", Tool::Cut, "KeyX", icons::CUT, "Copy what is built in the selection, and take it away"),
    tool(Copies, "paste", "Paste", Tool::Paste, "KeyV", icons::PASTE, "Show the copy where you point"),
    tool(Copies, "rotate", "Rotate", Tool::Rotate, "KeyR", icons::ROTATE, "Turn the copy a quarter"),
    tool(Copies, "flip", "Flip", Tool::Flip, "Period", icons::FLIP, "Flip the copy from left to right"),
    tool(Copies, "mirror", "Mirror", Tool::Mirror, "KeyN", icons::MIRROR, "Mirror your tools through where you point; again, to stop"),
];

const fn gesture(needs: When, how: Text, does: Text) -> Gesture {
    Gesture { needs, how, does }
}

const MOUSE: When = When::KEYS;
const FINGERS: When = When::FINGERS;
const ORBIT: When = When::ORBIT;

/// All that is done in the view itself.
pub static GESTURES: &[Gesture] = &[
    gesture(MOUSE.and(ORBIT), "Drag", "Orbit"),
    gesture(MOUSE.and(ORBIT), "Shift-drag", "Pan"),
    gesture(MOUSE.and(ORBIT), "Wheel", "Zoom"),
    gesture(MOUSE.and(EDITOR), "Left click", "Break"),
    gesture(MOUSE.and(EDITOR), "Right click", "Place"),
    gesture(MOUSE.and(EDITOR), "Middle click", "Pick"),
    gesture(MOUSE.and(EYES).and(EDITOR), "Wheel", "Choose a voxel"),
    gesture(MOUSE.and(EYES), "Esc", "Free the mouse"),
    gesture(FINGERS.and(EYES), "Slide on the left", "Walk"),
    gesture(FINGERS.and(EYES), "Slide on the right", "Look"),
    gesture(FINGERS.and(ORBIT), "Slide", "Orbit"),
    gesture(FINGERS.and(ORBIT), "Two fingers", "Pan and zoom"),
    gesture(FINGERS.and(ORBIT).and(EDITOR), "Tap", "Aim"),
    gesture(FINGERS.and(EDITOR), "Tap a slot twice", "Palette"),
];

/// These work whether or not the tools are open. With Shift, undo is redo.
pub static SHORTCUTS: &[Shortcut] = &[
    Shortcut { letter: 'Z', tool: Tool::Undo, is_for_text_too: false },
    Shortcut { letter: 'Y', tool: Tool::Redo, is_for_text_too: false },
    Shortcut { letter: 'C', tool: Tool::Copy, is_for_text_too: true },
    Shortcut { letter: 'X', tool: Tool::Cut, is_for_text_too: true },
    Shortcut { letter: 'V', tool: Tool::Paste, is_for_text_too: true },
];
