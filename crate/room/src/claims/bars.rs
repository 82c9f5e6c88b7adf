//! Where one player may not build.

use cairn_sync::{Peer, PlayerId};
use cairn_world::{Bounds, Edit, WorldPos};

use super::Claim;
use crate::entries::Entry;

/// Whether an edit writes to any voxel of a box, leaving aside those in the `spared` boxes.
pub(crate) fn touches(edit: &Edit, bounds: Bounds, spared: &[Bounds]) -> bool {
    let counts = |part: Bounds| spared.iter().all(|spared| spared.intersect(part) != Some(part));
    edit.any_box(|written| written.intersect(bounds).is_some_and(counts))
}

/// A room's claims, as they bear on one player.
pub(crate) struct Bars {
    player: PlayerId,
    /// Each with the time at which it was last written.
    claims: Vec<(Claim, u64)>,
    /// The boxes of those that admit the player. Claims made apart can overlap, and then both
    /// owners may build in what they share.
    open: Vec<Bounds>,
}

impl Bars {
    pub fn new(peer: &Peer, player: PlayerId) -> Self {
        let claims: Vec<_> = super::versions(peer).collect();
        let open = claims.iter().filter(|(it, _)| it.admits(player)).map(|(it, _)| it.bounds);
        Self { player, open: open.collect(), claims }
    }

    pub fn closed(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().map(|(claim, _)| claim).filter(|claim| !claim.admits(self.player))
    }

    pub fn is_barred(&self, at: WorldPos) -> bool {
        self.closed().any(|claim| claim.bounds.contains(at))
            && !self.open.iter().any(|bounds| bounds.contains(at))
    }

    /// The closed claims that an edit reaches into.
    pub fn crossed_by(&self, edit: &Edit) -> impl Iterator<Item = &Claim> {
        self.closed().filter(|claim| touches(edit, claim.bounds, &self.open))
    }

    /// An edit less whatever is barred.
    pub fn spare(&self, edit: Edit) -> Vec<Edit> {
        let is_clear = self.crossed_by(&edit).next().is_none();
        if is_clear { vec![edit] } else { edit.only(|at| !self.is_barred(at)) }
    }

    /// The others' claims that an edit touches, each as its key and the time of the version that we
    /// have. Its operation names them, which shows what its author knew.
    pub fn known_to(&self, edit: &Edit) -> Vec<(u64, u64)> {
        let is_touched = |claim: &Claim| {
            let spared = if claim.admits(self.player) { &[][..] } else { &self.open };
            claim.owner != self.player && touches(edit, claim.bounds, spared)
        };
        self.claims
            .iter()
            .filter(|(it, _)| is_touched(it))
            .map(|(it, time)| (it.key(), *time))
            .collect()
    }
}
