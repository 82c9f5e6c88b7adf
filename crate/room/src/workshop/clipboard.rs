//! A copy that waits to be pasted, and the bytes in which a browser keeps one.

use cairn_tools::{self as tools, SURVEY_VOXELS_MAX};
use cairn_world::{
    Bounds, Edit, Ground, Model, ModelBuilder, Stamp, World, WorldPos, decode_exactly,
};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::EditError;

/// The first byte of a stored one.
const STORED_VERSION: u8 = 1;

/// A model, and what WorldEdit remembers of a copy.
#[derive(Clone, Debug)]
pub struct Clipboard {
    /// At its own size, so that shrinking and enlarging again loses nothing.
    model: Model,
    /// With how many hundredths of that size it has.
    scaled: Option<(Model, u32)>,
    /// Where the player stood. Like `frame`, it is in the space in which the model was found.
    anchor: WorldPos,
    /// The box that was copied, if its air counts.
    frame: Option<Bounds>,
}

/// With the model's lowest corner at the origin.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u8,
    edits: Vec<Edit>,
    texts: Vec<(WorldPos, String)>,
    anchor: WorldPos,
    frame: Option<Bounds>,
    clears_ground: bool,
}

impl From<Model> for Clipboard {
    /// As if it had been copied from the middle of its floor.
    fn from(model: Model) -> Self {
        let anchor = model.transform().undo((model.size() / 2).with_y(0));
        Self::new(model, anchor.into(), None)
    }
}

impl Clipboard {
    pub(crate) fn new(model: Model, anchor: WorldPos, frame: Option<Bounds>) -> Self {
        Self { model, scaled: None, anchor, frame }
    }

    /// As it would be placed.
    pub fn model(&self) -> &Model {
        self.scaled.as_ref().map_or(&self.model, |(model, _)| model)
    }

    /// Turns or flips it.
    pub(crate) fn turn(&mut self, turn: impl Fn(&mut Model)) {
        turn(&mut self.model);
        self.scaled.iter_mut().for_each(|(model, _)| turn(model));
    }

    /// Makes it so many hundredths of what it is now.
    pub(crate) fn scale(&mut self, by_percent: u32) -> Result<(), EditError> {
        let percent = ((self.percent() * by_percent + 50) / 100).clamp(1, 100_000);
        self.scaled = (percent != 100)
            .then(|| tools::scaled(&self.model, percent))
            .transpose()?
            .zip(Some(percent));
        Ok(())
    }

    /// Where its lowest corner goes, if it is to lie about a player at `feet` as it did when they
    /// copied it. With `None` it is where it was.
    pub(crate) fn corner_for(&self, feet: Option<WorldPos>) -> WorldPos {
        feet.unwrap_or(self.anchor).offset(-self.anchor_within())
    }

    /// The box that was copied, once the model's lowest corner is at a place.
    pub(crate) fn frame_at(&self, corner: WorldPos) -> Option<Bounds> {
        let frame = self.frame.filter(|_| self.scaled.is_none())?;
        Some(self.model.transform().moved(corner.vector()).bounds(frame))
    }

    fn percent(&self) -> u32 {
        self.scaled.as_ref().map_or(100, |&(_, percent)| percent)
    }

    fn anchor_within(&self) -> IVec3 {
        let anchor = self.model.transform().apply(self.anchor.vector()).as_dvec3();
        (anchor * f64::from(self.percent()) / 100.0).clamp_length_max(1e8).floor().as_ivec3()
    }

    /// As it stands now, for a store. It is refused past [`SURVEY_VOXELS_MAX`].
    pub fn to_bytes(&self) -> Result<Vec<u8>, EditError> {
        let (model, origin) = (self.model(), WorldPos::default());
        if model.len() > SURVEY_VOXELS_MAX {
            return Err(tools::Error::TooMuch("voxels", SURVEY_VOXELS_MAX).into());
        }
        let stored = Stored {
            version: STORED_VERSION,
            edits: tools::placing(model, origin, Ground::VOID)?.finish(&World::new(Ground::VOID)),
            texts: model.texts().map(|(at, text)| (at.into(), text.into())).collect(),
            anchor: self.anchor_within().into(),
            frame: self.frame_at(origin),
            clears_ground: model.clears_ground(),
        };
        Ok(postcard::to_stdvec(&stored).expect("plain data serializes"))
    }

    /// The reverse of [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, EditError> {
        let unfit = |cause: &str| EditError::Unfit(cause.into());
        if bytes.first().is_some_and(|&version| version > STORED_VERSION) {
            return Err(unfit("a newer Cairn has saved that: reload the page"));
        }
        let stored: Stored =
            decode_exactly(bytes).map_err(|_| unfit("what was saved is damaged"))?;
        let mut builder = ModelBuilder::default();
        for edit in &stored.edits {
            edit.validate()?;
            edit.visit(Stamp::NEVER, |at, part| {
                part.cells().for_each(|(index, cell)| builder.set(at.voxel(index), cell.voxel));
            });
        }
        let model = builder.finish().with_texts(stored.texts);
        let model = if stored.clears_ground { model.clearing_ground() } else { model };
        Ok(Self::new(model, stored.anchor, stored.frame))
    }
}
