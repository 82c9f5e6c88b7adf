//! The texts for the signs that an action puts up. They are written once its voxels are.

use cairn_sync::Now;
use cairn_world::{Axis, Transform, WorldPos};

use crate::entries::Entry;
use crate::limits::SIGNS_AN_ACTION_MAX;
use crate::signs::{self, Sign};
use crate::{EditError, Participant};

const TEXTS_A_SLICE: usize = 16;

/// The last for a place counts.
#[derive(Default)]
pub struct Texts(Vec<(WorldPos, String)>);

impl Texts {
    /// One that is too long is cut short, since it may be from a file.
    pub fn new<'a>(texts: impl Iterator<Item = (WorldPos, &'a str)>) -> Result<Self, EditError> {
        let texts = texts.take(SIGNS_AN_ACTION_MAX + 1).map(|(at, text)| (at, signs::fitted(text)));
        let texts: Vec<_> = texts.collect();
        if texts.len() > SIGNS_AN_ACTION_MAX {
            Err(EditError::TooManySigns)
        } else {
            Ok(Self(texts))
        }
    }

    /// Where the two meet, the action counts and the image does not.
    pub fn mirrored(self, (axis, at): (Axis, i32)) -> Self {
        let reflection = Transform::reflection(axis, 2 * at + 1);
        let images = self.0.iter().map(|(at, text)| (reflection.place(*at), text.clone()));
        Self(images.chain(self.0.iter().cloned()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Writes a few. A sign that someone else has replaced meanwhile is left alone.
    pub fn write_some(&mut self, me: &mut Participant, now: Now) -> Result<(), EditError> {
        let some = self.0.drain(..self.0.len().min(TEXTS_A_SLICE)).filter(|it| !it.1.is_empty());
        let is_ours =
            |at| me.world().cell(at).is_some_and(|it| it.origin.writer == me.peer.run_id());
        let signs =
            some.filter_map(|(at, text)| Sign::new(me.world(), at, text).filter(|_| is_ours(at)));
        me.commit(signs.map(|it| it.setting()).collect(), now)
    }
}
