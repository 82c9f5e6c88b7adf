//! Every choice of a run, from one seed.

use std::ops::Range;

use cairn_world::{Kind, Voxel};

/// SplitMix64. It is written out so that no library update can change what a seed means.
pub struct Random(pub u64);

impl Random {
    pub fn number(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn within(&mut self, range: Range<u64>) -> u64 {
        range.start + self.number() % (range.end - range.start)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.within(0..count as u64) as usize
    }

    pub fn percent(&mut self, chance: u64) -> bool {
        self.within(0..100) < chance
    }

    pub fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())]
    }

    pub fn seed(&mut self) -> [u8; 32] {
        std::array::from_fn(|_| self.number() as u8)
    }

    pub fn colour(&mut self) -> Voxel {
        Voxel::new(Kind::Matte, self.number() as u32)
    }
}
