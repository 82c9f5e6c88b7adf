//! The two stages of a revert: finding what was built over, and writing it back.

use cairn_sync::{Now, PlayerId};
use cairn_tools::{Restoration, Unwanted};
use cairn_world::{Bounds, Edit, Stamp, World};
use serde::{Deserialize, Serialize};

use super::PREVIEW_STAMP;
use crate::history::{Recovery, Revert};
use crate::{EditError, Participant, Workshop};

/// What a revert changed, or would change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reverted {
    /// How many voxels look different for it.
    pub voxels: u64,
    /// How many more stay, because they are in a claim.
    pub claimed: u64,
    /// How many operations the history lacks.
    pub missing: u64,
    /// A box around the first of those that changed.
    pub near: Option<Bounds>,
}

pub(super) enum Search {
    Revert(Box<Revert>),
    Recovery(Box<Recovery>),
}

impl Search {
    pub fn for_revert(unwanted: Unwanted, me: &Participant, now: Now) -> Result<Self, EditError> {
        Ok(Self::Revert(Box::new(Revert::new(&me.peer, unwanted, now)?)))
    }

    pub fn for_recovery(by: PlayerId, me: &Participant) -> Self {
        Self::Recovery(Box::new(Recovery::new(me, by)))
    }

    /// Looks through a slice of the history. The last call gives what is to be written.
    pub fn work(&mut self, me: &Participant) -> Option<Reverting> {
        let (found, claimed, missing) = match self {
            Self::Revert(it) => (it.work(me)?, it.claimed(), it.missing()),
            Self::Recovery(it) => (it.work(me)?, it.claimed(), 0),
        };
        let outcome = Reverted { voxels: 0, claimed, missing, near: None };
        Some(Reverting { found, stamp: None, outcome, left: 1, total: 1 })
    }
}

pub(super) struct Reverting {
    found: Restoration,
    /// All its slices share the one that the first gets.
    stamp: Option<Stamp>,
    outcome: Reverted,
    /// In quadrants.
    left: usize,
    total: usize,
}

impl Reverting {
    pub fn progress(&self) -> f32 {
        1.0 - self.left as f32 / self.total as f32
    }

    /// `None` until it is over.
    pub fn outcome(&self) -> Option<Reverted> {
        (self.left == 0).then_some(self.outcome)
    }

    pub fn write_slice(
        &mut self,
        me: &mut Participant,
        workshop: &mut Workshop,
        now: Now,
    ) -> Result<(), EditError> {
        let stamp = self.stamp.map_or_else(|| me.peer.begin_action(now), Ok)?;
        self.stamp = Some(stamp);
        let edits = self.take_slice(me.world());
        if !crate::claims::are_overruled_by(&me.peer) {
            me.check_claims(&edits)?;
        }
        workshop.write(me, stamp, edits, now)
    }

    pub fn preview_slice(&mut self, world: &mut World) {
        self.take_slice(world).iter().for_each(|edit| _ = world.apply(PREVIEW_STAMP, edit));
    }

    fn take_slice(&mut self, world: &World) -> Vec<Edit> {
        let slice = self.found.take_slice(world);
        self.outcome.voxels += slice.changed;
        self.outcome.near = self.outcome.near.or(slice.near);
        (self.left, self.total) = (slice.quadrants_left, self.total.max(slice.quadrants_left));
        slice.edits
    }
}
