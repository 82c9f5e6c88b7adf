//! What blocks are made of.

use crate::Kind;

macro_rules! materials {
    ($($variant:ident $name:literal $rgb:literal,)*) => {
        /// A pattern that a block's colour tints, and a way to take light.
        ///
        /// Worlds store them by number, so new ones go at the end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Material {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl Material {
            /// In the order of their numbers.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// One word, in lower case.
            pub const fn name(self) -> &'static str {
                const NAMES: [&str; Material::ALL.len()] = [$($name),*];
                NAMES[self as usize]
            }

            /// The colour that it has unless another is asked for, as `0xRRGGBB`.
            pub const fn usual_rgb(self) -> u32 {
                const COLOURS: [u32; Material::ALL.len()] = [$($rgb),*];
                COLOURS[self as usize]
            }
        }
    };
}

materials! {
    Plain "plain" 0xe6e0d4,
    Planks "planks" 0xb88f58,
    Log "log" 0x70543a,
    Timber "timber" 0xb89460,
    Brick "brick" 0xac5a44,
    Masonry "masonry" 0x909298,
    Cobble "cobble" 0x8a8c90,
    Stone "stone" 0x8c8f96,
    Polished "polished" 0xa4a8ac,
    Tiles "tiles" 0x58909c,
    Shingles "shingles" 0x9c4c3c,
    Sand "sand" 0xdccc9c,
    Sandstone "sandstone" 0xd8c490,
    Gravel "gravel" 0x8c8682,
    Dirt "dirt" 0x966c48,
    Grass "grass" 0x72b14e,
    Leaves "leaves" 0x4c9040,
    Wool "wool" 0xece8e0,
    Metal "metal" 0xc4c8d0,
    Plaster "plaster" 0xece4d4,
    Clay "clay" 0xb06c4c,
    Marble "marble" 0xeeeae4,
    Snow "snow" 0xf4f8fc,
    Thatch "thatch" 0xccac50,
    Books "books" 0xb88f58,
    Crate "crate" 0xa47844,
    Ore "ore" 0xe0b848,
    Mossy "mossy" 0x888c88,
    Crystal "crystal" 0x9c74d0,
    Carved "carved" 0xb4b0a8,
    Slate "slate" 0x585a64,
    Glazed "glazed" 0x4884c4,
    Glass "glass" 0xc8e4f4,
    Ice "ice" 0x9cc4f4,
    Water "water" 0x2c90d8,
    Lamp "lamp" 0xffd48c,
    Lava "lava" 0xfc7820,
}

impl Material {
    /// How it takes light.
    pub const fn kind(self) -> Kind {
        match self {
            Self::Glass | Self::Ice | Self::Water => Kind::Glass,
            Self::Lamp | Self::Lava => Kind::Glowing,
            _ => Kind::Matte,
        }
    }

    /// Whether one swims in it, whatever its shape.
    pub const fn is_liquid(self) -> bool {
        matches!(self, Self::Water | Self::Lava)
    }
}
