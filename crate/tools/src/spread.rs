//! The tools that spread from voxel to voxel: flood, extrude and hollow.

use cairn_world::{Bounds, Face, Voxel, WorldPos};
use glam::IVec3;

use crate::error::check_survey;
use crate::{Error, Job, Pattern};

/// The places of a box that a spreading has reached.
struct Reached {
    bounds: Bounds,
    has: Vec<bool>,
}

impl Reached {
    /// From some places, by `steps`, through all that `is_open`.
    fn spread(
        bounds: Bounds,
        starts: &mut dyn Iterator<Item = WorldPos>,
        steps: &[IVec3],
        is_open: &dyn Fn(WorldPos) -> bool,
    ) -> Self {
        let (mut has, mut front) = (vec![false; bounds.volume() as usize], Vec::new());
        let mut enter = |at, front: &mut Vec<_>| {
            if bounds.contains(at) && !has[bounds.index_of(at)] && is_open(at) {
                has[bounds.index_of(at)] = true;
                front.push(at);
            }
        };
        starts.for_each(|at| enter(at, &mut front));
        while let Some(at) = front.pop() {
            steps.iter().for_each(|&step| enter(at.offset(step), &mut front));
        }
        Self { bounds, has }
    }

    fn contains(&self, at: WorldPos) -> bool {
        self.bounds.contains(at) && self.has[self.bounds.index_of(at)]
    }

    fn places(&self) -> impl Iterator<Item = WorldPos> {
        self.bounds.voxels().zip(&self.has).filter(|it| *it.1).map(|it| it.0)
    }
}

/// Writes over what is at `start`, and all of the same that is joined to it within `radius`.
/// Air is filled no higher than the start, as water would be.
pub fn flood(start: WorldPos, radius: u16, pattern: &Pattern) -> Result<Job, Error> {
    let (bounds, stuff) = (Bounds::point(start.validate()?).grow(radius), pattern.clone());
    check_survey(bounds)?;
    let job = Job::whole(bounds, move |site| {
        let (shown, reach) = (site.read(bounds), i32::from(radius) * (i32::from(radius) + 1));
        let found = shown.get(start);
        let is_open = |at: WorldPos| {
            shown.get(at) == found
                && (found.is_solid() || at.y <= start.y)
                && at.vector().distance_squared(start.vector()) <= reach
        };
        let reached = Reached::spread(
            bounds,
            &mut [start].into_iter(),
            &Face::ALL.map(Face::normal),
            &is_open,
        );
        reached.places().map(|at| (at, stuff.at(at, bounds))).collect()
    });
    Ok(job.keeping_shapes(pattern.keeps_shapes()))
}

/// Pulls a flat face out by `count` voxels, or with a negative one cuts as deep into it. The face is
/// all that is bare toward `side`, in line with `at` and joined to it, within `radius`.
pub fn extrude(at: WorldPos, side: Face, count: i32, radius: u16) -> Result<Job, Error> {
    let (out, at) = (side.normal(), at.validate()?);
    let reach = (1 - out.abs()) * i32::from(radius);
    let plane = Bounds::new(at.offset(-reach), at.offset(reach));
    let far = at.offset(out * count.clamp(-1 << 22, 1 << 22));
    let bounds = plane.union(Bounds::point(at.offset(out))).union(Bounds::point(far));
    check_survey(bounds)?;
    Ok(Job::whole(bounds, move |site| {
        let shown = site.read_to_copy(bounds);
        let is_bare =
            |at: WorldPos| shown.get(at).is_solid() && !shown.get(at.offset(out)).is_whole();
        let face =
            Reached::spread(plane, &mut [at].into_iter(), &Face::ALL.map(Face::normal), &is_bare);
        let mut writes = Vec::new();
        for at in face.places() {
            let ahead = (1..=count).map(|step| at.offset(out * step));
            writes.extend(
                ahead.take_while(|&it| !shown.get(it).is_whole()).map(|it| (it, shown.get(at))),
            );
            let behind = (count + 1..=0).map(|step| at.offset(out * step));
            writes.extend(behind.filter(|&it| shown.get(it).is_solid()).map(|it| (it, Voxel::AIR)));
        }
        writes
    }))
}

/// Writes a pattern, mostly air, over all in a box that is more than `shell` steps from the outside.
/// That is whatever lies beyond the box, and all that can be reached from there past whole cubes.
pub fn hollow(bounds: Bounds, shell: u16, pattern: &Pattern) -> Result<Job, Error> {
    check_survey(bounds)?;
    let (around, stuff) = (bounds.grow(1), pattern.clone());
    let job = Job::whole(bounds, move |site| {
        let (shown, steps) = (site.read(bounds), Face::ALL.map(Face::normal));
        let is_open = |at| !shown.get(at).is_whole();
        let mut kept = Reached::spread(around, &mut [around.min()].into_iter(), &steps, &is_open);
        for _ in 0..shell {
            let is_near = |at: WorldPos| {
                kept.contains(at) || steps.iter().any(|&step| kept.contains(at.offset(step)))
            };
            kept.has = around.voxels().map(is_near).collect();
        }
        let inside = bounds.voxels().filter(|&at| !kept.contains(at));
        inside
            .map(|at| (at, stuff.at(at, bounds)))
            .filter(|&(at, voxel)| shown.get(at) != voxel)
            .collect()
    });
    Ok(job.keeping_shapes(pattern.keeps_shapes()))
}
