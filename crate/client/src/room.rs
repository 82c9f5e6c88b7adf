//! Chat, places and claims, as the page and the world worker tell each other of them.

use cairn_sync::{ClaimId, NamedPlace, PlayerId};
use cairn_world::Bounds;
use serde::{Deserialize, Serialize};

/// A request about the room document.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RoomCall {
    /// Reads all of it.
    Read,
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
    /// Takes back what trespassers wrote in a claim.
    Restore(ClaimId),
    /// Accepts what they wrote.
    Keep(ClaimId),
}

/// The room document, with every player named.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoomView {
    /// Oldest first.
    pub chat: Vec<Line>,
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
    /// Who has built there uninvited, if it is ours.
    pub trespassers: Vec<Person>,
}
