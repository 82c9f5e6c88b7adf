//! A full store lets go of nothing but history that a keeper has confirmed.

use cairn_sync::{Notice, Section};
use cairn_world::{Bounds, Edit, WorldPos};

use crate::support::{Access, BLUE, RED, Room, edits, history_replays, in_region};

/// Tab 0 has saved 400 edits, and has no space for the one that it has just made.
fn overfill(room: &mut Room) {
    (0..400).for_each(|edit| room.set(0, in_region(edit % 10), RED));
    room.run(5000);
    room.stores[0].bytes_max = Some(room.stores[0].bytes());
    room.set(0, in_region(20), BLUE);
}

#[test]
fn with_no_keeper_it_stops_saving_keeps_all_and_can_be_backed_up() {
    let mut room = Room::of_editors(2);
    // Neither is bound to keep what it has, or can vouch for that.
    let viewer = room.add_keeper(Access::View);
    [1, viewer].into_iter().for_each(|other| room.connect(0, other));
    overfill(&mut room);
    let before = room.stores[0].records.clone();
    room.run(60_000);
    assert!(!room.status(0).is_saved && room.stores[0].records == before);
    assert_eq!((room.peer(0).folded(), room.exported_operations(0)), (0, (401, None)));
}

#[test]
fn what_a_keeper_has_confirmed_is_let_go_and_can_be_fetched_again() {
    let mut room = Room::of_editors(2);
    let keeper = room.add_keeper(Access::Edit);
    room.connect(0, 1);
    room.connect(1, keeper);
    overfill(&mut room);
    room.run_until(|room| room.status(0).is_saved);
    assert_eq!(room.status(0).notices, [Notice::HistoryLeftToKeeper]);

    let mut reloaded = room.load(0);
    assert_eq!(reloaded.status(room.now(0)).digest, room.status(0).digest);
    let kept = room.stores[0].section(Section::History).count();
    assert!((280..320).contains(&kept), "a quarter is given up, but {kept} records are left");
    assert!(history_replays(&reloaded));

    room.stores[0].bytes_max = None;
    room.connect(0, keeper);
    room.close(1);
    room.peer(0).unfold();
    room.run_until(|room| edits(room.peer(0)).count() == 401 && room.peer(0).folded() == 0);
}

#[test]
fn a_checkpoint_larger_than_what_it_folds_does_not_block_saving() {
    let mut room = Room::of_editors(1);
    let keeper = room.add_keeper(Access::Edit);
    room.connect(0, keeper);
    let slab = Bounds::new(in_region(0), WorldPos::new(999, 0, 999));
    room.edit(0, Edit::fill(slab, RED).unwrap());
    room.run(1000);
    room.stores[0].bytes_max = Some(room.stores[0].bytes());
    room.set(0, in_region(-1), BLUE);
    room.run(5000);
    assert!(!room.status(0).is_saved);

    room.stores[0].bytes_max = Some(room.stores[0].bytes() + 300);
    room.run_until(|room| room.status(0).is_saved);
    assert_eq!(room.load(0).world().get(in_region(-1)), BLUE);
}

#[test]
fn a_store_that_takes_nothing_keeps_what_it_has() {
    let mut room = Room::of_editors(1);
    room.set(0, in_region(0), RED);
    room.run(1000);
    room.stores[0].bytes_max = Some(0);
    room.set(0, in_region(1), BLUE);
    room.run(30_000);
    assert!(!room.status(0).is_saved);
    assert_eq!(edits(&room.load(0)).count(), 1);

    room.stores[0].bytes_max = None;
    room.run_until(|room| room.status(0).is_saved);
    let reloaded = room.load(0);
    assert_eq!([0, 1].map(|region| reloaded.world().get(in_region(region))), [RED, BLUE]);
}

#[test]
fn a_wiped_store_that_a_snapshot_did_not_fit_is_written_again_once_there_is_room() {
    let mut room = Room::of_editors(2);
    room.build(0, 0..40);
    room.set(1, in_region(50), RED);
    room.run_until(|room| room.status(1).is_saved);
    room.stores[1].wipe();
    room.stores[1].bytes_max = Some(0);
    room.connect(0, 1);
    room.run_until(|room| room.status(1).notices.contains(&Notice::StoreTooSmall));
    room.run_until(|room| room.status(1).is_complete);
    room.disconnect(0, 1);
    room.set(1, in_region(51), RED);

    room.stores[1].bytes_max = None;
    room.run_until(|room| room.status(1).is_saved);
    let digest = room.status(1).digest;
    room.open(1);
    assert!(room.status(1).is_complete && room.status(1).digest == digest);
}
