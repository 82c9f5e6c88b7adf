//! Claims. They bind the author alone: a peer that refused others' edits by them would end up
//! with another world than one that heard of the claim later.

use cairn_world::{ACTION_VOXELS_MAX, Bounds, Edit};

use super::{EditError, Peer};
use crate::document::{Document, Signing};
use crate::keys::derive;
use crate::limits::{CLAIM_ABANDONED_MS, CLAIM_GUESTS_MAX, CLAIMS_MAX, CLAIMS_OF_PLAYER_MAX};
use crate::operation::Operation;
use crate::{Claim, ClaimId, Now, PlayerId, encode};

/// Whether an edit writes to any voxel of a box, leaving aside those in the `spared` boxes.
pub(super) fn touches(edit: &Edit, bounds: Bounds, spared: &[Bounds]) -> bool {
    let counts = |part: Bounds| spared.iter().all(|spared| spared.intersect(part) != Some(part));
    edit.any_box(|written| written.intersect(bounds).is_some_and(counts))
}

/// The boxes of the claims that admit a player, and the other claims. Claims made apart can
/// overlap, and then both owners may build in what they share.
pub(super) fn open_and_closed(document: &Document, player: PlayerId) -> (Vec<Bounds>, Vec<Claim>) {
    let (open, closed): (Vec<Claim>, _) =
        document.all().partition(|claim: &Claim| claim.admits(player));
    (open.iter().map(|claim| claim.bounds).collect(), closed)
}

impl Peer {
    /// Everyone's claims, in an order that changes to them do not upset.
    pub fn claims(&self) -> Vec<Claim> {
        let mut claims: Vec<Claim> = self.document().all().collect();
        tiny_sort::stable::sort_by_key(&mut claims, |claim| {
            (claim.owner != self.player, claim.owner, claim.bounds.min())
        });
        claims
    }

    /// Makes a box ours.
    pub fn claim(&mut self, bounds: Bounds, now: Now) -> Result<ClaimId, EditError> {
        self.next_stamp()?;
        let (volume, claims) = (bounds.validate()?.volume(), self.claims());
        if volume > ACTION_VOXELS_MAX {
            return Err(EditError::ClaimTooLarge(volume));
        }
        if let Some(other) = claims.iter().find(|other| other.bounds.intersect(bounds).is_some()) {
            return Err(match other.owner == self.player {
                true => EditError::OverlapsOurs,
                false => EditError::Overlaps(self.name_of(other.owner)),
            });
        }
        let ours = claims.iter().filter(|claim| claim.owner == self.player).count();
        if ours >= CLAIMS_OF_PLAYER_MAX {
            return Err(EditError::TooManyClaims("a player", CLAIMS_OF_PLAYER_MAX));
        } else if claims.len() >= CLAIMS_MAX {
            return Err(EditError::TooManyClaims("a world", CLAIMS_MAX));
        }
        let (id, settled) = (ClaimId(self.entropy.number()), self.latest(bounds, now));
        let (guests, pardons, room) = (Vec::new(), Vec::new(), self.room_mark());
        let claim = Claim { id, bounds, owner: self.player, guests, settled, pardons, room };
        self.set_listed(&claim, now).map(|()| id)
    }

    /// Lets a player build in a claim of ours, or no longer. What is there stays either way.
    pub fn set_guest(
        &mut self,
        id: ClaimId,
        guest: PlayerId,
        is_welcome: bool,
        now: Now,
    ) -> Result<(), EditError> {
        let mut claim = self.our_claim(id)?;
        if claim.admits(guest) == is_welcome || guest == self.player {
            return Ok(());
        }
        if !is_welcome {
            claim.guests.retain(|&other| other != guest);
            // Or all that they built as a guest would count as a trespass.
            self.pardon(&mut claim, guest, now);
        } else if claim.guests.len() >= CLAIM_GUESTS_MAX {
            return Err(EditError::TooManyGuests);
        } else {
            claim.guests.push(guest);
            // One who has only stood here would be nameless once they left.
            if let (None::<Signing>, Some(name)) =
                (self.document().get(guest.0), self.player_name(guest))
            {
                self.set_entry(&Signing { player: guest, name, unix_ms: now.unix_ms }, now)?;
            }
        }
        self.set_listed(&Claim { room: self.room_mark(), ..claim }, now)
    }

    /// Whether a claim is ours, has been abandoned, or came from another link. A player's key goes
    /// with their browser's storage, and a move may leave them behind, so without the last two a
    /// box could be closed to everyone for good.
    pub fn may_release(&self, claim: &Claim, now: Now) -> bool {
        let signed_ms = self.document().get(claim.owner.0).map_or(0, |last: Signing| last.unix_ms);
        let is_recent = |unix_ms: u64| unix_ms.abs_diff(now.unix_ms) < CLAIM_ABANDONED_MS;
        claim.owner == self.player
            || claim.room != self.room_mark()
            || !(is_recent(signed_ms) || is_recent(claim.settled.1))
    }

