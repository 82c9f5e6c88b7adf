//! A player's name and colour.

use cairn_sync::PlayerId;
use serde::{Deserialize, Serialize};

const COLOURS: [(&str, u32); 12] = [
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

/// How a player appears to others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// What they are called.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
}

impl Profile {
    /// One made from the player's key, so that nobody has to fill in a form.
    pub fn of(player: PlayerId) -> Self {
        let (adjective, colour) = COLOURS[(player.0 % COLOURS.len() as u64) as usize];
        let animal = ANIMALS[((player.0 >> 32) % ANIMALS.len() as u64) as usize];
        Self { name: format!("{adjective} {animal}"), colour }
    }
}
