//! Other programs' voxel files: bytes to a [`Model`] and back, free of I/O.
//!
//! The app does not hold the parsers. It tells a file by [`is_model`], and hands a [`Conversion`] to
//! a module that it loads only then.

pub mod minecraft;
pub mod vox;

use cairn_world::Model;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// Why a file could not be read or written.
pub type Error = vox::Error;

/// Whether a file that starts with these bytes is in a format that [`read`] knows.
pub fn is_model(start: &[u8]) -> bool {
    vox::is_vox(start)
}

/// Refuses at once a file of this size that [`read`] would refuse.
pub fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes > vox::FILE_BYTES_MAX as u64 { Err(Error::FileTooLarge(bytes)) } else { Ok(()) }
}

/// Reads a file of any format, which is told by its content.
pub fn read(bytes: &[u8]) -> Result<Model, Error> {
    vox::read(bytes)
}

/// Work for the parsers, in a form that can go to another thread.
#[derive(Debug, Serialize, Deserialize)]
pub enum Conversion {
    /// See [`read`].
    Read(ByteBuf),
    /// See [`vox::write`].
    WriteVox(Model),
}

/// What a [`Conversion`] made.
#[derive(Debug, Serialize, Deserialize)]
pub enum Converted {
    /// From a file.
    Model(Model),
    /// From a model.
    Vox(vox::Export),
}

impl Conversion {
    /// Does it, or says why not.
    pub fn run(self) -> Result<Converted, String> {
        let converted = match self {
            Self::Read(bytes) => read(&bytes).map(Converted::Model),
            Self::WriteVox(model) => vox::write(&model).map(Converted::Vox),
        };
        converted.map_err(|error| error.to_string())
    }
}
