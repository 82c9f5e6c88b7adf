//! The `.cairn` file: a whole world with its history, and nothing of its room's keys.
//!
//! `MAGIC, version, draft`, and then blocks: `length (u32, little-endian), items, checksum`. Each
//! checksum covers all that came before it. So a file of any size is written and read a block at a
//! time, and nothing of a block is used before it is known to be sound.

mod blocks;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod share;
pub(crate) mod unpack;
mod version_1;

use cairn_world::Ground;
use serde::{Deserialize, Serialize};

use crate::identity::certificate::Vouch;
use crate::store::record::Record;
use crate::{Operation, PlayerId, UnknownFormat};

/// Like PNG's, it shows when a transfer has taken the file for text.
pub(crate) const MAGIC: &[u8; 8] = b"\x89CAIRN\r\n";

/// Whether a file that starts with these bytes may be a `.cairn` file. The first eight are enough.
pub fn is_world_file(start: &[u8]) -> bool {
    start.iter().zip(MAGIC).all(|(ours, theirs)| ours == theirs)
}

/// In the order in which they come.
#[derive(Serialize, Deserialize)]
enum Item {
    Ground(Ground),
    /// A document, a page or a coverage of the world as it is.
    State(Record),
    /// The same, of the checkpoint from which its history replays.
    Past(Record),
    Writer(Vouch),
    Operation(Operation),
    End,
    /// In a copy to share, all that is between the ground and the end: an operation's body alone.
    Built(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A further device, and its player. It comes before the writers.
    Device(PlayerId, PlayerId),
}

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// There are no bytes at all.
    #[error("the file is empty")]
    Empty,
    /// It is some other kind of file.
    #[error("this is not a Cairn world (.cairn)")]
    NotCairn,
    /// It ends sooner than it says.
    #[error("the file is cut off: download or export it again")]
    CutOff,
    /// Its world is larger than any peer could have held.
    #[error("the world in the file is too large for memory")]
    WorldTooLarge,
    /// It is in a format that this Cairn does not know.
    #[error("the file is from {0}: update Cairn to open it")]
    Unknown(#[from] UnknownFormat),
    /// It does not hold what it should.
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
}

const BAD_CHECKSUM: FileError = FileError::Damaged("it does not match its checksum");
const UNDECODABLE: FileError = FileError::Damaged("it does not decode");
