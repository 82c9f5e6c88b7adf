//! The shapes of blocks, and the ways that each can stand.

use crate::Face::{self, Down, East, North, South, Up, West};

const FIXED: &[Face] = &[Up];
const AXES: &[Face] = &[Up, East, South];
const LEVEL: &[Face] = &Face::LEVEL;
const ANY: &[Face] = &[Up, Down, North, East, South, West];
const PROPPED: &[Face] = &[Up, North, East, South, West];

const TOP: u8 = 1;
const OPEN: u8 = 2;
const RIGHT: u8 = 4;

/// The fields of a [`Pose`] that a shape has a use for.
#[derive(Clone, Copy, Debug)]
pub struct Freedom {
    /// The first is the default. Of three, each stands for its whole axis.
    pub facings: &'static [Face],
    /// Whether it has [`Pose::is_top`].
    pub has_top: bool,
    /// Whether it has [`Pose::is_open`].
    pub opens: bool,
    /// Whether it has [`Pose::is_right`].
    pub has_hand: bool,
    /// How many values [`Pose::step`] has.
    pub steps: u8,
}

macro_rules! shapes {
    ($($(#[$doc:meta])* $variant:ident $name:literal ($facings:ident, $flags:expr, $steps:literal),)*) => {
        /// The form of a block. Facings mean what they do in Minecraft.
        ///
        /// Worlds store them by their places in this list, so new ones go at the end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Shape {
            $($(#[$doc])* $variant,)*
        }

        impl Shape {
            /// In the order of their numbers.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// In lower case, with `_` between words.
            pub const fn name(self) -> &'static str {
                const NAMES: [&str; Shape::ALL.len()] = [$($name),*];
                NAMES[self as usize]
            }

            /// The ways that it can stand.
            pub const fn freedom(self) -> Freedom {
                const ALL: [Freedom; Shape::ALL.len()] = [$(Freedom {
                    facings: $facings,
                    has_top: $flags & TOP != 0,
                    opens: $flags & OPEN != 0,
                    has_hand: $flags & RIGHT != 0,
                    steps: $steps,
                }),*];
                ALL[self as usize]
            }
        }
    };
}

shapes! {
    /// A whole voxel, with its grain along the facing.
    Cube "cube" (AXES, 0, 1),
    /// A whole voxel with a front, as a barrel or a furnace has.
    Cabinet "cabinet" (ANY, 0, 1),
    /// A whole voxel that is made of two slabs.
    DoubleSlab "double_slab" (FIXED, 0, 1),
    /// Half a voxel, which leaves the side that it faces open. One that lies on a floor faces up.
    Slab "slab" (ANY, 0, 1),
    /// They rise toward the facing, and form corners with their neighbours. `is_top` is upside down.
    Stairs "stairs" (LEVEL, TOP, 1),
    /// A smooth slope, which stands as stairs do.
    Ramp "ramp" (LEVEL, TOP, 1),
    /// Half a voxel thick, along the facing.
    Post "post" (AXES, 0, 1),
    /// An eighth of a voxel thick, along the facing.
    Rod "rod" (ANY, 0, 1),
    /// It joins its neighbours.
    Fence "fence" (FIXED, 0, 1),
    /// One walks through it along the facing, and it opens that way.
    Gate "gate" (LEVEL, OPEN, 1),
    /// It joins its neighbours.
    Wall "wall" (FIXED, 0, 1),
    /// It joins its neighbours. In metal it is bars.
    Pane "pane" (FIXED, 0, 1),
    /// One half of a door, on the side opposite the facing. `is_right` is the side of the hinge.
    Door "door" (LEVEL, TOP | OPEN | RIGHT, 1),
    /// Open, it stands on the side opposite the facing.
    Trapdoor "trapdoor" (LEVEL, TOP | OPEN, 1),
    /// On the side opposite the facing. It can be climbed.
    Ladder "ladder" (LEVEL, 0, 1),
    /// A sixteenth of a voxel, on the floor.
    Carpet "carpet" (FIXED, 0, 1),
    /// A small carpet.
    Plate "plate" (FIXED, 0, 1),
    /// One eighth of a voxel high, and one more for each `step`.
    Layer "layer" (FIXED, 0, 8),
    /// A tuft of blades.
    Plant "plant" (FIXED, 0, 1),
    /// A blossom in the block's colour, on a green stem.
    Flower "flower" (FIXED, 0, 1),
    /// A little tree.
    Sapling "sapling" (FIXED, 0, 1),
    /// One half of a plant that is two voxels high. The block's colour is that of its top.
    TallPlant "tall_plant" (FIXED, TOP, 1),
    /// Upright, or leaning toward the facing from a wall. It shines in the block's colour.
    Torch "torch" (PROPPED, 0, 1),
    /// It shines in the block's colour. `is_top` hangs.
    Lantern "lantern" (FIXED, TOP, 1),
    /// On a post. Each `step` turns it a sixteenth of a turn clockwise from the facing.
    Sign "sign" (LEVEL, 0, 4),
    /// On the side opposite the facing.
    WallSign "wall_sign" (LEVEL, 0, 1),
    /// On the side opposite the facing. With `step` 1 it is on the floor, or if `is_top` the ceiling.
    Button "button" (LEVEL, TOP, 2),
    /// A film on the side opposite the facing, as a vine or a banner is. It stops nobody.
    Sheet "sheet" (ANY, 0, 1),
    /// One half of a bed whose head is toward the facing. `step` 1 is the head.
    Bed "bed" (LEVEL, 0, 2),
    /// `step` 1 joins another on the facing's right, or with `is_right` on its left.
    Chest "chest" (LEVEL, RIGHT, 2),
    /// A small thing that stands on the floor.
    Pot "pot" (FIXED, 0, 1),
    /// Threads, strung from corner to corner.
    Web "web" (FIXED, 0, 1),
}

/// How a block stands. [`Shape`] says what each field means for it, and ignores the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    /// Which way it looks.
    pub facing: Face,
    /// Whether it is in the upper of two places.
    pub is_top: bool,
    /// Whether it is open.
    pub is_open: bool,
    /// Whether it is the right-handed of two mirror images.
    pub is_right: bool,
    /// A small count.
    pub step: u8,
}

impl Default for Pose {
    fn default() -> Self {
        Self::facing(Up)
    }
}

impl Pose {
    /// With the defaults for all else.
    pub const fn facing(facing: Face) -> Self {
        Self { facing, is_top: false, is_open: false, is_right: false, step: 0 }
    }
}

impl Freedom {
    /// How many values each field has, from the one that changes fastest as poses are counted.
    const fn counts(self) -> [u8; 5] {
        let Self { facings, has_top, opens, has_hand, steps } = self;
        [facings.len() as u8, 1 + has_top as u8, 1 + opens as u8, 1 + has_hand as u8, steps]
    }

    /// How many poses there are.
    pub const fn count(self) -> u8 {
        let [facings, tops, opens, hands, steps] = self.counts();
        facings * tops * opens * hands * steps
    }

    /// Each of them.
    pub fn poses(self) -> impl Iterator<Item = Pose> {
        (0..self.count()).map(move |number| self.pose(number))
    }

    /// The number of the nearest pose that the shape has.
    pub(super) fn number(self, pose: Pose) -> u8 {
        let place = |facing| self.facings.iter().position(|&it| it == facing);
        let along = || place(pose.facing.opposite()).filter(|_| self.facings == AXES);
        let facing = place(pose.facing).or_else(along).unwrap_or(0) as u8;
        let fields =
            [facing, pose.is_top.into(), pose.is_open.into(), pose.is_right.into(), pose.step];
        let digits = fields.into_iter().zip(self.counts());
        digits.rfold(0, |number, (field, count)| number * count + field.min(count - 1))
    }

    pub(super) fn pose(self, mut number: u8) -> Pose {
        let [facing, top, open, right, step] = self.counts().map(|count| {
            let field = number % count;
            number /= count;
            field
        });
        let facing = self.facings[usize::from(facing)];
        Pose { facing, is_top: top > 0, is_open: open > 0, is_right: right > 0, step }
    }
}

impl Shape {
    /// Whether it fills its voxel.
    pub const fn is_whole(self) -> bool {
        matches!(self, Self::Cube | Self::Cabinet | Self::DoubleSlab)
    }

    /// Whether it can bear text.
    pub const fn is_sign(self) -> bool {
        matches!(self, Self::Sign | Self::WallSign)
    }

    /// Whether players pass through it.
    pub const fn is_passable(self) -> bool {
        use Shape::*;
        self.is_sign()
            || matches!(
                self,
                Plant | Flower | Sapling | TallPlant | Torch | Button | Sheet | Plate | Web
            )
    }
}
