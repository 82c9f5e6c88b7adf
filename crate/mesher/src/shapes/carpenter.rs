//! Turns boxes and flat pieces into facets.

use cairn_world::{Cuboid, Face, Voxel};
use glam::IVec3;

use super::Facet;
use crate::Quad;
use crate::pattern::Finish;

/// Makes one block. Each part is given with the voxel that it should look like.
pub(super) struct Carpenter<'a> {
    /// The block itself.
    pub own: Voxel,
    covered_sides: u8,
    at: [u8; 3],
    boxes: Vec<(Cuboid, Voxel)>,
    facets: &'a mut Vec<Facet>,
    start: usize,
}

impl<'a> Carpenter<'a> {
    pub fn new(own: Voxel, at: [u8; 3], facets: &'a mut Vec<Facet>) -> Self {
        Self {
            own,
            covered_sides: own.covered_sides(),
            at,
            boxes: Vec::new(),
            start: facets.len(),
            facets,
        }
    }

    pub fn cube(&mut self) {
        self.add(Cuboid::WHOLE, self.own);
    }

    pub fn add(&mut self, cuboid: Cuboid, paint: Voxel) {
        self.boxes.push((cuboid, paint));
    }

    /// Moves the boxes so far.
    pub fn arrange(&mut self, change: &dyn Fn(Cuboid) -> Cuboid) {
        self.boxes.iter_mut().for_each(|(cuboid, _)| *cuboid = change(*cuboid));
    }

    /// Moves the corners of all so far, off the grid.
    pub fn bend(&mut self, change: &dyn Fn(IVec3) -> IVec3) {
        self.finish();
        for facet in &mut self.facets[self.start..] {
            let corners = facet.corners.map(|it| change(it.map(i32::from).into()));
            (facet.corners, facet.face, facet.is_square) =
                (corners.map(narrow), facing(corners).0, false);
            facet.normal = facet.face.normal().to_array().map(|it| it as i8);
        }
    }

    /// A flat piece, seen from the side from which its corners run anticlockwise.
    pub fn flat(&mut self, corners: [IVec3; 4], normal: IVec3, paint: Voxel) {
        let (face, is_square) = facing(corners);
        self.facets.push(Facet {
            at: self.at,
            corners: corners.map(narrow),
            normal: normal.to_array().map(|it| it as i8),
            face,
            is_square,
            is_outer: is_square && self.covered_sides & face.bit() != 0,
            finish: Finish::of(paint, face),
        });
    }

    /// Gives the boxes their faces, but for those that another of them covers.
    pub fn finish(&mut self) {
        let boxes = std::mem::take(&mut self.boxes);
        for &(cuboid, paint) in &boxes {
            for face in Face::ALL {
                if !boxes.iter().any(|&(other, _)| covers(other, cuboid, face)) {
                    let corners = face.winding().map(|it| corner(cuboid, face, it));
                    self.flat(corners, face.normal(), paint);
                }
            }
        }
    }
}

/// The face that a flat piece is nearest to, and whether it looks exactly that way.
fn facing(corners: [IVec3; 4]) -> (Face, bool) {
    let across = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
    // At a tie, a slope takes the pattern of a wall.
    let face = Face::toward((across * IVec3::new(9, 8, 9)).as_dvec3());
    (face, across.signum() == face.normal())
}

fn narrow(point: IVec3) -> [u8; 3] {
    point.to_array().map(|it| it.clamp(0, 16) as u8)
}

fn corner(Cuboid { min, max }: Cuboid, face: Face, number: usize) -> IVec3 {
    let mut point = if face.is_positive() { max } else { min };
    for (axis, step) in face.plane().into_iter().zip(Quad::CORNERS[number]) {
        point[axis] = if step == 0 { min[axis] } else { max[axis] };
    }
    point.map(i32::from).into()
}

fn covers(other: Cuboid, cuboid: Cuboid, face: Face) -> bool {
    let (near, far) = if face.is_positive() { (cuboid, other) } else { (other, cuboid) };
    let spans =
        |axis: usize| other.min[axis] <= cuboid.min[axis] && other.max[axis] >= cuboid.max[axis];
    near.max[face.axis()] == far.min[face.axis()] && face.plane().into_iter().all(spans)
}
