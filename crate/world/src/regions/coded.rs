//! A region as it rests, in memory and in a store.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::unpacked::{REGION_BYTES, Unpacked};
use crate::quadrant::Tally;
use crate::{Bounds, Page, RegionPos, Size, memo};

/// A page of one region, with all that a world must know of it without decoding that.
///
/// Nothing checks that the two agree. So it is for a peer's own store, and never for the wire.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CodedRegion(Arc<Fields>);

#[derive(Debug, Serialize, Deserialize)]
struct Fields {
    at: RegionPos,
    #[serde(with = "postcard::fixint::le")]
    hash: u128,
    built: u16,
    /// [`Size::all`] and [`Size::built`], unpacked.
    size: [u32; 2],
    time_max: u64,
    /// The numbers of the quadrants at the lowest and the highest corner of what is written.
    corners: [u8; 2],
    #[serde(with = "serde_bytes")]
    page: Box<[u8]>,
}

impl CodedRegion {
    /// `page` is the encoding of `unpacked`, if that is at hand.
    pub(super) fn new(
        at: RegionPos,
        unpacked: &Unpacked,
        tally: Tally,
        page: Option<&[u8]>,
    ) -> Self {
        let places = unpacked.quadrants(at).map(|(at, _)| at.bounds());
        let extent = places.reduce(Bounds::union).unwrap_or(at.bounds());
        let marks = unpacked.quadrants(at).flat_map(|(_, it)| it.marks.palette());
        let encode =
            || memo::recall((at, tally.hash), || Page::new(unpacked.copies(at)).encode().into());
        Self(Arc::new(Fields {
            at,
            hash: tally.hash,
            built: tally.built as u16,
            size: [tally.size.all as u32, tally.size.built as u32],
            time_max: marks.map(|mark| mark.stamp.time).max().unwrap_or(0),
            corners: [extent.min(), extent.max()].map(|it| it.quadrant().index() as u8),
            page: page.map_or_else(encode, Box::from),
        }))
    }

    /// Which region it is.
    pub fn at(&self) -> RegionPos {
        self.0.at
    }

    /// As in [`World::region_hashes`](crate::World::region_hashes).
    pub fn hash(&self) -> u64 {
        self.0.hash as u64
    }

    /// The greatest time in it.
    pub fn time_max(&self) -> u64 {
        self.0.time_max
    }

    /// For [`Page::decode`].
    pub fn page(&self) -> &[u8] {
        &self.0.page
    }

    pub(super) fn extent(&self) -> Bounds {
        let [low, high] =
            self.0.corners.map(|it| self.at().quadrant(usize::from(it % 64)).bounds());
        low.union(high)
    }

    pub(super) fn tally(&self) -> Tally {
        let [all, built] = self.0.size.map(u64::from);
        Tally { hash: self.0.hash, built: self.0.built.into(), size: Size { all, built } }
    }

    /// What it takes as it is.
    pub(super) fn size(&self) -> Size {
        let all = REGION_BYTES + self.page().len() as u64;
        Size { all, built: if self.0.built > 0 { all } else { 0 } }
    }

    /// The store's checksum vouches for the page, so only a forged record gives nothing.
    pub(super) fn unpack(&self) -> Unpacked {
        Page::decode(self.page()).map(|page| Unpacked::of(&page, self.at())).unwrap_or_default()
    }
}
