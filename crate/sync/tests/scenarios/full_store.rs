//! A full store gives up history, even recent history, and never voxels.

use cairn_sync::{Notice, Section};
use cairn_world::{Bounds, Edit, WorldPos};

use crate::support::{BLUE, RED, Room, history_replays, in_region};

#[test]
fn recent_history_folds_with_a_notice_and_saving_goes_on() {
    let mut room = Room::of_editors(1);
    (0..400).for_each(|edit| room.set(0, in_region(edit % 10), RED));
    room.run(1000);
    room.stores[0].bytes_max = Some(room.stores[0].bytes());
    room.set(0, in_region(20), BLUE);
    room.run_until(|room| room.status(0).is_saved);
    assert_eq!(room.status(0).notices, [Notice::HistoryShortened]);

    let mut reloaded = room.load(0);
    assert_eq!(reloaded.status(room.now(0)).digest, room.status(0).digest);
    let kept = room.stores[0].section(Section::History).count();
    assert!((280..320).contains(&kept), "a quarter is given up, but {kept} records are left");
    assert!(history_replays(&reloaded));
}

#[test]
fn a_checkpoint_larger_than_what_it_folds_does_not_block_saving() {
    let mut room = Room::of_editors(1);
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
    assert_eq!(room.load(0).history().count(), 1);

    room.stores[0].bytes_max = None;
    room.run_until(|room| room.status(0).is_saved);
    let reloaded = room.load(0);
    assert_eq!([0, 1].map(|region| reloaded.world().get(in_region(region))), [RED, BLUE]);
}