    /// Ends a claim, if we [may](Self::may_release).
    pub fn release(&mut self, id: ClaimId, now: Now) -> Result<(), EditError> {
        let claim = self.find_claim(id)?;
        match self.may_release(&claim, now) {
            true => self.delete_entry(&claim, now),
            false => Err(EditError::NotOurs(self.name_of(claim.owner))),
        }
    }

    /// Accepts a claim of ours as it now is, which ends its [trespass](Self::trespasses).
    pub fn settle(&mut self, id: ClaimId, now: Now) -> Result<(), EditError> {
        let mut claim = self.our_claim(id)?;
        let known = self.trespasses().filter(|trespass| trespass.claim == id);
        for &player in known.flat_map(|trespass| &trespass.players) {
            self.pardon(&mut claim, player, now);
        }
        self.set_listed(&Claim { room: self.room_mark(), ..claim }, now)
    }

    /// Accepts what a player is known to have done, and not what they may have done offline since.
    fn pardon(&self, claim: &mut Claim, player: PlayerId, now: Now) {
        let last = self.deeds().filter(|deed| deed.player == Some(player)).last();
        let known = self.check_history().map(|()| last.map_or(0, |deed| deed.stamp.time));
        claim.pardons.retain(|&(other, _)| other != player);
        claim.pardons.push((player, known.unwrap_or(self.replica.clock)));
        if claim.pardons.len() > CLAIM_GUESTS_MAX {
            (claim.settled, claim.pardons) = (self.latest(claim.bounds, now), Vec::new());
        }
    }

    fn room_mark(&self) -> [u8; 4] {
        derive("cairn 1 claim", &encode(&self.write_key))
    }

    /// Whether there is any claim in which we may not build.
    pub(crate) fn is_barred_anywhere(&self) -> bool {
        self.document().all().any(|claim: Claim| !claim.admits(self.player))
    }

    /// Refuses edits that touch a claim in which we may not build. Each slice of an action is
    /// checked as it is applied; check all of them first, and the action is refused whole.
    pub fn check_claims(&self, edits: &[Edit]) -> Result<(), EditError> {
        let (open, closed) = open_and_closed(self.document(), self.player);
        let is_touched =
            |claim: &&Claim| edits.iter().any(|edit| touches(edit, claim.bounds, &open));
        match closed.iter().find(is_touched) {
            Some(claim) => Err(EditError::Claimed(self.name_of(claim.owner))),
            None => Ok(()),
        }
    }

    /// Takes out of the edits of an undo whatever [`Self::check_claims`] would refuse.
    pub(crate) fn spare_claims(&self, edits: Vec<Edit>) -> Vec<Edit> {
        let (open, closed) = open_and_closed(self.document(), self.player);
        let spare = |edit: Edit| {
            let boxes = closed.iter().map(|claim| claim.bounds);
            let touched: Vec<Bounds> = boxes.filter(|&it| touches(&edit, it, &open)).collect();
            let is_in = |boxes: &[Bounds], at| boxes.iter().any(|bounds| bounds.contains(at));
            match touched.is_empty() {
                true => vec![edit],
                false => edit.only(|at| !is_in(&touched, at) || is_in(&open, at)),
            }
        };
        edits.into_iter().flat_map(spare).collect()
    }

    /// A claim, if it exists and is ours.
    pub fn our_claim(&self, id: ClaimId) -> Result<Claim, EditError> {
        let claim = self.find_claim(id)?;
        match claim.owner == self.player {
            true => Ok(claim),
            false => Err(EditError::NotOurs(self.name_of(claim.owner))),
        }
    }

    fn find_claim(&self, id: ClaimId) -> Result<Claim, EditError> {
        self.document().get(id.0).ok_or(EditError::NoSuchClaim)
    }

    fn name_of(&self, player: PlayerId) -> String {
        self.player_name(player).map_or_else(|| "another player".into(), |known| known.name)
    }

    /// A Lamport time and a wall time that no edit of a box is past, even one by a fast clock.
    fn latest(&self, bounds: Bounds, now: Now) -> (u64, u64) {
        let is_ahead = |operation: &&Operation| {
            operation.header.unix_ms > now.unix_ms
                && operation.edit().is_some_and(|edit| touches(&edit, bounds, &[]))
        };
        let ahead = self.replica.log.operations().filter(is_ahead);
        (self.replica.clock, ahead.map(|ahead| ahead.header.unix_ms).fold(now.unix_ms, u64::max))
    }
}
