//! Players with their tools, on the stage of `cairn-sync`'s tests.

#![allow(dead_code, reason = "each test binary uses a part")]

#[path = "../../../sync/tests/support/mod.rs"]
mod peers;

use std::ops::{Deref, DerefMut};

use cairn_room::commands::{Answer, Command, Executor, Stance};
use cairn_room::{Attention, EditError, Participant};
use cairn_sync::{Now, Peer, PlayerId};
use cairn_world::{Bounds, Edit, RegionPos, Voxel, World};

pub use self::peers::*;

pub type Room = Stage<Builder>;

/// It does each thing at once, where a page would take a slice at a time.
pub struct Builder {
    me: Participant,
    executor: Executor,
}

pub const UNDO: Command = Command::Undo {};
pub const REDO: Command = Command::Redo {};

pub fn fill(bounds: Bounds, voxel: Voxel) -> Command {
    Command::Fill { from: bounds.min(), to: bounds.max(), voxel: voxel.into() }
}

impl Builder {
    pub fn act(&mut self, command: Command, now: Now) -> Result<Answer, EditError> {
        self.executor.begin(command, &mut self.me, Stance::default(), now)?;
        self.finish(now)
    }

    pub fn cancel_after(
        &mut self,
        slices: usize,
        command: Command,
        now: Now,
    ) -> Result<Answer, EditError> {
        self.executor.begin(command, &mut self.me, Stance::default(), now)?;
        for _ in 0..slices {
            assert_eq!(self.executor.work(&mut self.me, now), Ok(None));
        }
        self.executor.cancel();
        self.finish(now)
    }

    fn finish(&mut self, now: Now) -> Result<Answer, EditError> {
        loop {
            // Nothing arrives while this runs.
            if self.executor.workshop().is_waiting(&self.me, now) {
                return Err(EditError::NotArrived);
            }
            if let Some(answer) = self.executor.work(&mut self.me, now)? {
                return Ok(answer);
            }
        }
    }

    pub fn attending(self, attention: Attention) -> Self {
        Self { me: Participant::new(self.me.peer, attention), ..self }
    }

    /// How many calls of [`Executor::work`] a command takes.
    pub fn slices(&mut self, command: Command, now: Now) -> usize {
        self.executor.begin(command, &mut self.me, Stance::default(), now).unwrap();
        (1..).find(|_| self.executor.work(&mut self.me, now).unwrap().is_some()).unwrap()
    }

    /// Goes to a step of the timeline. Returns the regions that are to be drawn again.
    pub fn show(&mut self, step: Option<u32>, now: Now) -> Vec<RegionPos> {
        self.slices(Command::ShowPast { step }, now);
        self.changed_regions()
    }

    pub fn changed_regions(&mut self) -> Vec<RegionPos> {
        self.executor.take_shown_changes(&self.me).into_iter().flat_map(Bounds::regions).collect()
    }

    pub fn shown(&self) -> &World {
        self.executor.shown(&self.me)
    }

    /// Does all that a page does while nothing is asked of it.
    pub fn rest(&mut self, now: Now) {
        while self.executor.rest(&mut self.me, now) {}
    }

    /// Returns how many voxels have changed. The history must have arrived.
    pub fn revert(&mut self, player: PlayerId, since: u64, now: Now) -> Result<u64, EditError> {
        self.count(Command::Revert { player, since: Some(since), after: None, restores: None }, now)
    }

    /// Returns how many voxels have changed.
    pub fn bring_back(&mut self, player: PlayerId, now: Now) -> Result<u64, EditError> {
        self.count(Command::BringBack { player }, now)
    }

    pub fn restore(&mut self, bounds: Bounds, step: u32, now: Now) -> Result<(), EditError> {
        self.act(Command::Restore { from: bounds.min(), to: bounds.max(), step }, now).map(drop)
    }

    fn count(&mut self, command: Command, now: Now) -> Result<u64, EditError> {
        match self.act(command, now)? {
            Answer::Reverted(outcome) => Ok(outcome.voxels),
            other => panic!("{other:?} is no count"),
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
        Self { me: Participant::new(peer, Attention::Building), executor: Executor::default() }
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
    pub fn act(&mut self, tab: usize, command: Command) -> Result<Answer, EditError> {
        self.write(tab, |me, now| me.act(command, now))
    }
}
