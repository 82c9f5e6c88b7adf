//! The voxels at hand.

use cairn_world::Kind::{Glass, Glowing, Matte};
use cairn_world::Voxel;
use serde::{Deserialize, Serialize};

/// One for each number key.
pub const SLOTS: usize = 9;

/// Nine voxels, one of them held. Web Storage holds it by these field names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hotbar {
    slots: [Voxel; SLOTS],
    selected: usize,
}

impl Default for Hotbar {
    fn default() -> Self {
        let slots = [
            (Matte, 0xc8553d),
            (Matte, 0xf0e6d2),
            (Matte, 0x8d9199),
            (Matte, 0x9a6b3f),
            (Matte, 0xf2c14e),
            (Matte, 0x3f8f5b),
            (Matte, 0x3d6fb4),
            (Glass, 0xa8dcf5),
            (Glowing, 0xffc866),
        ];
        Self { slots: slots.map(|(kind, rgb)| Voxel::new(kind, rgb)), selected: 0 }
    }
}

impl Hotbar {
    /// From left to right.
    pub fn slots(&self) -> [Voxel; SLOTS] {
        self.slots
    }

    /// The held slot.
    pub fn selected(&self) -> usize {
        self.selected % SLOTS
    }

    /// What a click places.
    pub fn held(&self) -> Voxel {
        self.slots[self.selected()]
    }

    /// With the slots of another, and still holding the same one.
    pub fn with_slots_of(self, other: Self) -> Self {
        Self { slots: other.slots, ..self }
    }

    /// Holds another slot.
    pub fn select(&mut self, slot: usize) {
        self.selected = slot % SLOTS;
    }

    /// Holds the next slot to the right or the left, round and round.
    pub fn scroll(&mut self, is_rightward: bool) {
        self.select(self.selected() + if is_rightward { 1 } else { SLOTS - 1 });
    }

    /// Changes what is in the held slot.
    pub fn replace(&mut self, voxel: Voxel) {
        self.slots[self.selected()] = voxel;
    }

    /// Holds `voxel`: in its own slot if it has one, so that no other is lost.
    pub fn pick(&mut self, voxel: Voxel) {
        match self.slots.iter().position(|&slot| slot == voxel) {
            Some(slot) => self.select(slot),
            None => self.replace(voxel),
        }
    }
}
