//! Smooth curves through points: in the air, or as a path on the land.

use std::collections::BTreeMap;

use cairn_world::{Bounds, RegionPos, Voxel, WorldPos};
use glam::{DVec3, IVec3};

use crate::brushes::Relief;
use crate::error::at_most;
use crate::{Error, Job, Pattern};

/// The most points that a curve may go through.
pub const POINTS_MAX: usize = 64;
const LENGTH_MAX: u64 = 2048;
/// A path finds the land this far above or below its curve.
const DRAPE: i32 = 48;

/// Some places of each region: a word for each row along x.
#[derive(Default)]
struct Cloud(BTreeMap<RegionPos, Box<[u32; 32 * 32]>>);

impl Cloud {
    fn around(spine: &[WorldPos], radius: i32, is_flat: bool) -> Self {
        let (mut cloud, rise) = (Self::default(), if is_flat { 0 } else { radius });
        for centre in spine {
            for (y, z) in (-rise..=rise).flat_map(|y| (-radius..=radius).map(move |z| (y, z))) {
                let left = radius * (radius + 1) - y * y - z * z;
                if left >= 0 {
                    cloud.add_row(
                        centre.offset(IVec3::new(-left.isqrt(), y, z)),
                        2 * left.isqrt() + 1,
                    );
                }
            }
        }
        cloud
    }

    fn add_row(&mut self, mut from: WorldPos, mut length: i32) {
        while length > 0 {
            let count = length.min(32 - (from.x & 31));
            let rows = self.0.entry(from.region()).or_insert_with(|| Box::new([0; 32 * 32]));
            rows[row_of(from)] |= u32::MAX >> (32 - count) << (from.x & 31);
            (from.x, length) = (from.x + count, length - count);
        }
    }

    /// Whether it has a place of one region.
    fn within(&self, region: RegionPos) -> impl Fn(WorldPos) -> bool {
        let rows = self.0.get(&region);
        move |at| rows.is_some_and(|rows| rows[row_of(at)] >> (at.x & 31) & 1 == 1)
    }
}

fn row_of(at: WorldPos) -> usize {
    ((at.y & 31) * 32 + (at.z & 31)) as usize
}

/// The voxels along a Catmull-Rom spline, each touching the next, with a box around them.
fn spine(points: &[WorldPos], margin: u16) -> Result<(Vec<WorldPos>, Bounds), Error> {
    at_most(points.len() as u64, POINTS_MAX as u64, "points")?;
    points.iter().try_for_each(|it| it.validate().map(drop))?;
    let point = |index: usize| points[index.min(points.len() - 1)].vector().as_dvec3();
    let length: f64 = (1..points.len()).map(|index| point(index).distance(point(index - 1))).sum();
    at_most(length as u64, LENGTH_MAX, "voxels of length")?;

    let mut spine = points[..points.len().min(1)].to_vec();
    for index in 1..points.len() {
        let (from, to) = (point(index - 1), point(index));
        // No longer than the stretch, or a short one between long ones would loop.
        let tangent = |across: DVec3| (across / 2.0).clamp_length_max(from.distance(to));
        let (out, into) =
            (tangent(to - point(index.saturating_sub(2))), tangent(point(index + 1) - from));
        let steps = (from.distance(to) * 4.0).ceil() as u32;
        for t in (1..=steps).map(|step| f64::from(step) / f64::from(steps)) {
            let bend = (out * (1.0 - t) - into * t) * t * (1.0 - t);
            let at = WorldPos::containing(from.lerp(to, t * t * (3.0 - 2.0 * t)) + bend + 0.5);
            let touches = |other: WorldPos| (other.vector() - at.vector()).abs().max_element() <= 1;
            // A corner that can be cut would make the line two voxels thick there.
            if let [.., before, last] = spine[..]
                && last != at
                && touches(before)
                && !points.contains(&last)
            {
                spine.pop();
            }
            spine.extend(Some(at).filter(|at| spine.last() != Some(at)));
        }
    }
    let bounds = spine.iter().map(|&at| Bounds::point(at)).reduce(Bounds::union);
    Ok((spine, bounds.unwrap_or(Bounds::point(WorldPos::default())).grow(margin).validate()?))
}

/// A rope through some points, which reaches `radius` around its middle. With a `shell` it is a pipe.
pub fn curve(
    points: &[WorldPos],
    radius: u16,
    shell: u16,
    pattern: &Pattern,
) -> Result<Job, Error> {
    let (spine, bounds) = spine(points, radius)?;
    let outer = Cloud::around(&spine, radius.into(), false);
    let inner = radius.checked_sub(shell).filter(|_| shell > 0);
    let inner = inner.map(|it| Cloud::around(&spine, it.into(), false)).unwrap_or_default();
    let parts = outer.0.keys().map(|it| it.bounds()).collect();
    let job = Job::painting(parts, (pattern, bounds), move |_, part, paint| {
        let [outer, inner] = [&outer, &inner].map(|it| it.within(part.min().region()));
        part.voxels().filter(|&at| outer(at) && !inner(at)).for_each(paint);
        part.volume() as usize
    });
    Ok(job.blind())
}

/// Paves the land under or over a curve, out to `radius` on each side, and clears the plants off it.
pub fn path(points: &[WorldPos], radius: u16, pattern: &Pattern) -> Result<Job, Error> {
    let (spine, bounds) = spine(points, radius)?;
    let flat: Vec<_> = spine.iter().map(|&at| WorldPos { y: 0, ..at }).collect();
    let columns = Cloud::around(&flat, radius.into(), true);
    let window = |region: &RegionPos| {
        let near = region.bounds().grow(radius);
        let heights =
            || spine.iter().filter(|&&at| near.contains(WorldPos { y: 0, ..at })).map(|at| at.y);
        let (min, max) = (region.bounds().min(), region.bounds().max());
        let (low, high) = (heights().min()? - DRAPE, heights().max()? + DRAPE);
        Some(Bounds::new(WorldPos { y: low, ..min }, WorldPos { y: high, ..max }))
    };
    let (parts, stuff) = (columns.0.keys().filter_map(window).collect(), pattern.clone());
    let job = Job::new(parts, move |site, part, writes| {
        let (relief, is_paved) =
            (Relief::read(site, part), columns.within(RegionPos { y: 0, ..part.min().region() }));
        for top in
            relief.tops().filter(|&at| is_paved(WorldPos { y: 0, ..at }) && at.validate().is_ok())
        {
            writes.push((top, stuff.at(top, bounds)));
            writes.extend(relief.plants_on(top).map(|(at, _)| (at, Voxel::AIR)));
        }
        part.volume() as usize
    });
    Ok(job.keeping_shapes(pattern.keeps_shapes()))
}
