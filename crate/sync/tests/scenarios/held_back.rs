//! What a peer has no room for comes later, and is never dropped for good.

use cairn_sync::limits::NEIGHBOURS_MAX;
use cairn_sync::{Budgets, Notice, PeerId, Via};

use crate::support::{BLUE, RED, Room, in_region};

#[test]
fn past_the_memory_budget() {
    let mut room = Room::of_editors(2);
    room.peer(1).set_budgets(Budgets { world_bytes: 10_000, ..Budgets::default() });
    room.connect(0, 1);
    room.settle(&[0, 1]);
    (0..100).for_each(|region| room.set(0, in_region(region), RED));
    room.run(20_000);
    let status = room.status(1);
    assert_eq!(status.notices, [Notice::MemoryFull]);
    assert!(status.voxels < 50 && !status.is_synced, "{status:?}");
    room.assert_is_quiet();

    // What does not grow it still passes, both ways.
    room.set(1, in_region(0), BLUE);
    room.set(0, in_region(1), BLUE);
    room.run_until(|room| [room.get(0, in_region(0)), room.get(1, in_region(1))] == [BLUE; 2]);
    room.peer(1).set_budgets(Budgets::default());
    room.settle(&[0, 1]);
    assert_eq!(room.status(1).voxels, 100);
}

#[test]
fn past_the_queue_for_a_slow_neighbour() {
    let mut room = Room::of_editors(2);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.network.conditions.bytes_per_ms = 10_000;
    // Over 4 MiB of operations, with no turn between them in which to send any.
    room.build(0, 0..1000);
    room.run_until(|room| room.status(1).voxels == 1000 * 1024);
    room.settle(&[0, 1]);
}

#[test]
fn past_the_number_of_neighbours() {
    let mut room = Room::of_editors(1);
    let now = room.now(0);
    for id in 1..=NEIGHBOURS_MAX as u64 + 1 {
        assert_eq!(room.status(0).notices, []);
        room.peer(0).handle_connected(PeerId(id), Via::Relay, now);
    }
    assert_eq!(room.status(0).notices, [Notice::Crowded]);
    assert_eq!(std::iter::from_fn(|| room.peer(0).poll_transmit(now)).count(), NEIGHBOURS_MAX);
}
