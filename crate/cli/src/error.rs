//! What can go wrong for a peer outside the browser.

use cairn_room::{EditError, FileError};
use cairn_sync::{FORMAT_VERSION, MemberError, Role, WriteError};
use serde::Serialize;

/// Why a [`Bot`](crate::Bot) could not do something. Each message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a room's link.
    #[error("{0}")]
    Link(String),
    /// The signaling server does not answer.
    #[error(
        "cannot reach the server at {server}: {cause}. Check that it is running, and that the link is the one from Share"
    )]
    #[non_exhaustive]
    Unreachable {
        /// Its URL.
        server: String,
        /// Why the last try failed.
        cause: String,
    },
    /// The server answers, but nobody who has the world is in the room.
    #[error(
        "nobody who has this world is in the room: open the link in a browser that has it, or run `cairn keep`"
    )]
    EmptyRoom,
    /// The server lets no more peers into the room.
    #[error("the room is full: try again when someone has left")]
    RoomFull,
    /// Others are in the room, but neither WebRTC nor the relay reaches them.
    #[error("others are in the room, but WebRTC cannot reach them and the server has no relay")]
    NoRoute,
    /// Others were met, no server relays to them, and no call reaches them. It says what would help.
    #[error("{0}")]
    NoDirectRoute(&'static str),
    /// Only viewers are in the room, and they cannot vouch for the world.
    #[error(
        "only viewers are in the room: someone with an edit link must be there to pass the world on"
    )]
    NeedsEditor,
    /// Those in the room speak this other version of the protocol.
    #[error(
        "those in the room speak protocol version {0}, and this Cairn speaks {FORMAT_VERSION}: update the older"
    )]
    OtherVersion(u8),
    /// Peers are connected, but catching up with them has stopped.
    #[error("syncing has stopped making progress: check the connection")]
    Stalled,
    /// An action was not allowed, or made no sense: it reaches into a claim, say, or out of the world.
    #[error("{message}")]
    #[non_exhaustive]
    Refused {
        /// The cause, for a program.
        kind: Refusal,
        /// The cause, for a person.
        message: String,
    },
    /// No browser or keeper has saved the last operations, which may be lost if the bot ends now.
    #[error("not delivered: no browser or keeper has saved the last {operations} operation(s)")]
    #[non_exhaustive]
    Undelivered {
        /// How many. A small action is one operation, and so is a line of chat.
        operations: u64,
    },
    /// The operating system refused something.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Why an action was [refused](Error::Refused).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Refusal {
    /// A claim is in the way, or is another player's to change.
    Claim,
    /// The link is a view link, or the bot has been made a viewer.
    ViewLink,
    /// It takes another role, such as an admin's.
    Role,
    /// The bot has been removed from the room, or its link lets nobody in any more.
    Excluded,
    /// It reaches out of the world, or is too large, or one too many, or the world is full.
    Limit,
    /// The file is not a whole file of a kind that this Cairn can read.
    BadFile,
    /// It makes no sense, as a paste does with nothing copied.
    Invalid,
}

// These are not `From`, which would make the inner crates' errors a part of the API.
impl Error {
    #[doc(hidden)]
    pub fn refused(cause: impl Into<EditError>) -> Self {
        use EditError::*;
        use cairn_world::Error::{Malformed, OutOfRange, TooLarge, UnknownKind};
        let cause = cause.into();
        let kind = match cause {
            HistoryArriving(_) | NotArrived => return Self::Stalled,
            Write(WriteError::ViewOnly | WriteError::Role(Role::Viewer)) => Refusal::ViewLink,
            Write(WriteError::Excluded(_)) | Member(MemberError::Excluded(_)) => Refusal::Excluded,
            Write(WriteError::Role(_))
            | Member(MemberError::Needs(_) | MemberError::TheOwner | MemberError::NotOurs) => {
                Refusal::Role
            }
            Claimed(_) | Overlaps(_) | OverlapsOurs | NotOurs(_) => Refusal::Claim,
            ClaimTooLarge(_)
            | TooManyClaims(..)
            | TooManyGuests
            | TooManyPlaces
            | PlaceOutside
            | MessageTooLong(_)
            | BoardTooLong(_)
            | SignTooLong(..)
            | TooManySigns
            | Tool(_)
            | NoSuchHour
            | Member(MemberError::TooMany)
            | Write(WriteError::Full(_) | WriteError::TooLong)
            | Write(WriteError::Invalid(OutOfRange { .. } | TooLarge(_))) => Refusal::Limit,
            NoSuchClaim
            | NoSuchPlace(_)
            | Empty(_)
            | NoClipboard
            | NoSign
            | NoSuchStep(..)
            | NothingByThem
            | NotCovered
            | NotHeld
            | Member(_)
            | Cancelled
            | Slip(_)
            | Unfit(_)
            | NoSelection
            | Write(WriteError::Invalid(UnknownKind(_) | Malformed(_))) => Refusal::Invalid,
        };
        Self::Refused { kind, message: cause.to_string() }
    }

    pub(crate) fn invalid(message: &str) -> Self {
        Self::Refused { kind: Refusal::Invalid, message: message.into() }
    }

    #[doc(hidden)]
    pub fn bad_file(cause: FileError) -> Self {
        Self::Refused { kind: Refusal::BadFile, message: cause.to_string() }
    }
}
