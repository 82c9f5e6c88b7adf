//! The table of cells: its voxels, its writers, and then each cell by what sets it apart from the last.

use super::odds::{Flag, Number};
use super::range::Range;
use crate::codec::{slot_in, table, writers_of};
use crate::{Cell, Error, Stamp, Voxel, WriterId};

/// More than this is noise, and is deflated.
pub(super) const CELLS_MAX: usize = 4096;

const BAD_TABLE: Error = Error::Malformed("a table is too long, or is pointed past");

pub(super) fn code(range: &mut Range, given: &[Cell]) -> Result<Vec<Cell>, Error> {
    let voxels = table(given.iter().map(|cell| cell.voxel));
    let writers = writers_of(&mut given.iter().map(|cell| cell.mark()));
    let mut count = Number::default();
    let bits = ascending(range, &mut count, voxels.iter().map(|it| it.bits().into()).collect())?;
    let ids = ascending(range, &mut count, writers.iter().map(|it| it.0).collect())?;

    let mut stamps = Stamps { writers, ids, slot: Number::default() };
    let [mut is_new, mut is_own] = [Flag::default(); 2];
    let [mut time, mut origin_time, mut first_voxel, mut next_voxel] = Default::default();
    let (mut cells, mut last, mut slot) = (Vec::new(), Cell::UNWRITTEN, 0);
    for index in 0..length(range, &mut count, given.len())? {
        let cell = given.get(index).unwrap_or(&Cell::UNWRITTEN);
        let wanted = given.get(index).map_or(0, |cell| slot_in(&voxels, &cell.voxel).into());
        if is_new.code(range, cell.mark() != last.mark()) {
            let stamp = stamps.code(range, &mut time, last.stamp.time, cell.stamp)?;
            let base = if stamp == last.stamp { last.origin.time } else { 0 };
            last.stamp = stamp;
            last.origin = match is_own.code(range, cell.origin == cell.stamp) {
                true => stamp,
                false => stamps.code(range, &mut origin_time, base, cell.origin)?,
            };
            slot = Number::code(&mut first_voxel, range, wanted);
        } else {
            slot = Number::after(&mut next_voxel, range, slot, wanted);
        }
        last.voxel = Voxel::try_from(u32::try_from(entry(&bits, slot)?).map_err(|_| BAD_TABLE)?)?;
        cells.push(last);
    }
    Ok(cells)
}

struct Stamps {
    /// An encoder's.
    writers: Vec<WriterId>,
    ids: Vec<u64>,
    slot: Number,
}

impl Stamps {
    #[inline(never)]
    fn code(
        &mut self,
        range: &mut Range,
        time: &mut Number,
        base: u64,
        given: Stamp,
    ) -> Result<Stamp, Error> {
        let time = time.after(range, base, given.time);
        let slot = self.writers.binary_search(&given.writer).unwrap_or(0);
        Ok(Stamp::new(time, WriterId(entry(&self.ids, self.slot.code(range, slot as u64))?)))
    }
}

#[inline(never)]
fn ascending(
    range: &mut Range,
    count: &mut Number,
    mut values: Vec<u64>,
) -> Result<Vec<u64>, Error> {
    let (mut step, mut last) = (Number::default(), 0);
    values.resize(length(range, count, values.len())?, 0);
    for value in &mut values {
        last = step.after(range, last, *value);
        *value = last;
    }
    Ok(values)
}

fn length(range: &mut Range, count: &mut Number, given: usize) -> Result<usize, Error> {
    let length = count.code(range, given as u64);
    if length > CELLS_MAX as u64 { Err(BAD_TABLE) } else { Ok(length as usize) }
}

fn entry(table: &[u64], slot: u64) -> Result<u64, Error> {
    usize::try_from(slot).ok().and_then(|slot| table.get(slot)).copied().ok_or(BAD_TABLE)
}
