//! A box whose blocks are listed one after another.

use glam::IVec3;

use super::Error;
use super::nbt::Tag;

/// Further than any Minecraft world reaches, and small enough to add up.
const REACH_MAX: u32 = 1 << 26;

pub const TOO_FEW: Error = Error::Damaged("it has fewer blocks than its size says");

/// The size of a box, and the order of its places.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    size: IVec3,
    /// From the one that changes fastest.
    axes: [usize; 3],
}

impl Grid {
    /// x runs fastest, then z, then y.
    pub fn java(size: IVec3) -> Self {
        Self { size: size.abs(), axes: [0, 2, 1] }
    }

    /// z runs fastest, then y, then x.
    pub fn bedrock(size: IVec3) -> Self {
        Self { size: size.abs(), axes: [2, 1, 0] }
    }

    /// From `Width`, `Height` and `Length`, which are unsigned in shorts.
    pub fn of_sides(root: Tag) -> Result<Self, Error> {
        let sides = root.pick(["Width", "Height", "Length"]).map(|it| Some(it.int()? & 0xffff));
        let [Some(x), Some(y), Some(z)] = sides else {
            return Err(Error::Damaged("it has no size"));
        };
        Ok(Self::java(IVec3::new(x, y, z)))
    }

    pub fn volume(self) -> u64 {
        self.size.to_array().into_iter().fold(1, |volume, side| volume.saturating_mul(side as u64))
    }

    /// Each place, in the order of the list.
    pub fn places(self) -> impl Iterator<Item = IVec3> {
        let mut next = IVec3::ZERO;
        (0..self.volume()).map(move |_| {
            let at = next;
            for axis in self.axes {
                next[axis] += 1;
                if next[axis] < self.size[axis] {
                    break;
                }
                next[axis] = 0;
            }
            at
        })
    }

    /// The place that has a number in the list.
    pub fn place(self, mut index: usize) -> Option<IVec3> {
        let mut at = IVec3::ZERO;
        for axis in self.axes {
            at[axis] = index.checked_rem(self.size[axis] as usize)? as i32;
            index /= self.size[axis] as usize;
        }
        (index == 0).then_some(at)
    }

    /// The number of a place in the list, if it is in the box.
    pub fn index(self, at: IVec3) -> Option<usize> {
        let is_inside = at.cmpge(IVec3::ZERO).all() && at.cmplt(self.size).all();
        let count = |index, &axis: &usize| index * self.size[axis] as usize + at[axis] as usize;
        is_inside.then(|| self.axes.iter().rfold(0, count))
    }
}

/// Three numbers that can be a place or a size.
pub fn vector(tag: Tag) -> Option<IVec3> {
    tag.triple().filter(|it| it.iter().all(|it| it.unsigned_abs() <= REACH_MAX)).map(IVec3::from)
}
