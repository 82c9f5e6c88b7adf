//! Binary STL, for printing: one closed surface, in which each edge belongs to two triangles.
//!
//! A reader joins triangles by their coordinates, so voxels that touch only along an edge would
//! give that edge four. Here every box swells by a hair, and so overlaps all that it touched. What
//! shows of the boxes' sides is a set of rectangles. Each is then cut into triangles at every
//! corner of another that lies on its border, which leaves no crack.

use cairn_world::{Bounds, Cuboid, Face, Model, Voxel, World, WorldPos};
use glam::{IVec3, Vec3};

use super::{Stage, TRIANGLES};
use crate::Error;

/// Units to a voxel. With the longest side that is exported, a coordinate is exact as an `f32`.
const VOXEL: i32 = 2048;
/// Even, so that a rectangle's middle is on a unit.
const HAIR: i32 = 2;
const HEADER: &[u8] = b"Cairn: one voxel is one millimetre, and z is up";
const HEADER_BYTES: usize = 80;

/// The lowest and the highest corner.
type Solid = [IVec3; 2];

/// From and to, along the width and the height of [`Face::plane`].
type Span = [[i32; 2]; 2];

#[derive(Clone, Copy)]
struct Rectangle {
    face: Face,
    depth: i32,
    span: Span,
}

impl Rectangle {
    fn point(self, along: [i32; 2]) -> IVec3 {
        let ([width, height], mut point) = (self.face.plane(), IVec3::splat(self.depth));
        (point[width], point[height]) = (along[0], along[1]);
        point
    }

    /// Anticlockwise as seen from outside.
    fn corners(self) -> [IVec3; 4] {
        self.face.winding().map(|it| self.point([self.span[0][it & 1], self.span[1][it >> 1]]))
    }
}

pub fn write(model: &Model, progress: &mut dyn FnMut(f32)) -> Result<Vec<u8>, Error> {
    let stage = &Stage::new(model)?;
    let (mut rectangles, mut voxels) = (Vec::new(), Vec::new());
    for (done, region) in stage.regions.iter().enumerate() {
        let (around, mut found) = (region.bounds().grow(1), Vec::new());
        stage.world.read(around, &mut voxels);
        let get = |at| voxels[around.index_of(at)];
        for at in region.bounds().voxels().filter(|&at| get(at).is_solid()) {
            expose(stage, at, get, &mut found);
        }
        rectangles.extend(merged(found));
        TRIANGLES.check(2 * rectangles.len() as u64)?;
        progress(0.9 * done as f32 / stage.regions.len() as f32);
    }
    triangulate(&merged(rectangles), stage.size.z * VOXEL)
}

/// A voxel's boxes, swollen, but not past the model's own box.
fn solids(stage: &Stage, at: WorldPos, voxel: Voxel, all: &mut Vec<Solid>) {
    let swollen = |Cuboid { min, max }| {
        [(min, -HAIR), (max, HAIR)].map(|(corner, hair)| {
            let within = IVec3::from(corner.map(i32::from)) * (VOXEL / i32::from(Cuboid::SIDE));
            (at.vector() * VOXEL + within + hair).clamp(IVec3::ZERO, stage.size * VOXEL)
        })
    };
    if voxel.is_whole() {
        all.push(swollen(Cuboid::WHOLE));
    } else {
        all.extend(outline(&stage.world, at, voxel).into_iter().map(swollen));
    }
}

fn outline(world: &World, at: WorldPos, voxel: Voxel) -> Vec<Cuboid> {
    let beside = |side: Face| world.get(at.offset(side.normal()));
    voxel.block().map(|block| block.outline(block.joins(beside))).unwrap_or_default()
}

