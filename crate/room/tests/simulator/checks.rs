//! What must hold once the faults have ended.

use std::collections::BTreeSet;

use cairn_sync::{Keeping, PeerId};

use crate::model::Model;
use crate::support::{Access, Room, history_replays};

/// Longer than any pause between retries, so that a loop of them shows as traffic.
pub const WINDOW_MS: u64 = 6000;

fn ensure(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}

/// A viewer cannot prove what it got in a page, and may be the last to hold a lost edit.
fn may_be_ahead(room: &Room, model: &Model, tab: usize) -> bool {
    room.tabs[tab].access == Access::View && !model.is_exact()
}

/// A bot whose memory is full of history asks for no more.
fn may_lack_history(room: &mut Room, model: &Model, tab: usize) -> bool {
    !model.is_exact() || (room.tabs[tab].is_storeless && room.peer(tab).folded() > 0)
}

/// A keeper with a budget lets old operations go as they come, and rightly does not confirm those.
fn may_be_unconfirmed(room: &Room) -> bool {
    let mut keepers = room.tabs.iter().filter(|tab| !tab.is_storeless);
    keepers.any(|tab| {
        matches!(tab.keeping, Some(Keeping::Latest(_)))
            && tab.running.as_ref().is_some_and(|me| me.peer.folded() > 0)
    })
}

/// Whether all agree, and only heartbeats have passed in the last window.
pub fn is_at_rest(room: &mut Room, model: &Model) -> Result<(), String> {
    (0..room.tabs.len()).try_for_each(|tab| has_converged(room, model, tab))?;
    room.network.traffic.iter().try_for_each(|(&(from, to), traffic)| {
        let is_excused = [from, to].iter().any(|&tab| may_be_ahead(room, model, tab));
        ensure(traffic.is_quiet(WINDOW_MS) || is_excused, || {
            format!("tab {from} still sends tab {to} {traffic:?}")
        })
    })
}

fn has_converged(room: &mut Room, model: &Model, tab: usize) -> Result<(), String> {
    let (first, status) = (room.status(0), room.status(tab));
    let has_world = match may_be_ahead(room, model, tab) {
        true => {
            let world = |tab: usize| room.tabs[tab].running.as_ref().unwrap().world();
            model.is_within(world(0), world(tab))
        }
        false => status.digest == first.digest,
    };
    let mut around = room.neighbours(tab).into_iter().chain([tab]);
    let may_differ = around.any(|other| may_be_ahead(room, model, other));
    let others = (0..room.tabs.len()).filter(|&other| other != tab);
    let present: BTreeSet<PeerId> = others.map(|other| room.tabs[other].id).collect();
    [
        (has_world, "has another world than tab 0"),
        (status.is_complete && status.is_saved, "is not complete and saved"),
        (status.is_synced || may_differ, "is not synced"),
        (status.history_missing == 0 || may_lack_history(room, model, tab), "lacks history"),
        (
            room.peer(tab).undelivered() == 0 || may_be_unconfirmed(room),
            "has not been told of its delivery",
        ),
        (present == status.peers.iter().map(|peer| peer.id).collect(), "sees other players"),
    ]
    .into_iter()
    .try_for_each(|(holds, what)| {
        ensure(holds, || {
            let mut brief = status.clone();
            brief.peers.clear();
            format!("tab {tab} {what}: {brief:?}")
        })
    })
}

pub fn assert_matches_model(room: &mut Room, model: &Model, tab: usize) {
    let (status, now) = (room.status(tab), room.now(tab));
    let is_whole = !may_lack_history(room, model, tab);
    let is_keeper = room.tabs[tab].keeping == Some(Keeping::Stored);
    let me = room.me(tab);
    model.assert_matches(me.world(), status.voxels, &format!("tab {tab}"));
    model.assert_later_work_wins(me.world());
    model.assert_has_entries(&me.peer);
    if is_whole && !is_keeper {
        model.assert_allows_chat(me.chat(usize::MAX, now).into_iter().map(|it| it.text).collect());
        assert!(history_replays(&me.peer), "tab {tab}'s history does not replay");
    }
    if is_whole
        && !is_keeper
        && me.peer.can_edit()
        && me.peer.history_checkpoint().extent().is_none()
    {
        let told: BTreeSet<_> = me.watch().covered().iter().map(|it| it.by).collect();
        let [plain, possible] = model.coverers(me.peer.player(), me.world());
        assert!(plain.is_subset(&told), "tab {tab} has not been told of covered work");
        assert!(told.is_subset(&possible), "tab {tab} has been told of work that was not covered");
    }
    if !room.tabs[tab].is_storeless {
        assert_store_matches(room, model, tab);
    }
}

/// It is loaded as a browser would, so that a keeper's history is replayed too.
fn assert_store_matches(room: &mut Room, model: &Model, tab: usize) {
    let (live, now) = (room.status(tab), room.now(tab));
    let keeping = room.tabs[tab].keeping.take();
    let mut reloaded = room.load(tab);
    room.tabs[tab].keeping = keeping;
    let status = reloaded.status(now);
    model.assert_matches(reloaded.world(), status.voxels, &format!("tab {tab}'s store"));
    assert!(status.is_complete, "tab {tab}'s store is not complete");
    // Tabs that share a store add up to more than either, if one holds a lost edit.
    if model.is_exact() {
        assert_eq!(status.digest, live.digest, "tab {tab}'s store has another world");
        assert_eq!(status.history_missing, 0, "tab {tab}'s store lacks history");
        assert!(history_replays(&reloaded.peer), "tab {tab}'s stored history does not replay");
        let chat = reloaded.chat(usize::MAX, now);
        model.assert_allows_chat(chat.into_iter().map(|line| line.text).collect());
    }
}

/// A neighbour that was kept would be greeted every second, and a presence would be listed.
pub fn assert_departures_leave_nothing(room: &mut Room) {
    let stays = room.random.below(room.tabs.len());
    (0..room.tabs.len()).filter(|&tab| tab != stays).for_each(|tab| room.close(tab));
    room.network.traffic.clear();
    room.run(WINDOW_MS);
    assert!(room.network.traffic.is_empty(), "tab {stays} talks to departed peers");
    assert_eq!(room.status(stays).peers, [], "tab {stays} lists departed peers");
}
