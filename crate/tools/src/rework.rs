//! The tools that read the world: replace, paint, stack and restore.

use cairn_world::{
    Axis, Block, Bounds, Cell, Error, Stamp, Voxel, World, WorldPos, check_action_size,
};

use crate::batch::Write;
use crate::places::Places;
use crate::shapes::Ball;
use crate::{Job, moved};

/// Writes `to` wherever a box shows `from`, be that ground or air.
pub fn replace(bounds: Bounds, from: Voxel, to: Voxel) -> Result<Job, Error> {
    check_action_size(bounds.validate()?.volume())?;
    Ok(overwrite(bounds, move |_, found| if found == from { to } else { found }))
}

/// Writes `voxel` over all that is solid within a [`sphere`](crate::sphere). What has a shape keeps
/// it, so that no doorway is walled up, and liquids stay as they are.
pub fn paint(centre: WorldPos, radius: u16, voxel: Voxel) -> Result<Job, Error> {
    let ball = Ball::new(centre, radius)?;
    Ok(overwrite(ball.bounds, move |at, found| {
        if found.is_solid() && ball.contains(at) { painted(found, voxel) } else { found }
    }))
}

fn painted(found: Voxel, paint: Voxel) -> Voxel {
    match found.block() {
        _ if !paint.is_solid() => paint,
        Some(block) if block.material.is_liquid() => found,
        Some(block) if !block.shape.is_whole() => {
            let material = paint.material().unwrap_or(block.material);
            Block { material, rgb: paint.rgb(), ..block }.voxel()
        }
        _ => paint,
    }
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

fn overwrite(
    bounds: Bounds,
    change: impl Fn(WorldPos, Voxel) -> Voxel + Send + Sync + 'static,
) -> Job {
    Job::new(bounds.by_region().collect(), move |world, part, writes| {
        let mut found = Vec::new();
        world.read(part, &mut found);
        for (at, &found) in part.voxels().zip(&found) {
            writes.extend(Some((at, change(at, found))).filter(|it| it.1 != found));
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
