//! The commands that have WorldEdit's spelling, order and meaning, going by its manual.
//! `docs/players/commands.md` lists where they differ.

mod building;
mod selecting;

use cairn_world::WorldPos;
use glam::DVec3;

use super::reader::Reader;
use super::{Order, order_of, words};
use crate::EditError;
use crate::commands::{Answer, Command};
use crate::limits::STEPS_KEPT;

type Read = Result<Order, EditError>;

pub(super) struct Entry {
    /// With spaces between. The first is the usual one.
    names: &'static str,
    /// Its flags are the letters of a `[-…]`. Completion goes by the names of the rest.
    pub parameters: &'static str,
    read: fn(&mut Reader) -> Read,
}

const fn entry(
    names: &'static str,
    parameters: &'static str,
    read: fn(&mut Reader) -> Read,
) -> Entry {
    Entry { names, parameters, read }
}

#[rustfmt::skip]
pub(super) static ENTRIES: &[Entry] = &[
    entry("pos1", "[x,y,z]", |it| selecting::corner(0, it.place()?)),
    entry("pos2", "[x,y,z]", |it| selecting::corner(1, it.place()?)),
    entry("hpos1", "", |it| selecting::corner(0, it.aim()?.at)),
    entry("hpos2", "", |it| selecting::corner(1, it.aim()?.at)),
    entry("desel sel deselect", "", deselect),
    entry("wand", "", |_| telling("There is no wand: Q marks a corner where you point".into())),
    entry("expand", "<amount> [reverse] [direction]", selecting::expand),
    entry("contract", "<amount> [reverse] [direction]", selecting::contract),
    entry("shift", "<amount> [direction]", selecting::shift),
    entry("outset", "[-hv] <amount>", |it| selecting::outset(it, 1)),
    entry("inset", "[-hv] <amount>", |it| selecting::outset(it, -1)),
    entry("size", "[-c]", selecting::size),
    entry("count", "<mask>", selecting::count),
    entry("distr", "[-d]", selecting::distribution),
    entry("set", "<pattern>", building::set),
    entry("replace re rep", "[mask] <pattern>", building::replace),
    entry("walls", "<pattern>", building::walls),
    entry("faces outline", "<pattern>", building::faces),
    entry("overlay", "<pattern>", building::overlay),
    entry("hollow", "[thickness] [pattern]", building::hollow),
    entry("line", "[-h] <pattern> [thickness]", building::line),
    entry("smooth", "[iterations]", building::smooth),
    entry("sphere", "[-hr] <pattern> <radii>", |it| building::sphere(it, false)),
    entry("hsphere", "[-r] <pattern> <radii>", |it| building::sphere(it, true)),
    entry("cyl", "[-h] <pattern> <radii> [height]", |it| building::cylinder(it, false)),
    entry("hcyl", "<pattern> <radii> [height]", |it| building::cylinder(it, true)),
    entry("cone", "[-h] <pattern> <radii> [height] [thickness]", building::cone),
    entry("pyramid", "[-h] <pattern> <size>", |it| building::pyramid(it, false)),
    entry("hpyramid", "<pattern> <size>", |it| building::pyramid(it, true)),
    entry("move", "[-agsbe] [count] [direction] [pattern]", building::carry),
    entry("stack", "[-asbe] [count] [direction]", building::stack),
    entry("copy", "[-be]", building::copy),
    entry("cut", "[-gbe] [pattern]", building::cut),
    entry("paste", "[-aosnbe]", building::paste),
    entry("rotate", "<y> [x] [z]", building::rotate),
    entry("flip", "[direction]", building::flip),
    entry("gmask", "[mask]", mask),
    entry("undo", "[times]", |it| repeat(it, Command::Undo {})),
    entry("redo", "[times]", |it| repeat(it, Command::Redo {})),
    entry("schem schematic blueprint", "<save|load|delete|list> [name]", shelve),
    entry("tp teleport", "<x y z|player|place>", teleport),
    entry("help", "[command]", help),
];

pub(super) fn named(name: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|it| it.names.split(' ').any(|own| own.eq_ignore_ascii_case(name)))
}

impl Entry {
    pub fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }

    /// `/tp` is Minecraft's own.
    pub fn spelling(&self) -> String {
        [if self.name() == "tp" { "/" } else { "//" }, self.name()].concat()
    }

    pub fn usage(&self) -> String {
        [&self.spelling(), self.parameters].join(" ").trim_end().into()
    }

    pub fn read(&self, reader: &mut Reader) -> Read {
        reader.set_usage(self.usage());
        let flags = self.parameters.strip_prefix("[-").and_then(|it| it.split(']').next());
        reader.take_flags(flags.unwrap_or_default())?;
        (self.read)(reader)
    }
}

