//! Claims.

use cairn_room::{ClaimId, Participant};
use cairn_sync::{PlayerId, id_text, parse_id};
use serde::Serialize;

use super::{Bot, Change, Player, Point, corners};
use crate::Error;

/// A box in which only its owner and their guests may build.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// It lasts when the guests change.
    pub id: String,
    /// Its lowest corner.
    pub from: Point,
    /// Its highest corner, which is included.
    pub to: Point,
    /// Who made it.
    pub owner: Player,
    /// Whether that is this bot.
    pub mine: bool,
    /// Who else may build there.
    pub guests: Vec<Player>,
}

impl Claim {
    fn of(claim: cairn_room::Claim, me: &Participant) -> Self {
        let Change { from, to } = Change::of(claim.bounds);
        Self {
            id: id_text(claim.id.0),
            from,
            to,
            owner: Player::of(claim.owner, me),
            mine: claim.owner == me.peer.player(),
            guests: claim.guests.into_iter().map(|guest| Player::of(guest, me)).collect(),
        }
    }
}

/// Claims. They belong to a player, so a later run needs the same [`key`](crate::Options::key) to
/// build in them or change them.
impl Bot {
    /// Everyone's claims, the bot's own first.
    pub fn claims(&self) -> Vec<Claim> {
        self.node.with(|me, _| me.claims().into_iter().map(|it| Claim::of(it, me)).collect())
    }

    /// Makes a box of at most 256³ voxels the bot's, and gives the claim's id.
    pub fn claim(&self, from: Point, to: Point) -> Result<String, Error> {
        let id = self.node.change(|me, now| me.claim(corners(from, to), now))?;
        Ok(id_text(id.0))
    }

    /// Lets a player build in a claim of the bot's. Both go by id.
    pub fn add_guest(&self, claim: &str, player: &str) -> Result<(), Error> {
        self.set_guest(claim, player, true)
    }

    /// Ends that. What the guest has built stays.
    pub fn remove_guest(&self, claim: &str, player: &str) -> Result<(), Error> {
        self.set_guest(claim, player, false)
    }

    /// Ends a claim of the bot's, or one whose owner has been away for 30 days.
    pub fn release_claim(&self, claim: &str) -> Result<(), Error> {
        let claim = ClaimId(id_of(claim)?);
        self.node.change(|me, now| me.release(claim, now))
    }

    fn set_guest(&self, claim: &str, player: &str, is_welcome: bool) -> Result<(), Error> {
        let (claim, guest) = (ClaimId(id_of(claim)?), PlayerId(id_of(player)?));
        self.node.change(|me, now| me.set_guest(claim, guest, is_welcome, now))
    }
}

fn id_of(text: &str) -> Result<u64, Error> {
    let advice = "an id is 16 hexadecimal digits, as claims and players give it";
    parse_id(text).ok_or_else(|| Error::invalid(advice))
}
