//! Claims: boxes in which only their owners and guests may build.

pub(crate) mod bars;
pub(crate) mod trespass;

use cairn_sync::{Change, Map, Now, Peer, PlayerId, Role};
use cairn_world::{ACTION_VOXELS_MAX, Bounds, Stamp, WriterId};
use serde::{Deserialize, Serialize};

use self::bars::touches;
use crate::EditError;
use crate::accepted::{self, Topic};
use crate::entries::Entry;
use crate::limits::{CLAIM_ABANDONED_MS, CLAIM_GUESTS_MAX, CLAIMS_MAX, CLAIMS_OF_PLAYER_MAX};
use crate::names::Signing;
use crate::roster::Roster;

/// Tells a room's claims apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClaimId(pub u64);

/// A box in which only its owner and their guests may build.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// It stays the same when the guests change.
    pub id: ClaimId,
    /// The voxels that it covers.
    pub bounds: Bounds,
    /// Who made it.
    pub owner: PlayerId,
    /// Who else may build there.
    pub guests: Vec<PlayerId>,
    /// When, as a stamp's time and by the wall clock. In format version 1 those differ. An edit
    /// that is no later than both was there first.
    pub(crate) made: (u64, u64),
    /// Each with the time up to which they could build. Oldest first.
    pub(crate) former_guests: Vec<(PlayerId, u64)>,
    /// A short hash of the room in which its owner last touched it.
    pub(crate) room: [u8; 4],
}

impl Claim {
    /// Whether a player may build in it.
    pub fn admits(&self, player: PlayerId) -> bool {
        self.owner == player || self.guests.contains(&player)
    }

    /// What writes it again, as a claim of this room.
    pub(crate) fn renewing(self, peer: &Peer) -> Change {
        Self { room: room_mark(peer), ..self }.setting()
    }
}

impl Entry for Claim {
    const MAP: Map = Map::Claims;

    fn key(&self) -> u64 {
        self.id.0
    }

    fn cleaned(self) -> Option<Self> {
        let is_small = self.bounds.validate().ok()?.volume() <= ACTION_VOXELS_MAX;
        let guests = self.guests.len().max(self.former_guests.len());
        (is_small && guests <= CLAIM_GUESTS_MAX).then_some(self)
    }
}

pub(crate) fn room_mark(peer: &Peer) -> [u8; 4] {
    peer.room_hash("cairn 1 claim")
}

pub(crate) fn name_of(player: PlayerId, roster: &Roster) -> String {
    roster.shown(player).map_or_else(|| "another player".into(), |known| known.name.clone())
}

pub(crate) fn all(peer: &Peer) -> impl Iterator<Item = Claim> {
    versions(peer).map(|(claim, _)| claim)
}

/// Each claim, with the time at which it was last written. A player who becomes another's device
/// brings their claims along, and their welcome in those of others.
fn versions(peer: &Peer) -> impl Iterator<Item = (Claim, u64)> {
    peer.document().entries(Map::Claims).filter_map(|entry| {
        let mut claim = Claim::read(entry)?;
        let former = claim.former_guests.iter_mut().map(|(guest, _)| guest);
        for player in claim.guests.iter_mut().chain(former).chain([&mut claim.owner]) {
            // We are our new player a moment before the roll says so.
            let is_us = *player == peer.device();
            *player = if is_us { peer.player() } else { peer.roll().player_of(*player) };
        }
        Some((claim, entry.time))
    })
}

pub(crate) fn find(peer: &Peer, id: ClaimId) -> Result<Claim, EditError> {
    all(peer).find(|claim| claim.id == id).ok_or(EditError::NoSuchClaim)
}

