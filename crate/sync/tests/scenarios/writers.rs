//! Each run of a tab that edits is a new writer, and a room takes any number of them.

use cairn_world::WorldPos;

use crate::support::{BLUE, RED, Room, in_region};

#[test]
fn a_room_goes_on_past_fifty_thousand() {
    const WRITERS: i32 = 52_000;
    let mut room = Room::of_editors(2);
    room.network.conditions.bytes_per_ms = 100_000;
    room.tabs.iter_mut().for_each(|tab| tab.slice = 4096);
    for writer in 0..WRITERS {
        room.set_as_stranger(0, WorldPos::new(writer % 256, 50, writer / 256), RED);
    }
    room.connect(0, 1);
    room.settle(&[0, 1]);
    assert_eq!(room.status(1).voxels, WRITERS as u64);

    room.close(1);
    room.set(0, in_region(-1), BLUE);
    room.network.traffic.clear();
    room.open(1);
    room.set(1, in_region(-2), BLUE);
    room.settle(&[0, 1]);
    assert_eq!((room.status(0).voxels, room.status(0).notices), (WRITERS as u64 + 2, vec![]));
    assert!(room.network.bytes_to(1) < 4000, "{} bytes", room.network.bytes_to(1));
}
