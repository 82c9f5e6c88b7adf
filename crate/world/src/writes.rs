//! Explicit writes: any voxels at any places.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::codec::{Numbers, deflate, inflate, slot_in, table};
use crate::coder::{Filling, Modelled, Noise};
use crate::edit::{QUADRANTS_MAX, Value};
use crate::plane::LEN;
use crate::{Cell, Error, Original, QuadrantPos, Stamp, Voxel, WorldPos, memo};

/// One write each to a bounded number of places. [`Edit::writes`](crate::Edit::writes) makes them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "ByteBuf", into = "ByteBuf", bound = "T: Value")]
pub struct Writes<T = Voxel>(Vec<(WorldPos, T)>);

const TOO_MANY: Error = Error::Malformed("an edit has too many writes");

/// The model visits all of a quadrant, so it wants this many writes in each, but for a few.
const DENSITY_MIN: usize = 24;
const SPARSE_MAX: usize = 4;

/// The deflated form: that of format version 1, and still that of noise and of scattered writes.
#[derive(Serialize, Deserialize)]
struct Packed<T> {
    voxels: Vec<T>,
    /// Ascending, each with its number of writes.
    quadrants: Vec<(QuadrantPos, u16)>,
    /// For each write, the places skipped in its quadrant since the write before.
    gaps: Numbers,
    voxel_slots: Numbers,
}

impl<T: Value> Writes<T> {
    /// Keeps the last write to each place, and splits them into lots within the limits.
    pub fn split(mut writes: Vec<(WorldPos, T)>) -> Vec<Self> {
        writes.reverse();
        writes.sort_by_key(|(at, _)| (at.quadrant(), at.index()));
        writes.dedup_by_key(|(at, _)| *at);

        let mut lots = Vec::new();
        let (mut lot, mut quadrants) = (Vec::new(), 0);
        for (_, writes) in Self(writes).by_quadrant() {
            if quadrants == QUADRANTS_MAX || lot.len() + writes.len() > T::WRITES_MAX {
                lots.push(Self(std::mem::take(&mut lot)));
                quadrants = 0;
            }
            lot.extend_from_slice(writes);
            quadrants += 1;
        }
        lots.extend((quadrants > 0).then_some(Self(lot)));
        lots
    }

    /// Each place with its voxel.
    pub fn as_slice(&self) -> &[(WorldPos, T)] {
        &self.0
    }

    pub(crate) fn by_quadrant(&self) -> impl Iterator<Item = (QuadrantPos, &[(WorldPos, T)])> {
        let runs = self.0.chunk_by(|(a, _), (b, _)| a.quadrant() == b.quadrant());
        runs.map(|writes| (writes[0].0.quadrant(), writes))
    }

    /// `None` for what is better deflated.
    fn modelled(&self) -> Option<Vec<u8>> {
        if self.0.len() < DENSITY_MIN * self.by_quadrant().count().saturating_sub(SPARSE_MAX) {
            return None;
        }
        encode_modelled(&mut self.0.iter().map(|&(at, value)| (at, value.original())))
    }

    fn decode(bytes: &[u8]) -> Result<Self, Error> {
        const MISFIT: Error = Error::Malformed("writes do not fit their quadrants or tables");
        if let Some(contents) = Modelled::decode(bytes, QUADRANTS_MAX)? {
            return Self::from_modelled(contents);
        }
        let packed: Packed<T> = inflate(bytes)?;
        let count = packed.gaps.iter().len();
        if packed.quadrants.len() > QUADRANTS_MAX || count > T::WRITES_MAX {
            return Err(TOO_MANY);
        }
        if !packed.quadrants.is_sorted_by(|(a, _), (b, _)| a < b) {
            return Err(MISFIT);
        }
        let mut steps = packed.gaps.iter().zip(packed.voxel_slots.iter());
        let mut writes = Vec::with_capacity(count);
        for &(at, count) in &packed.quadrants {
            let at = at.validate()?;
            let mut next = 0;
            for _ in 0..count {
                let (gap, slot) = steps.next().ok_or(MISFIT)?;
                let index =
                    Some(next + usize::from(gap)).filter(|&index| index < LEN).ok_or(MISFIT)?;
                let voxel = *packed.voxels.get(usize::from(slot)).ok_or(MISFIT)?;
                writes.push((at.voxel(index).validate()?, voxel));
                next = index + 1;
            }
        }
        Ok(Self(writes))
    }

    fn from_modelled(Modelled { cells, quadrants }: Modelled) -> Result<Self, Error> {
        let count = quadrants.iter().map(|(_, filling)| filling.written()).sum();
        if count > T::WRITES_MAX {
            return Err(TOO_MANY);
        }
        let mut writes = Vec::with_capacity(count);
        for (at, filling) in &quadrants {
            for (index, &slot) in filling.slots().iter().enumerate() {
                if let Some(cell) = cells.get(usize::from(slot).wrapping_sub(1)) {
                    writes.push((at.voxel(index), T::of(cell.original())));
                }
            }
        }
        Ok(Self(writes))
    }
}

/// Not generic, so that the app holds it once.
fn encode_modelled(writes: &mut dyn Iterator<Item = (WorldPos, Original)>) -> Option<Vec<u8>> {
    // Where in the list a cell was last put, by its hash and from 1, so that few need be sorted.
    let (mut listed, mut known, mut quadrants) = (Vec::new(), [0_u16; 256], Vec::new());
    let (mut writes, mut noise) = (writes.peekable(), Noise::default());
    while let Some(quadrant) = writes.peek().map(|(at, _)| at.quadrant()) {
        let (mut numbers, mut keys) = ([0; LEN], [0; LEN]);
        while let Some((at, Original { origin, voxel })) =
            writes.next_if(|(at, _)| at.quadrant() == quadrant)
        {
            let cell = Cell { stamp: Stamp::NEVER, voxel, origin };
            let key = !voxel.bits() ^ origin.time as u32;
            let number = &mut known[(key.wrapping_mul(0x2f0b_4c47) >> 24) as usize];
            if listed.get(usize::from(*number).wrapping_sub(1)) != Some(&cell) {
                listed.push(cell);
                *number = listed.len() as u16;
            }
            (numbers[at.index()], keys[at.index()]) = (*number, key);
        }
        noise.add(&keys);
        if noise.is_certain() {
            return None;
        }
        quadrants.push((quadrant, Filling::Mixed(Box::new(numbers))));
    }
    (!noise.is_likely()).then(|| Modelled::new(&listed, quadrants).encode())?
}

impl<T: Value> From<Writes<T>> for ByteBuf {
    fn from(writes: Writes<T>) -> Self {
        if let Some(bytes) = writes.modelled() {
            return bytes.into();
        }
        let voxels = table(writes.0.iter().map(|&(_, voxel)| voxel));
        let mut quadrants = Vec::new();
        let (mut gaps, mut voxel_slots) = (Numbers::default(), Numbers::default());
        for (at, writes) in writes.by_quadrant() {
            quadrants.push((at, writes.len() as u16));
            let mut next = 0;
            for (at, voxel) in writes {
                gaps.push((at.index() - next) as u16);
                voxel_slots.push(slot_in(&voxels, voxel));
                next = at.index() + 1;
            }
        }
        deflate(&Packed { voxels, quadrants, gaps, voxel_slots }).into()
    }
}

impl<T: Value> TryFrom<ByteBuf> for Writes<T> {
    type Error = Error;

    fn try_from(bytes: ByteBuf) -> Result<Self, Error> {
        memo::recall(&bytes, || Self::decode(&bytes))
    }
}
