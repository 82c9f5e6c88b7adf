//! Nobody waits for a snapshot, and it undoes nobody's work.

use cairn_world::Voxel;

use crate::support::{BLUE, RED, Room, in_region};

#[test]
fn edits_on_both_sides_survive() {
    let mut room = Room::of_editors(2);
    room.build(0, 0..80);
    room.network.conditions.bytes_per_ms = 100;
    room.connect(0, 1);
    room.run_until(|room| room.status(1).progress.is_some_and(|progress| progress.done > 4));

    // Region 0 has come, and the last ones hold voxels that the joiner has yet to see.
    assert_eq!(room.peer(1).world().cell(in_region(78)), None);
    let edits = [(1, 0, RED), (1, 79, BLUE), (1, 78, Voxel::AIR), (0, 1, Voxel::AIR), (0, 77, RED)];
    for (tab, region, voxel) in edits {
        room.set(tab, in_region(region), voxel);
    }
    room.run_until(|room| room.get(1, in_region(77)) == RED && room.get(0, in_region(0)) == RED);
    assert!(!room.status(1).is_complete, "live edits overtake the pages");

    room.settle(&[0, 1]);
    for (_, region, voxel) in edits {
        assert_eq!([0, 1].map(|tab| room.get(tab, in_region(region))), [voxel; 2]);
    }
}
