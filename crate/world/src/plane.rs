//! 512 values, packed as a palette and as few bits a value as the palette needs.

use serde::{Deserialize, Serialize};

use crate::size::BLOCK_BYTES;

/// Values in a plane: the voxels of one quadrant.
pub const LEN: usize = 512;

/// Overwritten values linger in the palette, and are swept out when it reaches this size.
const PALETTE_MAX: usize = 2 * LEN;

/// One value for each place of a quadrant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plane<T> {
    palette: Vec<T>,
    /// 0, 1, 2, 4, 8 or 16, so that no slot straddles two words.
    bits: u8,
    words: Box<[u32]>,
    /// Whether it is known to be in the form that [`Self::from_slots`] gives.
    is_compact: bool,
}

fn bits_for(palette_len: usize) -> u8 {
    match palette_len {
        0 | 1 => 0,
        len => ((len - 1).ilog2() as u8 + 1).next_power_of_two(),
    }
}

impl<T: Copy + PartialEq> Plane<T> {
    /// The same value everywhere.
    pub fn uniform(value: T) -> Self {
        Self { palette: vec![value], bits: 0, words: Box::default(), is_compact: true }
    }

    /// Packs slots of `table`, whose entries must differ, in the one form that equal planes
    /// share: only the values in use, in order of first use. `None` if a slot is past the table.
    pub fn from_slots(table: &[T], slots: &[u16; LEN]) -> Option<Self> {
        let (first, mut slots) = (slots[0], *slots);
        // Folds, since they vectorise where a search that can end early does not.
        let (least, most) =
            slots.iter().fold((first, first), |(a, b), &slot| (a.min(slot), b.max(slot)));
        table.get(usize::from(most))?;
        let value = |slot: u16| table[usize::from(slot)];
        let palette = if least == most {
            return Some(Self::uniform(value(first)));
        } else if slots.iter().fold(true, |all, &slot| all & ((slot == least) | (slot == most))) {
            slots = slots.map(|slot| u16::from(slot != first));
            vec![value(first), value(if first == least { most } else { least })]
        } else {
            renumber(&mut slots, most).into_iter().map(value).collect()
        };
        let bits = bits_for(palette.len());
        Some(Self { palette, bits, words: pack(&slots, bits), is_compact: true })
    }

    /// Every value in use, and perhaps some that have been overwritten.
    pub fn palette(&self) -> &[T] {
        &self.palette
    }

    pub(crate) fn words(&self) -> &[u32] {
        &self.words
    }

    /// Its palette may then hold a value twice, so it is fit for [`Self::get`] and [`Self::set`].
    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> Plane<U> {
        let palette = self.palette.iter().copied().map(convert).collect();
        Plane { palette, bits: self.bits, words: self.words.clone(), is_compact: false }
    }

    /// What it holds outside itself.
    pub fn heap_bytes(&self) -> usize {
        size_of_val(self.palette()) + size_of_val(self.words())
    }

    /// The same, with what the allocator adds.
    pub fn allocated_bytes(&self) -> usize {
        self.heap_bytes() + BLOCK_BYTES * (1 + usize::from(self.bits > 0))
    }

    /// The value at an index below [`LEN`].
    pub fn get(&self, index: usize) -> T {
        self.palette[self.slot(index)]
    }

    fn slot(&self, index: usize) -> usize {
        let bit = index * usize::from(self.bits);
        self.words.get(bit / 32).map_or(0, |word| (word >> (bit % 32) & mask(self.bits)) as usize)
    }

    /// Where in the palette each value is.
    pub fn slots(&self) -> [u16; LEN] {
        match self.bits {
            0 => [0; LEN],
            1 => unpack::<1>(&self.words),
            2 => unpack::<2>(&self.words),
            4 => unpack::<4>(&self.words),
            8 => unpack::<8>(&self.words),
            _ => unpack::<16>(&self.words),
        }
    }

    /// How many of its values `is_wanted` holds for.
    pub fn count(&self, is_wanted: impl Fn(T) -> bool) -> usize {
        let mut others =
            (0..).zip(&self.palette).filter(|&(_, &value)| !is_wanted(value)).peekable();
        if others.peek().is_none() {
            return LEN;
        }
        let slots = self.slots();
        let uses =
            |(other, _): (u16, _)| slots.iter().map(|&slot| u16::from(slot == other)).sum::<u16>();
        LEN - usize::from(others.map(uses).sum::<u16>())
    }

