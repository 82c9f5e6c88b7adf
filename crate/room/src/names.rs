//! What players call themselves, and the names that they start with.

use cairn_sync::{Map, PlayerId, clean_name};
use cairn_world::decode_exactly;
use serde::{Deserialize, Serialize};

use crate::entries::{Entry, filled};

/// How a player appears to others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerName {
    /// What they are called.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
}

pub(crate) const COLOURS: [(&str, u32); 12] = [
    ("Amber", 0xf5a623),
    ("Azure", 0x3d9bf0),
    ("Coral", 0xff6f61),
    ("Ginger", 0xe07b39),
    ("Golden", 0xf2c94c),
    ("Indigo", 0x6366f1),
    ("Jade", 0x22b589),
    ("Lilac", 0xb98cf2),
    ("Plum", 0xa8479b),
    ("Rosy", 0xf478ab),
    ("Ruby", 0xdc3550),
    ("Teal", 0x17b3c1),
];

const ANIMALS: [&str; 24] = [
    "Badger", "Bear", "Beaver", "Crane", "Deer", "Falcon", "Finch", "Fox", "Hare", "Heron", "Ibex",
    "Lark", "Lynx", "Marmot", "Marten", "Mole", "Moose", "Newt", "Otter", "Owl", "Puffin", "Robin",
    "Seal", "Wren",
];

impl PlayerName {
    /// One made from the player's key, so that nobody has to fill in a form.
    pub fn of(player: PlayerId) -> Self {
        let (adjective, colour) = COLOURS[(player.0 % COLOURS.len() as u64) as usize];
        let animal = ANIMALS[((player.0 >> 32) % ANIMALS.len() as u64) as usize];
        Self { name: format!("{adjective} {animal}"), colour }
    }

    pub(crate) fn cleaned(name: &str, colour: u32) -> Option<Self> {
        Some(Self { name: filled(clean_name(name))?, colour: colour & 0xff_ffff })
    }
}

/// A player's name, as the room document has it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Signing {
    pub player: PlayerId,
    pub name: PlayerName,
    /// When they last wrote, to within a day.
    pub unix_ms: u64,
    /// When they took the name. Of two with one name, the first keeps it.
    pub since_unix_ms: u64,
}

impl Entry for Signing {
    const MAP: Map = Map::Players;

    fn key(&self) -> u64 {
        self.player.0
    }

    fn cleaned(self) -> Option<Self> {
        Some(Self { name: PlayerName::cleaned(&self.name.name, self.name.colour)?, ..self })
    }

    /// Format version 1 lacks the last field, and its players were there first.
    fn decode(bytes: &[u8]) -> Option<Self> {
        decode_exactly(bytes).or_else(|_| decode_exactly(&[bytes, &[0]].concat())).ok()
    }
}

/// Things in the order of their names, whatever the case.
pub fn sorted_by_name<T>(things: impl Iterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    let mut keyed: Vec<_> = things.map(|thing| (name(&thing).to_lowercase(), thing)).collect();
    tiny_sort::stable::sort_by(&mut keyed, |a, b| a.0.cmp(&b.0));
    keyed.into_iter().map(|(_, thing)| thing).collect()
}