/// The changes that make a box ours.
pub(crate) fn claiming(
    (id, bounds): (ClaimId, Bounds),
    peer: &Peer,
    roster: &Roster,
    now: Now,
) -> Result<Vec<Change>, EditError> {
    let (volume, owner) = (bounds.validate()?.volume(), peer.player());
    let claims: Vec<Claim> = all(peer).collect();
    if volume > ACTION_VOXELS_MAX {
        return Err(EditError::ClaimTooLarge(volume));
    } else if let Some(other) = claims.iter().find(|it| it.bounds.intersect(bounds).is_some()) {
        return Err(match other.owner == owner {
            true => EditError::OverlapsOurs,
            false => EditError::Overlaps(name_of(other.owner, roster)),
        });
    } else if claims.iter().filter(|claim| claim.owner == owner).count() >= CLAIMS_OF_PLAYER_MAX {
        return Err(EditError::TooManyClaims("a player", CLAIMS_OF_PLAYER_MAX));
    } else if claims.len() >= CLAIMS_MAX {
        return Err(EditError::TooManyClaims("a world", CLAIMS_MAX));
    }
    // What is there already was there first, even if a clock that is ahead says otherwise.
    let ahead = peer.log().between((Stamp::new(now.unix_ms + 1, WriterId(0)), 0)..);
    let ahead = ahead.filter(|it| peer.log().player_of(it.stamp().writer) != Some(owner));
    let inside = ahead.filter(|it| it.edit().is_some_and(|edit| touches(&edit, bounds, &[])));
    let mut changes = accepted::changes(inside.map(|it| (Topic::Claim(id), it.id())));

    let (guests, former_guests, made) = (Vec::new(), Vec::new(), (now.unix_ms, now.unix_ms));
    changes.push(
        Claim { id, bounds, owner, guests, made, former_guests, room: [0; 4] }.renewing(peer),
    );
    Ok(changes)
}

/// The changes that let a player build in a claim, or no longer. What is there stays either way.
pub(crate) fn setting_guest(
    mut claim: Claim,
    (guest, is_welcome): (PlayerId, bool),
    peer: &Peer,
    roster: &Roster,
    now: Now,
) -> Result<Vec<Change>, EditError> {
    let mut changes = Vec::new();
    if claim.admits(guest) == is_welcome || guest == claim.owner {
        return Ok(changes);
    } else if !is_welcome {
        // Later than every version of the claim that admitted them.
        let version = peer.document().get(Map::Claims, claim.key()).map_or(0, |entry| entry.time);
        let until = now.unix_ms.max(version.saturating_add(1));
        claim.guests.retain(|&other| other != guest);
        claim.former_guests.retain(|&(other, _)| other != guest);
        claim.former_guests.push((guest, until));
        // With no room to remember another, all that came before the first of them is let pass.
        if claim.former_guests.len() > CLAIM_GUESTS_MAX {
            let (_, until) = claim.former_guests.remove(0);
            claim.made = (claim.made.0.max(until), claim.made.1.max(until));
        }
    } else if claim.guests.len() >= CLAIM_GUESTS_MAX {
        return Err(EditError::TooManyGuests);
    } else {
        claim.guests.push(guest);
        changes.extend(roster.introducing(guest, peer, now));
    }
    changes.push(claim.renewing(peer));
    Ok(changes)
}

/// Whether claims yield to our releases and reverts.
pub(crate) fn are_overruled_by(peer: &Peer) -> bool {
    peer.role().is_ok_and(|role| role >= Role::Admin)
}

/// Whether a claim is ours to overrule, or its owner is gone: removed, long away, or left behind by
/// a move. Else a box could be closed to everyone for good.
pub(crate) fn may_release(claim: &Claim, peer: &Peer, now: Now) -> bool {
    let signed_ms = Signing::get(peer.document(), claim.owner.0).map_or(0, |last| last.unix_ms);
    let is_recent = |unix_ms: u64| unix_ms.abs_diff(now.unix_ms) < CLAIM_ABANDONED_MS;
    claim.owner == peer.player()
        || are_overruled_by(peer)
        || peer.roll().has_removed(claim.owner)
        || claim.room != room_mark(peer)
        || !(is_recent(signed_ms) || is_recent(claim.made.1))
}
