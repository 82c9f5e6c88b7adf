//! Blocks as files name them, and the way from each edition's names to a voxel.

pub mod bedrock;
pub mod numeric;
pub mod old_names;
mod stand_in;

use cairn_names::{Entry, Table};
use cairn_world::{Block, Face, Voxel};

use super::nbt::Tag;

/// No real name or state is longer, and notes repeat them.
const WORD_CHARS_MAX: usize = 80;
/// No real block has more.
const STATES_MAX: usize = 32;

/// A block's name, without `minecraft:`, and its states.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Named {
    pub name: String,
    states: Vec<(String, String)>,
}

impl Named {
    /// Reads `name[key=value,…]`, and passes over what makes no sense.
    pub fn parse(text: &str) -> Self {
        let (name, states) = text.split_once('[').unwrap_or((text, ""));
        let name = word(name);
        let name = name.strip_prefix("minecraft:").unwrap_or(&name).into();
        let pairs = states.trim_end().trim_end_matches(']').split(',');
        let pairs = pairs.filter_map(|it| it.split_once('=')).take(STATES_MAX);
        Self { name, states: pairs.map(|(key, value)| (word(key), word(value))).collect() }
    }

    /// From a string and a compound.
    pub fn from_tags(name: Tag, states: Tag) -> Self {
        let mut named = Self::parse(&name.text().unwrap_or_default());
        for (key, value) in states.fields().take(STATES_MAX) {
            let value = value
                .int()
                .map_or_else(|| word(&value.text().unwrap_or_default()), |it| it.to_string());
            named.set(&word(&key.text().unwrap_or_default()), value);
        }
        named
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.states.iter().find(|it| it.0 == key).map(|it| &*it.1)
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.get(key) == Some(value)
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.states.retain(|it| it.0 != key);
        self.states.push((key.into(), value.to_string()));
    }

    pub fn facing(&self) -> Option<Face> {
        self.get("facing").and_then(face)
    }

    /// The two halves of a door or a tall plant, where each holds only some of what both need.
    pub fn join_halves(lower: &mut Self, upper: &mut Self) {
        upper.name.clone_from(&lower.name);
        for key in ["facing", "open"] {
            lower.get(key).into_iter().for_each(|value| upper.set(key, value));
        }
        for key in ["hinge", "powered"] {
            upper.get(key).into_iter().for_each(|value| lower.set(key, value));
        }
    }

    /// Its voxel, and whether that is a stand-in.
    pub fn voxel(&self) -> (Voxel, bool) {
        let name = match &*self.name {
            "air" | "cave_air" | "void_air" | "structure_void" => return (Voxel::AIR, false),
            "grass" => "short_grass",
            "grass_path" => "dirt_path",
            "chain" => "iron_chain",
            "sign" => "oak_sign",
            "wall_sign" => "oak_wall_sign",
            "cauldron" if self.get("level").is_some_and(|it| it != "0") => "water_cauldron",
            name => name,
        };
        match Table::get().named(name) {
            Some(entry) => (self.as_one_of(entry).voxel(), false),
            None => (stand_in::guess(self).voxel(), true),
        }
    }

    /// States that the entry lacks, or whose values it does not know, are as by default.
    fn as_one_of(&self, entry: &Entry) -> Block {
        let choice = |state: &cairn_names::State| {
            state.values.iter().position(|value| self.is(state.name, value)).unwrap_or(0)
        };
        entry.block(&entry.states.iter().map(choice).collect::<Vec<_>>())
    }
}

fn word(text: &str) -> String {
    let kept = text.trim().chars().take(WORD_CHARS_MAX).filter(|it| !it.is_control());
    kept.map(|it| it.to_ascii_lowercase()).collect()
}

fn face(name: &str) -> Option<Face> {
    Face::ALL.into_iter().find(|it| it.name() == name)
}

/// One of a list of words, or the first if there are too few.
pub fn nth(words: &'static str, index: impl TryInto<usize>) -> &'static str {
    let mut all = words.split([' ', '|']);
    let first = all.clone().next().unwrap_or_default();
    index.try_into().ok().and_then(|index| all.nth(index)).unwrap_or(first)
}

/// In the order of their numbers.
pub const DYES: &str = "white orange magenta light_blue yellow lime pink gray light_gray cyan \
    purple blue brown green red black";
