//! 512 values, packed as a palette and as few bits a value as the palette needs.

/// Values in a plane: the voxels of one quadrant.
pub(crate) const LEN: usize = 512;

/// Overwritten values linger in the palette, and are swept out when it reaches this size.
const PALETTE_MAX: usize = 2 * LEN;

#[derive(Clone, Debug)]
pub(crate) struct Plane<T> {
    palette: Vec<T>,
    /// 0, 1, 2, 4, 8 or 16, so that no slot straddles two words.
    bits: usize,
    words: Box<[u32]>,
}

fn bits_for(palette_len: usize) -> usize {
    match palette_len {
        0 | 1 => 0,
        len => ((len - 1).ilog2() as usize + 1).next_power_of_two(),
    }
}

impl<T: Copy + PartialEq> Plane<T> {
    pub fn uniform(value: T) -> Self {
        Self { palette: vec![value], bits: 0, words: Box::default() }
    }

    /// Packs slots of `table`, whose entries must differ, in the one form that equal planes
    /// share: only the values in use, in order of first use. `None` if a slot is past the table.
    pub fn from_slots(table: &[T], slots: &[u16; LEN]) -> Option<Self> {
        const UNUSED: u16 = u16::MAX;
        let mut renumbered = vec![UNUSED; table.len()];
        let mut palette = Vec::new();
        let mut slots = *slots;
        for slot in &mut slots {
            let number = renumbered.get_mut(usize::from(*slot))?;
            if *number == UNUSED {
                *number = palette.len() as u16;
                palette.push(table[usize::from(*slot)]);
            }
            *slot = *number;
        }
        palette.shrink_to_fit();
        let bits = bits_for(palette.len());
        Some(Self { palette, bits, words: pack(&slots, bits) })
    }

    pub fn palette(&self) -> &[T] {
        &self.palette
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn get(&self, index: usize) -> T {
        self.palette[self.slot(index)]
    }

    fn slot(&self, index: usize) -> usize {
        let bit = index * self.bits;
        self.words.get(bit / 32).map_or(0, |word| (word >> (bit % 32) & mask(self.bits)) as usize)
    }

    pub fn slots(&self) -> [u16; LEN] {
        std::array::from_fn(|index| self.slot(index) as u16)
    }

    pub fn set(&mut self, index: usize, value: T) {
        // From the end, since an edit writes one new value many times.
        let known = self.palette.iter().rposition(|entry| *entry == value);
        let slot = known.unwrap_or_else(|| self.add(value)) as u32;
        let bit = index * self.bits;
        if let Some(word) = self.words.get_mut(bit / 32) {
            *word = *word & !(mask(self.bits) << (bit % 32)) | slot << (bit % 32);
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
        if self.bits > 0 {
            *self =
                Self::from_slots(&self.palette, &self.slots()).expect("slots are in the palette");
        }
    }
}

fn mask(bits: usize) -> u32 {
    (1 << bits) - 1
}

fn pack(slots: &[u16; LEN], bits: usize) -> Box<[u32]> {
    if bits == 0 {
        return Box::default();
    }
    let word = |slots: &[u16]| slots.iter().rfold(0, |word, &slot| word << bits | u32::from(slot));
    slots.chunks(32 / bits).map(word).collect()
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