/// Finds what shows of one voxel's boxes. Where two sides lie in one plane, the earlier box has it.
fn expose(
    stage: &Stage,
    at: WorldPos,
    get: impl Fn(WorldPos) -> Voxel,
    found: &mut Vec<Rectangle>,
) {
    let is_buried = |face: Face| get(at).is_whole() && get(at.offset(face.normal())).is_whole();
    if Face::ALL.into_iter().all(is_buried) {
        return;
    }
    let (mut near, mut ours) = (Vec::new(), 0..0);
    for place in Bounds::point(at).grow(1).voxels() {
        let start = near.len();
        solids(stage, place, get(place), &mut near);
        if place == at {
            ours = start..near.len();
        }
    }
    for face in Face::ALL.into_iter().filter(|&face| !is_buried(face)) {
        let (axis, end) = (face.axis(), usize::from(face.is_positive()));
        let span_of = |solid: &Solid| face.plane().map(|along| solid.map(|corner| corner[along]));
        for own in ours.clone() {
            let depth = near[own][end][axis];
            let mut left = vec![span_of(&near[own])];
            for (index, other) in near.iter().enumerate() {
                let is_over = other[0][axis] < depth && depth < other[1][axis];
                if is_over || index < own && other[end][axis] == depth {
                    subtract(&mut left, span_of(other));
                }
            }
            found.extend(left.into_iter().map(|span| Rectangle { face, depth, span }));
        }
    }
}

fn subtract(spans: &mut Vec<Span>, hole: Span) {
    let overlaps =
        |span: &Span| (0..2).all(|it| span[it][0] < hole[it][1] && hole[it][0] < span[it][1]);
    while let Some(index) = spans.iter().position(overlaps) {
        let mut rest = spans.swap_remove(index);
        for (side, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (edge, mut outside) = (hole[side][end], rest);
            if rest[side][0] < edge && edge < rest[side][1] {
                (outside[side][1 - end], rest[side][end]) = (edge, edge);
                spans.push(outside);
            }
        }
    }
}

/// Joins rectangles that share a whole side.
fn merged(mut all: Vec<Rectangle>) -> Vec<Rectangle> {
    for side in [0, 1, 0] {
        let row = |it: &Rectangle| (it.face, it.depth, it.span[1 - side]);
        all.sort_unstable_by_key(|it| (row(it), it.span[side]));
        all.dedup_by(|next, kept| {
            let is_joined = row(next) == row(kept) && next.span[side][0] == kept.span[side][1];
            if is_joined {
                kept.span[side][1] = next.span[side][1];
            }
            is_joined
        });
    }
    all
}

/// `length` is the model's, from north to south.
fn triangulate(rectangles: &[Rectangle], length: i32) -> Result<Vec<u8>, Error> {
    // For each axis, all corners, in an order that keeps those of one line along it together.
    let key = |at: IVec3, axis: usize| [at[(axis + 1) % 3], at[(axis + 2) % 3], at[axis]];
    let lines = [0, 1, 2].map(|axis| {
        let corners = rectangles.iter().flat_map(|it| it.corners());
        let mut keys: Vec<_> = corners.map(|at| key(at, axis)).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    });
    let (mut bytes, mut count, mut border) = (HEADER.to_vec(), 0, Vec::new());
    bytes.resize(HEADER_BYTES + 4, 0);
    for rectangle in rectangles {
        let corners @ [a, b, c, d] = rectangle.corners();
        border.clear();
        for (from, to) in corners.into_iter().zip([b, c, d, a]) {
            let axis = (to - from).abs().max_position();
            let [first, last] =
                [from, to].map(|at| lines[axis].partition_point(|it| *it < key(at, axis)));
            border.extend((0..first.abs_diff(last)).map(|step| {
                let mut point = from;
                point[axis] =
                    lines[axis][if first < last { first + step } else { first - step }][2];
                point
            }));
        }
        let mut add = |triangle: [IVec3; 3]| {
            let z_up =
                |at: IVec3, y_zero| Vec3::new(at.x as f32, (y_zero - at.z) as f32, at.y as f32);
            let points = triangle.map(|at| z_up(at, length) / VOXEL as f32);
            let vectors = [z_up(rectangle.face.normal(), 0)].into_iter().chain(points);
            bytes.extend(
                vectors.flat_map(|it| it.to_array()).flat_map(f32::to_le_bytes).chain([0; 2]),
            );
            count += 1;
        };
        if border.len() == corners.len() {
            [[a, b, c], [a, c, d]].into_iter().for_each(add);
        } else {
            let next = border.iter().cycle().skip(1);
            border.iter().zip(next).for_each(|(&from, &to)| add([(a + c) / 2, from, to]));
        }
        TRIANGLES.check(count)?;
    }
    bytes[HEADER_BYTES..][..4].copy_from_slice(&(count as u32).to_le_bytes());
    Ok(bytes)
}
