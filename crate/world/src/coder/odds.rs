//! Chances that learn. Each is read from a sum of weights, which then move toward what came.

use super::range::{ONE, Range};

/// A weight of this much halves the chance of the less likely bit.
pub(super) const HALVING: i32 = 4096;

/// Codes a bit by a sum of weights. Returns it with the error of its chance.
#[inline(always)]
pub(super) fn weighed(range: &mut Range, sum: i32, bit: bool) -> (bool, i32) {
    // Straight lines between powers of two, which needs no table.
    let steps = (sum.unsigned_abs() >> 5).min(13 * 128);
    let lesser = ((256 - steps % 128) << 7) >> (steps / 128);
    let chance = if sum > 0 { ONE - lesser } else { lesser };
    let bit = range.bit(chance, bit);
    (bit, (u32::from(bit) * ONE) as i32 - chance as i32)
}

/// A bit with one weight, which learns quickly.
#[derive(Clone, Copy, Default)]
pub(super) struct Flag(i32);

impl Flag {
    #[inline(never)]
    pub fn code(&mut self, range: &mut Range, bit: bool) -> bool {
        let (bit, error) = weighed(range, self.0, bit);
        self.0 += error >> 3;
        bit
    }
}

/// A number whose length in bits is learnt.
pub(super) struct Number([Flag; 64]);

impl Default for Number {
    #[inline(never)]
    fn default() -> Self {
        Self([Flag(0); 64])
    }
}

impl Number {
    #[inline(never)]
    pub fn code(&mut self, range: &mut Range, value: u64) -> u64 {
        if self.0[0].code(range, value == 0) {
            return 0;
        }
        let (top, mut node) = (value.max(1).ilog2(), 1);
        while node < 64 {
            let bit = top >> (5 - usize::ilog2(node)) & 1 > 0;
            node = 2 * node + usize::from(self.0[node].code(range, bit));
        }
        let top = node as u32 - 64;
        1 << top | range.plain(top, value)
    }

    /// Codes how far `value` is past `base`, which wraps around.
    pub fn after(&mut self, range: &mut Range, base: u64, value: u64) -> u64 {
        base.wrapping_add(self.code(range, value.wrapping_sub(base)))
    }

    /// The same for a value on either side of `base`.
    #[inline(never)]
    pub fn near(&mut self, range: &mut Range, base: i32, value: i32) -> i32 {
        let step = value.wrapping_sub(base);
        let zigzag = self.code(range, u64::from((step << 1 ^ step >> 31) as u32)) as u32;
        base.wrapping_add((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32))
    }
}