fn telling(text: String) -> Read {
    Ok(Box::new(|_| Ok(Answer::Text(text))))
}

/// A box is the only kind of selection.
fn deselect(reader: &mut Reader) -> Read {
    reader.take_where(|it| it.text.eq_ignore_ascii_case("cuboid"));
    Ok(order_of(Command::Deselect {}))
}

fn mask(reader: &mut Reader) -> Read {
    let mask = reader.rest().map(|word| reader.mask_of(&word)).transpose()?;
    Ok(order_of(Command::Mask { mask }))
}

fn repeat(reader: &mut Reader, command: Command) -> Read {
    let times = reader.count("a number of times", Some(1), 1, STEPS_KEPT as i32)?;
    Ok(Box::new(move |desk| {
        desk.sequel.commands = vec![command.clone(); times as usize - 1];
        desk.carry_out(command)
    }))
}

fn teleport(reader: &mut Reader) -> Read {
    let is_place = reader
        .peek()
        .is_none_or(|it| it.starts_with(|it: char| it.is_ascii_digit() || "~-−+.".contains(it)));
    if is_place {
        // Whole numbers mean the middle of that voxel's floor.
        let feet = reader.position()?;
        let is_whole = feet.cmpeq(feet.floor());
        let feet = feet + DVec3::select(is_whole, DVec3::new(0.5, 0.0, 0.5), DVec3::ZERO);
        return Ok(order_of(Command::GoTo { position: feet.into(), look: None }));
    }
    let word = reader.rest().ok_or_else(|| reader.missing("a place"))?;
    let is_it = |name: &str| name.to_lowercase() == word.text.to_lowercase();
    let player = reader
        .me
        .others()
        .find(|(_, them, _)| is_it(&them.name))
        .map(|(.., it)| (it.feet, it.look));
    let place =
        || reader.me.places().into_iter().find(|it| is_it(&it.name)).map(|it| (it.feet, it.look));
    let (position, look) = player
        .or_else(place)
        .ok_or_else(|| word.slip("is neither a player who is here nor a place"))?;
    Ok(order_of(Command::GoTo { position, look: Some(look) }))
}

fn help(reader: &mut Reader) -> Read {
    let Some(word) = reader.next() else {
        let tools = super::tools::all().map(|it| format!("/{}", it.name));
        return telling(
            ENTRIES.iter().map(Entry::spelling).chain(tools).collect::<Vec<_>>().join(" "),
        );
    };
    // Without slashes, it may mean WorldEdit's command or our tool of that name.
    let slashes = if word.text.starts_with('/') { &[""][..] } else { &["//", "/"] };
    let known = slashes.iter().filter_map(|it| super::find(&[it, &*word.text].concat()));
    let mut usages: Vec<_> = known.map(super::completion::usage).collect();
    usages.dedup();
    match usages.is_empty() {
        true => Err(word.slip("is not a command")),
        false => telling(usages.join(", or ")),
    }
}

/// What a line asks of a browser's blueprints, which a room knows nothing of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shelving {
    /// Keep the clipboard under a name.
    Save(String),
    /// Put that on the clipboard.
    Load(String),
    /// Forget it.
    Delete(String),
    /// Tell their names.
    List,
}

impl Shelving {
    /// `None` for any other line, and for one of these that is wrong, which the room then explains.
    pub fn of(line: &str) -> Option<Self> {
        let mut words = words::split(line).into_iter().map(|it| it.text).filter(|it| it != "-f");
        named(words.next()?.trim_start_matches('/')).filter(|it| it.name() == "schem")?;
        let (verb, name) =
            (words.next()?.to_ascii_lowercase(), words.collect::<Vec<_>>().join(" "));
        match &*verb {
            "list" | "ls" | "all" => Some(Self::List),
            _ if name.is_empty() => None,
            "save" => Some(Self::Save(name)),
            "load" => Some(Self::Load(name)),
            "delete" | "d" => Some(Self::Delete(name)),
            _ => None,
        }
    }
}

fn shelve(reader: &mut Reader) -> Read {
    let verb = reader.word("save, load, delete or list")?;
    match &*verb.text.to_ascii_lowercase() {
        "save" | "load" | "delete" if reader.words_left() == 0 => Err(reader.missing("a name")),
        "save" | "load" | "delete" | "list" => {
            reader.rest();
            Ok(Box::new(|desk| match desk.is_sketching() {
                true => Ok(Answer::Done),
                false => {
                    Err(EditError::Unfit("only a browser keeps blueprints: import a file".into()))
                }
            }))
        }
        _ => Err(verb.slip("is not save, load, delete or list")),
    }
}

fn spelled(at: WorldPos) -> String {
    format!("{}, {}, {}", at.x, at.y, at.z)
}
