//! What peers say to each other, and the version that all formats share.

pub(crate) mod message;
pub(crate) mod operation;
pub(crate) mod seal;
pub(crate) mod seen;
pub(crate) mod version_1;

use serde::Serialize;

/// Of the protocol, records, receipts and files. It is the first byte of every envelope, in the
/// clear, in this version and all later ones.
pub const FORMAT_VERSION: u8 = 2;
/// It follows the version, and tells its released formats from those of builds before the release.
pub const FORMAT_DRAFT: u8 = 6;

/// Something stored is in a format that this Cairn does not know, and is left untouched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownFormat {
    /// It has this later version.
    #[error("a newer Cairn (format {0})")]
    Newer(u8),
    /// It has this other draft of our version.
    #[error("another build of Cairn (format {FORMAT_VERSION}, draft {0})")]
    Draft(u8),
}

impl UnknownFormat {
    /// Refuses what is later than our version, or another draft of it.
    pub(crate) fn check(version: u8, draft: Option<u8>) -> Result<(), Self> {
        match draft {
            _ if version > FORMAT_VERSION => Err(Self::Newer(version)),
            Some(draft) if version == FORMAT_VERSION && draft != FORMAT_DRAFT => {
                Err(Self::Draft(draft))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data serializes")
}
