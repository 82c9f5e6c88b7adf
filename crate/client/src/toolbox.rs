//! The tools that are taken in hand. Each is a typed line, which its fields and the aim complete.
//!
//! So a button, its preview and the chat all go the same way, and a tool's fields come from its
//! declaration. Those with a key get their button from [`CONTROLS`](crate::actions::CONTROLS).

use cairn_room::commands::{Command, Parameter, Signature};
use cairn_room::typed;

use self::Use::{Brush, Carried, Nudge, Once, Overlook, Pointed, Points, Shown};
use crate::actions::{Drawer, Way};

/// What a press of a tool's button begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// It builds nothing, and is done at once.
    Once,
    /// The same, at the next click.
    Pointed,
    /// It is shown, and then built.
    Shown,
    /// The same, for a box that can be pushed about.
    Carried,
    /// The same, through points that are clicked.
    Points,
    /// It stays in hand, and works while a button is down.
    Brush,
    /// It moves what is held, or else the selection.
    Nudge(Way),
    /// It takes the player to where that can be seen whole.
    Overlook,
}

/// One row of the table.
#[derive(Debug)]
pub struct Entry {
    /// The same as its control's, if it has a key.
    pub id: &'static str,
    /// On its button.
    pub label: &'static str,
    /// What its button begins.
    pub kind: Use,
    /// With what its fields hold at first. `{across}` and `{ahead}` are axes of the view.
    pub line: &'static str,
    /// Where its button is, its icon and its hint, unless it has a key.
    pub button: Option<(Drawer, &'static str, &'static str)>,
}

type Text = &'static str;

const fn keyed(id: Text, label: Text, kind: Use, line: Text) -> Entry {
    Entry { id, label, kind, line, button: None }
}

const fn tile(drawer: Drawer, entry: Entry, icon: Text, hint: Text) -> Entry {
    Entry { button: Some((drawer, icon, hint)), ..entry }
}

