//! What the room document holds.

use cairn_world::physics::Look;
use cairn_world::{ACTION_VOXELS_MAX, Bounds, COORDINATE_MAX};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::table::Shape;
use crate::limits::{
    CHAT_CHARS_MAX, CHAT_LINES_MAX, CHAT_UPDATE_BYTES_MAX, CLAIM_GUESTS_MAX,
    DOCUMENT_UPDATE_BYTES_MAX, LIST_KEYS_MAX, PLAYER_NAMES_MAX,
};
use crate::{PlayerId, clean_name};

/// A value of one root map, coded with postcard. Whatever else a key holds counts as deleted.
pub(crate) trait Entry: Serialize + DeserializeOwned {
    const SHAPE: Shape;

    fn key(&self) -> u64;

    /// Fit to be used and shown, or `None` if it makes no sense.
    fn cleaned(self) -> Option<Self>;
}

pub(super) const SHAPES: [Shape; 5] =
    [WorldName::SHAPE, Signing::SHAPE, ChatLine::SHAPE, NamedPlace::SHAPE, Claim::SHAPE];

const fn shape(map: &'static str, keys_max: usize) -> Shape {
    Shape { map, keys_max, update_bytes_max: DOCUMENT_UPDATE_BYTES_MAX }
}

fn filled(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}

#[derive(Serialize, Deserialize)]
pub(crate) struct WorldName(pub String);

impl Entry for WorldName {
    const SHAPE: Shape = shape("about", 1);

    fn key(&self) -> u64 {
        0
    }

    fn cleaned(self) -> Option<Self> {
        filled(clean_name(&self.0)).map(Self)
    }
}

/// How a player appears to others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerName {
    /// What they are called.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
}

impl PlayerName {
    pub(crate) fn cleaned(name: &str, colour: u32) -> Option<Self> {
        Some(Self { name: filled(clean_name(name))?, colour: colour & 0xff_ffff })
    }
}

/// A player's name, and when they last wrote, to within a day.
#[derive(Serialize, Deserialize)]
pub(crate) struct Signing {
    pub player: PlayerId,
    pub name: PlayerName,
    pub unix_ms: u64,
}

impl Entry for Signing {
    const SHAPE: Shape = shape("players", PLAYER_NAMES_MAX);

    fn key(&self) -> u64 {
        self.player.0
    }

    fn cleaned(self) -> Option<Self> {
        Some(Self { name: PlayerName::cleaned(&self.name.name, self.name.colour)?, ..self })
    }
}

/// One message of the chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine {
    /// No other line has it.
    pub id: u64,
    /// Who said it.
    pub player: PlayerId,
    /// The author's wall clock, for display only.
    pub unix_ms: u64,
    /// One line, never empty.
    pub text: String,
}

/// Text on one line, that cannot reorder the text around it.
pub(crate) fn clean_line(text: &str) -> String {
    let overrides_direction = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let spaced = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let kept: String = spaced.filter(|&c| !c.is_control() && !overrides_direction(c)).collect();
    // Within a line these join letters and emoji. Alone, they would make one that cannot be seen.
    let is_blank = |c| matches!(c, ' ' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    if kept.chars().all(is_blank) { String::new() } else { kept.trim().to_owned() }
}

impl Entry for ChatLine {
    const SHAPE: Shape =
        Shape { update_bytes_max: CHAT_UPDATE_BYTES_MAX, ..shape("chat", CHAT_LINES_MAX) };

    fn key(&self) -> u64 {
        self.id
    }

    fn cleaned(self) -> Option<Self> {
        let text = filled(clean_line(&self.text).chars().take(CHAT_CHARS_MAX).collect())?;
        Some(Self { text, ..self })
    }
}

/// A spot that anyone in the room can go to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedPlace {
    /// No other place has it.
    pub name: String,
    /// Where the middle of the soles goes.
    pub feet: [f64; 3],
    /// The view from there.
    pub look: Look,
}

impl Entry for NamedPlace {
    const SHAPE: Shape = shape("places", LIST_KEYS_MAX);

    fn key(&self) -> u64 {
        xxh3_64(self.name.as_bytes())
    }

    fn cleaned(self) -> Option<Self> {
        let is_inside = |coordinate: &f64| coordinate.floor().abs() <= f64::from(COORDINATE_MAX);
        let is_sane = self.feet.iter().all(is_inside)
            && self.look.yaw.is_finite()
            && self.look.pitch.abs() <= std::f32::consts::FRAC_PI_2;
        let name = filled(clean_name(&self.name))?;
        is_sane.then_some(Self { name, ..self })
    }
}

/// Tells a room's claims apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClaimId(pub u64);

/// A box in which only its owner and their guests may build.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// It stays the same when the guests change.
    pub id: ClaimId,
    /// The voxels that it covers.
    pub bounds: Bounds,
    /// Who made it.
    pub owner: PlayerId,
    /// Who else may build there.
    pub guests: Vec<PlayerId>,
    /// The owner accepts the edits that are no later than both this Lamport time and this wall
    /// time. The first alone would pass edits made offline, and the second backdated ones.
    pub(crate) settled: (u64, u64),
    /// The owner also accepts each of these players' edits up to a Lamport time. Oldest first.
    pub(crate) pardons: Vec<(PlayerId, u64)>,
    /// A short hash of the room in which its owner last touched it.
    pub(crate) room: [u8; 4],
}

impl Claim {
    /// Whether a player may build in it.
    pub fn admits(&self, player: PlayerId) -> bool {
        self.owner == player || self.guests.contains(&player)
    }
}

impl Entry for Claim {
    const SHAPE: Shape = shape("claims", LIST_KEYS_MAX);

    fn key(&self) -> u64 {
        self.id.0
    }

    fn cleaned(self) -> Option<Self> {
        let is_small = self.bounds.validate().ok()?.volume() <= ACTION_VOXELS_MAX;
        (is_small && self.guests.len().max(self.pardons.len()) <= CLAIM_GUESTS_MAX).then_some(self)
    }
}
