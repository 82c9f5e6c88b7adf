//! From a scene to the voxels that its surfaces pass through. They form a shell with no gaps.

use std::ops::{Add, Mul};

use cairn_world::{Kind, Model, ModelBuilder, Voxel};
use glam::{DVec3, IVec3, Vec3, Vec4};

use super::cut::cut;
use super::{Part, Scene};
use crate::Error;
use crate::error::Limit;

const SMALLER: &str = ", so choose a smaller size";
/// It bounds the time: surfaces may lie on each other any number of times.
const PIECES: Limit =
    Limit { what: "places where a triangle meets a voxel", most: 64_000_000, advice: SMALLER };
/// As many as a solid 256³ has. They take 128 MiB here.
const QUADRANTS: Limit =
    Limit { what: "cubes of 8³ voxels that the mesh touches", most: 1 << 15, advice: SMALLER };

/// A surface is moved inward by this much of a voxel, so that one on the grid fills the voxel
/// behind it. A piece that is a smaller share of a voxel's side, or of its triangle, is rounding.
const SLACK: f64 = 1e-3;
/// Colours whose channels differ by no more are shades of one, and are blended.
const SHADE_SPREAD_MAX: u8 = 24;

/// The colour that covers most of a voxel so far. A mean of all would muddy every edge.
#[derive(Clone, Copy)]
struct Vote {
    kind: Option<Kind>,
    colour: [u8; 3],
    lead: f32,
}

impl Vote {
    const NONE: Self = Self { kind: None, colour: [0; 3], lead: 0.0 };

    fn add(&mut self, (kind, colour): (Kind, [u8; 3]), area: f32) {
        let is_near = (0..3).all(|it| colour[it].abs_diff(self.colour[it]) <= SHADE_SPREAD_MAX);
        if self.kind == Some(kind) && is_near {
            self.lead += area;
            let [old, new] = [self.colour, colour].map(|it| Vec3::from(it.map(f32::from)));
            self.colour = old.lerp(new, area / self.lead).round().to_array().map(|it| it as u8);
        } else if area >= self.lead {
            *self = Self { kind: Some(kind), colour, lead: area - self.lead };
        } else {
            self.lead -= area;
        }
    }
}

/// A vote for each voxel, in quadrants that are made when they are first touched.
struct Ballot {
    size: IVec3,
    quadrants: Vec<Option<Box<[Vote; 512]>>>,
    touched: u64,
}

fn index_of(at: IVec3, size: IVec3) -> usize {
    ((at.y * size.z + at.z) * size.x + at.x) as usize
}

fn place_of(index: usize, size: IVec3) -> IVec3 {
    let index = index as i32;
    IVec3::new(index % size.x, index / size.x / size.z, index / size.x % size.z)
}

impl Ballot {
    const QUADRANT: IVec3 = IVec3::splat(8);

    fn new(voxels: IVec3) -> Self {
        let size = (voxels + 7) / Self::QUADRANT;
        Self { size, quadrants: vec![None; size.element_product() as usize], touched: 0 }
    }

    fn at(&mut self, at: IVec3) -> &mut Vote {
        let slot = &mut self.quadrants[index_of(at / Self::QUADRANT, self.size)];
        self.touched += u64::from(slot.is_none());
        let votes = slot.get_or_insert_with(|| Box::new([Vote::NONE; 512]));
        &mut votes[index_of(at % Self::QUADRANT, Self::QUADRANT)]
    }

    fn into_model(self) -> Model {
        let mut builder = ModelBuilder::default();
        for (index, votes) in self.quadrants.into_iter().enumerate() {
            let corner = place_of(index, self.size) * Self::QUADRANT;
            for (index, vote) in votes.iter().flat_map(|it| it.iter()).enumerate() {
                if let Vote { kind: Some(kind), colour: [red, green, blue], .. } = *vote {
                    let voxel = Voxel::new(kind, u32::from_be_bytes([0, red, green, blue]));
                    builder.set((corner + place_of(index, Self::QUADRANT)).into(), voxel);
                }
            }
        }
        builder.finish()
    }
}

/// One of the scene's triangles, in voxels.
struct Triangle<'a> {
    part: &'a Part,
    indices: [u32; 3],
    corners: [DVec3; 3],
    /// Outward, and twice as long as its area is large.
    normal: DVec3,
}

impl Triangle<'_> {
    /// About how many pieces it is cut into.
    fn cost(&self) -> u64 {
        let [a, b, c] = self.corners;
        let span = a.max(b).max(c) - a.min(b).min(c);
        (self.normal.abs().element_sum() / 2.0 + span.element_sum()) as u64 + 1
    }

    fn vote(&self, size: IVec3, ballot: &mut Ballot) {
        let Some(outward) = self.normal.try_normalize() else { return };
        let corners @ [a, b, c] = self.corners.map(|corner| corner - outward * SLACK);
        let (facing, Part { uvs, colours, paint, .. }) = ((b - a).cross(c - a), self.part);
        let area_min = SLACK * (self.normal.length() / 2.0).min(1.0);
        cut(corners, size, |at, area, middle| {
            if area < area_min {
                return;
            }
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| {
                ((from - middle).cross(to - middle).dot(facing) / facing.length_squared()) as f32
            });
            let uv = self.blend(uvs, weights).unwrap_or_default();
            let tint = self.blend(colours, weights).unwrap_or(Vec4::ONE);
            paint.at(uv, tint).inspect(|&look| ballot.at(at).add(look, area as f32));
        });
    }

    fn blend<T>(&self, values: &[T], weights: [f32; 3]) -> Option<T>
    where
        T: Copy + Add<Output = T> + Mul<f32, Output = T>,
    {
        let share =
            |corner: usize| Some(*values.get(self.indices[corner] as usize)? * weights[corner]);
        Some(share(0)? + share(1)? + share(2)?)
    }
}

/// The voxels along each axis that a scene of this size takes.
pub fn grid(size: DVec3, side: u32) -> IVec3 {
    (size / size.max_element() * f64::from(side) - SLACK).ceil().as_ivec3().max(IVec3::ONE)
}

/// The model has `side` voxels along its longest side.
pub fn voxelise(scene: &Scene, side: u32, progress: &mut dyn FnMut(f32)) -> Result<Model, Error> {
    let scale = f64::from(side) / scene.size.max_element();
    let size = grid(scene.size, side);
    // It stands on the grid's floor, and in the middle of it, so that what is symmetric stays so.
    let margin = ((size.as_dvec3() - scene.size * scale) / 2.0).with_y(0.0);
    let triangles = scene.copies.iter().flat_map(|(part, transform)| {
        let (part, turning) = (&scene.parts[*part], transform.determinant().signum());
        part.triangles.iter().map(move |&indices| {
            let corners @ [a, b, c] = indices.map(|index| {
                let at = transform.transform_point3(part.positions[index as usize].as_dvec3());
                (at - scene.min) * scale + margin
            });
            Triangle { part, indices, corners, normal: (b - a).cross(c - a) * turning }
        })
    });
    let total = triangles.clone().map(|it| it.cost()).sum();
    PIECES.check(total)?;

    let (mut ballot, mut done) = (Ballot::new(size), 0);
    for triangle in triangles {
        triangle.vote(size, &mut ballot);
        QUADRANTS.check(ballot.touched)?;
        let before = done;
        done += triangle.cost();
        if done * 100 / total > before * 100 / total {
            progress(done as f32 / total as f32);
        }
    }
    Ok(ballot.into_model())
}
