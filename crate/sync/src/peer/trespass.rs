//! Finds the edits that got into our claims: those made offline, or by an altered client.
//!
//! They are read off the log, so it does not matter whether we were here when they came.

use std::collections::BTreeSet;

use cairn_world::{Bounds, Stamp, WriterId};
use litemap::LiteMap;

use super::Peer;
use super::claims::{open_and_closed, touches};
use crate::log::Range;
use crate::operation::Header;
use crate::{Claim, ClaimId, PlayerId};

/// What uninvited players have written in a claim of ours since it was last settled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trespass {
    /// Which claim.
    pub claim: ClaimId,
    /// Its box.
    pub bounds: Bounds,
    /// Who wrote.
    pub players: BTreeSet<PlayerId>,
    /// The stamps of what they did, for a [`Revert`](crate::Revert).
    pub actions: BTreeSet<Stamp>,
}

#[derive(Default)]
pub(super) struct Watch {
    /// The digest of all claims when `ours` was taken from them.
    digest: u128,
    ours: Vec<Claim>,
    /// The operations still to be read, each a writer and a `seq`.
    unread: BTreeSet<(WriterId, u64)>,
    found: LiteMap<ClaimId, Trespass>,
}

fn is_unsettled(claim: &Claim, header: Header) -> bool {
    header.stamp.time > claim.settled.0 || header.unix_ms > claim.settled.1
}

impl Watch {
    /// An operation has entered the log.
    pub fn note(&mut self, header: Header) {
        if self.ours.iter().any(|claim| is_unsettled(claim, header)) {
            self.unread.insert((header.stamp.writer, header.seq));
        }
    }
}

impl Peer {
    /// Each stands until its claim is [settled](Self::settle) or released.
    pub fn trespasses(&self) -> impl Iterator<Item = &Trespass> {
        let is_current = |trespass: &&Trespass| {
            let claim = self.document().get::<Claim>(trespass.claim.0);
            claim.is_some_and(|claim| self.watch.ours.contains(&claim))
        };
        self.watch.found.values().filter(is_current)
    }

    /// Reads one operation. Returns whether there was one to read.
    pub(super) fn watch_claims(&mut self) -> bool {
        if self.is_history_due() {
            return false;
        }
        self.follow_claims();
        let (watch, log) = (&mut self.watch, &self.replica.log);
        let Some((writer, seq)) = watch.unread.pop_first() else { return false };
        let operation = log.range(Range { writer, after: seq.saturating_sub(1), last: seq }).next();
        let Some((operation, certificate)) = operation.zip(log.certificate(writer)) else {
            return true;
        };
        let (header, player) = (operation.header, certificate.player_id());
        let is_pardoned =
            |&(who, until): &(PlayerId, u64)| who == player && header.stamp.time <= until;
        let is_closed = |claim: &&Claim| {
            !claim.admits(player)
                && is_unsettled(claim, header)
                && !claim.pardons.iter().any(is_pardoned)
        };
        let closed: Vec<&Claim> = watch.ours.iter().filter(is_closed).collect();
        if !closed.is_empty()
            && let Some(edit) = operation.edit()
        {
            let (open, _) = open_and_closed(&self.replica.present.document, player);
            for claim in closed.into_iter().filter(|claim| touches(&edit, claim.bounds, &open)) {
                let trespass = watch.found.entry(claim.id).or_insert(Trespass {
                    claim: claim.id,
                    bounds: claim.bounds,
                    players: BTreeSet::new(),
                    actions: BTreeSet::new(),
                });
                trespass.players.insert(player);
                trespass.actions.insert(header.stamp);
            }
        }
        true
    }

    /// Starts over if our claims have changed.
    fn follow_claims(&mut self) {
        let digest = self.document().digest_of::<Claim>();
        if std::mem::replace(&mut self.watch.digest, digest) == digest {
            return;
        }
        let ours = self.claims().into_iter().filter(|claim| claim.owner == self.player).collect();
        if ours != self.watch.ours {
            let mut found = std::mem::take(&mut self.watch.found);
            let before = std::mem::take(&mut self.watch.ours);
            self.watch = Watch { digest, ours, ..Watch::default() };
            found.retain(|id, _| {
                before.iter().any(|claim| claim.id == *id && self.watch.ours.contains(claim))
            });
            self.watch.found = found;
            self.replica.log.operations().for_each(|operation| self.watch.note(operation.header));
        }
    }
}
