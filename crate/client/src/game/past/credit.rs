//! Puts names to the actions of the history.

use cairn_room::history::{self, Deed, Removal};
use cairn_sync::{Now, PlayerId};
use cairn_world::{World, WorldPos, ray};
use litemap::LiteMap;

use super::PREVIEW_STAMP;
use crate::game::Game;
use crate::game::aim::FAR_REACH;
use crate::history::{Blame, Credit, Finding, Hole, Survey};

/// Recent changes in one list.
const RECENT_MAX: usize = 40;

impl Game {
    pub(super) fn survey(&self, now: Now) -> Survey {
        let (mut steps, mut builders) = (0, LiteMap::new_vec());
        for deed in history::deeds(&self.me.peer) {
            steps += 1;
            let (last, count) = builders.entry(deed.player).or_insert((deed, 0));
            (*last, *count) = (deed, *count + 1);
        }
        builders.remove(&None);
        let mut builders: Vec<_> = builders.values().copied().collect();
        tiny_sort::stable::sort_by_key(&mut builders, |(last, _)| std::cmp::Reverse(last.stamp));
        let builders = builders.into_iter().map(|(last, count)| (self.credit(last), count));
        Survey { steps, builders: builders.collect(), extent: self.me.peer.history(now) }
    }

    pub(super) fn recent(&self, only: Option<PlayerId>, now: Now) -> Finding {
        let activities = self.me.watch().recent(&self.me.peer, only, RECENT_MAX, now).into_iter();
        Finding::Recent(activities.map(|it| (self.person(it.player), it)).collect())
    }

    pub(super) fn blame(&self, at: WorldPos) -> Finding {
        let world = self.me.world();
        let removal = self.me.watch().removal_at(&self.me.peer, world, at);
        Finding::Blame(Some(self.blame_in(world, at)), removal.map(|it| self.hole(it)))
    }

    /// The voxel that is pointed at, and the latest removal in front of it: one who points at a hole
    /// means the hole, and not what shows through it.
    pub(super) fn blame_target(&self) -> Finding {
        let (world, mut latest) = (self.shown_world(), None::<Removal>);
        ray::cast_to(self.body.eye(), self.sight().direction(), FAR_REACH, |at| {
            let is_later = |stamp| latest.is_none_or(|known| stamp > known.removed.stamp);
            if world
                .cell(at)
                .is_some_and(|cell| cell.stamp != PREVIEW_STAMP && is_later(cell.stamp))
            {
                let removal = self.me.watch().removal_at(&self.me.peer, world, at);
                latest = removal.filter(|it| is_later(it.removed.stamp)).or(latest);
            }
            world.get(at).is_solid()
        });
        let target = self.far_target().map(|at| self.blame_in(world, at));
        Finding::Blame(target, latest.map(|removal| self.hole(removal)))
    }

    pub(super) fn credit(&self, deed: Deed) -> Credit {
        let named = |player| (player, self.person(player).name);
        Credit { stamp: deed.stamp, player: deed.player.map(named), unix_ms: deed.unix_ms }
    }

    fn blame_in(&self, world: &World, at: WorldPos) -> Blame {
        let blame = history::blame(&self.me.peer, world, at);
        let restored = blame.restored.filter(|deed| deed.stamp != PREVIEW_STAMP);
        let [built, restored] = [blame.built, restored].map(|deed| Some(self.credit(deed?)));
        Blame { built, restored }
    }

    fn hole(&self, Removal { voxel, built, removed, .. }: Removal) -> Box<Hole> {
        Box::new(Hole {
            voxel,
            built: built.map(|it| self.credit(it)),
            removed: self.credit(removed),
        })
    }
}
