//! The room's past: who did what, where and when.

use std::collections::BTreeMap;

use cairn_sync::{Now, PlayerId};
use cairn_world::{Voxel, World, WorldPos};
use serde::{Deserialize, Serialize};

use super::{Player, Point, corners};
use crate::timeline::PREVIEW_STAMP;
use crate::{Participant, history};

/// Spells of work in a list of recent changes.
const RECENT_MAX: usize = 40;

/// Who made an action, and when.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Deed {
    /// Their id. It is `None`, as is their name, until the history has arrived.
    pub player: Option<String>,
    /// What they are called.
    pub name: Option<String>,
    /// Unix milliseconds by their clock. `None` too for folded history of the first release.
    pub time: Option<u64>,
}

impl Deed {
    pub(crate) fn of(deed: history::Deed, me: &Participant) -> Self {
        let player = deed.player.map(|id| Player::of(id, me));
        let (player, name) = player.map(|it| (it.id, it.name)).unzip();
        Self { player, name, time: deed.unix_ms }
    }
}

/// Who is behind a place. Nobody has written where all three are `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blame {
    /// Who wrote what is there, air included. `None` for the ground.
    pub built: Option<Deed>,
    /// Who brought it back by an undo or a revert.
    pub restored: Option<Deed>,
    /// For an empty place: what last stood there.
    pub removed: Option<Removal>,
}

#[doc(hidden)]
impl Blame {
    /// In the present world, or in one that is shown in its place.
    pub fn at(at: WorldPos, world: &World, me: &Participant) -> Self {
        let history::Blame { built, restored } = history::blame(&me.peer, world, at);
        let restored = restored.filter(|deed| deed.stamp != PREVIEW_STAMP);
        let [built, restored] = [built, restored].map(|deed| Some(Deed::of(deed?, me)));
        Self { built, restored, removed: Removal::latest(&[at], world, me) }
    }
}

/// Who took away the last voxel that stood in a place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Removal {
    /// As [`Deed::player`].
    pub player: Option<String>,
    /// As [`Deed::name`].
    pub name: Option<String>,
    /// As [`Deed::time`].
    pub time: Option<u64>,
    /// What it was.
    pub voxel: Voxel,
    /// Who had placed it. `None` for the ground.
    pub built: Option<Deed>,
}

#[doc(hidden)]
impl Removal {
    /// The last that was made in any of these places.
    pub fn latest(places: &[WorldPos], world: &World, me: &Participant) -> Option<Self> {
        let mut latest = None::<history::Removal>;
        for &at in places {
            let is_later = |stamp| latest.is_none_or(|known| stamp > known.removed.stamp);
            if world.cell(at).is_some_and(|it| it.stamp != PREVIEW_STAMP && is_later(it.stamp)) {
                let removal = me.watch().removal_at(&me.peer, world, at);
                latest = removal.filter(|it| is_later(it.removed.stamp)).or(latest);
            }
        }
        let history::Removal { voxel, built, removed, .. } = latest?;
        let Deed { player, name, time } = Deed::of(removed, me);
        Some(Self { player, name, time, voxel, built: built.map(|deed| Deed::of(deed, me)) })
    }
}

/// The history at a glance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct History {
    /// How many actions it has.
    pub steps: u32,
    /// Who made them, the latest first.
    pub builders: Vec<Builder>,
    /// Whether all of it has arrived.
    pub whole: bool,
    /// Whether more may come from someone here.
    pub arriving: bool,
    /// Operations that it lacks. Once no more are arriving, reverts and restores do without them.
    pub missing: u64,
    /// Old operations that are folded away, and are no steps.
    pub folded: u64,
    /// Whether those are being brought back.
    pub fetching: bool,
}

/// A player's share of the history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Builder {
    /// Their id.
    pub player: String,
    /// What they are called.
    pub name: String,
    /// Of their last action, in Unix milliseconds by their clock.
    pub time: u64,
    /// How many they have made.
    pub actions: u32,
}

#[doc(hidden)]
impl History {
    pub fn of(me: &mut Participant, now: Now) -> Self {
        me.count_steps();
        // For each player: the step of their last action, and how many they have made.
        let (steps, mut tallies) = (me.watch().steps(), BTreeMap::<PlayerId, (u32, u32)>::new());
        for (writer, last, actions) in steps.writers() {
            if let Some(tally) =
                me.peer.log().player_of(writer).map(|it| tallies.entry(it).or_default())
            {
                *tally = (tally.0.max(last), tally.1 + actions);
            }
        }
        let mut tallies: Vec<_> = tallies.into_iter().collect();
        tiny_sort::stable::sort_by_key(&mut tallies, |&(_, (last, _))| std::cmp::Reverse(last));
        let builder = |(id, (last, actions))| {
            let Player { id, name, .. } = Player::of(id, me);
            let time = steps.stamp(last).and_then(|it| history::Deed::of(it, &me.peer).unix_ms);
            Builder { player: id, name, time: time.unwrap_or(0), actions }
        };
        let cairn_sync::History { is_arriving, missing, folded, is_unfolding, .. } =
            me.peer.history(now);
        Self {
            steps: steps.count(),
            builders: tallies.into_iter().map(builder).collect(),
            whole: !is_arriving && missing == 0,
            arriving: is_arriving,
            missing,
            folded,
            fetching: is_unfolding,
        }
    }
}

/// What one player did in one place, without a long pause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Activity {
    /// Who.
    pub player: Player,
    /// The lowest corner of a box around all of it.
    pub from: Point,
    /// Its highest corner.
    pub to: Point,
    /// How many actions.
    pub actions: u32,
    /// Whether any placed a voxel.
    pub builds: bool,
    /// Whether any cleared one.
    pub clears: bool,
    /// When it began, in Unix milliseconds by their clock.
    pub since: u64,
    /// When it ended.
    pub time: u64,
}

#[doc(hidden)]
impl Activity {
    pub fn recent(only: Option<PlayerId>, me: &Participant, now: Now) -> Vec<Self> {
        let view = |it: history::Activity| {
            let history::Activity { actions, builds, clears, .. } = it;
            let ([from, to], player) = (corners(it.bounds), Player::of(it.player, me));
            let (since, time) = (it.since_unix_ms, it.unix_ms);
            Self { player, from, to, actions, builds, clears, since, time }
        };
        me.watch().recent(&me.peer, only, RECENT_MAX, now).into_iter().map(view).collect()
    }
}

/// What one player has covered of our work without having seen it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Covered {
    /// Who.
    pub by: Player,
    /// How many voxels.
    pub voxels: u64,
    /// The lowest corner of a box around the thickest part of it.
    pub from: Point,
    /// Its highest corner.
    pub to: Point,
    /// When they last did so, in Unix milliseconds by their clock.
    pub time: u64,
}

#[doc(hidden)]
impl Covered {
    pub fn all(me: &Participant) -> Vec<Self> {
        let view = |&history::CoveredWork { by, voxels, near, unix_ms }| {
            let [from, to] = corners(near);
            Self { by: Player::of(by, me), voxels, from, to, time: unix_ms }
        };
        me.watch().covered().iter().map(view).collect()
    }
}