/// A drawer keeps this order.
#[rustfmt::skip]
pub static ENTRIES: &[Entry] = &[
    keyed("nudge-left", "Left", Nudge(Way::Left), ""),
    keyed("nudge-right", "Right", Nudge(Way::Right), ""),
    keyed("nudge-away", "Away", Nudge(Way::Ahead), ""),
    keyed("nudge-nearer", "Nearer", Nudge(Way::Back), ""),
    tile(Drawer::Select, keyed("nudge-up", "Up", Nudge(Way::Up), ""), "M12 20V5M6 11l6-6 6 6", "Nudge the selection, or what you hold"),
    tile(Drawer::Select, keyed("nudge-down", "Down", Nudge(Way::Down), ""), "M12 4v15M6 13l6 6 6-6", "Nudge the selection, or what you hold"),
    tile(Drawer::Select, keyed("grow", "Grow", Once, "//outset 1"), "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M12 9v6M9 12h6", "Move every face of the selection out"),
    tile(Drawer::Select, keyed("shrink", "Shrink", Once, "//inset 1"), "M4 9h5V4M15 4v5h5M20 15h-5v5M9 20v-5H4", "Move every face of the selection in"),
    tile(Drawer::Select, keyed("fit", "Fit", Once, "/fit"), "M8 8h8v8H8zM12 2v4M12 18v4M2 12h4M18 12h4", "Shrink the selection to what is built in it"),
    tile(Drawer::Select, keyed("whole", "Whole", Pointed, "/selectBuild"), "M4 20V10l8-6 8 6v10zM10 20v-6h4v6", "Select all that hangs together with what you point at"),
    tile(Drawer::Select, keyed("overlook", "See all", Overlook, ""), "M2 12c5-8 15-8 20 0-5 8-15 8-20 0M10 10h4v4h-4z", "Step back until the selection, or what you hold, is in view"),

    keyed("fill", "Fill", Shown, "/fill"),
    keyed("replace", "Replace", Shown, "/replace was=aim"),
    keyed("walls", "Walls", Shown, "/walls"),
    keyed("stack", "Stack", Shown, "/stack axis=me count=1"),
    tile(Drawer::Fill, keyed("overlay", "Overlay", Shown, "/overlay"), "M3 19l6-7 4 3 8-5v9zM3 14l6-7 4 3 8-5", "Lay one voxel on all that is in the selection"),
    tile(Drawer::Fill, keyed("hollow", "Hollow", Shown, "/hollow"), "M4 4h16v16H4zM8 8h8v8H8z", "Empty what is in the selection, but for a shell"),
    tile(Drawer::Fill, keyed("extrude", "Extrude", Shown, "/extrude count=1"), "M3 17l9-3 9 3-9 4zM12 11V3M9 6l3-3 3 3", "Pull out the face that you point at, or with a count below 0 push it in"),
    tile(Drawer::Fill, keyed("flood", "Flood", Shown, "/flood"), "M4 6v14h16V6M4 12c3-3 5 3 8 0s5 3 8 0", "Fill a hollow up to where you point"),

    keyed("line", "Line", Shown, "/line"),
    keyed("sphere", "Sphere", Shown, "/sphere radius=4"),
    keyed("cylinder", "Cylinder", Shown, "/cylinder radius=4 height=8"),
    tile(Drawer::Shapes, keyed("box", "Box", Shown, "/box"), "M4 8l8-4 8 4v9l-8 4-8-4zM4 8l8 4 8-4M12 12v9", "Build the selection as a box"),
    tile(Drawer::Shapes, keyed("ellipsoid", "Ellipsoid", Shown, "/ellipsoid"), "M2 12a10 6 0 1 0 20 0 10 6 0 1 0-20 0", "The ball that fills the selection"),
    tile(Drawer::Shapes, keyed("tower", "Tower", Shown, "/tower"), "M7 21V3h3v3h4V3h3v18z", "The cylinder that fills the selection"),
    tile(Drawer::Shapes, keyed("cone", "Cone", Shown, "/cone"), "M5 18 12 3l7 15a7 3 0 0 1-14 0", "The cone that fills the selection"),
    tile(Drawer::Shapes, keyed("pyramid", "Pyramid", Shown, "/pyramid"), "M3 17 12 4l9 13-9 3zM12 4v16", "The pyramid that fills the selection"),
    tile(Drawer::Shapes, keyed("arch", "Arch", Shown, "/arch"), "M5 21V11a7 7 0 0 1 14 0v10h-4V11a3 3 0 0 0-6 0v10z", "The doorway that fills the selection: hold air to cut one"),
    tile(Drawer::Shapes, keyed("gable", "Gable", Shown, "/gableRoof"), "M2 17l5-10 5 10zM7 7h10l5 10H12", "A roof with two slopes, on top of the selection"),
    tile(Drawer::Shapes, keyed("hip", "Hip roof", Shown, "/hipRoof"), "M2 17 8 7h8l6 10z", "A roof with four slopes, on top of the selection"),
    tile(Drawer::Shapes, keyed("spire", "Spire", Shown, "/spire"), "M6 14l6-12 6 12zM8 14v7h8v-7", "A cone on top of the selection"),
    tile(Drawer::Shapes, keyed("curve", "Curve", Points, "/curve"), "M3 19C8-4 14 28 21 5", "A smooth curve through points"),
    tile(Drawer::Shapes, keyed("text", "Text", Shown, "/text text=Cairn"), "M5 7V4h14v3M12 4v16M9 20h6", "A line of text, in any script"),

    keyed("paint", "Paint", Brush, "/paint radius=2"),
    tile(Drawer::Land, keyed("heap", "Raise", Brush, "/raise radius=8"), "M2 20c5 0 6-7 10-7s5 7 10 7M12 9V3M9 6l3-3 3 3", "Heap up the land"),
    tile(Drawer::Land, keyed("dig", "Lower", Brush, "/lower radius=8"), "M2 13c5 0 6 7 10 7s5-7 10-7M12 4v8M9 9l3 3 3-3", "Dig the land away"),
    tile(Drawer::Land, keyed("smooth", "Smooth", Brush, "/smooth radius=8"), "M2 15c6-10 10 8 20-4", "Even out the land"),
    tile(Drawer::Land, keyed("flatten", "Flatten", Brush, "/flatten radius=6"), "M2 19l5-7h10l5 7M5 7h14", "Bring the land to the height where the stroke begins"),
    tile(Drawer::Land, keyed("roughen", "Roughen", Brush, "/roughen radius=8"), "M2 16l4-6 3 6 3-9 3 8 3-4 4 5", "Add bumps and dents"),
    tile(Drawer::Land, keyed("scatter", "Scatter", Brush, "/scatter radius=10 what=trees"), "M3 15l5-10 5 10zM8 15v5M14 17l4-7 4 7zM18 17v3", "Strew trees, plants or your copy"),
    tile(Drawer::Land, keyed("path", "Path", Points, "/path"), "M5 21c0-8 8-8 6-18M14 21c-2-8 5-9 2-18", "Pave the land through points"),

    keyed("paste", "Paste", Carried, "/paste"),
    tile(Drawer::Copies, keyed("move", "Move", Carried, "/move"), "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3", "Move what is built in the selection, by its handles or by nudges"),
    tile(Drawer::Copies, keyed("tip", "Tip", Once, "/rotate axis={across}"), "M3 12h18M15 7a3 8 0 1 0 0 10M15 3v4h-4", "Tip the copy over, toward you or away"),
    tile(Drawer::Copies, keyed("roll", "Roll", Once, "/rotate axis={ahead}"), "M11 12h2M20 4v5h-5M20 9a8.5 8.5 0 1 0 0 6", "Roll the copy onto its side"),
    tile(Drawer::Copies, keyed("larger", "Larger", Once, "/scale 2"), "M4 13h7v7H4zM4 9V4h16v16h-5M13 11l4-4", "Make the copy twice as large. /scale takes any factor"),
    tile(Drawer::Copies, keyed("smaller", "Smaller", Once, "/scale 0.5"), "M4 13h7v7H4zM20 4l-6 6M14 5v5h5", "Make the copy half as large"),
];

