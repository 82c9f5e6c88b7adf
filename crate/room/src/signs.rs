//! What signs say.
//!
//! A voxel has no room for text, so that is an entry of the room document, which names the write
//! that put the sign up. To change the text, the sign is put up again. So undo, revert, blame and
//! claims treat a text as they do its voxel, and a new sign never shows the words of an old one.

use cairn_sync::{Change, Document, Map, SharedCopy, clean_line};
use cairn_world::{Bounds, Model, World, WorldPos};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::entries::{Entry, filled};
use crate::limits::{SIGN_CHARS_MAX, SIGN_LINES_MAX};
use crate::{EditError, TimeOfDay};

/// The text of a sign that stands, or once did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sign {
    /// Where.
    pub at: WorldPos,
    /// The time of the write that put it up.
    origin: u64,
    /// Its lines, with `\n` between them.
    pub text: String,
}

impl Sign {
    /// For the sign that stands at a place, if one does.
    pub(crate) fn new(world: &World, at: WorldPos, text: String) -> Option<Self> {
        let cell = world.cell(at).filter(|it| it.voxel.is_sign())?;
        Some(Self { at, origin: cell.origin.time, text })
    }

    /// Whether it is the one that a world shows at its place.
    pub fn stands_in(&self, world: &World) -> bool {
        Self::new(world, self.at, String::new()).is_some_and(|it| it.origin == self.origin)
    }
}

impl Entry for Sign {
    const MAP: Map = Map::Signs;

    fn key(&self) -> u64 {
        xxh3_64(&postcard::to_stdvec(&(self.at, self.origin)).expect("plain data serializes"))
    }

    fn cleaned(self) -> Option<Self> {
        Some(Self { text: filled(fitted(&self.text))?, at: self.at.validate().ok()?, ..self })
    }
}

/// What the sign at a place says. `None` if there is no sign.
pub fn text_at(document: &Document, world: &World, at: WorldPos) -> Option<String> {
    let blank = Sign::new(world, at, String::new())?;
    Some(Sign::get(document, blank.key()).unwrap_or(blank).text)
}

/// Those with a text that stand in a box.
pub fn within(document: &Document, world: &World, bounds: Bounds) -> Vec<(WorldPos, String)> {
    // Most are elsewhere, and the place is quickly read, since it comes first.
    let is_inside =
        |value| postcard::take_from_bytes(value).is_ok_and(|(at, _)| bounds.contains(at));
    let inside =
        document.entries(Map::Signs).filter(|it| is_inside(it.value)).filter_map(Sign::read);
    let standing = inside.filter(|it| it.stands_in(world));
    standing.map(|it| (it.at, it.text)).collect()
}

/// A model that was taken from a world, with what its signs say there.
pub fn lettered(model: Model, document: &Document, world: &World) -> Model {
    let texts = model.source().map(|bounds| within(document, world, bounds));
    model.with_texts(texts.unwrap_or_default())
}

/// What of a room document is part of the build, for a [`SharedCopy`]: what its signs say now, and
/// its time of day.
pub fn of_the_build(document: &Document, world: &World) -> Vec<Change> {
    let standing = Sign::all(document).filter(|it| it.stands_in(world));
    let signs = standing.map(|it| Sign { origin: SharedCopy::TIME, ..it }.setting());
    let time = Some(TimeOfDay::of(document)).filter(|&it| it != TimeOfDay::USUAL);
    signs.chain(time.map(|it| it.setting())).collect()
}

/// A text as a sign holds it, unless it is too long.
pub(crate) fn checked(text: &str) -> Result<String, EditError> {
    let text = tidied(text);
    match (text.lines().count(), text.chars().count()) {
        (..=SIGN_LINES_MAX, ..=SIGN_CHARS_MAX) => Ok(text),
        (lines, characters) => Err(EditError::SignTooLong(lines, characters)),
    }
}

/// As much of a text as a sign holds.
pub(crate) fn fitted(text: &str) -> String {
    let text = tidied(text);
    let lines = text.split_inclusive('\n').take(SIGN_LINES_MAX);
    tidied(&lines.flat_map(str::chars).take(SIGN_CHARS_MAX).collect::<String>())
}

fn tidied(text: &str) -> String {
    let lines: Vec<String> = text.lines().map(clean_line).collect();
    lines.join("\n").trim_end().into()
}
