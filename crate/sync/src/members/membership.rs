//! Where we stand ourselves. It is asked for all the time, and changes only with the roll.

use super::{Exclusion, Standing};
use crate::identity::Identity;
use crate::{PlayerId, Role, Roll, Stream, WriteError};

pub(crate) struct Membership {
    /// Of the roll that it was read from.
    version: usize,
    player: PlayerId,
    role: Result<Role, Exclusion>,
    /// What the roll was like when the acts that are due were last made, and whether we had met a member.
    tended: Option<(usize, bool)>,
    /// How long the roll was after our last act.
    acted: usize,
}

impl Membership {
    pub fn new(us: &Identity, roll: &Roll) -> Self {
        let (player, role) = read(us, roll);
        Self { version: roll.version(), player, role, tended: None, acted: 0 }
    }

    pub fn follow(&mut self, us: &Identity, roll: &Roll) {
        if std::mem::replace(&mut self.version, roll.version()) != roll.version() {
            (self.player, self.role) = read(us, roll);
        }
    }

    pub fn player(&self) -> PlayerId {
        self.player
    }

    pub fn role(&self) -> Result<Role, Exclusion> {
        self.role
    }

    pub fn may_write(&self, stream: Stream, us: &Identity, roll: &Roll) -> Result<(), WriteError> {
        match self.role? {
            role if roll.lets_write(role, stream) => Ok(()),
            Role::Viewer if !us.link().can_edit() => Err(WriteError::ViewOnly),
            role => Err(WriteError::Role(role)),
        }
    }

    /// Whether anything has happened that may make an act due. It is true once for each.
    pub fn take_due(&mut self, roll: &Roll, has_met_member: bool) -> bool {
        let now = Some((roll.version(), has_met_member));
        std::mem::replace(&mut self.tended, now) != now && roll.is_owned()
    }

    pub fn handle_acted(&mut self, roll: &Roll) {
        self.acted = roll.version();
    }

    /// Whether a store that has this much of our roll has all that we were asked to do.
    pub fn is_within(&self, acts: usize) -> bool {
        self.acted <= acts
    }
}

fn read(us: &Identity, roll: &Roll) -> (PlayerId, Result<Role, Exclusion>) {
    match roll.standing(us.certificate(), us.certificate()) {
        Ok(Standing { player, role }) => (player, Ok(role)),
        Err(exclusion) => (roll.player_of(us.device().id()), Err(exclusion)),
    }
}
