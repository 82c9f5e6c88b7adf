//! Other programs' files: bytes to a [`Model`](cairn_world::Model) and back, free of I/O.
//!
//! The app holds none of this but the messages. It hands a [`Conversion`] to a module that it loads
//! only then.
//!
//! ```
//! use cairn_formats::{Format, Options};
//!
//! let square = b"v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4";
//! let options = Options { size: Some(8), ..Options::default() };
//! let wall = cairn_formats::read(square, options, &mut cairn_formats::alone, &mut drop)?.model;
//! assert_eq!(wall.size().to_array(), [8, 4, 1]);
//!
//! let file = cairn_formats::write(&wall, Format::Glb, None, &mut drop)?;
//! assert!(file.bytes.starts_with(b"glTF"));
//! # Ok::<(), cairn_formats::Error>(())
//! ```

mod colour;
mod companions;
mod conversion;
mod error;
mod export;
mod mesh;
pub mod minecraft;
mod options;
mod picture;
mod source;
mod surface;
pub mod vox;

pub use companions::{Finder, alone, check_companion};
pub use conversion::{Chosen, Conversion, Converted, Packed, Refusal};
pub use error::Error;
pub use export::{Exported, Format, write};
pub use options::{Meaning, Options, Question};
pub use source::{Family, Imported, Source};

/// The largest file that is read.
pub const FILE_BYTES_MAX: usize = vox::FILE_BYTES_MAX;

/// Reads a file of any format, which is told by its content. `progress` hears how far that has
/// come, from 0 to 1.
pub fn read(
    bytes: &[u8],
    options: Options,
    find: Finder,
    progress: &mut dyn FnMut(f32),
) -> Result<Imported, Error> {
    Source::parse(bytes, find, progress)?.finish(options, progress)
}
