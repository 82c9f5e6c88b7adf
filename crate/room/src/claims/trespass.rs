//! Finds the edits that got into our claims: those made apart, or by an altered client.
//!
//! They are read off the log, so it does not matter whether we were here when they came.

use std::collections::BTreeSet;

use cairn_sync::{Age, Change, Map, Operation, OperationId, Peer, PlayerId, Role};
use cairn_world::{Bounds, Edit, Stamp};
use litemap::LiteMap;

use super::bars::Bars;
use super::{Claim, ClaimId};
use crate::accepted::{self, Topic};
use crate::entries::Entry;

/// What uninvited players have written in a claim of ours, and we have not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trespass {
    /// Which claim.
    pub claim: ClaimId,
    /// Its box.
    pub bounds: Bounds,
    /// Who wrote there although they knew that they must not.
    pub trespassers: BTreeSet<PlayerId>,
    /// Who wrote there before word of the claim had reached them.
    pub unaware: BTreeSet<PlayerId>,
    /// The stamps of what both did, for a [`Revert`](crate::history::Revert).
    pub actions: BTreeSet<Stamp>,
}

struct Intrusion {
    stamp: Stamp,
    player: PlayerId,
    is_knowing: bool,
}

#[derive(Default)]
pub(crate) struct Trespasses {
    /// The digests of the claims and of what has been accepted, and the version of the roll.
    read_from: ([u128; 2], usize),
    ours: Vec<Claim>,
    unread: BTreeSet<Age>,
    intrusions: LiteMap<(ClaimId, OperationId), Intrusion>,
    /// `None` if it is out of date.
    summary: Option<Vec<Trespass>>,
}

/// The version of a claim that an operation's author had, if it touches that.
fn version_seen(claim: &Claim, operation: &Operation) -> Option<u64> {
    let entries = operation.seen()?.entries();
    entries.iter().find(|&&(key, _)| key == claim.key()).map(|&(_, time)| time)
}

fn came_after(claim: &Claim, operation: &Operation) -> bool {
    operation.stamp().time > claim.made.0
        || operation.unix_ms() > claim.made.1
        || version_seen(claim, operation).is_some_and(|version| version >= claim.made.0)
}

fn was_guest(claim: &Claim, player: PlayerId, operation: &Operation) -> bool {
    let until = claim.former_guests.iter().find(|&&(guest, _)| guest == player);
    until.is_some_and(|&(_, until)| match version_seen(claim, operation) {
        Some(version) => version < until,
        None => operation.stamp().time <= until,
    })
}

impl Trespasses {
    pub fn all(&self) -> &[Trespass] {
        self.summary.as_deref().unwrap_or_default()
    }

    /// The changes that accept all that is known to have got into a claim.
    pub fn accepting(&self, id: ClaimId) -> Vec<Change> {
        let ours = self.intrusions.keys().filter(|(claim, _)| *claim == id);
        accepted::changes(ours.map(|&(_, operation)| (Topic::Claim(id), operation)))
    }

    pub fn handle_operation(&mut self, operation: &Operation) {
        if self.ours.iter().any(|claim| came_after(claim, operation)) {
            self.unread.insert(operation.age());
        }
    }

    pub fn has_work(&self) -> bool {
        !self.unread.is_empty()
    }

    /// Reads one operation. Returns whether there was one to read.
    pub fn work(&mut self, peer: &Peer) -> bool {
        let Some(age) = self.unread.pop_first() else { return false };
        let log = peer.log();
        let Some((operation, player)) = log.at(age).zip(log.player_of(age.0.writer)) else {
            return true;
        };
        let is_uninvited = |claim: &&Claim| {
            !claim.admits(player)
                && came_after(claim, operation)
                && !was_guest(claim, player, operation)
                && !accepted::includes(peer.document(), Topic::Claim(claim.id), operation.id())
        };
        let closed: Vec<&Claim> = self.ours.iter().filter(is_uninvited).collect();
        let is_overruling = |edit: &Edit| {
            matches!(edit, Edit::RestoreFill(..) | Edit::RestoreWrites(_))
                && peer.roll().role_of(player) >= Some(Role::Admin)
        };
        if let Some(edit) =
            closed.first().and_then(|_| operation.edit()).filter(|it| !is_overruling(it))
        {
            let bars = Bars::new(peer, player);
            for claim in bars.crossed_by(&edit).filter(|claim| closed.contains(claim)) {
                let is_knowing =
                    version_seen(claim, operation).is_some_and(|it| it >= claim.made.0);
                let intrusion = Intrusion { stamp: operation.stamp(), player, is_knowing };
                self.intrusions.insert((claim.id, operation.id()), intrusion);
                self.summary = None;
            }
        }
        true
    }

    /// Catches up with changes to our claims, to what we have accepted, and to who is who.
    pub fn refresh(&mut self, peer: &Peer) {
        let document = peer.document();
        let digests = [Map::Claims, Map::Accepted].map(|map| document.digest_of(map));
        let sources = (digests, peer.roll().version());
        if std::mem::replace(&mut self.read_from, sources) != sources {
            let ours: Vec<Claim> =
                super::all(peer).filter(|it| it.owner == peer.player()).collect();
            for (_, intrusion) in &mut self.intrusions {
                intrusion.player = peer.roll().player_of(intrusion.player);
            }
            self.intrusions.retain(|&(id, operation), intrusion| {
                ours.iter().any(|claim| claim.id == id && !claim.admits(intrusion.player))
                    && !accepted::includes(document, Topic::Claim(id), operation)
            });
            if std::mem::replace(&mut self.ours, ours) != self.ours {
                let edits = peer.log().between(..).filter(|operation| operation.is_for_voxels());
                edits.for_each(|operation| self.handle_operation(operation));
            }
            self.summary = None;
        }
        if self.summary.is_none() {
            self.summary = Some(self.ours.iter().filter_map(|claim| self.sum_up(claim)).collect());
        }
    }

    fn sum_up(&self, &Claim { id, bounds, .. }: &Claim) -> Option<Trespass> {
        let (trespassers, unaware, actions) = Default::default();
        let mut sum = Trespass { claim: id, bounds, trespassers, unaware, actions };
        for (_, intrusion) in self.intrusions.iter().filter(|((claim, _), _)| *claim == id) {
            let players =
                if intrusion.is_knowing { &mut sum.trespassers } else { &mut sum.unaware };
            players.insert(intrusion.player);
            sum.actions.insert(intrusion.stamp);
        }
        sum.unaware.retain(|player| !sum.trespassers.contains(player));
        (!sum.actions.is_empty()).then_some(sum)
    }
}
