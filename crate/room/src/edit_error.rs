//! Why something that our player asked for was refused.

use cairn_sync::limits::CHAT_CHARS_MAX;
use cairn_sync::{MemberError, WriteError};
use cairn_world::{ACTION_VOXELS_MAX, Grouped};

use crate::history::HistoryArriving;
use crate::limits::{
    BOARD_CHARS_MAX, CLAIM_GUESTS_MAX, PLACES_MAX, SIGN_CHARS_MAX, SIGN_LINES_MAX,
    SIGNS_AN_ACTION_MAX,
};

/// Why an edit was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// The edit touches a claim of the player with this name.
    #[error("that reaches into a claim of {0}: ask them to let you build there")]
    Claimed(String),
    /// The box overlaps a claim of the player with this name.
    #[error("that overlaps a claim of {0}: choose a box clear of it")]
    Overlaps(String),
    /// The box overlaps a claim of our own.
    #[error("that overlaps a claim of yours: release it first, or choose a box clear of it")]
    OverlapsOurs,
    /// The box has this many voxels.
    #[error("{} voxels are too many for one claim: the limit is {} (256³)", Grouped(*.0), Grouped(ACTION_VOXELS_MAX))]
    ClaimTooLarge(u64),
    /// A player or the world has this many claims already.
    #[error("{0} can have {1} claims: release one first")]
    TooManyClaims(&'static str, usize),
    /// The claim has all the guests that it can.
    #[error("a claim can have {CLAIM_GUESTS_MAX} guests: take one off first")]
    TooManyGuests,
    /// The claim belongs to the player with this name.
    #[error("only {0} can change that claim")]
    NotOurs(String),
    /// No claim has that id.
    #[error("there is no such claim: it may have been released")]
    NoSuchClaim,
    /// No place has this name.
    #[error("there is no place called “{0}”")]
    NoSuchPlace(String),
    /// The world has all the places that it can.
    #[error("a world can have {PLACES_MAX} places: delete one first")]
    TooManyPlaces,
    /// The place's position or direction is out of range.
    #[error("that place is outside the world")]
    PlaceOutside,
    /// This text has nothing in it.
    #[error("{0} cannot be empty")]
    Empty(&'static str),
    /// The message has this many characters.
    #[error("the message has {0} characters, and the limit is {CHAT_CHARS_MAX}")]
    MessageTooLong(usize),
    /// The notice board would have this many characters.
    #[error("the board would have {0} characters, and the limit is {BOARD_CHARS_MAX}")]
    BoardTooLong(usize),
    /// The sign would have this many lines and characters.
    #[error(
        "a sign holds {SIGN_LINES_MAX} lines and {SIGN_CHARS_MAX} characters, and that has {0} and {1}"
    )]
    SignTooLong(usize, usize),
    /// The action would write on too many signs.
    #[error("that would write on over {} signs, so do it in parts", Grouped(SIGNS_AN_ACTION_MAX as u64))]
    TooManySigns,
    /// A time of day is out of range.
    #[error("the hour must be from 0 to 24")]
    NoSuchHour,
    /// Something else is at that place.
    #[error("there is no sign there")]
    NoSign,
    /// The invitation is closed, or is another device's.
    #[error("a link can be had again only while it is open, and only on the device that made it")]
    NotHeld,
    /// It is about the members, and is not ours to do.
    #[error(transparent)]
    Member(#[from] MemberError),
    /// A tool has a limit of its own.
    #[error(transparent)]
    Tool(cairn_tools::Error),
    /// A typed line cannot be read.
    #[error(transparent)]
    Slip(#[from] crate::typed::Slip),
    /// It cannot be done here, or with that, for this reason.
    #[error("{0}")]
    Unfit(String),
    /// No box is selected.
    #[error("mark two corners first, with Corner in the tools or with //pos1 and //pos2")]
    NoSelection,
    /// Nothing has been copied.
    #[error("the clipboard is empty: copy something first")]
    NoClipboard,
    /// The history has fewer steps: the one asked for, and how many there are.
    #[error("there is no step {0}: the history has {1}")]
    NoSuchStep(u32, usize),
    /// There is nothing of that player's to revert.
    #[error("the history has nothing by that player")]
    NothingByThem,
    /// There is nothing to bring back or to leave.
    #[error("none of your work is covered by that player")]
    NotCovered,
    /// The transfer of the world has stopped short of the box that it reads.
    #[error("that part of the world has not arrived: wait until someone who has it is here")]
    NotArrived,
    /// The player has stopped it, and what it had done has been taken back.
    #[error("it was cancelled")]
    Cancelled,
    /// It may work in a moment.
    #[error(transparent)]
    HistoryArriving(#[from] HistoryArriving),
    /// The peer has refused it: the link is a view link, the edit is not valid, or the world is full.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl From<cairn_world::Error> for EditError {
    fn from(error: cairn_world::Error) -> Self {
        Self::Write(error.into())
    }
}

impl From<cairn_tools::Error> for EditError {
    fn from(error: cairn_tools::Error) -> Self {
        match error {
            cairn_tools::Error::World(error) => error.into(),
            own => Self::Tool(own),
        }
    }
}

impl EditError {
    /// For a typed line. One that is no word's fault points at nothing.
    pub fn into_slip(self) -> crate::typed::Slip {
        match self {
            Self::Slip(slip) => slip,
            other => crate::typed::Slip { at: 0..0, message: other.to_string() },
        }
    }
}
