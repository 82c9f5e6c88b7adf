//! The sides of a tile's boxes that their neighbours leave open, merged into rectangles.
//!
//! Nothing is taken to lie beyond the tile. So each is closed, and none has a crack against the next,
//! whatever their levels.

use cairn_world::Face;
use glam::{IVec3, Vec3Swizzles};

use super::coat::{Coat, Paint};
use super::stack::{Lump, ROCK, Stack, beside};

/// A box that is no thicker may come to less than a pixel.
const THIN_MAX: i32 = 7;

/// What rectangles must share to be merged.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sheet {
    pub face: Face,
    /// Where it lies along the face's axis.
    pub depth: i32,
    pub paint: Paint,
    pub lamp: [u8; 3],
    /// The size of its box along each axis on which that is thin, or 0.
    pub thinness: [u8; 3],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rectangle {
    pub sheet: Sheet,
    /// From where to where it lies along the face's width and its height.
    pub spans: [[i32; 2]; 2],
}

/// In the order of their faces.
pub(super) fn rectangles(stacks: &[Stack], cell: i32, floor: i32) -> Vec<Rectangle> {
    let (mut all, rock) = (Vec::new(), Coat::of(ROCK));
    for (index, stack) in stacks.iter().enumerate() {
        for (place, lump) in stack.iter().enumerate() {
            let under = &stack[place.saturating_sub(1)..place];
            let is_afloat = under.iter().all(|it| it.max.y < lump.min.y);
            let size = lump.max - lump.min;
            let is_thin = IVec3::new(cell, if is_afloat { cell } else { 0 }, cell)
                .min(IVec3::splat(THIN_MAX + 1));
            let thinness =
                IVec3::select(size.cmplt(is_thin), size, IVec3::ZERO).to_array().map(|it| it as u8);
            for face in Face::ALL {
                let others = match face {
                    Face::Up => &stack[place + 1..(place + 2).min(stack.len())],
                    Face::Down => under,
                    _ => beside(index, face.normal().xz()).map_or(&[][..], |it| &stacks[it]),
                };
                // The underside of the ground is of one colour, and so one quad.
                let is_underside = face == Face::Down && lump.min.y == floor;
                let lump = if is_underside { &Lump { coat: rock, ..*lump } } else { lump };
                add_side(lump, face, others, thinness, &mut all);
            }
        }
    }
    // Each round merges along one axis, and swaps the two.
    for _ in 0..2 {
        tiny_sort::stable::sort(&mut all);
        all.dedup_by(|next, last| {
            let is_joined = (last.sheet, last.spans[0], last.spans[1][1])
                == (next.sheet, next.spans[0], next.spans[1][0]);
            if is_joined {
                last.spans[1][1] = next.spans[1][1];
            }
            is_joined
        });
        all.iter_mut().for_each(|it| it.spans.reverse());
    }
    all
}

/// Adds what `others`, which come from the bottom up, do not hide of one side of a box.
fn add_side(lump: &Lump, face: Face, others: &[Lump], thinness: [u8; 3], all: &mut Vec<Rectangle>) {
    let depth_of =
        |it: &Lump, face: Face| if face.is_positive() { it.max } else { it.min }[face.axis()];
    let ([across, up], depth) = (face.plane(), depth_of(lump, face));
    let (paint, lamp) = match face {
        Face::Up => (lump.coat.top, lump.coat.lamp),
        _ => (lump.coat.side, lump.coat.lamp),
    };
    // To what a vertex holds, so that all merges which would look the same.
    let paint = paint.map(|it| it >> 2);
    let paint = [paint[0], paint[1], paint[2], (paint[3] + 16) >> 5];
    let sheet = Sheet { face, depth, paint, lamp: lamp.map(|it| it >> 4), thinness };
    let (width, mut from) = ([lump.min[across], lump.max[across]], lump.min[up]);
    let mut add = |from: i32, to: i32| {
        let to = to.min(lump.max[up]);
        all.extend((from < to).then_some(Rectangle { sheet, spans: [width, [from, to]] }));
    };
    for other in others {
        let is_as_wide = other.min[across] <= width[0] && other.max[across] >= width[1];
        if is_as_wide && depth_of(other, face.opposite()) == depth {
            add(from, other.min[up]);
            from = from.max(other.max[up]);
        }
    }
    add(from, i32::MAX);
}
