//! Light, as a function of the voxels around a region. It is never stored or sent.
//!
//! There are four channels: red, green and blue from lamps, and the sky. Each has levels up to 15,
//! and loses one with each step from a voxel to the next, unless a side of either is covered.
//! Skylight alone falls straight down without loss.

mod field;
mod obstacles;

use std::collections::BTreeSet;

use cairn_world::{Bounds, PaddedRegion, RegionPos, World};
use glam::IVec3;
use litemap::LiteMap;

pub use self::field::Field;
use self::obstacles::Obstacles;

/// The level in a torch's voxel, beside a glowing one, and under the open sky.
pub const LIGHT_MAX: u8 = 15;
/// How far a change can bear on a face, sideways: light's reach, and the voxel in front of the face.
const REACH: u16 = LIGHT_MAX as u16 + 1;
/// How many regions up a roof can be, and still keep the sky out. So the cost has a bound, and
/// what floats high above darkens nothing.
const ROOF_REGIONS: i32 = 8;

/// The levels of red, green, blue and sky.
pub type Light = [u8; 4];

/// Works out the light of regions, and says which of them a change has relit.
///
/// Tell it of edits with [`Self::invalidate`], and call [`Self::refresh`] until it is
/// [fresh](Self::is_fresh) before asking for a [`Self::field`].
#[derive(Debug, Default)]
pub struct Lighting {
    /// Of each region that a field has been made from. Boxed, since an insertion moves the rest.
    known: LiteMap<RegionPos, Box<Obstacles>>,
    stale: BTreeSet<RegionPos>,
    reader: PaddedRegion,
    field: Field,
}

impl Lighting {
    /// The light in and around a region.
    pub fn field(&mut self, world: &World, region: RegionPos) -> &Field {
        let around = Bounds::new(IVec3::NEG_ONE.into(), IVec3::new(1, ROOF_REGIONS, 1).into());
        for at in around.voxels().map(|step| region.offset(step.vector())) {
            self.known
                .entry(at)
                .or_insert_with(|| Obstacles::read(world, at, &mut self.reader).into());
        }
        self.field.flood(&|step| &self.known[&region.offset(step)]);
        &self.field
    }

    /// Notes that the voxels in a box have changed.
    pub fn invalidate(&mut self, changed: Bounds) {
        // A voxel may bury a lamp across the border, or lay one bare.
        self.stale.extend(changed.grow(1).regions().filter(|at| self.known.contains_key(at)));
    }

    /// Whether it has looked at every change.
    pub fn is_fresh(&self) -> bool {
        self.stale.is_empty()
    }

    /// Looks at one region that has changed. Gives a box around the faces whose light may differ.
    pub fn refresh(&mut self, world: &World) -> Option<Bounds> {
        let at = self.stale.pop_first()?;
        let known = self.known.get_mut(&at)?;
        let old = std::mem::replace(&mut **known, Obstacles::read(world, at, &mut self.reader));
        let (changed, mut columns) = old.differences(known)?;
        let origin = at.bounds().min().vector();
        let (mut low, high) = (changed.min().offset(origin), changed.max().offset(origin));
        // A shaft of skylight ends at the next floor.
        while columns.iter().any(|&row| row != 0)
            && let Some(below) = self.known.get(&low.offset(IVec3::NEG_Y).region())
            && origin.y - low.y < (ROOF_REGIONS + 1) * RegionPos::SIDE
        {
            low.y -= 1;
            let y = low.y.rem_euclid(RegionPos::SIDE) as usize;
            columns.iter_mut().enumerate().for_each(|(z, row)| *row &= !below.opaque(y, z));
        }
        Some(Bounds::new(low, high).grow(REACH))
    }

    /// Forgets what no field within a box is made from.
    pub fn keep_for(&mut self, wanted: Bounds) {
        let top = wanted.max().offset(IVec3::Y * ROOF_REGIONS * RegionPos::SIDE);
        let needed = Bounds::new(wanted.min(), top).grow(2 * RegionPos::SIDE as u16);
        self.known.retain(|at, _| needed.intersect(at.bounds()).is_some());
    }
}
