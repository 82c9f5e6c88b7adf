//! An author learns that a store has its operations, however busy the room is.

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

#[test]
fn only_what_a_store_has_committed_is_confirmed() {
    let mut room = Room::of_editors(2);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.stores[1].failure_percent = 100;
    room.set(0, in_region(0), RED);
    room.run(20_000);
    assert_eq!((room.get(1, in_region(0)), room.peer(0).undelivered()), (RED, 1));

    room.stores[1].failure_percent = 0;
    room.run_until(|room| room.peer(0).undelivered() == 0);
    assert_eq!(room.load(1).world().get(in_region(0)), RED);
}

#[test]
fn a_peer_with_no_store_only_passes_on_the_word_of_one_with_a_store() {
    let mut room = Room::of_editors(3);
    (0..2).for_each(|tab| room.peer(tab).declare_storeless());
    room.connect(0, 1);
    room.set(0, in_region(0), RED);
    room.run(20_000);
    assert_eq!((room.get(1, in_region(0)), room.peer(0).undelivered()), (RED, 1));
    assert_eq!(room.peer(0).unconfirmed(), 0, "it is not waited for");

    room.stores[2].failure_percent = 100;
    room.connect(1, 2);
    room.run(20_000);
    assert_eq!((room.get(2, in_region(0)), room.peer(0).undelivered()), (RED, 1));

    room.stores[2].failure_percent = 0;
    room.run_until(|room| room.peer(0).undelivered() == 0);
    assert_eq!(room.load(2).world().get(in_region(0)), RED);
}
