//! Waiting, complete, synced and saved mean what they say.

use cairn_sync::Waiting;

use crate::support::{Access, RED, Room, in_region};

#[test]
fn joiners_wait_until_someone_has_the_world() {
    let mut room = Room::of_editors(3);
    room.build(0, 0..40);
    room.connect(1, 2);
    room.set(1, in_region(-1), RED);
    room.run(10_000);
    assert_eq!(room.get(2, in_region(-1)), RED);
    for status in [1, 2].map(|tab| room.status(tab)) {
        assert_eq!(status.waiting, Some(Waiting::World));
        assert!(!status.is_complete && !status.is_synced);
    }

    room.connect(0, 1);
    room.run_until(|room| {
        let statuses = [1, 2].map(|tab| room.status(tab));
        assert!(statuses.iter().all(|status| !status.is_complete || status.voxels > 40 * 1024));
        statuses.iter().all(|status| status.is_complete && status.waiting.is_none())
    });
    room.settle(&[0, 1, 2]);
    room.close(2);
    assert!(room.load(2).is_complete());
}

#[test]
fn an_edit_is_neither_synced_nor_saved_until_it_is() {
    let mut room = Room::of_editors(2);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.network.island.insert(0);
    room.stores[0].failure_percent = 100;
    room.set(0, in_region(0), RED);
    room.run(5000);
    assert!(!room.status(0).is_synced && !room.status(0).is_saved);

    room.network.island.clear();
    room.stores[0].failure_percent = 0;
    room.run_until(|room| room.status(0).is_saved);
    assert_eq!(room.load(0).world().get(in_region(0)), RED);
    room.run_until(|room| room.status(0).is_synced);
    assert_eq!(room.get(1, in_region(0)), RED);
}

#[test]
fn a_viewer_passes_on_operations_and_otherwise_one_waits_for_an_editor() {
    let mut room = Room::of_editors(3);
    let viewer = room.add(Access::View);
    room.build(0, 0..40);
    room.connect(0, viewer);
    room.run_until(|room| room.status(viewer).is_complete);
    room.disconnect(0, viewer);

    // It has the pages, which it cannot sign, and not yet the operations.
    room.connect(viewer, 1);
    room.run(5000);
    assert_eq!(room.status(1).waiting, Some(Waiting::Editor));
    assert!(!room.status(1).is_complete);

    room.connect(0, viewer);
    room.settle(&[0, viewer, 1]);
    assert_eq!(room.status(1).waiting, None);
}
