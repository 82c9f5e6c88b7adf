//! The modelled form of pages and explicit writes: a table of cells, and for each place its slot
//! there, range-coded by what its neighbours hold.
//!
//! It is a third the size of the deflated form, and slower for each place that it fails to predict.
//! So noise stays deflated, as all of format version 1 is. docs/contributors/formats.md has both.

mod cells;
mod odds;
mod places;
mod range;
#[cfg(test)]
mod tests;

use glam::IVec3;

use self::odds::{Flag, Number};
use self::places::Places;
use self::range::Range;
use crate::codec::check_range;
use crate::plane::LEN;
use crate::{Cell, Error, QuadrantPos};

/// No DEFLATE stream starts with this, since it names the reserved type of block.
const FIRST_BYTE: u8 = 0xff;

/// Far above what any model that fits takes, and below the limit of an operation.
const BYTES_MAX: usize = 64 * 1024;

/// For each place, 0 if it is unwritten, and else where its cell is in the table, counted from 1.
pub(crate) type Slots = [u16; LEN];

/// What a quadrant holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Filling {
    Uniform(u16),
    Mixed(Box<Slots>),
}

impl Filling {
    #[inline(never)]
    fn new(slots: Slots) -> Self {
        // A fold, since that vectorises.
        match slots.iter().fold(0, |all, slot| all | slot ^ slots[0]) {
            0 => Self::Uniform(slots[0]),
            _ => Self::Mixed(Box::new(slots)),
        }
    }

    pub fn slots(&self) -> Slots {
        match self {
            Self::Uniform(slot) => [*slot; LEN],
            Self::Mixed(slots) => **slots,
        }
    }

    /// How many places are written.
    #[inline(never)]
    pub fn written(&self) -> usize {
        self.slots().iter().map(|&slot| u16::from(slot > 0)).sum::<u16>().into()
    }

    fn row(&self, number: usize) -> [u16; 8] {
        match self {
            Self::Uniform(slot) => [*slot; 8],
            Self::Mixed(slots) => slots.as_chunks().0[number],
        }
    }
}

/// The contents of a page, or of explicit writes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Modelled {
    /// Cheapest when it ascends by mark, and then by voxel.
    pub cells: Vec<Cell>,
    /// Ascending.
    pub quadrants: Vec<(QuadrantPos, Filling)>,
}

impl Modelled {
    /// From slots of a list that may hold a cell many times.
    pub fn new(listed: &[Cell], mut quadrants: Vec<(QuadrantPos, Filling)>) -> Self {
        let (mut cells, mut slots) = (Vec::<Cell>::new(), vec![0; listed.len() + 1]);
        let mut order: Vec<usize> = (0..listed.len()).collect();
        tiny_sort::stable::sort_by_key(&mut order, |&at| (listed[at].mark(), listed[at].voxel));
        for index in order {
            if cells.last() != Some(&listed[index]) {
                cells.push(listed[index]);
            }
            slots[index + 1] = cells.len() as u16;
        }
        for (_, filling) in &mut quadrants {
            *filling = match filling {
                Filling::Uniform(slot) => Filling::Uniform(slots[usize::from(*slot)]),
                Filling::Mixed(old) => Filling::new(old.map(|slot| slots[usize::from(slot)])),
            };
        }
        Self { cells, quadrants }
    }

    /// `None` if it is past a limit of this form.
    pub fn encode(mut self) -> Option<Vec<u8>> {
        let mut range = Range::writer(vec![FIRST_BYTE]);
        self.code(&mut range, usize::MAX).ok()?;
        Some(range.finish()).filter(|bytes| bytes.len() <= BYTES_MAX)
    }

    /// `None` if the bytes are not of this form. Every quadrant that it gives has a written
    /// place, each of those is in the world's range, and every slot is in the table.
    pub fn decode(bytes: &[u8], quadrants_max: usize) -> Result<Option<Self>, Error> {
        let [FIRST_BYTE, bytes @ ..] = bytes else { return Ok(None) };
        let (mut range, mut it) = (Range::reader(bytes), Self::default());
        it.code(&mut range, quadrants_max)?;
        match range.is_at_end() {
            true => Ok(Some(it)),
            false => Err(Error::Malformed("it is cut off, or bytes follow the end")),
        }
    }

