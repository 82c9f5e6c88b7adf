//! What a builder has at hand, and which shapes what their tools do.

use cairn_tools::{Mask, Stencil};
use cairn_world::{Axis, Bounds, Face, WorldPos};
use glam::IVec3;

use super::Clipboard;
use crate::EditError;

/// Draws a line of text, with letters about so many dots high. It takes fonts, which only a host has.
pub type Scribe = fn(&str, u16) -> Result<Stencil, String>;

/// The selection, the clipboard, the mirror and the mask. A clone costs little.
#[derive(Clone, Default)]
pub struct Kit {
    corners: [Option<WorldPos>; 2],
    clipboard: Option<Clipboard>,
    mirror: Option<(Axis, i32)>,
    /// With its spelling.
    mask: Option<(Mask, String)>,
    scribe: Option<Scribe>,
    version: u64,
    clipboard_version: u64,
}

impl Kit {
    /// It changes whenever anything here does.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The two corners of the selection, as far as they are marked.
    pub fn corners(&self) -> [Option<WorldPos>; 2] {
        self.corners
    }

    /// Both of them.
    pub fn both_corners(&self) -> Result<(WorldPos, WorldPos), EditError> {
        self.corners[0].zip(self.corners[1]).ok_or(EditError::NoSelection)
    }

    /// The box between them.
    pub fn selection(&self) -> Result<Bounds, EditError> {
        self.both_corners().map(|(first, second)| Bounds::new(first, second))
    }

    /// Marks them, or with `None` takes the mark away.
    pub fn set_corners(&mut self, corners: [Option<WorldPos>; 2]) -> Result<(), EditError> {
        corners.iter().flatten().try_for_each(|it| it.validate().map(drop))?;
        self.version += u64::from(std::mem::replace(&mut self.corners, corners) != corners);
        Ok(())
    }

    /// Selects a box.
    pub fn select(&mut self, bounds: Bounds) -> Result<(), EditError> {
        self.set_corners([Some(bounds.min()), Some(bounds.max())])
    }

    /// Moves some faces of the selection outward, or inward until it is one voxel thick.
    pub fn move_faces(
        &mut self,
        moves: impl IntoIterator<Item = (Face, i32)>,
    ) -> Result<(), EditError> {
        let mut corners = <[WorldPos; 2]>::from(self.both_corners()?).map(WorldPos::vector);
        for (face, by) in moves {
            let [first, second] = corners.map(|it| it.dot(face.normal()));
            corners[usize::from(second >= first)] +=
                face.normal() * by.max(-(first - second).abs());
        }
        self.set_corners(corners.map(|it| Some(it.into())))
    }

    /// Moves the selection, and nothing that is in it.
    pub fn shift(&mut self, step: IVec3) -> Result<(), EditError> {
        let (first, second) = self.both_corners()?;
        self.set_corners([first, second].map(|it| Some(it.offset(step))))
    }

    /// What a paste would place.
    pub fn clipboard(&self) -> Result<&Clipboard, EditError> {
        self.clipboard.as_ref().ok_or(EditError::NoClipboard)
    }

    /// The same, to turn, flip or scale.
    pub fn clipboard_mut(&mut self) -> Result<&mut Clipboard, EditError> {
        (self.version, self.clipboard_version) = (self.version + 1, self.clipboard_version + 1);
        self.clipboard.as_mut().ok_or(EditError::NoClipboard)
    }

    /// Replaces it.
    pub fn set_clipboard(&mut self, clipboard: Clipboard) {
        self.clipboard = Some(clipboard);
        (self.version, self.clipboard_version) = (self.version + 1, self.clipboard_version + 1);
    }

    /// It changes whenever the clipboard does.
    pub fn clipboard_version(&self) -> u64 {
        self.clipboard_version
    }

    /// The axis across the mirror, and the coordinate of the voxels that it runs through.
    pub fn mirror(&self) -> Option<(Axis, i32)> {
        self.mirror
    }

    /// Mirrors later actions, or stops doing so.
    pub fn set_mirror(&mut self, mirror: Option<(Axis, i32)>) -> Result<(), EditError> {
        if let Some((axis, at)) = mirror {
            WorldPos::from(axis.unit() * at).validate()?;
        }
        (self.mirror, self.version) = (mirror, self.version + 1);
        Ok(())
    }

    /// Where tools may write, if not everywhere, and how that is spelled.
    pub fn mask(&self) -> Option<&(Mask, String)> {
        self.mask.as_ref()
    }

    /// Sets that.
    pub fn set_mask(&mut self, mask: Option<(Mask, String)>) {
        (self.mask, self.version) = (mask, self.version + 1);
    }

    /// Gives it what text takes.
    pub fn set_scribe(&mut self, scribe: Scribe) {
        self.scribe = Some(scribe);
    }

    pub(crate) fn draw(&self, text: &str, size: u16) -> Result<Stencil, EditError> {
        let scribe = self.scribe.ok_or_else(|| EditError::Unfit("there is no font here".into()))?;
        let stencil = scribe(text, size).map_err(EditError::Unfit)?;
        if stencil.is_empty() { Err(EditError::Empty("the text")) } else { Ok(stencil) }
    }
}
