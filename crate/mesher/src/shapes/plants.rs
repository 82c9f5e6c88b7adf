//! Plants, of blades and small boxes. They need no cut-out textures, which slow every other pixel.

use cairn_world::{Block, Cuboid, Material, Shape, Voxel};
use glam::IVec3;

use super::carpenter::Carpenter;
use super::models::{darker, paint};

const STEM: u32 = 0x54_9440;

struct Dice(u32);

impl Dice {
    fn below(&mut self, end: u8) -> u8 {
        self.0 = (self.0 ^ self.0 >> 15).wrapping_mul(0x2c1b_3c6d).wrapping_add(0x297a_2d39);
        ((self.0 >> 16) % u32::from(end)) as u8
    }
}

pub(super) fn make(to: &mut Carpenter, block: Block, seed: u32) {
    let (dice, own) = (&mut Dice(seed), to.own);
    let [_, red, green, blue] = block.rgb.to_be_bytes();
    let is_blossom = green < red.max(blue) || green.abs_diff(blue) < 24;
    let (leaf, stem) = (Block { material: Material::Plain, ..block }, paint(Material::Plain, STEM));
    let greenery = if is_blossom { leaf.tinted(STEM) } else { leaf };
    match block.shape {
        Shape::Flower => {
            let [x, y, z] = [5 + dice.below(6), 7 + dice.below(4), 5 + dice.below(6)];
            to.add(Cuboid::new([x, 0, z], [x + 1, y, z + 1]), stem);
            to.add(Cuboid::new([x - 2, y, z - 1], [x + 3, y + 2, z + 2]), leaf.voxel());
            to.add(Cuboid::new([x - 1, y + 1, z - 2], [x + 2, y + 3, z + 3]), leaf.voxel());
            tuft(to, leaf.tinted(STEM), 3, 3, dice);
        }
        Shape::Sapling => {
            to.add(Cuboid::column(2, 0, 5), paint(Material::Log, Material::Log.usual_rgb()));
            to.add(Cuboid::column(8, 5, 10), own);
            to.add(Cuboid::column(4, 10, 13), own);
        }
        Shape::TallPlant if !block.pose.is_top => {
            to.add(Cuboid::column(2, 0, 16), darker(greenery));
            tuft(to, greenery, 7, 11, dice);
        }
        Shape::TallPlant if is_blossom => {
            to.add(Cuboid::column(2, 0, 8), darker(greenery));
            for (x, y, z) in [(3, 1, 5), (8, 4, 3), (7, 2, 9), (5, 7, 6)] {
                to.add(Cuboid::new([x, y, z], [x + 5, y + 4, z + 5]), own);
            }
        }
        _ => tuft(to, leaf, 8, 6, dice),
    }
}

/// Blades that lean outward, each at least `height` high.
fn tuft(to: &mut Carpenter, block: Block, count: u8, height: u8, dice: &mut Dice) {
    for blade in 0..count {
        let [x, z] = [(); 2].map(|()| i32::from(dice.below(9)) - 4);
        let root = IVec3::new(8 + x, 0, 8 + z);
        let tip = root + IVec3::new(x * 2 / 3, (height + dice.below(6)).into(), z * 2 / 3);
        let aside = [IVec3::X, IVec3::Z, IVec3::new(1, 0, 1), IVec3::new(1, 0, -1)];
        let aside = aside[usize::from(blade % 4)];
        let paint: Voxel = if blade % 3 == 0 { darker(block) } else { block.voxel() };
        // Lit as the ground is, or a meadow would glitter.
        to.flat([root - aside, root + aside, tip, tip], IVec3::Y, paint);
        to.flat([root + aside, root - aside, tip, tip], IVec3::Y, paint);
    }
}

/// Leaves on a wall, with gaps between them.
pub(super) fn creeper(to: &mut Carpenter, block: Block, seed: u32) {
    let mut dice = Dice(seed);
    for x in [0, 4, 8, 12] {
        let (bottom, length) = (dice.below(6), 7 + dice.below(9));
        let paint = if x % 8 == 0 { darker(block) } else { to.own };
        to.add(Cuboid::new([x, bottom, 15], [x + 3, 16.min(bottom + length), 16]), paint);
    }
}
