//! What must hold, during the faults and after them.

use std::collections::BTreeSet;

use cairn_sync::PeerId;

use crate::simulation::{PRESENT_TABS, Simulation};
use crate::support::{Access, STEP_MS, history_replays};

/// Longer than any pause between retries, so that a loop of them shows as traffic.
const WINDOW_MS: u64 = 6000;
const HEALING_MS_MAX: u64 = 180_000;

fn ensure(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}

impl Simulation {
    /// A peer holds what its vector and its completeness say. A damaged record makes that untrue
    /// until the digests have shown it.
    pub fn check_claims(&mut self, tab: usize) {
        let peer = self.room.peer(tab);
        if self.damaged.is_empty() {
            self.model.assert_vector_is_true(peer);
            let claimed = if peer.is_complete() { self.founding_actions } else { 0 };
            for action in &self.model.actions[..claimed] {
                action.assert_is_in(peer.world(), "a peer is complete too soon");
            }
        }
    }

    pub fn check_healed(&mut self) {
        let deadline_ms = self.room.ms + HEALING_MS_MAX;
        while let Err(complaint) = self.rests_for_a_window() {
            assert!(self.room.ms < deadline_ms, "three minutes after healing, {complaint}");
        }
        let kind = if self.model.is_certain() { "Exact" } else { "Bounded" };
        self.note(kind.into(), 0);
        if self.room.peer(0).history_checkpoint().extent().is_some() {
            self.note("Folded".into(), 0);
        }
        for tab in 0..self.room.tabs.len() {
            let status = self.room.status(tab);
            let who = format!("tab {tab}");
            self.model.assert_matches(self.room.peer(tab).world(), status.voxels, &who);
            self.model.assert_allows_name(status.name.as_ref());
            self.model.assert_allows_chat(self.room.peer(tab));
            self.check_store(tab);
        }
        self.check_departures();
    }

    fn rests_for_a_window(&mut self) -> Result<(), String> {
        self.room.network.traffic.clear();
        (0..WINDOW_MS / STEP_MS).for_each(|_| self.step());
        (0..self.room.tabs.len()).try_for_each(|tab| self.has_converged(tab))?;
        self.room.network.traffic.iter().try_for_each(|(&(from, to), traffic)| {
            let is_quiet = traffic.is_quiet(WINDOW_MS);
            ensure(is_quiet || self.may_be_ahead(from) || self.may_be_ahead(to), || {
                format!("tab {from} still sends tab {to} {traffic:?}")
            })
        })
    }

    /// A viewer cannot prove what it got in a page, and may be the last to hold a lost edit.
    fn may_be_ahead(&self, tab: usize) -> bool {
        self.room.tabs[tab].access == Access::View && !self.model.is_certain()
    }

    fn has_converged(&mut self, tab: usize) -> Result<(), String> {
        let (first, status) = (self.room.status(0), self.room.status(tab));
        let has_world = match self.may_be_ahead(tab) {
            true => {
                let world = |tab: usize| self.room.tabs[tab].peer.as_ref().unwrap().world();
                self.model.is_within(world(0), world(tab))
            }
            false => status.digest == first.digest,
        };
        let may_differ = self.may_be_ahead(tab)
            || self.room.neighbours(tab).into_iter().any(|other| self.may_be_ahead(other));
        let may_lack_history = !self.model.is_certain() || !self.damaged.is_empty();
        let present = (0..PRESENT_TABS.min(self.room.tabs.len())).filter(|&other| other != tab);
        let present: BTreeSet<PeerId> = present.map(|other| self.room.tabs[other].id).collect();
        [
            (has_world, "has another world than tab 0"),
            (status.is_complete && status.is_saved, "is not complete and saved"),
            (status.is_synced || may_differ, "is not synced"),
            (status.history_missing == 0 || may_lack_history, "lacks history"),
            (present == status.peers.iter().map(|peer| peer.id).collect(), "sees other players"),
        ]
        .into_iter()
        .try_for_each(|(holds, what)| ensure(holds, || format!("tab {tab} {what}: {status:?}")))
    }

    fn check_store(&mut self, tab: usize) {
        let (live, now) = (self.room.status(tab), self.room.now(tab));
        let mut reloaded = self.room.load(tab);
        let status = reloaded.status(now);
        self.model.assert_matches(reloaded.world(), status.voxels, &format!("tab {tab}'s store"));
        assert!(status.is_complete, "tab {tab}'s store is not complete");
        // Tabs that share a store add up to more than either, if one holds a lost edit.
        if self.model.is_certain() {
            assert_eq!(status.digest, live.digest, "tab {tab}'s store has another world");
        }
        if self.model.is_certain() && self.damaged.is_empty() {
            assert_eq!(status.history_missing, 0, "tab {tab}'s store lacks history");
            assert!(history_replays(self.room.peer(tab)), "tab {tab}'s history does not replay");
            assert!(history_replays(&reloaded), "tab {tab}'s stored history does not replay");
        }
    }

    /// A neighbour that was kept would be greeted every second, and a presence would be listed.
    fn check_departures(&mut self) {
        let stays = self.room.random.below(self.room.tabs.len());
        (0..self.room.tabs.len()).filter(|&tab| tab != stays).for_each(|tab| self.room.close(tab));
        self.room.network.traffic.clear();
        self.room.run(WINDOW_MS);
        assert!(self.room.network.traffic.is_empty(), "tab {stays} talks to departed peers");
        assert_eq!(self.room.status(stays).peers, [], "tab {stays} lists departed peers");
    }
}
