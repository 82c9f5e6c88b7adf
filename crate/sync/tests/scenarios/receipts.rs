//! An edit that was never saved comes back from its receipt.

use crate::support::{RED, Room, in_region};

#[test]
fn even_when_others_edits_would_be_held_back() {
    let mut room = Room::of_editors(1);
    room.stores[0].failure_percent = 100;
    (0..3).for_each(|region| room.set(0, in_region(region), RED));
    room.close(0);

    room.stores[0].failure_percent = 0;
    (room.tabs[0].is_clock_unset, room.budgets.world_bytes) = (true, 0);
    room.open(0);
    room.run_until(|room| room.tabs[0].receipts.is_empty());
    let now = room.now(0);
    assert_eq!(room.load(0).status(now).voxels, 3);
}
