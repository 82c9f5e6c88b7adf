//! Walls, lines, spheres and cylinders. None reads the world.

use cairn_world::packed::LEN;
use cairn_world::{Axis, Bounds, Edit, Error, QuadrantPos, Voxel, WorldPos, check_action_size};
use glam::{IVec3, Vec3Swizzles};

use crate::batch::Batch;
use crate::moved;

/// The four upright sides of a box, one voxel thick. Only they count towards the limit.
pub fn walls(bounds: Bounds, voxel: Voxel) -> Result<Vec<Edit>, Error> {
    let (min, max, size) = (bounds.validate()?.min(), bounds.max(), bounds.size());
    if size.x <= 2 || size.z <= 2 {
        return Edit::fill(bounds, voxel);
    }
    let side = |x, z, to_x, to_z| {
        Bounds::new(WorldPos::new(x, min.y, z), WorldPos::new(to_x, max.y, to_z))
    };
    let sides = [
        side(min.x, min.z, max.x, min.z),
        side(min.x, max.z, max.x, max.z),
        side(min.x, min.z + 1, min.x, max.z - 1),
        side(max.x, min.z + 1, max.x, max.z - 1),
    ];
    check_action_size(sides.iter().map(|side| side.volume()).sum())?;
    fill_each(&sides, voxel)
}

/// A line one voxel thick, with both its ends. It is the same whichever end comes first.
pub fn line(from: WorldPos, to: WorldPos, voxel: Voxel) -> Result<Vec<Edit>, Error> {
    let bounds = Bounds::new(from, to).validate()?;
    let steps = i64::from(bounds.size().max_element()) - 1;
    if bounds.volume() == steps as u64 + 1 {
        return Edit::fill(bounds, voxel);
    }
    let (start, end) = (from.min(to), from.max(to));
    let span = end.vector() - start.vector();
    let nearest = |step: i64| {
        span.map(|side| (2 * step * i64::from(side) + steps).div_euclid(2 * steps) as i32)
    };
    Edit::writes((0..=steps).map(|step| (start.offset(nearest(step)), voxel)).collect())
}

/// A solid ball, `2 * radius + 1` across. The cube around it counts towards the limit.
pub fn sphere(centre: WorldPos, radius: u16, voxel: Voxel) -> Result<Vec<Edit>, Error> {
    let ball = Ball::new(centre, radius)?;
    let (min, max) = (ball.bounds.min(), ball.bounds.max());
    let mut edits = Vec::new();
    let mut shell = Batch::default();
    for foot in Bounds::new(min, WorldPos { y: min.y, ..max }).quadrants() {
        // A ball is convex, so the whole quadrants of a column make one box.
        let mut core = None::<Bounds>;
        for part in (foot.y..=max.quadrant().y).map(|y| QuadrantPos { y, ..foot }.bounds()) {
            if ball.covers(part) {
                core = Some(core.map_or(part, |core| core.union(part)));
            } else if ball.touches(part) {
                shell.add(|writes| {
                    let inside = part.voxels().filter(|&at| ball.contains(at));
                    writes.extend(inside.map(|at| (at, voxel)));
                    LEN
                });
            }
        }
        edits.extend(core.map(|core| Edit::Fill(core, voxel)));
        shell.drain_if_full(&mut edits);
    }
    edits.extend(shell.finish());
    Ok(edits)
}

/// A solid cylinder from the middle of one end, `length` voxels along an axis, or against it if
/// that is negative. The box around it counts towards the limit.
pub fn cylinder(
    base: WorldPos,
    axis: Axis,
    length: i32,
    radius: u16,
    voxel: Voxel,
) -> Result<Vec<Edit>, Error> {
    let along = axis.unit();
    let (across, wide) = (along.yzx(), along.zxy());
    let end = moved(base, axis, i64::from(length - length.signum()))?;
    let spine = Bounds::new(base, end);
    let slab = |from: i32, to: i32, half_width: i32| {
        let low = spine.min().offset(across * from - wide * half_width);
        Bounds::new(low, spine.max().offset(across * to + wide * half_width))
    };
    let reach = i32::from(radius);
    check_action_size(slab(-reach, reach, reach).validate()?.volume())?;
    if length == 0 {
        return Ok(Vec::new());
    }

    let half_width = |row: i32| (reach_squared(radius) - i64::from(row).pow(2)).isqrt() as i32;
    let rows: Vec<i32> = (-reach..=reach).collect();
    let runs = rows.chunk_by(|&a, &b| half_width(a) == half_width(b));
    let slabs: Vec<_> =
        runs.map(|run| slab(run[0], run[run.len() - 1], half_width(run[0]))).collect();
    fill_each(&slabs, voxel)
}

fn fill_each(boxes: &[Bounds], voxel: Voxel) -> Result<Vec<Edit>, Error> {
    let mut edits = Vec::new();
    for &bounds in boxes {
        edits.extend(Edit::fill(bounds, voxel)?);
    }
    Ok(edits)
}

/// Just short of `radius + ½`, squared. A reach of `radius` itself leaves a pimple on each axis.
fn reach_squared(radius: u16) -> i64 {
    i64::from(radius) * (i64::from(radius) + 1)
}

/// The voxels within a radius, in range and within the limit.
#[derive(Clone, Copy)]
pub(crate) struct Ball {
    centre: IVec3,
    reach_squared: i64,
    pub bounds: Bounds,
}

impl Ball {
    pub fn new(centre: WorldPos, radius: u16) -> Result<Self, Error> {
        let bounds = Bounds::point(centre.validate()?).grow(radius);
        check_action_size(bounds.validate()?.volume())?;
        Ok(Self { centre: centre.vector(), reach_squared: reach_squared(radius), bounds })
    }

    pub fn contains(self, at: WorldPos) -> bool {
        self.reaches(at.vector() - self.centre)
    }

    fn covers(self, part: Bounds) -> bool {
        self.reaches((self.centre - part.min().vector()).max(part.max().vector() - self.centre))
    }

    fn touches(self, part: Bounds) -> bool {
        self.contains(self.centre.clamp(part.min().vector(), part.max().vector()).into())
    }

    fn reaches(self, step: IVec3) -> bool {
        i64::from(step.length_squared()) <= self.reach_squared
    }
}
