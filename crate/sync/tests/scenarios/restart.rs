//! One side of a connection starts over, and the other is not told.

use crate::support::{RED, Room, in_region};

#[test]
fn they_meet_again_at_once() {
    let mut room = Room::of_editors(2);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    // More often than past sessions are remembered.
    for round in 0..40 {
        room.open(1);
        room.set(1, in_region(round), RED);
        let took_ms = room.settle(&[0, 1]);
        assert!(took_ms < 2000, "round {round} took {took_ms} ms");
        room.run(500);
    }
}

#[test]
fn late_frames_of_the_old_session_do_not_disturb_the_new() {
    let mut room = Room::of_editors(2);
    room.network.conditions.duplicate_percent = 100;
    room.connect(0, 1);
    room.run(10_000);
    room.open(1);
    room.run(2000);
    for round in 0..100 {
        room.set(1, in_region(round), RED);
        room.run(200);
        assert_eq!(room.get(0, in_region(round)), RED);
    }
}
