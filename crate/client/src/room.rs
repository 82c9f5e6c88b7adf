//! Chat, places and claims, as the page and the world worker tell each other of them.

use cairn_room::history::CoveredWork;
use cairn_room::{ClaimId, NamedPlace};
use cairn_sync::PlayerId;
use cairn_world::Bounds;
use serde::{Deserialize, Serialize};

/// A request about the room document.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RoomCall {
    /// Reads all of it, with this many lines of the chat.
    Read(usize),
    /// Has the page be told of more of the chat.
    ShowEarlierChat,
    /// Adds a line to the chat.
    Say(String),
    /// Gives a name to where the player is.
    SavePlace(String),
    /// Takes the player to a place.
    GoToPlace(String),
    /// Deletes a place.
    DeletePlace(String),
    /// Claims a box, or else the selection.
    Claim(Option<Bounds>),
    /// Takes the player to where a claim can be seen whole.
    GoToClaim(ClaimId),
    /// Lets a player build in a claim, or no longer.
    SetGuest(ClaimId, PlayerId, bool),
    /// Ends a claim.
    Release(ClaimId),
    /// Takes back what uninvited players wrote in a claim.
    Restore(ClaimId),
    /// Accepts what they wrote.
    Keep(ClaimId),
    /// Takes the player to what another has covered of their work.
    GoToCovered(PlayerId),
    /// Brings that back.
    BringBack(PlayerId),
    /// Leaves it covered.
    LeaveCovered(PlayerId),
}

/// The room document, with every player named.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoomView {
    /// Oldest first.
    pub chat: Vec<Line>,
    /// Whether there are lines before those.
    pub has_earlier_chat: bool,
    /// What others have covered of our work.
    pub covered: Vec<CoveredView>,
    /// By name.
    pub places: Vec<NamedPlace>,
    /// Ours first.
    pub claims: Vec<ClaimView>,
    /// Everyone else who is here or has written something, by name.
    pub players: Vec<Person>,
}

/// A player, here or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// It lasts when they change their name.
    pub id: PlayerId,
    /// What they were last called.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
}

/// A line of chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Who said it.
    pub author: Person,
    /// Whether that is our player.
    pub is_ours: bool,
    /// When, by their clock.
    pub unix_ms: u64,
    /// What.
    pub text: String,
}

/// What one player has covered of our work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CoveredView {
    /// Who.
    pub by: Person,
    /// What.
    pub work: CoveredWork,
}

/// A claim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClaimView {
    /// Which.
    pub id: ClaimId,
    /// Its box.
    pub bounds: Bounds,
    /// Whose it is.
    pub owner: Person,
    /// Whether that is our player.
    pub is_ours: bool,
    /// Whether it is ours or abandoned.
    pub may_release: bool,
    /// Who else may build there.
    pub guests: Vec<Person>,
    /// If it is ours: who has built there although they knew of it.
    pub trespassers: Vec<Person>,
    /// And who has done so before word of it had reached them.
    pub unaware: Vec<Person>,
}
