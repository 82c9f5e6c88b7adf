//! Stamped quadrants as they travel in snapshots and rest in storage.

mod deflated;
mod modelled;

use crate::coder::Modelled;
use crate::quadrant::Quadrant;
use crate::stamp::Mark;
use crate::{Error, QuadrantPos, RegionPos, WriterId, memo};

/// Some quadrants of a world, with their stamps. Merging one is like replaying the writes in it.
#[derive(Clone, Debug)]
pub struct Page {
    quadrants: Vec<(QuadrantPos, Quadrant)>,
}

impl Page {
    /// The most quadrants in a page: one full region.
    pub const QUADRANTS_MAX: usize = 64;

    pub(crate) fn new(quadrants: Vec<(QuadrantPos, Quadrant)>) -> Self {
        Self { quadrants }
    }

    pub(crate) fn quadrants(&self) -> impl Iterator<Item = (QuadrantPos, &Quadrant)> {
        self.quadrants.iter().map(|(at, quadrant)| (*at, quadrant))
    }

    /// Its regions, each at least once. It holds all that its maker had of them.
    pub fn regions(&self) -> impl Iterator<Item = RegionPos> {
        self.quadrants().map(|(at, _)| at.region())
    }

    /// Its region, if it has but one.
    pub fn sole_region(&self) -> Option<RegionPos> {
        self.regions().next().filter(|&first| self.regions().all(|at| at == first))
    }

    /// The greatest time in the page.
    pub fn time_max(&self) -> u64 {
        self.marks().map(|mark| mark.stamp.time).max().unwrap_or(0)
    }

    /// The writers of its stamps, each at least once.
    pub fn writers(&self) -> impl Iterator<Item = WriterId> {
        self.marks().filter(|&mark| mark != Mark::NEVER).map(|mark| mark.stamp.writer)
    }

    fn marks(&self) -> impl Iterator<Item = Mark> {
        self.quadrants().flat_map(|(_, quadrant)| quadrant.marks.palette()).copied()
    }

    /// The page as bytes.
    pub fn encode(mut self) -> Vec<u8> {
        for (_, quadrant) in &mut self.quadrants {
            quadrant.voxels.compact();
            quadrant.marks.compact();
        }
        modelled::encode(&self).unwrap_or_else(|| deflated::encode(&self))
    }

    /// Reads and checks a page.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        memo::recall(bytes, || match Modelled::decode(bytes, Self::QUADRANTS_MAX)? {
            Some(contents) => modelled::decode(contents),
            None => deflated::decode(bytes),
        })
    }
}
