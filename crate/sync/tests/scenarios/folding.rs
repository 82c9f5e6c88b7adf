//! Past its budget, old history folds into a checkpoint. Only a peer that is told to lets it go.

use cairn_sync::{Budgets, Keeping, Peer, PeerId, Player, Section};

use crate::support::{DAY_MS, RED, Room, edits, history_replays, in_region};

const BUDGET_BYTES: usize = 10_000;

/// Some 30 KB of operations, on ten voxels.
fn paint(room: &mut Room, tab: usize) {
    for edit in 0..300 {
        let colour = room.random.colour();
        room.set(tab, in_region(edit % 10), colour);
    }
}

fn history_bytes(room: &Room, store: usize) -> usize {
    room.stores[store].section(Section::History).map(|(_, bytes)| bytes.len()).sum()
}

#[test]
fn under_a_budget_the_oldest_are_let_go_and_the_last_seven_days_stay() {
    let mut room = Room::of_editors(1);
    let history = Keeping::Latest(BUDGET_BYTES);
    room.peer(0).set_budgets(Budgets { history, ..Budgets::default() });
    paint(&mut room, 0);
    room.age(6 * DAY_MS);
    paint(&mut room, 0);
    room.run(20_000);
    assert_eq!(edits(&room.load(0)).count(), 600);

    room.age(2 * DAY_MS);
    room.run(20_000);
    let reloaded = room.load(0);
    assert!(reloaded.log().operations().map(|it| it.id().seq).eq(301..=600));
    assert!(history_replays(&reloaded));

    room.age(7 * DAY_MS);
    room.run(20_000);
    assert!((BUDGET_BYTES / 2..BUDGET_BYTES).contains(&history_bytes(&room, 0)));
    assert!(history_replays(&room.load(0)));
    assert_eq!(room.status(0).notices, []);
}

#[test]
fn a_late_joiner_gets_the_checkpoint_and_then_asks_no_more() {
    let mut room = Room::of_editors(3);
    paint(&mut room, 0);
    room.fold_to(0, Keeping::Latest(BUDGET_BYTES));
    room.connect(0, 1);
    room.connect(1, 2);
    room.settle(&[0, 1, 2]);
    let reloaded = room.load(2);
    assert!(edits(&reloaded).eq(edits(room.peer(0))));
    assert!(reloaded.history_checkpoint().extent().is_some() && history_replays(&reloaded));

    room.open(2);
    room.run(3000);
    room.assert_is_quiet();
}

#[test]
fn a_joiner_prefers_operations_to_a_checkpoint() {
    let mut room = Room::of_editors(3);
    paint(&mut room, 0);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.fold_to(0, Keeping::Latest(BUDGET_BYTES));
    room.connect(0, 2);
    room.connect(1, 2);
    room.settle(&[0, 1, 2]);
    assert_eq!([1, 2].map(|tab| edits(room.peer(tab)).count()), [300; 2]);
    assert_eq!(room.peer(2).history_checkpoint().extent(), None);
}

#[test]
fn history_that_nobody_has_costs_no_traffic() {
    let mut room = Room::of_editors(3);
    paint(&mut room, 0);
    room.connect(0, 1);
    room.run_until(|room| room.status(1).is_complete);
    room.close(0);
    room.connect(1, 2);
    room.run(10_000);
    assert_eq!(room.status(2).history_missing, 300);
    room.assert_is_quiet();

    room.open(0);
    assert!(room.settle(&[0, 1, 2]) < 20_000);
}

#[test]
fn history_arrives_in_a_room_that_never_rests() {
    let mut room = Room::of_editors(3);
    paint(&mut room, 0);
    room.connect(0, 1);
    room.connect(1, 2);
    room.run_until(|room| {
        room.set(0, in_region(0), RED);
        room.status(2).is_complete && room.status(2).history_missing == 0
    });
}

#[test]
fn a_history_loaded_late_may_have_been_folded_by_another_tab_meanwhile() {
    let mut room = Room::of_editors(1);
    room.build(0, 0..3);
    room.settle(&[0]);
    let (mut late, now) =
        (Peer::new(PeerId(9), &room.link, &Player::new([0; 32]), [9; 32]), room.now(0));
    room.stores[0].section(Section::State).for_each(|(key, bytes)| late.load(key, bytes).unwrap());
    late.set_history_due(true);
    assert_eq!(late.status(now).digest, room.status(0).digest);
    assert!(late.history(now).is_arriving);

    room.build(0, 3..6);
    room.fold_to(0, Keeping::Latest(0));
    room.stores[0]
        .section(Section::History)
        .for_each(|(key, bytes)| late.load(key, bytes).unwrap());
    late.set_history_due(false);
    assert_eq!(late.status(now).digest, room.status(0).digest);
    assert!(!late.history(now).is_arriving && late.missing() == 0 && history_replays(&late));
}

#[test]
fn a_browser_folds_only_its_memory_and_still_serves_exports_and_unfolds_all() {
    let mut room = Room::of_editors(2);
    paint(&mut room, 0);
    room.fold_to(0, Keeping::Cached(BUDGET_BYTES));
    room.open(0);
    assert!(edits(room.peer(0)).count() < 100 && history_replays(room.peer(0)));
    assert_eq!(room.peer(0).log().count(), 300);
    assert_eq!(room.exported_operations(0), (300, None));

    room.connect(0, 1);
    room.settle(&[0, 1]);
    assert_eq!((edits(room.peer(1)).count(), room.peer(1).folded()), (300, 0));

    room.close(1);
    room.peer(0).unfold();
    room.run_until(|room| room.peer(0).folded() == 0);
    assert!(edits(room.peer(0)).count() == 300 && history_replays(room.peer(0)));
    room.run(15_000);
    assert!(history_replays(&room.load(0)));
}

#[test]
fn what_came_folded_is_fetched_again_from_whoever_has_it() {
    let mut room = Room::of_editors(3);
    paint(&mut room, 0);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.close(0);
    room.fold_to(1, Keeping::Latest(0));
    room.connect(1, 2);
    room.settle(&[1, 2]);
    room.peer(2).unfold();
    room.run(5000);
    assert_eq!(room.peer(2).folded(), 300);

    room.open(0);
    room.connect(0, 2);
    room.run_until(|room| room.peer(2).folded() == 0);
    assert!(edits(room.peer(2)).count() == 300 && history_replays(room.peer(2)));
    room.settle(&[2]);
    assert_eq!(room.load(2).log().count(), 300);
}
