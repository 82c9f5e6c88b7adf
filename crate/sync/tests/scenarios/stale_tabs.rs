//! Tabs that share a store and know nothing of each other's work.

use cairn_sync::{Keeping, Section};
use cairn_world::Voxel;

use crate::support::{Access, BLUE, RED, Room, history_replays, in_region};

#[test]
fn each_checkpoints_and_folds_without_losing_the_others_edits() {
    let mut room = Room::of_editors(1);
    (0..4).for_each(|region| room.set(0, in_region(region), RED));
    room.run(1000);
    let stale = room.add_on(0, Access::Edit);
    room.set(0, in_region(0), Voxel::AIR);
    for (tab, region) in [(0, 1), (stale, 2)] {
        (0..600).for_each(|_| room.set(tab, in_region(region), BLUE));
        room.fold_to(tab, Keeping::Latest(1000));
    }
    for section in [Section::State, Section::History] {
        assert!(room.stores[0].section(section).count() < 40, "{section:?} was not compacted");
    }

    room.open(0);
    let voxels = [0, 1, 2, 3].map(|region| room.get(0, in_region(region)));
    assert_eq!(voxels, [Voxel::AIR, BLUE, BLUE, RED]);
    assert_eq!(room.status(0).history_missing, 0);
    assert!(history_replays(room.peer(0)));
}
