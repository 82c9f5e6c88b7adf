//! The tools that go over a box: replace, paint, overlay, stack and restore.

use cairn_world::{
    Axis, Bounds, Cell, Edit, Error, Stamp, Voxel, World, WorldPos, check_action_size,
};
use glam::IVec3;

use crate::batch::Write;
use crate::places::Places;
use crate::shapes::Ball;
use crate::site::Site;
use crate::{Figure, Form, Job, Mask, Pattern, moved};

/// Writes a pattern wherever a mask lets it in a box, be that ground or air.
pub fn replace(bounds: Bounds, was: &Mask, pattern: &Pattern) -> Result<Job, Error> {
    Ok(Figure::new(Form::Box, bounds)?.of(pattern).masked(was))
}

/// Writes over all that is solid within a [`sphere`](crate::sphere). What has a shape keeps it, so
/// that no doorway is walled up, and liquids stay as they are.
pub fn paint(centre: WorldPos, radius: u16, pattern: &Pattern) -> Result<Job, Error> {
    let ball = Ball::new(centre, radius)?;
    let job = Job::painting(
        ball.bounds.by_region().collect(),
        (pattern, ball.bounds),
        move |_, part, paint| {
            part.voxels().filter(|&at| ball.contains(at)).for_each(paint);
            part.volume() as usize
        },
    );
    Ok(job.keeping_shapes(true).masked(&Mask::existing()))
}

/// Writes a pattern on the highest voxel of each column of a box, if there is air above that.
pub fn overlay(bounds: Bounds, pattern: &Pattern) -> Result<Job, Error> {
    check_action_size(bounds.validate()?.volume())?;
    let (low, high) = (bounds.min().y, bounds.max().offset(IVec3::Y).validate()?.y);
    let floor = Bounds::new(bounds.min(), WorldPos { y: low, ..bounds.max() });
    let parts = floor.by_region().map(|it| Bounds::new(it.min(), WorldPos { y: high, ..it.max() }));
    Ok(Job::painting(parts.collect(), (pattern, bounds), move |site, part, paint| {
        let shown = site.read(part);
        for foot in floor.intersect(part).into_iter().flat_map(Bounds::voxels) {
            let top = (low..high).rev().find(|&y| shown.get(WorldPos { y, ..foot }).is_solid());
            let above = top.map(|y| WorldPos { y: y + 1, ..foot });
            above.into_iter().filter(|&at| !shown.get(at).is_solid()).for_each(&mut *paint);
        }
        part.volume() as usize
    }))
}

/// The action that writes a pattern wherever some edits write.
pub fn patterned(edits: Vec<Edit>, pattern: &Pattern) -> Job {
    let bounds = edits.iter().filter_map(Edit::bounds).reduce(Bounds::union);
    let mut places = std::collections::BTreeMap::new();
    for edit in &edits {
        Places::of(edit, |at, new| {
            let known: &mut Places = places.entry(at).or_default();
            *known = known.with(new);
        });
    }
    let regions: std::collections::BTreeSet<_> = places.keys().map(|at| at.region()).collect();
    let parts = regions.into_iter().map(|it| it.bounds()).collect();
    let bounds = bounds.unwrap_or(Bounds::point(WorldPos::default()));
    let job = Job::painting(parts, (pattern, bounds), move |_, part, paint| {
        for (at, places) in part.quadrants().filter_map(|at| Some((at, places.get(&at)?))) {
            places.indices().for_each(|index| paint(at.voxel(index)));
        }
        part.volume() as usize / 8
    });
    job.blind()
}

/// Repeats what a box shows `times` along an axis, or against it if negative. Its air clears what
/// is there, unless it `skips_air`. Each slice copies the box as it is by then.
pub fn stack(bounds: Bounds, axis: Axis, times: i32, skips_air: bool) -> Result<Job, Error> {
    check_action_size(bounds.validate()?.volume().saturating_mul(times.unsigned_abs().into()))?;
    let period = bounds.size().dot(axis.unit());
    let copy = |number: i32| {
        let step = i64::from(period) * i64::from(number);
        Ok(Bounds::new(moved(bounds.min(), axis, step)?, moved(bounds.max(), axis, step)?))
    };
    let copies = copy(times)?.union(copy(times.signum())?);
    let parts = if times == 0 { Vec::new() } else { copies.by_region().collect() };
    let job = Job::new(parts, move |site, part, writes| {
        let mut all = Vec::new();
        repeat(site, bounds, axis, part, &mut all);
        writes.extend(all.into_iter().filter(|it| it.1.is_solid() || !skips_air));
        2 * part.volume() as usize
    });
    Ok(job.reading(bounds))
}

/// Brings back what an earlier world had in a box, wherever that differs from what is there.
/// `past` is the world as it was after the action `until`. A write that is no later stays, even
/// if `past` lacks it, as it does when the history has a hole.
pub fn restore(bounds: Bounds, past: World, until: Stamp) -> Result<Job, Error> {
    check_action_size(bounds.validate()?.volume())?;
    Ok(Job::restoring(bounds.by_region().collect(), move |world, part, writes| {
        let mut visits = 0;
        for (at, now) in world.quadrants_within(part) {
            let then = past.quadrant(at);
            for index in Places::within(at, part).indices() {
                let then = then.map_or(Cell::UNWRITTEN, |then| then.cell(index));
                let now = now.cell(index);
                let is_rewritten = then.origin != now.origin && then.voxel.is_sign();
                if (then.voxel != now.voxel || is_rewritten) && now.stamp > until {
                    writes.push((at.voxel(index), then.original()));
                }
                visits += 1;
            }
        }
        visits
    }))
}

/// The writes that make `part` continue the pattern of `source`.
fn repeat(site: Site, source: Bounds, axis: Axis, part: Bounds, writes: &mut Vec<Write>) {
    let along = axis.unit();
    let (period, depth) = (source.size().dot(along), part.size().dot(along));
    let mut done = 0;
    while done < depth {
        let min = part.min().offset(along * done);
        let distance = (min.vector() - source.min().vector()).dot(along);
        let phase = distance.rem_euclid(period);
        done = depth.min(done + period - phase);
        let piece = Bounds::new(min, part.max().offset(along * (done - depth)));
        let back = along * (phase - distance);
        let wanted = site.read_to_copy(Bounds::new(min.offset(back), piece.max().offset(back)));
        let found = site.read(piece);
        // Air over air would only be more to store and send.
        let pairs = piece.voxels().zip(wanted.voxels()).zip(found.voxels());
        let is_needed = |wanted: Voxel, found: Voxel| wanted.is_solid() || found.is_solid();
        let needed = pairs.filter(|&((_, &wanted), &found)| is_needed(wanted, found));
        writes.extend(needed.map(|((at, &wanted), _)| (at, wanted)));
    }
}
