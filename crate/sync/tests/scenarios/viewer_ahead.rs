//! A viewer holds what it cannot pass on, so no editor's vector will ever equal its own.

use crate::support::{Access, BLUE, RED, Room, in_region};

#[test]
fn it_still_gets_what_the_editors_vector_does_not_show() {
    let mut room = Room::of_editors(3);
    let viewer = room.add(Access::View);
    room.set(0, in_region(0), RED);
    room.connect(0, viewer);
    room.run_until(|room| room.status(viewer).is_complete);
    room.close(0);

    // An operation past a gap that is never filled.
    (1..3).for_each(|region| room.set(2, in_region(region), BLUE));
    let (second, now) = (room.tabs[2].receipts[1].clone(), room.now(1));
    room.peer(1).recover(&second, now);

    room.connect(1, viewer);
    room.run_until(|room| room.get(viewer, in_region(2)) == BLUE);
    assert_eq!(room.get(1, in_region(0)), room.link.ground().get(in_region(0)));
}
