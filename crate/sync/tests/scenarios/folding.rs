//! Past its budget, old history folds into a checkpoint, which late joiners get too.

use cairn_sync::{Budgets, Peer, PeerId, Player, Section};

use crate::support::{DAY_MS, RED, Room, history_replays, in_region};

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
fn the_oldest_fold_and_the_last_seven_days_stay() {
    let mut room = Room::of_editors(1);
    room.peer(0).set_budgets(Budgets { history_bytes: BUDGET_BYTES, ..Budgets::default() });
    paint(&mut room, 0);
    room.age(6 * DAY_MS);
    paint(&mut room, 0);
    room.run(20_000);
    assert_eq!(room.load(0).history().count(), 600);

    room.age(2 * DAY_MS);
    room.run(20_000);
    let reloaded = room.load(0);
    assert!(reloaded.history().map(|past| past.stamp.time).eq(301..=600));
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
    room.fold_to(0, BUDGET_BYTES);
    room.connect(0, 1);
    room.connect(1, 2);
    room.settle(&[0, 1, 2]);
    let reloaded = room.load(2);
    assert!(reloaded.history().eq(room.peer(0).history()));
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
    room.fold_to(0, BUDGET_BYTES);
    room.connect(0, 2);
    room.connect(1, 2);
    room.settle(&[0, 1, 2]);
    assert_eq!([1, 2].map(|tab| room.peer(tab).history().count()), [300; 2]);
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
    assert!(late.check_history().is_err());

    room.build(0, 3..6);
    room.fold_to(0, 0);
    room.stores[0]
        .section(Section::History)
        .for_each(|(key, bytes)| late.load(key, bytes).unwrap());
    late.set_history_due(false);
    assert_eq!(late.status(now).digest, room.status(0).digest);
    assert!(late.check_history().is_ok() && history_replays(&late));
}
