//! The tools that read the world: replace, paint, stack and restore.

use cairn_world::{Axis, Bounds, Cell, Error, Stamp, Voxel, World, WorldPos, check_action_size};

use crate::batch::Write;
use crate::places::Places;
use crate::shapes::Ball;
use crate::{Job, moved};

/// Writes `to` wherever a box shows `from`, be that ground or air.
pub fn replace(bounds: Bounds, from: Voxel, to: Voxel) -> Result<Job, Error> {
    check_action_size(bounds.validate()?.volume())?;
    Ok(overwrite(bounds, to, move |_, found| found == from))
}

/// Writes `voxel` over all that is solid within a [`sphere`](crate::sphere).
pub fn paint(centre: WorldPos, radius: u16, voxel: Voxel) -> Result<Job, Error> {
    let ball = Ball::new(centre, radius)?;
    Ok(overwrite(ball.bounds, voxel, move |at, found| found.is_solid() && ball.contains(at)))
}

/// Repeats what a box shows, air included, `times` along an axis, or against it if negative.
/// Each slice copies the box as it is by then.
pub fn stack(bounds: Bounds, axis: Axis, times: i32) -> Result<Job, Error> {
    check_action_size(bounds.validate()?.volume().saturating_mul(times.unsigned_abs().into()))?;
    let period = bounds.size().dot(axis.unit());
    let copy = |number: i32| {
        let step = i64::from(period) * i64::from(number);
        Ok(Bounds::new(moved(bounds.min(), axis, step)?, moved(bounds.max(), axis, step)?))
    };
    let copies = copy(times)?.union(copy(times.signum())?);
    let parts = if times == 0 { Vec::new() } else { copies.by_region().collect() };
    Ok(Job::new(parts, move |world, part, writes| {
        repeat(world, bounds, axis, part, writes);
        2 * part.volume() as usize
    }))
}

/// Brings back what an earlier world had in a box, wherever that differs from what is there.
/// `past` is the world as it was after the action `until`. A write that is no later stays, even
/// if `past` lacks it, as it does when the history has a hole.
pub fn restore(bounds: Bounds, past: World, until: Stamp) -> Result<Job, Error> {
    check_action_size(bounds.validate()?.volume())?;
    Ok(Job::new(bounds.by_region().collect(), move |world, part, writes| {
        let mut visits = 0;
        for (at, now) in world.quadrants_within(part) {
            let then = past.quadrant(at);
            for index in Places::within(at, part).indices() {
                let then = then.map_or(Cell::UNWRITTEN, |then| then.cell(index));
                let now = now.cell(index);
                if then.voxel != now.voxel && now.stamp > until {
                    writes.push((at.voxel(index), then.original()));
                }
                visits += 1;
            }
        }
        visits
    }))
}

fn overwrite(
    bounds: Bounds,
    voxel: Voxel,
    is_chosen: impl Fn(WorldPos, Voxel) -> bool + Send + Sync + 'static,
) -> Job {
    Job::new(bounds.by_region().collect(), move |world, part, writes| {
        let mut found = Vec::new();
        world.read(part, &mut found);
        for (at, &found) in part.voxels().zip(&found) {
            if found != voxel && is_chosen(at, found) {
                writes.push((at, voxel));
            }
        }
        found.len()
    })
}

/// The writes that make `part` continue the pattern of `source`.
fn repeat(world: &World, source: Bounds, axis: Axis, part: Bounds, writes: &mut Vec<Write>) {
    let along = axis.unit();
    let (period, depth) = (source.size().dot(along), part.size().dot(along));
    let (mut wanted, mut found) = (Vec::new(), Vec::new());
    let mut done = 0;
    while done < depth {
        let min = part.min().offset(along * done);
        let distance = (min.vector() - source.min().vector()).dot(along);
        let phase = distance.rem_euclid(period);
        done = depth.min(done + period - phase);
        let piece = Bounds::new(min, part.max().offset(along * (done - depth)));
        let back = along * (phase - distance);
        world.read(Bounds::new(min.offset(back), piece.max().offset(back)), &mut wanted);
        world.read(piece, &mut found);
        // Air over air would only be more to store and send.
        let pairs = piece.voxels().zip(&wanted).zip(&found);
        let needed = pairs.filter(|((_, wanted), found)| wanted.is_solid() || found.is_solid());
        writes.extend(needed.map(|((at, &wanted), _)| (at, wanted)));
    }
}