impl Entry {
    /// The row with an id.
    pub fn with_id(id: &str) -> Option<&'static Self> {
        ENTRIES.iter().find(|it| it.id == id)
    }

    /// Its command's declaration, if it is a tool of the vocabulary.
    pub fn signature(&self) -> Option<&'static Signature<Command>> {
        Command::signature(self.line.split(' ').next()?.strip_prefix('/')?)
    }

    /// Whether it has an argument of this name.
    pub fn takes(&self, name: &str) -> bool {
        self.signature().is_some_and(|it| it.arguments.iter().any(|it| it.name == name))
    }

    /// What a player can set, besides the pattern.
    pub fn fields(&self) -> impl Iterator<Item = &'static Parameter> {
        let all = self.signature().into_iter().flat_map(|it| it.arguments.iter().chain(it.options));
        all.filter(|it| !typed::is_implied(it.name) && !["voxel", "by"].contains(&it.name))
    }
}

/// What a line made of fields has for one of them.
pub fn value_in<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = line.split_once(&[" ", name, "="].concat())?;
    rest.strip_prefix('"').map_or(rest.split(' ').next(), |quoted| quoted.split('"').next())
}

/// The words that set a field. Whatever the value holds, it stays one word.
pub fn setting(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", value.trim().replace(['"', '“', '”', '„'], "'"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::actions::{Action, CONTROLS, Control};

    #[test]
    fn every_entry_has_one_button_and_a_command() {
        for entry in ENTRIES {
            assert_eq!(Control::with_id(entry.id).is_none(), entry.button.is_some(), "{entry:?}");
            assert!(entry.line.is_empty() || typed::name_of(entry.line).is_some(), "{entry:?}");
        }
        for control in CONTROLS {
            let is_taken = matches!(control.action, Action::Tool(tool) if tool.is_taken());
            assert_eq!(Entry::with_id(control.id).is_some(), is_taken, "{control:?}");
        }
    }

    #[test]
    fn a_field_comes_back_as_it_was_set() {
        let line = ["/text", &setting("text", " a \"b\" c "), " size=9"].concat();
        assert_eq!(
            [value_in(&line, "text"), value_in(&line, "size")],
            [Some("a 'b' c"), Some("9")]
        );
    }
}
