//! Cuts a triangle along the grid, into one piece for each voxel that it passes through.

use glam::{DVec3, IVec3};

/// Six planes add at most six corners to a triangle. The rest is room for rounding.
const CORNERS_MAX: usize = 12;

/// It is flat and convex.
#[derive(Clone, Copy, Default)]
struct Polygon {
    corners: [DVec3; CORNERS_MAX],
    len: usize,
}

impl Polygon {
    fn push(&mut self, corner: DVec3) {
        if let Some(slot) = self.corners.get_mut(self.len) {
            (*slot, self.len) = (corner, self.len + 1);
        }
    }

    /// Takes off what is below a plane, and gives that.
    fn split(&mut self, axis: usize, plane: f64) -> Self {
        let (whole, mut below) = (std::mem::take(self), Self::default());
        for (index, &from) in whole.corners[..whole.len].iter().enumerate() {
            let to = whole.corners[(index + 1) % whole.len];
            if from[axis] < plane {
                below.push(from)
            } else {
                self.push(from)
            }
            if (from[axis] < plane) != (to[axis] < plane) {
                let mut crossing = from.lerp(to, (plane - from[axis]) / (to[axis] - from[axis]));
                crossing[axis] = plane;
                below.push(crossing);
                self.push(crossing);
            }
        }
        below
    }

    /// What reaches past the grid goes to its outermost layer.
    fn slice(mut self, axis: usize, layers: i32, mut visit: impl FnMut(i32, Self)) {
        let layer_of = |at: &DVec3| (at[axis] as i32).clamp(0, layers - 1);
        let touched = self.corners[..self.len].iter().map(layer_of);
        if let (Some(first), Some(last)) = (touched.clone().min(), touched.max()) {
            (first..last).for_each(|layer| visit(layer, self.split(axis, (layer + 1).into())));
            visit(last, self);
        }
    }

    fn area_and_middle(&self) -> (f64, DVec3) {
        let (first, mut area, mut sum) = (self.corners[0], 0.0, DVec3::ZERO);
        for pair in self.corners[..self.len].windows(2).skip(1) {
            let part = (pair[0] - first).cross(pair[1] - first).length() / 2.0;
            (area, sum) = (area + part, sum + (first + pair[0] + pair[1]) * part);
        }
        (area, sum / (3.0 * area))
    }
}

/// Visits each piece with its voxel, its area and its middle. The grid has `size` voxels from zero.
pub fn cut(triangle: [DVec3; 3], size: IVec3, mut visit: impl FnMut(IVec3, f64, DVec3)) {
    let mut whole = Polygon::default();
    triangle.into_iter().for_each(|corner| whole.push(corner));
    whole.slice(1, size.y, |y, layer| {
        layer.slice(2, size.z, |z, row| {
            row.slice(0, size.x, |x, piece| {
                let (area, middle) = piece.area_and_middle();
                visit(IVec3::new(x, y, z), area, middle);
            });
        });
    });
}
