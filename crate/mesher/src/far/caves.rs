//! Fills in the hollows that cannot be seen from outside, which then cost no quads.
//!
//! A hollow lies between two boxes that are as wide as their cell. It stays if the open air gets to it
//! by a roomy way, as under a floating island, or by a short one, as under an eave.

use std::collections::VecDeque;

use glam::IVec2;

use super::stack::{Stack, beside};

/// An opening of this height is no cave's.
const ROOMY: i32 = 16;
/// How many cells one sees into a lower one.
const STEPS_MAX: u8 = 3;

#[derive(Clone, Copy)]
struct Hollow {
    /// The boxes under and over it, by their places in the stack. The open air lacks one.
    ends: [Option<usize>; 2],
    floor: i32,
    roof: i32,
    /// How much further one sees from here, if it is seen at all.
    steps: Option<u8>,
}

pub(super) fn fill(stacks: &mut [Stack], cell: i32) {
    let mut hollows: Vec<_> =
        stacks.iter().enumerate().map(|(index, stack)| hollows_of(stack, index, cell)).collect();
    let mut open = VecDeque::new();
    for (index, all) in hollows.iter().enumerate() {
        open.extend(all.iter().filter(|it| it.steps.is_some()).map(|&it| (index, it)));
    }
    while let Some((index, from)) = open.pop_front() {
        for index in STEPS.into_iter().filter_map(|step| beside(index, step)) {
            for to in &mut hollows[index] {
                let steps = match from.roof.min(to.roof).saturating_sub(from.floor.max(to.floor)) {
                    ROOMY.. => from.steps,
                    1.. => from.steps.and_then(|steps| steps.checked_sub(1)),
                    _ => None,
                };
                if steps > to.steps {
                    to.steps = steps;
                    open.push_back((index, *to));
                }
            }
        }
    }

    for (stack, all) in stacks.iter_mut().zip(hollows) {
        for hollow in all.iter().rev().filter(|hollow| hollow.steps.is_none()) {
            if let [Some(under), Some(over)] = hollow.ends {
                let floor = stack[under];
                stack[over].swallow(&floor);
                stack.drain(under..over);
            }
        }
    }
}

const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// From the bottom up.
fn hollows_of(stack: &Stack, index: usize, cell: i32) -> Vec<Hollow> {
    let is_on_edge = STEPS.into_iter().any(|step| beside(index, step).is_none());
    let wide = (0..stack.len()).filter(|&it| stack[it].is_as_wide_as(cell));
    let (mut hollows, mut under) = (Vec::new(), None::<usize>);
    for over in wide.map(Some).chain([None]) {
        let floor = under.map_or(i32::MIN, |it| stack[it].max.y);
        let roof = over.map_or(i32::MAX, |it| stack[it].min.y);
        let is_open = under.zip(over).is_none_or(|(_, over)| {
            // The next tile is not known, so what looks like the space under a build is taken for it.
            let wide = stack[over..].iter().filter(|it| it.is_as_wide_as(cell));
            let cover: i32 = wide.map(|it| it.max.y - it.min.y).sum();
            is_on_edge && roof - floor > cover.min(2 * ROOMY)
        });
        if floor < roof {
            let steps = is_open.then_some(STEPS_MAX);
            hollows.push(Hollow { ends: [under, over], floor, roof, steps });
        }
        under = over;
    }
    hollows
}
