//! Which parts have come of a world that is arriving for the first time.
//!
//! A snapshot sends whole columns of regions, nearest first. So all within the distance of the last
//! is known, also where nothing is written and nothing came.

use cairn_world::{Bounds, RegionPos};
use serde::{Deserialize, Serialize};

/// Past this the smallest is forgotten. Going there brings it back, without any page.
const DISCS_MAX: usize = 32;
/// A wider box is known only if one disc has all of it.
const COLUMNS_MAX: i64 = 4096;

/// The square of the distance between the columns of two regions.
pub(crate) fn spread(a: RegionPos, b: RegionPos) -> i64 {
    let square = |a: i32, b: i32| i64::from(a.abs_diff(b).min(1 << 30)).pow(2);
    square(a.x, b.x) + square(a.z, b.z)
}

/// The columns whose [`spread`] from a centre is under `reach`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Disc {
    pub centre: RegionPos,
    pub reach: i64,
}

impl Disc {
    pub fn contains(self, bounds: Bounds) -> bool {
        let (min, max) = (bounds.min().region(), bounds.max().region());
        let corners = [min, max, RegionPos { x: max.x, ..min }, RegionPos { x: min.x, ..max }];
        corners.into_iter().all(|at| spread(at, self.centre) < self.reach)
    }
}

/// Empty until a complete peer has begun to send its world.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Frontier(Vec<Disc>);

impl Frontier {
    pub fn discs(&self) -> &[Disc] {
        &self.0
    }

    pub fn add(&mut self, disc: Disc) {
        match self.0.iter_mut().find(|known| spread(known.centre, disc.centre) == 0) {
            Some(known) => known.reach = known.reach.max(disc.reach),
            None => self.0.push(disc),
        }
        // The latest is still growing.
        let earlier = 0..self.0.len() - 1;
        if let Some(smallest) = earlier.min_by_key(|&index| self.0[index].reach)
            && self.0.len() > DISCS_MAX
        {
            self.0.remove(smallest);
        }
    }

    /// Whether more is still to come of a box.
    pub fn excludes(&self, bounds: Bounds) -> bool {
        let is_known = |bounds| self.0.iter().any(|disc| disc.contains(bounds));
        if is_known(bounds) {
            return false;
        }
        let (min, max) = (bounds.min().region(), bounds.max().region());
        let columns = (i64::from(max.x - min.x) + 1) * (i64::from(max.z - min.z) + 1);
        let layer = Bounds::new(min.bounds().min(), RegionPos { y: min.y, ..max }.bounds().max());
        columns > COLUMNS_MAX || !layer.by_region().all(is_known)
    }
}
