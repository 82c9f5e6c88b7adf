//! Quarter turns, mirrors and moves: the maps that take whole voxels to whole voxels.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{Axis, Bounds, Face, WorldPos};

/// Axis `n` of the result is axis `axes[n]` of the input, times `signs[n]`, plus `shift[n]`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Transform {
    axes: [usize; 3],
    signs: IVec3,
    /// Where the origin goes.
    pub shift: IVec3,
}

impl Transform {
    /// It leaves everything where it is.
    pub const IDENTITY: Self = Self { axes: [0, 1, 2], signs: IVec3::ONE, shift: IVec3::ZERO };

    /// A turn about the origin, which is a corner of voxel 0: a negated axis takes `c` to `-c - 1`.
    pub fn turn(axes: [usize; 3], signs: IVec3) -> Self {
        Self { axes, signs, shift: signs.min(IVec3::ZERO) }
    }

    /// Reverses one axis, about the origin.
    pub fn flip(axis: Axis) -> Self {
        Self::turn(Self::IDENTITY.axes, 1 - 2 * axis.unit())
    }

    /// The mirror across `axis`, at half of `plane_halves`: `2 * c + 1` is through the middle of
    /// the voxels at `c`, and `2 * c` is between them and those at `c - 1`.
    pub fn reflection(axis: Axis, plane_halves: i32) -> Self {
        Self::flip(axis).moved(axis.unit() * plane_halves)
    }

    /// This, and then a move.
    pub fn moved(self, step: IVec3) -> Self {
        Self { shift: self.shift + step, ..self }
    }

    /// This, and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self {
            axes: next.axes.map(|axis| self.axes[axis]),
            signs: next.pick(self.signs) * next.signs,
            shift: next.apply(self.shift),
        }
    }

    /// Where a vector goes.
    #[inline]
    pub fn apply(self, at: IVec3) -> IVec3 {
        self.pick(at) * self.signs + self.shift
    }

    /// Where a vector came from.
    pub fn undo(self, at: IVec3) -> IVec3 {
        let (picked, mut from) = ((at - self.shift) * self.signs, IVec3::ZERO);
        (0..3).for_each(|axis| from[self.axes[axis]] = picked[axis]);
        from
    }

    /// Where a place goes.
    #[inline]
    pub fn place(self, at: WorldPos) -> WorldPos {
        self.apply(at.vector()).into()
    }

    /// Where a direction goes.
    pub fn face(self, face: Face) -> Face {
        Face::toward((self.pick(face.normal()) * self.signs).as_dvec3())
    }

    /// Whether it swaps left and right, as seen from above.
    pub fn is_mirrored(self) -> bool {
        self.face(Face::North).right() != self.face(Face::East)
    }

    /// Where a box goes.
    pub fn bounds(self, bounds: Bounds) -> Bounds {
        Bounds::new(self.place(bounds.min()), self.place(bounds.max()))
    }

    fn pick(self, vector: IVec3) -> IVec3 {
        let (from, [x, y, z]) = (vector.to_array(), self.axes);
        IVec3::new(from[x], from[y], from[z])
    }
}
