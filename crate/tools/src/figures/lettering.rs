//! Text in voxels. Whoever has fonts draws it, and this stands it up.

use cairn_world::{Bounds, Error, Face, WorldPos, check_action_size};
use glam::IVec3;

use crate::{Job, Pattern};

/// A picture of one colour.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stencil {
    width: i32,
    height: i32,
    /// Row by row, from the top.
    dots: Vec<bool>,
}

impl Stencil {
    /// Of the dots for which `is_inked(column, row)` holds, less the blank margins.
    pub fn new(width: i32, height: i32, is_inked: impl Fn(i32, i32) -> bool) -> Self {
        let all = (0..height).flat_map(|y| (0..width).map(move |x| WorldPos::new(x, 0, y)));
        let inked = all.filter(|at| is_inked(at.x, at.z)).map(Bounds::point).reduce(Bounds::union);
        inked.map_or_else(Self::default, |it| Self {
            width: it.size().x,
            height: it.size().z,
            dots: it.voxels().map(|at| is_inked(at.x, at.z)).collect(),
        })
    }

    /// Whether it has no dot.
    pub fn is_empty(&self) -> bool {
        self.dots.is_empty()
    }

    /// `up` counts from the lowest row.
    fn has(&self, right: i32, up: i32) -> bool {
        (0..self.width).contains(&right)
            && (0..self.height).contains(&up)
            && self.dots[((self.height - 1 - up) * self.width + right) as usize]
    }
}

/// How a [`Stencil`] is built.
#[derive(Clone, Copy, Debug)]
pub struct Lettering {
    /// The middle of its lowest row.
    pub base: WorldPos,
    /// The level way that its reader looks.
    pub heading: Face,
    /// Whether it lies, with its top away from the reader.
    pub is_flat: bool,
    /// How many layers it has, toward the reader or upward. At least 1.
    pub depth: u16,
    /// Whether it has only the outlines.
    pub is_hollow: bool,
}

impl Lettering {
    /// The action that builds it.
    pub fn of(self, stencil: Stencil, pattern: &Pattern) -> Result<Job, Error> {
        let (ahead, right) = (self.heading.normal(), self.heading.right().normal());
        let (up, out) = if self.is_flat { (ahead, IVec3::Y) } else { (IVec3::Y, -ahead) };
        let first = self.base.validate()?.offset(-right * (stencil.width / 2));
        let last = right * (stencil.width - 1)
            + up * (stencil.height - 1)
            + out * (i32::from(self.depth) - 1);
        let bounds = Bounds::new(first, first.offset(last));
        check_action_size(bounds.validate()?.volume())?;
        let job = Job::painting(
            bounds.by_region().collect(),
            (pattern, bounds),
            move |_, part, paint| {
                let is_inked = |at: &WorldPos| {
                    let [x, y] = [right, up].map(|way| (at.vector() - first.vector()).dot(way));
                    let is_edge = || (0..9).any(|it| !stencil.has(x + it % 3 - 1, y + it / 3 - 1));
                    stencil.has(x, y) && (!self.is_hollow || is_edge())
                };
                part.voxels().filter(is_inked).for_each(paint);
                part.volume() as usize
            },
        );
        Ok(job.blind())
    }
}
