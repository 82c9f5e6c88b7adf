//! From a name to a voxel.

use std::borrow::Cow;

use cairn_world::{Block, Kind, Shape, Voxel};

use crate::error::listed;
use crate::nearest::nearest;
use crate::state::{self, State};
use crate::table::{hexadecimal, material, shape};
use crate::{Entry, Error, PLAIN, Table};

/// The voxel that a text names, in any case and spacing. [The crate's page](crate) has the forms.
pub fn parse(text: &str) -> Result<Voxel, Error> {
    Ok(read(text, false)?[0])
}

/// Every voxel that a text could mean, if the states that it leaves out may have any value. Sorted.
pub fn matching(text: &str) -> Result<Vec<Voxel>, Error> {
    let mut voxels = read(text, true)?;
    voxels.sort_unstable();
    voxels.dedup();
    Ok(voxels)
}

/// The first has the defaults, and there is no other unless it `is_open`.
fn read(text: &str, is_open: bool) -> Result<Vec<Voxel>, Error> {
    let text = text.trim_start_matches('\u{feff}').trim().to_ascii_lowercase();
    if text.starts_with('#') {
        return Ok(vec![Voxel::new(Kind::Matte, colour(&text)?)]);
    }
    let (name, inner) = text.split_once('[').unwrap_or((&text, "]"));
    let inner = inner.strip_suffix(']').ok_or_else(|| Error::about(&text, &["must end in ]"]))?;
    let (mut given, mut rgb) = (Vec::<(&str, &str)>::new(), None);
    for pair in inner.split(',').map(str::trim).filter(|it| !it.is_empty()) {
        let slip = || Error::about(pair, &["needs a value, as in facing=east"]);
        let (key, value) = pair.split_once('=').ok_or_else(slip)?;
        let (key, value) = (key.trim(), value.trim());
        let is_repeated = match key {
            "color" | "colour" => rgb.replace(colour(value)?).is_some(),
            _ => {
                // No block has more, so one of these is wrong already.
                if given.len() < 16 {
                    given.push((key, value));
                }
                given.iter().filter(|it| it.0 == key).count() > 1
            }
        };
        if is_repeated {
            return Err(Error::about(key, &["is given twice"]));
        }
    }

    let (is_own, name) = match name.split_once(':') {
        Some((space, name)) if matches!(space.trim(), "minecraft" | "cairn") => {
            (space.trim() == "cairn", name)
        }
        _ => (false, name),
    };
    let words = name.split([' ', '\t', '\u{a0}', '_', '-']).filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if let Some(voxel) = stateless(&name, rgb) {
        let extra =
            given.first().map(|it| it.0).or(rgb.filter(|_| !voxel.is_solid()).map(|_| "color"));
        return extra
            .map_or(Ok(vec![voxel]), |key| Err(Error::about(key, &["is not a state of ", &name])));
    }
    let entry = match Table::get().named(current(&name)).filter(|_| !is_own) {
        Some(entry) => Cow::Borrowed(entry),
        None => Cow::Owned(own(&name).ok_or_else(|| unknown(&name))?),
    };
    let mut blocks = Vec::new();
    for choices in entry.all_choices().take(if is_open { usize::MAX } else { 1 }) {
        blocks.push(posed(&entry, choices, &given)?);
    }
    // Also the poses that Minecraft lacks.
    if is_open && given.is_empty() {
        let usual = entry.usual();
        blocks.extend(usual.shape.freedom().poses().map(|pose| usual.posed(pose)));
    }
    Ok(blocks.into_iter().map(|it| it.tinted(rgb.unwrap_or(it.rgb)).voxel()).collect())
}

fn colour(text: &str) -> Result<u32, Error> {
    let rgb = text.strip_prefix('#').and_then(hexadecimal);
    rgb.ok_or_else(|| Error::about(text, &["is not a colour, which is written #rrggbb"]))
}

fn stateless(name: &str, rgb: Option<u32>) -> Option<Voxel> {
    match name {
        "air" | "cave_air" | "void_air" | "structure_void" => Some(Voxel::AIR),
        "ground" => Some(Voxel::GROUND),
        _ => Some(Voxel::new(PLAIN.iter().find(|it| it.1 == name)?.0, rgb.unwrap_or(0xff_ffff))),
    }
}

/// Players still know these by the names that they had for years.
fn current(name: &str) -> &str {
    match name {
        "chain" => "iron_chain",
        "grass_path" => "dirt_path",
        _ => name,
    }
}

fn own(name: &str) -> Option<Entry> {
    let (first, rest) = name.split_once('_').unwrap_or((name, Shape::Cube.name()));
    let shape = shape(rest)?;
    Some(Entry::own(material(first)?, shape, state::usual(shape)))
}

fn unknown(name: &str) -> Error {
    let hint = match nearest(name) {
        Some(near) => ["did you mean ", &near, "?"].concat(),
        None => "try one such as oak_planks, or a colour as #rrggbb".into(),
    };
    Error::about(name, &["is not a block: ", &hint])
}

/// A block takes its own states, and also those that reach the other poses of its shape.
fn posed(entry: &Entry, mut choices: Vec<usize>, given: &[(&str, &str)]) -> Result<Block, Error> {
    let mut states = entry.states.clone();
    states.extend(state::complete(entry.usual().shape));
    let mut others = Vec::new();
    for &(key, value) in given {
        let mut named = states.iter().enumerate().filter(|(_, it)| it.name == key);
        let found = named
            .find_map(|(index, it)| Some((index, it.values.iter().position(|&it| it == value)?)));
        let (index, at) = found.ok_or_else(|| wrong_state(entry, &states, key, value))?;
        match choices.get_mut(index) {
            Some(choice) => *choice = at,
            None => others.push((index, value)),
        }
    }
    let mut block = entry.block(&choices);
    others.into_iter().for_each(|(index, value)| states[index].apply(value, &mut block));
    Ok(block)
}

fn wrong_state(entry: &Entry, states: &[State], key: &str, value: &str) -> Error {
    if let Some(state) = states.iter().find(|it| it.name == key) {
        let legal = listed(&state.values);
        return Error::about(value, &["is not a value of ", key, ", which is ", &legal]);
    }
    let mut names = Vec::new();
    for name in states.iter().map(|it| it.name).chain(["color"]) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Error::about(key, &["is not a state of ", &entry.name, ", which takes ", &listed(&names)])
}