    fn code(&mut self, range: &mut Range, quadrants_max: usize) -> Result<(), Error> {
        self.cells = cells::code(range, &self.cells)?;
        let slot_max = self.cells.len() as u16;
        let count = Number::default().code(range, self.quadrants.len() as u64);
        if count > quadrants_max as u64 {
            return Err(Error::Malformed("it has too many quadrants"));
        }
        let (mut walk, mut places) = (Walk::default(), None);
        let (mut is_uniform, mut was_uniform) = ([Flag::default(); 2], false);
        let (mut uniform, mut last_uniform) = (Number::default(), 1);
        for index in 0..count as usize {
            if index == self.quadrants.len() {
                self.quadrants.push((QuadrantPos::default(), Filling::Uniform(0)));
            }
            let (before, [(at, filling), ..]) = self.quadrants.split_at_mut(index) else {
                unreachable!("it has just been added")
            };
            *at = walk.code(range, *at).validate()?;
            if before.last().is_some_and(|(last, _)| last >= at) {
                return Err(Error::Malformed("its quadrants are out of order"));
            }
            let given = if let Filling::Uniform(slot) = filling { Some(*slot) } else { None };
            was_uniform = is_uniform[usize::from(was_uniform)].code(range, given.is_some());
            let most = if was_uniform {
                last_uniform = uniform.near(range, last_uniform, given.unwrap_or(0).into());
                *filling = Filling::Uniform(last_uniform as u16);
                last_uniform
            } else {
                let mut slots = filling.slots();
                let places = places.get_or_insert_with(|| Places::new(slot_max));
                places.code(range, around(before, *at), &mut slots);
                *filling = Filling::Mixed(Box::new(slots));
                slots.iter().fold(0, |most, &slot| slot.max(most)).into()
            };
            if !(1..=slot_max.into()).contains(&most) {
                return Err(Error::Malformed("a quadrant is empty, or points past the table"));
            }
            if at.bounds().validate().is_err() {
                check_range(*at, &filling.slots())?;
            }
            if range.is_spent() {
                return Err(Error::Malformed("it takes too long to decode"));
            }
        }
        Ok(())
    }
}

/// See [`Places::code`].
fn around(before: &[(QuadrantPos, Filling)], at: QuadrantPos) -> [&Filling; 7] {
    let mut around = [const { &Filling::Uniform(0) }; 7];
    for (side, filling) in (1..).zip(&mut around) {
        let wanted = at.offset(-IVec3::new(side & 1, side >> 2, side >> 1 & 1));
        if let Ok(index) = before.binary_search_by_key(&wanted, |&(at, _)| at) {
            *filling = &before[index].1;
        }
    }
    around
}

/// Ascending positions. They come in lines along z, and those in slabs of one x.
#[derive(Default)]
struct Walk {
    last: QuadrantPos,
    /// Where the last line and the last slab began.
    line_z: i32,
    slab_y: i32,
    /// Each by whether the last position was at its region's end.
    is_in_line: [Flag; 2],
    is_in_slab: [Flag; 2],
    steps: [Number; 5],
}

impl Walk {
    fn code(&mut self, range: &mut Range, given: QuadrantPos) -> QuadrantPos {
        let ([next_z, next_y, next_x, first_y, first_z], at) = (&mut self.steps, &mut self.last);
        let ends = |coordinate: i32| usize::from(coordinate & 3 == 3);
        if self.is_in_line[ends(at.z)].code(range, (given.x, given.y) == (at.x, at.y)) {
            at.z = next_z.near(range, at.z + 1, given.z);
            return *at;
        }
        if self.is_in_slab[ends(at.y)].code(range, given.x == at.x) {
            at.y = next_y.near(range, at.y + 1, given.y);
        } else {
            at.x = next_x.near(range, at.x + 1, given.x);
            at.y = first_y.near(range, self.slab_y, given.y);
            self.slab_y = at.y;
        }
        at.z = first_z.near(range, self.line_z, given.z);
        self.line_z = at.z;
        *at
    }
}

/// Tells noise from what is worth modelling, by the places that equal none of three neighbours.
#[derive(Default)]
pub(crate) struct Noise {
    written: u32,
    lone: u32,
}

impl Noise {
    /// Each costs several questions. This many take about a millisecond.
    const LONE_MAX: u32 = 3000;
    /// So few are quick, whatever share they are.
    const LONE_FREE: u32 = 32;

    /// Takes a quadrant as a key for each place, which is 0 where it is unwritten.
    #[inline(never)]
    pub fn add(&mut self, keys: &[u32; LEN]) {
        let mut padded = [0; 64 + LEN];
        padded[64..].copy_from_slice(keys);
        for (at, &key) in keys.iter().enumerate() {
            let differs = |back: usize| key != padded[64 + at - back];
            self.written += u32::from(key != 0);
            self.lone += u32::from((key != 0) & differs(1) & differs(8) & differs(64));
        }
    }

    /// Whether it is noise, whatever else is added.
    pub fn is_certain(&self) -> bool {
        self.lone > Self::LONE_MAX
    }

    pub fn is_likely(&self) -> bool {
        self.is_certain() || self.lone > self.written / 2 + Self::LONE_FREE
    }
}
