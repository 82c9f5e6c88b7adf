//! Voxels and a room document: a room as it is now, or as its history checkpoint has it.

use cairn_world::{CodedRegion, Ground, Page, Stamp, World};

use super::document::{Document, Map, Updates};
use crate::Stream;
use crate::wire::operation::Body;

/// A part of some contents, read and checked. Snapshots and checkpoints are made of these.
pub(crate) enum Piece<'a> {
    /// With the bytes that it was.
    Page(Page, &'a [u8]),
    /// From our own store.
    Region(&'a CodedRegion),
    Document(Updates),
}

impl Piece<'_> {
    /// The greatest time in it.
    pub fn time_max(&self) -> u64 {
        match self {
            Self::Page(page, _) => page.time_max(),
            Self::Region(coded) => coded.time_max(),
            Self::Document(updates) => updates.time_max(),
        }
    }
}

pub(crate) struct Contents {
    pub world: World,
    pub document: Document,
}

impl Contents {
    pub fn new(ground: Ground) -> Self {
        Self { world: World::new(ground), document: Document::new() }
    }

    pub fn digest(&mut self, stream: Stream) -> u128 {
        let voxels = if stream == Stream::World { self.world.digest() } else { 0 };
        let maps = Map::ALL.into_iter().filter(|map| map.stream() == stream);
        maps.fold(voxels, |digest, map| digest ^ self.document.digest_of(map))
    }

    /// An invalid operation has no body, and does nothing.
    pub fn apply(&mut self, stamp: Stamp, body: Option<&Body>) {
        match body {
            Some(Body::Voxels(edit)) => drop(self.world.apply(stamp, edit)),
            Some(Body::Document(update)) => self.document.apply(stamp.time, update),
            Some(Body::Board(_)) | None => {}
        }
    }

    /// For a piece that has been merged: a region that has all of it, if that is coded already. A
    /// store loads that without decoding it.
    pub fn region_of(&self, piece: &Piece) -> Option<CodedRegion> {
        let Piece::Page(page, _) = piece else { return None };
        self.world.ready_coded(page.sole_region()?).cloned()
    }

    /// Returns whether anything changed.
    pub fn merge(&mut self, piece: &Piece) -> bool {
        match piece {
            Piece::Page(page, bytes) => self.world.merge_decoded(page, bytes),
            Piece::Region(coded) => self.world.merge_coded(coded),
            Piece::Document(updates) => self.document.merge(updates),
        }
    }
}
