//! An author learns that a neighbour holds its operations, however busy the room is.

use crate::support::{BLUE, RED, Room, in_region};

#[test]
fn operations_are_confirmed_while_the_worlds_never_match() {
    let mut room = Room::of_editors(2);
    room.set(0, in_region(0), RED);
    room.run(3000);
    assert_eq!(room.peer(0).undelivered(), 1);

    room.connect(0, 1);
    room.run_until(|room| {
        room.set(1, in_region(1), BLUE);
        room.peer(0).undelivered() == 0
    });
    assert_eq!((room.get(1, in_region(0)), room.peer(0).unconfirmed()), (RED, 0));

    room.disconnect(0, 1);
    assert_eq!(room.peer(0).undelivered(), 0, "what was delivered stays so");
    room.set(0, in_region(0), BLUE);
    room.run(3000);
    assert_eq!(room.peer(0).undelivered(), 1);
}
