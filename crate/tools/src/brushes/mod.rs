//! Brushes that shape the land. They see it as a height for each column, so they make no overhangs.

mod relief;
mod scatter;
mod trees;

use cairn_world::{Bounds, WorldPos};
use glam::{IVec3, Vec3Swizzles};

pub(crate) use self::relief::Relief;
pub use self::scatter::{Seeds, scatter};
use crate::error::{at_most, check_survey};
use crate::{Error, Job, dice};

/// A brush finds the land this much further above or below its middle than it is wide.
const HEADROOM: u16 = 16;
/// Columns beyond its rim that it blends with.
const MARGIN: u16 = 2;
const ROUNDS_MAX: u64 = 32;

/// What one dab does to the land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    /// Heaps it up, by so many voxels in the middle.
    Raise(u16),
    /// The opposite.
    Lower(u16),
    /// Evens out its steps.
    Smooth,
    /// Brings it to the height of the middle.
    Flatten,
    /// Adds bumps and dents of up to so many voxels.
    Roughen(u16),
}

/// Around all that a brush reads.
fn window(centre: WorldPos, radius: u16) -> Result<Bounds, Error> {
    let reach = IVec3::new(0, (HEADROOM - MARGIN).into(), 0);
    let around = Bounds::point(centre.validate()?).grow(radius.saturating_add(MARGIN));
    let window = Bounds::new(around.min().offset(-reach), around.max().offset(reach));
    check_survey(window).map(|()| window)
}

/// From 1 in the middle of a brush to 0 at its rim, and beyond.
fn weight(at: WorldPos, centre: WorldPos, radius: u16) -> f64 {
    let away = (at.vector() - centre.vector()).xz().as_dvec2() / (f64::from(radius) + 0.5);
    (1.0 - away.length_squared()).max(0.0).powi(2)
}

/// One dab.
pub fn sculpt(brush: Brush, centre: WorldPos, radius: u16) -> Result<Job, Error> {
    let window = window(centre, radius)?;
    Ok(Job::whole(window, move |site| {
        let relief = Relief::read(site, window);
        let (evened, mut writes) = (relief.evened(1), Vec::new());
        for top in relief.tops() {
            let (old, even, weight) = (f64::from(top.y), evened(top), weight(top, centre, radius));
            let toward = |goal: f64| old + (goal - old) * (3.0 * weight).min(1.0);
            // Starting from the evened land, dab after dab makes a hill and no tower.
            let new = match brush {
                _ if weight == 0.0 => continue,
                Brush::Raise(by) => (toward(even) + f64::from(by) * weight).max(old),
                Brush::Lower(by) => (toward(even) - f64::from(by) * weight).min(old),
                Brush::Smooth => toward(even),
                Brush::Flatten => toward(centre.y.into()),
                Brush::Roughen(by) => {
                    let luck = dice::patches(WorldPos { y: 3 * top.y, ..top }, 3, 2) * 2.0 - 1.0;
                    toward(old + f64::from(by) * luck)
                }
            };
            relief.reshape(top, (new + 0.5).floor() as i32, &mut writes);
        }
        writes
    }))
}

/// Evens out all that is in a box, built or not, so many times over.
pub fn smooth(bounds: Bounds, rounds: u16) -> Result<Job, Error> {
    check_survey(bounds)?;
    at_most(rounds.into(), ROUNDS_MAX, "rounds")?;
    // The top of a box is often marked on the land, which must have air above to count.
    let window = bounds.grow(MARGIN);
    let job = Job::whole(bounds, move |site| {
        let relief = Relief::of(site, window, &|_| true);
        let (evened, mut writes) = (relief.evened(rounds), Vec::new());
        for top in relief.tops().filter(|&top| bounds.contains(top)) {
            let new = ((evened(top) + 0.5).floor() as i32).clamp(bounds.min().y, bounds.max().y);
            relief.reshape(top, new, &mut writes);
        }
        writes
    });
    Ok(job.reading(window))
}
