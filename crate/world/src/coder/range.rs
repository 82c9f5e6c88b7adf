//! A binary range coder that runs both ways, so that each model is written once.
//!
//! Every call takes the value to write and returns the value that was coded. A reader ignores
//! what it is given.

/// Bounds the time that any input takes. An encoder that needs more uses the deflated form.
const BITS_MAX: u32 = 1 << 19;

/// A certainty, in the units of a chance.
pub(super) const ONE: u32 = 1 << 16;

pub(super) struct Range<'a> {
    low: u32,
    high: u32,
    /// A reader's four bytes in view, and its input.
    reading: Option<(u32, &'a [u8])>,
    /// How many bytes have left the view.
    shifted: usize,
    written: Vec<u8>,
    bits: u32,
}

impl<'a> Range<'a> {
    pub fn writer(written: Vec<u8>) -> Self {
        Self { low: 0, high: u32::MAX, reading: None, shifted: 0, written, bits: 0 }
    }

    pub fn reader(bytes: &'a [u8]) -> Self {
        let view = (0..4).fold(0, |view, at| view << 8 | byte(bytes, at));
        Self { reading: Some((view, bytes)), ..Self::writer(Vec::new()) }
    }

    /// Codes a bit that is set with this chance, which is above 0 and below [`ONE`].
    #[inline(always)]
    pub fn bit(&mut self, chance: u32, bit: bool) -> bool {
        let middle =
            self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 16) as u32;
        let bit = self.reading.map_or(bit, |(view, _)| view <= middle);
        if bit {
            self.high = middle
        } else {
            self.low = middle + 1
        }
        self.bits += 1;
        if (self.low ^ self.high) >> 24 == 0 {
            self.shift();
        }
        bit
    }

    #[inline(never)]
    fn shift(&mut self) {
        while (self.low ^ self.high) >> 24 == 0 {
            match &mut self.reading {
                Some((view, bytes)) => *view = *view << 8 | byte(bytes, self.shifted + 4),
                None => self.written.push((self.low >> 24) as u8),
            }
            self.shifted += 1;
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        }
    }

    /// The lowest `count` bits of a value, as they are.
    #[inline(never)]
    pub fn plain(&mut self, count: u32, value: u64) -> u64 {
        (0..count)
            .rev()
            .fold(0, |all, at| all << 1 | u64::from(self.bit(ONE / 2, value >> at & 1 > 0)))
    }

    /// Whether it has coded more than any page or edit may.
    pub fn is_spent(&self) -> bool {
        self.bits > BITS_MAX
    }

    /// The one byte that ends the input: followed by zeros, it lies within the range.
    fn last_byte(&self) -> u8 {
        (self.high >> 24) as u8
    }

    /// Whether a reader's input ends here, as a writer would have ended it.
    pub fn is_at_end(&self) -> bool {
        self.reading.and_then(|(_, bytes)| bytes.get(self.shifted..)) == Some(&[self.last_byte()])
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.written.push(self.last_byte());
        self.written
    }
}

fn byte(bytes: &[u8], at: usize) -> u32 {
    bytes.get(at).copied().unwrap_or(0).into()
}
