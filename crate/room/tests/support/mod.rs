//! Players with their tools, on the stage of `cairn-sync`'s tests.

#![allow(dead_code, reason = "each test binary uses a part")]

#[path = "../../../sync/tests/support/mod.rs"]
mod peers;

use std::ops::{Deref, DerefMut};

use cairn_room::history::{self, Recovery, Replay, Revert};
use cairn_room::{Action, Attention, EditError, Participant, Workshop};
use cairn_sync::{Now, Peer, PlayerId};
use cairn_tools::{Restoration, Unwanted};
use cairn_world::{Bounds, Edit, Stamp};

pub use self::peers::*;

pub type Room = Stage<Builder>;

/// It does each thing at once, where a page would take a slice at a time.
pub struct Builder {
    me: Participant,
    workshop: Workshop,
}

impl Builder {
    /// Returns `false` if there was nothing to undo or redo.
    pub fn act(&mut self, action: Action, now: Now) -> Result<bool, EditError> {
        let has_begun = self.workshop.begin(action, &mut self.me)?;
        self.finish(now).map(|()| has_begun)
    }

    /// Returns how many voxels have changed. The history must have arrived.
    pub fn revert(&mut self, player: PlayerId, since: u64, now: Now) -> Result<u64, EditError> {
        let peer = &self.me.peer;
        let actions = history::actions_of(peer, player, since);
        let mut revert =
            Revert::new(peer, Unwanted { actions, ..Unwanted::default() }, now).unwrap();
        let found = std::iter::repeat_with(|| revert.work(peer)).flatten().next();
        self.apply(found.unwrap(), now)
    }

    /// Returns how many voxels have changed.
    pub fn bring_back(&mut self, by: PlayerId, now: Now) -> Result<u64, EditError> {
        let mut recovery = Recovery::new(&self.me, by);
        let found = std::iter::repeat_with(|| recovery.work(&self.me)).flatten().next();
        self.apply(found.unwrap(), now)
    }

    pub fn restore(&mut self, bounds: Bounds, until: Stamp, now: Now) -> Result<(), EditError> {
        let mut replay = Replay::new(&self.me.peer, Some(bounds));
        while !replay.work(&self.me.peer, until) {}
        let job = cairn_tools::restore(bounds, replay.into_world(), until)?;
        self.workshop.begin_unmirrored(job, &mut self.me)?;
        self.finish(now)
    }

    fn finish(&mut self, now: Now) -> Result<(), EditError> {
        while self.workshop.progress().is_some() {
            self.workshop.work(&mut self.me, None, now)?;
        }
        Ok(())
    }

    fn apply(&mut self, mut found: Restoration, now: Now) -> Result<u64, EditError> {
        let (stamp, mut changed) = (self.me.peer.begin_action(now)?, 0);
        loop {
            let slice = found.take_slice(self.me.world());
            self.workshop.write(&mut self.me, stamp, slice.edits, now)?;
            changed += slice.changed;
            if slice.quadrants_left == 0 {
                return Ok(changed);
            }
        }
    }
}

impl Deref for Builder {
    type Target = Participant;

    fn deref(&self) -> &Participant {
        &self.me
    }
}

impl DerefMut for Builder {
    fn deref_mut(&mut self) -> &mut Participant {
        &mut self.me
    }
}

impl Driven for Builder {
    fn around(peer: Peer) -> Self {
        Self { me: Participant::new(peer, Attention::Building), workshop: Workshop::default() }
    }

    fn peer(&self) -> &Peer {
        &self.me.peer
    }

    fn peer_mut(&mut self) -> &mut Peer {
        &mut self.me.peer
    }

    fn work(&mut self, now: Now) -> bool {
        self.me.work(now)
    }

    fn must_edit(&mut self, action: Vec<Edit>, now: Now) {
        self.me.edit(action, now).unwrap();
    }
}

impl Room {
    pub fn act(&mut self, tab: usize, action: Action) -> Result<bool, EditError> {
        self.write(tab, |me, now| me.act(action, now))
    }
}