    /// Changes one value.
    pub fn set(&mut self, index: usize, value: T) {
        // From the end, since an edit writes one new value many times.
        let known = self.palette.iter().rposition(|entry| *entry == value);
        let slot = known.unwrap_or_else(|| self.add(value));
        self.set_slot(index, slot);
    }

    /// [`Self::set`] for values that come in no order, where a search that ends early would keep
    /// being mispredicted.
    pub fn set_each(&mut self, values: impl Iterator<Item = (usize, T)>) {
        let mut last = (self.palette[0], 0);
        for (index, value) in values {
            if value != last.0 {
                let numbers = (1_u32..)
                    .zip(&self.palette)
                    .map(|(number, &known)| number * u32::from(known == value));
                let known = numbers.sum::<u32>().checked_sub(1);
                last = (value, known.map_or_else(|| self.add(value), |slot| slot as usize));
            }
            self.set_slot(index, last.1);
        }
    }

    /// [`Self::set`] for a value that is known not to be in the palette.
    pub fn set_new(&mut self, indices: impl Iterator<Item = usize>, value: T) {
        let slot = self.add(value);
        indices.for_each(|index| self.set_slot(index, slot));
    }

    fn set_slot(&mut self, index: usize, slot: usize) {
        self.is_compact = false;
        let bit = index * usize::from(self.bits);
        if let Some(word) = self.words.get_mut(bit / 32) {
            *word = *word & !(mask(self.bits) << (bit % 32)) | (slot as u32) << (bit % 32);
        }
    }

    fn add(&mut self, value: T) -> usize {
        if self.palette.len() == PALETTE_MAX {
            self.compact();
        }
        self.palette.push(value);
        let bits = bits_for(self.palette.len());
        if bits > self.bits {
            self.words = pack(&self.slots(), bits);
            self.bits = bits;
        }
        self.palette.len() - 1
    }

    /// Returns to the form that [`Self::from_slots`] gives.
    pub fn compact(&mut self) {
        if !self.is_compact {
            *self =
                Self::from_slots(&self.palette, &self.slots()).expect("slots are in the palette");
        }
    }
}

fn mask(bits: u8) -> u32 {
    (1 << bits) - 1
}

/// Numbers slots in order of first use. Returns what each new number was before.
fn renumber(slots: &mut [u16; LEN], most: u16) -> Vec<u16> {
    const UNUSED: u16 = u16::MAX;
    let (mut numbers, mut old) = (vec![UNUSED; usize::from(most) + 1], Vec::with_capacity(16));
    for slot in slots {
        let number = &mut numbers[usize::from(*slot)];
        if *number == UNUSED {
            *number = old.len() as u16;
            old.push(*slot);
        }
        *slot = *number;
    }
    old
}

// Each width has loops of its own, which the compiler unrolls.

fn pack(slots: &[u16; LEN], bits: u8) -> Box<[u32]> {
    fn each<const COUNT: usize>(slots: &[u16; LEN]) -> Box<[u32]> {
        let word = |slots: &[u16; COUNT]| {
            (0..COUNT).fold(0, |word, at| word | u32::from(slots[at]) << (at * 32 / COUNT))
        };
        slots.as_chunks().0.iter().map(word).collect()
    }
    match bits {
        0 => Box::default(),
        1 => each::<32>(slots),
        2 => each::<16>(slots),
        4 => each::<8>(slots),
        8 => each::<4>(slots),
        _ => each::<2>(slots),
    }
}

fn unpack<const BITS: usize>(words: &[u32]) -> [u16; LEN] {
    let mut slots = [0; LEN];
    for (slots, word) in slots.chunks_exact_mut(32 / BITS).zip(words) {
        for (at, slot) in slots.iter_mut().enumerate() {
            *slot = (word >> (at * BITS) & mask(BITS as u8)) as u16;
        }
    }
    slots
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_every_widening_and_sweep() {
        let mut plane = Plane::uniform(0);
        let mut expected = [0; LEN];
        for value in 1..3 * PALETTE_MAX {
            let index = value * 37 % LEN;
            plane.set(index, value);
            expected[index] = value;
            assert!((0..LEN).all(|index| plane.get(index) == expected[index]), "after {value}");
            assert!(plane.palette.len() <= PALETTE_MAX);
        }
    }
}
