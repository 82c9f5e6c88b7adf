//! The form of a page in format version 1, and still that of noise.

use serde::{Deserialize, Serialize};

use super::Page;
use crate::codec::{Numbers, check_range, deflate, inflate, slot_in, table, writers_of};
use crate::plane::{LEN, Plane};
use crate::quadrant::Quadrant;
use crate::stamp::Mark;
use crate::{Error, QuadrantPos, Stamp, Voxel, WriterId};

/// Like goes with like, for deflate. Slot 0 of both tables is left out, and means "unwritten".
#[derive(Serialize, Deserialize)]
struct Packed {
    voxels: Vec<Voxel>,
    writers: Vec<WriterId>,
    /// Ascending: the time since the stamp before, and a slot of `writers`.
    stamps: Vec<(u64, u16)>,
    /// For those of `stamps` that restore: which, and the origin's time and slot of `writers`.
    origins: Vec<(u16, u64, u16)>,
    /// With the slot of the stamp that all its writes share, or 0 if they are in `stamp_slots`.
    quadrants: Vec<(QuadrantPos, u16)>,
    /// 512 for each quadrant.
    voxel_slots: Numbers,
    /// One for each written voxel of the quadrants that have several stamps.
    stamp_slots: Numbers,
}

/// The planes must be compact.
pub(super) fn encode(page: &Page) -> Vec<u8> {
    let voxels = table(page.quadrants().flat_map(|(_, q)| q.voxels.palette()).copied());
    let marks = table(page.marks().filter(|&mark| mark != Mark::NEVER));
    let writers = writers_of(&mut marks.iter().copied());

    let mut quadrants = Vec::new();
    let (mut voxel_slots, mut stamp_slots) = (Numbers::default(), Numbers::default());
    for (at, quadrant) in page.quadrants() {
        let voxel_slot_of = page_slots(&quadrant.voxels, &voxels);
        let stamp_slot_of = page_slots(&quadrant.marks, &marks);
        let shared = match stamp_slot_of[..] {
            [only] | [only, 0] | [0, only] => only,
            _ => 0,
        };
        quadrants.push((at, shared));
        let stamps = quadrant.marks.slots().map(|slot| stamp_slot_of[usize::from(slot)]);
        let mut voxels = quadrant.voxels.slots().map(|slot| voxel_slot_of[usize::from(slot)]);
        voxels.iter_mut().zip(stamps).for_each(|(voxel, stamp)| *voxel *= u16::from(stamp > 0));
        voxel_slots.extend(&voxels);
        if shared == 0 {
            stamps.into_iter().filter(|&slot| slot > 0).for_each(|slot| stamp_slots.push(slot));
        }
    }

    let mut time = 0;
    let since = |Mark { stamp, .. }: &Mark| {
        (stamp.time - std::mem::replace(&mut time, stamp.time), slot_in(&writers, &stamp.writer))
    };
    let stamps = marks.iter().map(since).collect();
    let restores = (0..).zip(&marks).filter(|(_, mark)| mark.origin != mark.stamp);
    let origins = restores
        .map(|(slot, Mark { origin, .. })| (slot, origin.time, slot_in(&writers, &origin.writer)))
        .collect();
    deflate(&Packed { voxels, writers, stamps, origins, quadrants, voxel_slots, stamp_slots })
}

pub(super) fn decode(bytes: &[u8]) -> Result<Page, Error> {
    let packed: Packed = inflate(bytes)?;
    if packed.quadrants.len() > Page::QUADRANTS_MAX {
        return Err(Error::Malformed("a page has too many quadrants"));
    }
    if packed.voxel_slots.iter().len() != packed.quadrants.len() * LEN {
        return Err(Error::Malformed("a page's voxels do not fill its quadrants"));
    }
    let marks = packed.mark_table()?;
    let voxels = packed.voxel_table()?;
    // A write of "back to the ground" and an unwritten place hold the same voxel.
    let ground = packed.voxels.iter().position(|&voxel| voxel == Voxel::GROUND);
    let ground = ground.map_or(0, |slot| slot as u16 + 1);

    let mut stamp_slots = packed.stamp_slots.iter();
    let mut quadrants = Vec::new();
    for (&(at, shared), slots) in packed.quadrants.iter().zip(packed.voxel_slots.runs::<LEN>()) {
        let mut stamp_at = slots.map(|slot| if slot > 0 { shared } else { 0 });
        if shared == 0 {
            for (stamp, _) in stamp_at.iter_mut().zip(slots).filter(|&(_, slot)| slot > 0) {
                *stamp = stamp_slots.next().filter(|&slot| slot > 0).ok_or(BAD_SLOT)?;
            }
        }
        check_range(at, &stamp_at)?;
        let voxel_at = slots.map(|slot| if slot == ground { 0 } else { slot });
        let voxels = Plane::from_slots(&voxels, &voxel_at).ok_or(BAD_SLOT)?;
        let marks = Plane::from_slots(&marks, &stamp_at).ok_or(BAD_SLOT)?;
        quadrants.push((at, Quadrant::new(voxels, marks)));
    }
    Ok(Page { quadrants })
}

const BAD_SLOT: Error = Error::Malformed("a page points past its tables");
const UNSORTED: Error = Error::Malformed("a page's table is out of order, or too long");

/// For each entry of a plane's palette, its slot in the page's `table`, counted from 1, else 0.
fn page_slots<T: Copy + Ord>(plane: &Plane<T>, table: &[T]) -> Vec<u16> {
    let slot = |value| table.binary_search(value).map_or(0, |slot| slot as u16 + 1);
    plane.palette().iter().map(slot).collect()
}

/// Equal entries would let equal quadrants hash differently.
fn check_table<T: Ord>(table: Vec<T>) -> Result<Vec<T>, Error> {
    let fits = table.len() <= Page::QUADRANTS_MAX * LEN + 1;
    (fits && table.is_sorted_by(|a, b| a < b)).then_some(table).ok_or(UNSORTED)
}

impl Packed {
    /// Starts with [`Voxel::GROUND`], for the unwritten places.
    fn voxel_table(&self) -> Result<Vec<Voxel>, Error> {
        Ok([vec![Voxel::GROUND], check_table(self.voxels.clone())?].concat())
    }

    /// Starts with [`Mark::NEVER`].
    fn mark_table(&self) -> Result<Vec<Mark>, Error> {
        let stamp_at = |time, writer: u16| {
            Ok(Stamp::new(time, *self.writers.get(usize::from(writer)).ok_or(BAD_SLOT)?))
        };
        let mut marks = vec![Mark::NEVER];
        let mut time = 0_u64;
        for &(since, writer) in &self.stamps {
            time = time.checked_add(since).filter(|&time| time > 0).ok_or(UNSORTED)?;
            let stamp = stamp_at(time, writer)?;
            marks.push(Mark { stamp, origin: stamp });
        }
        for &(slot, time, writer) in &self.origins {
            let mark = marks.get_mut(usize::from(slot) + 1).ok_or(BAD_SLOT)?;
            mark.origin = stamp_at(time, writer)?.min(mark.stamp);
        }
        check_table(marks)
    }
}
