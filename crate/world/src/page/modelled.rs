//! A page to and from the [modelled form](crate::coder), where a voxel and its mark are one cell.

use super::Page;
use crate::codec::{slot_in, table};
use crate::coder::{Filling, Modelled, Noise};
use crate::plane::{LEN, Plane};
use crate::quadrant::Quadrant;
use crate::stamp::Mark;
use crate::{Cell, Error};

/// `None` for what is better deflated. The planes must be compact.
pub(super) fn encode(page: &Page) -> Option<Vec<u8>> {
    let mut noise = Noise::default();
    let mut mixed = Vec::new();
    for (_, quadrant) in page.quadrants().filter(|(_, quadrant)| !is_uniform(quadrant)) {
        let keys = pairs(quadrant);
        noise.add(&keys);
        if noise.is_certain() {
            return None;
        }
        mixed.push(keys);
    }
    if noise.is_likely() {
        return None;
    }

    let (mut listed, mut quadrants, mut mixed) = (Vec::new(), Vec::new(), mixed.iter());
    for (at, quadrant) in page.quadrants() {
        let filling = if is_uniform(quadrant) {
            if listed.last() != Some(&quadrant.cell(0)) {
                listed.push(quadrant.cell(0));
            }
            Filling::Uniform(listed.len() as u16)
        } else {
            let pairs = quadrant.voxels.palette().len() * quadrant.marks.palette().len();
            let (mut numbers, mut slots) = (vec![0; pairs + 1], Box::new([0; LEN]));
            for (index, &pair) in mixed.next()?.iter().enumerate() {
                let number = &mut numbers[pair as usize];
                if (*number == 0) & (pair > 0) {
                    listed.push(quadrant.cell(index));
                    *number = listed.len() as u16;
                }
                slots[index] = *number;
            }
            Filling::Mixed(slots)
        };
        // A page lists its quadrants by region.
        let index = quadrants.partition_point(|&(other, _)| other < at);
        quadrants.insert(index, (at, filling));
    }
    Modelled::new(&listed, quadrants).encode()
}

fn is_uniform(quadrant: &Quadrant) -> bool {
    matches!((quadrant.voxels.palette(), quadrant.marks.palette()), ([_], [mark]) if *mark != Mark::NEVER)
}

/// For each place, 0 if it is unwritten, and else a number for its voxel and mark together.
fn pairs(quadrant: &Quadrant) -> [u32; LEN] {
    let palette = quadrant.marks.palette();
    let never = palette.iter().position(|&mark| mark == Mark::NEVER).unwrap_or(LEN) as u16;
    let (voxels, marks) = (quadrant.voxels.slots(), quadrant.marks.slots());
    std::array::from_fn(|at| {
        let pair = u32::from(voxels[at]) * palette.len() as u32 + u32::from(marks[at]) + 1;
        pair * u32::from(marks[at] != never)
    })
}

pub(super) fn decode(Modelled { mut cells, quadrants }: Modelled) -> Result<Page, Error> {
    if cells.iter().any(|cell| cell.stamp.time == 0 || cell.origin > cell.stamp) {
        return Err(Error::Malformed("a page has a write from before its time"));
    }
    cells.insert(0, Cell::UNWRITTEN);
    let voxels = table(cells.iter().map(|cell| cell.voxel));
    let marks = table(cells.iter().map(|cell| cell.mark()));
    let halves: Vec<_> = (cells.iter())
        .map(|cell| (slot_in(&voxels, &cell.voxel), slot_in(&marks, &cell.mark())))
        .collect();

    let mut page = Vec::with_capacity(quadrants.len());
    for (at, filling) in quadrants {
        let quadrant = match filling {
            Filling::Uniform(slot) => Quadrant::uniform(cells[usize::from(slot)]),
            Filling::Mixed(slots) => {
                let (mut voxel_at, mut mark_at) = ([0; LEN], [0; LEN]);
                for (index, &slot) in slots.iter().enumerate() {
                    (voxel_at[index], mark_at[index]) = halves[usize::from(slot)];
                }
                let planes =
                    Plane::from_slots(&voxels, &voxel_at).zip(Plane::from_slots(&marks, &mark_at));
                let (voxels, marks) = planes.expect("the tables were made from the cells");
                Quadrant::new(voxels, marks)
            }
        };
        page.push((at, quadrant));
    }
    Ok(Page::new(page))
}
