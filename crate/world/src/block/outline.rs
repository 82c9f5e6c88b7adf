//! The room that each shape takes up. Each is given as it faces north, and then turned.

use super::{Block, Corner, Cuboid, Joins, Pose, Shape};
use crate::Face;

const fn cuboid(min: [u8; 3], max: [u8; 3]) -> Cuboid {
    Cuboid::new(min, max)
}

/// Covers the side behind it.
const fn backing(thickness: u8) -> Cuboid {
    cuboid([0, 0, 16 - thickness], [16; 3])
}

impl Block {
    /// What stops a player and is pointed at, as boxes that do not overlap. What is drawn may be finer.
    pub fn outline(self, joins: Joins) -> Vec<Cuboid> {
        let Pose { facing, is_top, is_open, is_right, step } = self.pose;
        let turned = |it: Cuboid| it.flipped(1, is_top).flipped(0, is_right).facing(facing);
        let floor = |height| Cuboid::column(16, 0, height);
        let one = match self.shape {
            Shape::Cube | Shape::Cabinet | Shape::DoubleSlab | Shape::Web => Cuboid::WHOLE,
            Shape::Slab => turned(backing(8)),
            Shape::Stairs => return stairs(joins.corner).into_iter().map(turned).collect(),
            Shape::Ramp => {
                let tread = |n: u8| cuboid([0, 0, 14 - 2 * n], [16, 2 * n + 2, 16 - 2 * n]);
                return (0..8).map(tread).map(turned).collect();
            }
            Shape::Post => turned(cuboid([4, 4, 0], [12, 12, 16])),
            Shape::Rod => turned(cuboid([7, 7, 0], [9, 9, 16])),
            Shape::Fence => return cross(joins, [4, 16], [2, 15]),
            Shape::Pane => return cross(joins, [2, 16], [2, 16]),
            Shape::Wall => {
                let arm = [6, if joins.is_tall { 16 } else { 14 }];
                return cross(joins, if joins.is_flush { arm } else { [8, 16] }, arm);
            }
            Shape::Gate if is_open => {
                let wing = cuboid([0, 5, 1], [2, 16, 9]);
                return vec![turned(wing), turned(wing.flipped(0, true))];
            }
            Shape::Gate => turned(cuboid([0, 5, 7], [16, 16, 9])),
            Shape::Door if is_open => turned(cuboid([0; 3], [3, 16, 16])),
            Shape::Trapdoor if !is_open => turned(floor(3)),
            Shape::Door | Shape::Trapdoor => turned(backing(3)),
            // As thick as an open trapdoor, or a climber would hit their head on that.
            Shape::Ladder => turned(cuboid([2, 0, 13], [14, 16, 16])),
            Shape::Sheet => turned(backing(1)),
            Shape::Carpet => floor(1),
            Shape::Plate => Cuboid::column(14, 0, 1),
            Shape::Layer => floor(2 * step + 2),
            Shape::Plant | Shape::Sapling => Cuboid::column(10, 0, 12),
            Shape::Flower => Cuboid::column(6, 0, 11),
            Shape::TallPlant => Cuboid::column(10, 0, if is_top { 12 } else { 16 }),
            Shape::Torch if facing == Face::Up => Cuboid::column(4, 0, 11),
            Shape::Torch => turned(cuboid([6, 3, 10], [10, 14, 16])),
            Shape::Lantern if is_top => Cuboid::column(6, 2, 11),
            Shape::Lantern => Cuboid::column(6, 0, 9),
            Shape::Sign => Cuboid::column(8, 0, 16),
            Shape::WallSign => turned(cuboid([0, 4, 14], [16, 13, 16])),
            Shape::Button if step == 0 => turned(cuboid([5, 6, 14], [11, 10, 16])),
            Shape::Button => turned(cuboid([5, 0, 6], [11, 2, 10])),
            Shape::Bed => floor(9),
            Shape::Chest => turned(cuboid([1, 0, 1], [15 + step, 14, 15])),
            Shape::Pot => Cuboid::column(6, 0, 6),
        };
        vec![one]
    }
}

fn stairs(corner: Corner) -> Vec<Cuboid> {
    let is_right = matches!(corner, Corner::OuterRight | Corner::InnerRight);
    let quarter = |z| cuboid([0, 8, z], [8, 16, z + 8]).flipped(0, is_right);
    let (base, back) = (Cuboid::column(16, 0, 8), cuboid([0, 8, 0], [16, 16, 8]));
    match corner {
        Corner::Straight => vec![base, back],
        Corner::OuterLeft | Corner::OuterRight => vec![base, quarter(0)],
        Corner::InnerLeft | Corner::InnerRight => vec![base, back, quarter(8)],
    }
}

/// A post, and an arm to each side that is joined. Each is given by its width and height.
fn cross(joins: Joins, [post, post_height]: [u8; 2], [width, height]: [u8; 2]) -> Vec<Cuboid> {
    let arm = cuboid([8 - width / 2, 0, 0], [8 + width / 2, height, 8 - post / 2]);
    let arms = Face::LEVEL.into_iter().filter(|&it| joins.reaches(it)).map(|it| arm.facing(it));
    [Cuboid::column(post, 0, post_height)].into_iter().chain(arms).collect()
}
