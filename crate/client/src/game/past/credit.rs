//! Puts names to the actions of the history.

use cairn_sync::Deed;
use cairn_world::{World, WorldPos};
use litemap::LiteMap;

use super::PREVIEW_STAMP;
use crate::game::Game;
use crate::history::{Credit, Finding, Survey};

impl Game {
    pub(super) fn survey(&self) -> Survey {
        let (mut steps, mut builders) = (0, LiteMap::new_vec());
        for deed in self.peer.deeds() {
            steps += 1;
            let (last, count) = builders.entry(deed.player).or_insert((deed, 0));
            (*last, *count) = (deed, *count + 1);
        }
        builders.remove(&None);
        let mut builders: Vec<_> = builders.values().copied().collect();
        tiny_sort::stable::sort_by_key(&mut builders, |(last, _)| std::cmp::Reverse(last.stamp));
        let builders = builders.into_iter().map(|(last, count)| (self.credit(last), count));
        Survey { steps, builders: builders.collect(), is_whole: self.peer.check_history().is_ok() }
    }

    pub(super) fn blame(&self, world: &World, at: WorldPos) -> Finding {
        let blame = self.peer.blame(world, at);
        let restored = blame.restored.filter(|deed| deed.stamp != PREVIEW_STAMP);
        let [built, restored] = [blame.built, restored].map(|deed| Some(self.credit(deed?)));
        Finding::Blame { built, restored }
    }

    pub(super) fn credit(&self, deed: Deed) -> Credit {
        let named = |player| (player, self.person(player).name);
        Credit { stamp: deed.stamp, player: deed.player.map(named), unix_ms: deed.unix_ms }
    }
}
