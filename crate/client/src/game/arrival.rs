//! Putting a player who has just come at the spawn point, or else beside someone who is there.

use cairn_room::Participant;
use cairn_sync::{Now, PeerId, Presence};
use cairn_world::{Bounds, WorldPos};
use glam::DVec3;

use super::walker::Walker;
use crate::messages::{Setup, Start};

/// Other tabs answer within moments. Later, a friend who walks through us must not move us.
const LOOK_AROUND_MS: u64 = 5000;

/// How far around a place the world must have come, for a player to be put there for good.
const SURROUNDINGS: u16 = 16;

/// It ends as soon as the player moves or builds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    /// Has no place, and goes to the first player who turns up.
    Newcomer,
    /// Has gone to a friend while the world was still coming, so may be standing on nothing.
    Provisional(PeerId),
    /// The same, at the spawn point.
    Spawned,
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

    /// `since_unix_ms` is when we came.
    pub fn work(&mut self, walker: &mut Walker, me: &Participant, since_unix_ms: u64, now: Now) {
        if walker.is_settled() || *self == Self::Settled {
            *self = Self::Settled;
            return;
        }
        let peer = &me.peer;
        let has_come = |feet: DVec3| {
            peer.arrival(now).has(Bounds::point(WorldPos::containing(feet)).grow(SURROUNDINGS))
        };
        if !matches!(self, Self::Returning { .. })
            && let Some(spawn) = me.spawn()
        {
            if *self != Self::Spawned || has_come(spawn.feet.into()) {
                let look = (*self != Self::Spawned).then_some(spawn.look);
                walker.appear_at(spawn.feet.into(), look, me.world());
                walker.get_ready_to_build(me.world());
            }
            let done = Self::Returning { until_ms: now.ms + LOOK_AROUND_MS, is_new_tab: false };
            *self = if has_come(spawn.feet.into()) { done } else { Self::Spawned };
            return;
        }
        let is_provisional = matches!(self, Self::Provisional(_));
        let is_host = |&(id, them): &(PeerId, &Presence)| {
            // Both sides agree on who came first, so only one of the two moves.
            let came_first = (them.since_unix_ms, id) < (since_unix_ms, peer.id());
            let is_in_our_place = DVec3::from(them.feet).distance(walker.place().feet) < 0.1;
            match *self {
                Self::Newcomer => !them.is_arriving || came_first,
                Self::Provisional(friend) => id == friend,
                Self::Returning { is_new_tab, .. } => {
                    let is_our_other_tab = is_new_tab && them.player == peer.player();
                    came_first && !them.is_arriving && (is_in_our_place || is_our_other_tab)
                }
                Self::Spawned | Self::Settled => false,
            }
        };
        let host = peer.others().find(is_host);
        let is_there = has_come(host.map_or(walker.place().feet, |(_, it)| it.feet.into()));
        if let Some((host, _)) = host.filter(|_| is_there || !is_provisional) {
            // The second time, the player may have looked around already.
            walker.go_beside(host, !is_provisional, peer);
            // Another newcomer may have picked the same place at the same moment.
            let until_ms = match *self {
                Self::Returning { until_ms, .. } => until_ms,
                _ => now.ms + LOOK_AROUND_MS,
            };
            *self = match is_there {
                true => Self::Returning { until_ms, is_new_tab: false },
                false => Self::Provisional(host),
            };
        }
        match *self {
            Self::Returning { until_ms, .. } if now.ms >= until_ms => *self = Self::Settled,
            Self::Provisional(_) if is_there => *self = Self::Settled,
            _ => {}
        }
    }
}
