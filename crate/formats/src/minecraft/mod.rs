//! Minecraft's schematics: five formats in, and Sponge's `.schem` out.
//!
//! Every format is a tree of NBT, mostly gzipped. Each reader turns its own way of naming
//! blocks into today's names, which [`cairn_names`] has voxels for. The axes are the same as ours.
//!
//! ```
//! use cairn_formats::minecraft;
//! use cairn_world::{Model, WorldPos};
//!
//! let stairs = cairn_names::parse("oak_stairs[facing=east]")?;
//! let written = minecraft::write(&Model::from_voxels([(WorldPos::new(1, 2, 3), stairs)])?)?;
//!
//! let again = minecraft::read(&written.bytes, &mut |_| {})?;
//! assert_eq!(again.model.voxels().next().unwrap().1, stairs);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod grid;
mod nbt;
mod read;
mod write;

use cairn_world::{ACTION_VOXELS_MAX, Grouped, Model};

pub use self::read::read;
pub use self::write::write;

/// The largest file that is read.
pub const FILE_BYTES_MAX: usize = 80 << 20;
/// The most that a file may unpack to, which is held in memory. A full 256³ box takes about 30 MB.
pub const UNPACKED_BYTES_MAX: usize = 128 << 20;
/// The most blocks other than air: as many as one action can place.
pub const BLOCKS_MAX: u64 = ACTION_VOXELS_MAX;
/// The most places in a file's boxes, air included. Each is looked at.
pub const VOLUME_MAX: u64 = 1 << 28;
/// The most places in a box that is written, which takes up to four bytes each meanwhile.
pub const WRITTEN_VOLUME_MAX: u64 = 1 << 26;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const SIGN_LINES: usize = 4;
/// The most that Minecraft takes for a line of a sign.
const LINE_CHARS_MAX: usize = 384;
/// The `DataVersion` of Minecraft 1.21.5, since when a sign's lines are NBT and no longer JSON.
const NBT_LINES: i32 = 4325;

/// What a file holds.
#[derive(Clone, Debug)]
pub struct Schematic {
    /// Its blocks, and its signs' texts.
    pub model: Model,
    /// Such as "Sponge schematic 2".
    pub format: &'static str,
    /// What was replaced or left out, as sentences for the user.
    pub notes: Vec<String>,
}

/// A `.schem` file.
#[derive(Clone, Debug)]
pub struct Written {
    /// All of it.
    pub bytes: Vec<u8>,
    /// What was replaced, and which Minecraft it needs, as sentences for the user.
    pub notes: Vec<String>,
}

/// Why a file could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is some other kind of file, perhaps of Minecraft's.
    #[error(
        "this is not a schematic: Cairn reads Minecraft's .schem, .schematic, .litematic, .nbt and .mcstructure files, but not its worlds"
    )]
    NotSchematic,
    /// It ends sooner than it says.
    #[error("the file is cut off: download or save it again")]
    CutOff,
    /// Its parts do not hold what they should.
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
    /// It has more of something than the limit.
    #[error("the schematic is too large: it has over {} {what}, so save it in parts", Grouped(*.limit))]
    TooLarge {
        /// Of what, such as "blocks".
        what: &'static str,
        /// How many are allowed.
        limit: u64,
    },
    /// The box around the model, of this size, cannot be written.
    #[error(
        "a box of {} × {} × {} is too large for one .schem file: the limit is {} places, and 32,767 on a side. Select a part and export that",
        .0[0], .0[1], .0[2], Grouped(WRITTEN_VOLUME_MAX)
    )]
    BoxTooLarge([i32; 3]),
    /// The model has no voxels.
    #[error("there is nothing to export")]
    Nothing,
}

impl Error {
    fn check(count: u64, limit: u64, what: &'static str) -> Result<(), Self> {
        if count > limit { Err(Self::TooLarge { what, limit }) } else { Ok(()) }
    }
}

/// Whether these bytes start as gzip or as NBT does. The first two are enough.
pub fn is_schematic(start: &[u8]) -> bool {
    start.starts_with(&GZIP_MAGIC) || start.starts_with(&[nbt::COMPOUND, 0])
}
