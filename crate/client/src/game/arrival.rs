//! Putting a player who has just come beside someone who is there.

use cairn_sync::{Now, PeerId, Presence};
use cairn_world::spawn;
use glam::DVec3;

use super::Game;
use crate::messages::{Setup, Start};

/// Other tabs answer within moments. Later, a friend who walks through us must not move us.
const LOOK_AROUND_MS: u64 = 5000;

/// It ends as soon as the player moves or builds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    /// Has no place, and goes to the first player who turns up.
    Newcomer,
    /// Has gone to a friend while the world was still coming, so may be standing on nothing.
    Provisional(PeerId),
    /// Has a place, and keeps it unless it is taken. A second tab also goes to the first.
    Returning {
        until_ms: u64,
        is_new_tab: bool,
    },
    Settled,
}

impl Arrival {
    pub fn new(setup: &Setup, now: Now) -> Self {
        let returning =
            |is_new_tab| Self::Returning { until_ms: now.ms + LOOK_AROUND_MS, is_new_tab };
        match setup.start {
            Start::Newcomer if setup.is_creator => returning(true),
            Start::Newcomer => Self::Newcomer,
            Start::Returning(_) => returning(true),
            Start::Reloaded(_) => returning(false),
        }
    }

    pub fn is_newcomer(self) -> bool {
        self == Self::Newcomer
    }
}

impl Game {
    pub(super) fn arrive(&mut self, now: Now) {
        if self.arrival == Arrival::Settled {
            return;
        }
        let is_complete = self.me.peer.is_complete();
        let is_provisional = matches!(self.arrival, Arrival::Provisional(_));
        let host = self
            .me
            .peer
            .others()
            .find(|(id, them)| self.should_go_to(*id, them))
            .map(|(id, ..)| id);
        if let Some(host) = host.filter(|_| is_complete || !is_provisional) {
            // The second time, the player may have looked around already.
            self.go_beside(host, !is_provisional);
            // Another newcomer may have picked the same place at the same moment.
            let until_ms = match self.arrival {
                Arrival::Returning { until_ms, .. } => until_ms,
                _ => now.ms + LOOK_AROUND_MS,
            };
            self.arrival = match is_complete {
                true => Arrival::Returning { until_ms, is_new_tab: false },
                false => Arrival::Provisional(host),
            };
        }
        let is_over = match self.arrival {
            Arrival::Returning { until_ms, .. } => now.ms >= until_ms,
            Arrival::Provisional(_) => is_complete,
            Arrival::Newcomer | Arrival::Settled => false,
        };
        if is_over {
            self.arrival = Arrival::Settled;
        }
    }

    pub(super) fn go_beside(&mut self, friend: PeerId, should_turn: bool) {
        let crowd: Vec<DVec3> =
            self.me.peer.others().map(|(.., other)| other.feet.into()).collect();
        let them = self
            .me
            .peer
            .others()
            .find(|&(id, ..)| id == friend)
            .map(|(.., them)| (them.feet, them.look));
        if let Some((feet, look)) = them {
            let (body, look) = spawn::beside(self.me.world(), feet.into(), look, &crowd);
            self.put(body, should_turn.then_some(look));
        }
    }

    fn should_go_to(&self, id: PeerId, them: &Presence) -> bool {
        // Both sides agree on who came first, so only one of the two moves.
        let came_first = (them.since_unix_ms, id) < (self.since_unix_ms, self.me.peer.id());
        let is_in_our_place = DVec3::from(them.feet).distance(self.body.feet) < 0.1;
        match self.arrival {
            Arrival::Newcomer => !them.is_arriving || came_first,
            Arrival::Provisional(friend) => id == friend,
            Arrival::Returning { is_new_tab, .. } => {
                came_first
                    && !them.is_arriving
                    && (is_in_our_place || is_new_tab && them.player == self.player)
            }
            Arrival::Settled => false,
        }
    }
}
