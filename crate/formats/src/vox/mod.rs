//! MagicaVoxel's `.vox` files.
//!
//! A file is a scene of models, each up to 256 on a side, that share 255 colours. It is z-up, and
//! its `(x, y, z)` is our `(x, z, -y - 1)`, so nothing is mirrored.
//!
//! ```
//! use cairn_formats::vox;
//! use cairn_world::{Kind, Model, Voxel, WorldPos};
//!
//! let lamp = Voxel::new(Kind::Glowing, 0xffcc66);
//! let model = Model::from_voxels([0, 300].map(|x| (WorldPos::new(x, 5, 5), lamp)))?;
//!
//! let again = vox::read(&vox::write(&model)?.bytes)?;
//! assert_eq!(again.size().to_array(), [301, 1, 1]);
//! assert!(again.voxels().all(|(_, voxel)| voxel == lamp));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chunks;
mod palette;
mod read;
mod scene;
mod write;

use cairn_world::ACTION_VOXELS_MAX;

pub use self::read::read;
use self::write::TILES_MAX;
pub use self::write::{Export, write};

/// The most voxels in a file, overlaps included: as many as one action can place.
pub const VOXELS_MAX: u64 = ACTION_VOXELS_MAX;

/// The largest file that is read: four bytes for each of [`VOXELS_MAX`], and room for the scene.
pub const FILE_BYTES_MAX: usize = 80 << 20;

/// The longest side of one of a file's models, since its coordinates are bytes.
const SIDE_MAX: i32 = 256;

const MAGIC: &[u8; 4] = b"VOX ";

/// Why a file could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no bytes at all.
    #[error("the file is empty")]
    Empty,
    /// It is some other kind of file.
    #[error("this is not a MagicaVoxel file: it does not start with \"VOX \"")]
    NotVox,
    /// It ends sooner than it says.
    #[error("the file is cut off: download or save it again")]
    CutOff,
    /// It is over [`FILE_BYTES_MAX`].
    #[error("the file is too large: it has {0} bytes, and the limit is {FILE_BYTES_MAX} (80 MiB)")]
    FileTooLarge(u64),
    /// The scene or model is over [`VOXELS_MAX`].
    #[error(
        "{} voxels are too many for one .vox file: the limit is {} (256³), so do it in parts", cairn_world::Grouped(*.0), cairn_world::Grouped(VOXELS_MAX)
    )]
    TooManyVoxels(u64),
    /// The model would be cut into this many tiles, which are more than can be read back.
    #[error(
        "the builds lie too far apart for one .vox file: they are spread over {0} cubes of 256³, and the limit is {TILES_MAX}. Select a part in the app and export that, or export the whole world as a .cairn file"
    )]
    TooFarApart(usize),
    /// The scene or model would take too much time or memory in some other way.
    #[error("the scene is too large: {0}")]
    SceneTooLarge(&'static str),
    /// Its parts do not hold what they should.
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
}

/// Whether these bytes start as a `.vox` file does. The first four are enough.
pub fn is_vox(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}
