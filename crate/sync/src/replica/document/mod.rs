//! The room document: what a room holds besides voxels, as maps from keys to bytes.
//!
//! Each entry is one checked yrs update that stands alone, and gives way to a later one for the
//! same key. What the bytes mean is for the room's rules to say.

mod table;
#[cfg(test)]
mod tests;
pub(crate) mod update;

use cairn_world::decode_exactly;
use serde_bytes::ByteBuf;

use self::table::Table;
use crate::limits::{
    CHAT_LINES_KEPT, CHAT_UPDATE_BYTES_MAX, DOCUMENT_PART_UPDATES_MAX, DOCUMENT_UPDATE_BYTES_MAX,
    PART_BYTES,
};
use crate::{Stream, clean_name, encode};

/// One of the document's maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    /// The world's name, under key 0.
    About,
    /// Players' names.
    Players,
    /// The latest lines. The rest are in the log.
    Chat,
    /// Named places.
    Places,
    /// Claims.
    Claims,
    /// Others' edits that a player has been told of, and has accepted.
    Accepted,
    /// Who has moved the world to a new link.
    Moves,
    /// The time of day, under key 0.
    Time,
    /// What signs say.
    Signs,
}

impl Map {
    pub(crate) const ALL: [Self; 9] = [
        Self::About,
        Self::Players,
        Self::Chat,
        Self::Places,
        Self::Claims,
        Self::Accepted,
        Self::Moves,
        Self::Time,
        Self::Signs,
    ];

    /// As yrs has it.
    fn name(self) -> &'static str {
        ["about", "players", "chat", "places", "claims", "accepted", "moves", "time", "signs"]
            [self as usize]
    }

    pub(crate) fn stream(self) -> Stream {
        if self == Self::Chat { Stream::Chat } else { Stream::World }
    }

    /// Past this, the key that was written first falls out.
    fn keys_max(self) -> usize {
        match self {
            Self::About | Self::Time => 1,
            Self::Chat => CHAT_LINES_KEPT,
            _ => usize::MAX,
        }
    }

    pub(crate) fn update_bytes_max(self) -> usize {
        if self == Self::Chat { CHAT_UPDATE_BYTES_MAX } else { DOCUMENT_UPDATE_BYTES_MAX }
    }
}

/// What a key holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    /// Which key.
    pub key: u64,
    /// The time of the operation that set it.
    pub time: u64,
    /// Empty once it is deleted. The key stays, so that an older copy cannot bring it back.
    pub value: &'a [u8],
}

/// Some of a document as it travels and rests: updates, each after its time.
pub(crate) struct Updates(Vec<(u64, ByteBuf)>);

impl Updates {
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (count, _) = postcard::take_from_bytes::<usize>(bytes).ok()?;
        (count <= DOCUMENT_PART_UPDATES_MAX).then(|| decode_exactly(bytes).ok().map(Self))?
    }

    pub fn time_max(&self) -> u64 {
        self.0.iter().map(|&(time, _)| time).max().unwrap_or(0)
    }
}

/// What a room holds besides voxels.
pub struct Document([Table; Map::ALL.len()]);

impl Document {
    pub(crate) fn new() -> Self {
        Self(Map::ALL.map(|map| Table::new(map.keys_max())))
    }

    /// The world's name, if anyone has given it one.
    pub fn name(&self) -> Option<String> {
        let name: String = decode_exactly(self.get(Map::About, 0)?.value).ok()?;
        Some(clean_name(&name)).filter(|name| !name.is_empty())
    }

    /// What a key holds, if it has ever been set.
    pub fn get(&self, map: Map, key: u64) -> Option<Entry<'_>> {
        self.0[map as usize].get(key)
    }

    /// In the order in which they were last written.
    pub fn entries(&self, map: Map) -> impl Iterator<Item = Entry<'_>> {
        self.0[map as usize].entries()
    }

    /// It changes whenever the map does.
    pub fn digest_of(&self, map: Map) -> u128 {
        self.0[map as usize].digest()
    }

    /// It changes whenever any map does.
    pub fn digest(&self) -> u128 {
        self.0.iter().fold(0, |digest, table| digest ^ table.digest())
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> u64 {
        self.0.iter().map(Table::bytes).sum()
    }

    /// Takes an update, unless it has a form that is not let through.
    pub(crate) fn apply(&mut self, time: u64, update: &[u8]) {
        if let Some((map, key, value)) = update::read(update) {
            self.0[map as usize].apply(key, time, update, value.len());
        }
    }

    /// Returns whether anything was new.
    pub(crate) fn merge(&mut self, Updates(updates): &Updates) -> bool {
        let before = self.digest();
        updates.iter().for_each(|(time, update)| self.apply(*time, update));
        self.digest() != before
    }

    /// All of it, in parts for [`Updates::decode`].
    pub(crate) fn encode(&self) -> Vec<Vec<u8>> {
        self.encode_seen(true)
    }

    /// The same, less the chat unless that may be read.
    pub(crate) fn encode_seen(&self, has_talk: bool) -> Vec<Vec<u8>> {
        let (mut parts, mut part, mut bytes) = (Vec::new(), Vec::new(), 0);
        let maps = Map::ALL.into_iter().filter(|map| has_talk || !map.stream().is_talk());
        for (time, update) in maps.flat_map(|map| self.0[map as usize].updates()) {
            if bytes >= PART_BYTES || part.len() == DOCUMENT_PART_UPDATES_MAX {
                parts.push(encode(&std::mem::take(&mut part)));
                bytes = 0;
            }
            bytes += update.len();
            part.push((time, update));
        }
        parts.extend((!part.is_empty()).then(|| encode(&part)));
        parts
    }
}

/// The update that names the world, for tests that need any valid one.
#[cfg(any(test, feature = "fuzz"))]
pub(crate) fn naming(name: &str) -> Vec<u8> {
    update::write(Default::default(), Map::About, 0, encode(&name))
}
