//! The voxels at hand.

use cairn_world::Kind::{Glass, Glowing, Matte};
use cairn_world::{Block, Material, Shape, Voxel};
use serde::{Deserialize, Serialize};

/// One for each number key.
pub const SLOTS: usize = 9;
/// One row of the palette.
const RECENT_MAX: usize = 9;

/// Nine voxels, one of them held. Web Storage holds it by these field names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hotbar {
    slots: [Voxel; SLOTS],
    selected: usize,
}

impl Default for Hotbar {
    fn default() -> Self {
        // The colours of named blocks, whose table a first frame can do without.
        let block = |material, shape, rgb| Block::new(material, shape).tinted(rgb).voxel();
        let slots = [
            Voxel::new(Matte, 0xc8553d),
            Voxel::new(Matte, 0xf0e6d2),
            block(Material::Masonry, Shape::Cube, 0x7c7c7c),
            block(Material::Planks, Shape::Cube, 0xac8850),
            block(Material::Planks, Shape::Stairs, 0xac8850),
            block(Material::Planks, Shape::Door, 0xac8850),
            block(Material::Metal, Shape::Lantern, 0xffc070),
            Voxel::new(Glass, 0xa8dcf5),
            Voxel::new(Glowing, 0xffc866),
        ];
        Self { slots, selected: 0 }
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

/// What was lately in a slot, the latest first. Web Storage holds it as a list.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recent(Vec<Voxel>);

impl Recent {
    /// The latest first.
    pub fn voxels(self) -> Vec<Voxel> {
        self.0
    }

    /// Puts a voxel first.
    pub fn note(&mut self, voxel: Voxel) {
        self.forget(voxel);
        self.0.insert(0, voxel);
        self.0.truncate(RECENT_MAX);
    }

    /// Takes one out.
    pub fn forget(&mut self, voxel: Voxel) {
        self.0.retain(|&it| it != voxel);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_player_holds_blocks_that_have_names() {
        let labels = Hotbar::default().slots.map(cairn_palette::label);
        assert_eq!(
            labels[2..7],
            ["stone bricks", "oak planks", "oak stairs", "oak door", "lantern"]
        );
    }

    #[test]
    fn the_recent_are_few_and_each_comes_once() {
        let mut recent = Recent::default();
        (0..30).chain([25]).for_each(|rgb| recent.note(Voxel::new(Matte, rgb)));
        let colours: Vec<_> = recent.voxels().into_iter().map(Voxel::rgb).collect();
        assert_eq!(colours, [25, 29, 28, 27, 26, 24, 23, 22, 21]);
    }
}
