//! No Lamport time makes a voxel unwritable.

use super::{ALTERED, FRIEND, HONEST, room};
use crate::Notice;
use crate::support::{Access, BLUE, RED, Room, in_region};

fn assert_is_writable(room: &mut Room) {
    for tab in [HONEST, FRIEND] {
        let colour = room.random.colour();
        room.set(tab, in_region(0), colour);
        room.run(1000);
        assert_eq!([HONEST, FRIEND].map(|tab| room.get(tab, in_region(0))), [colour; 2]);
    }
}

#[test]
fn the_greatest_time_is_held_back_by_every_way_in() {
    let mut room = room(Access::Edit);
    room.peer(ALTERED).replica.clock = u64::MAX - 1;
    room.set(ALTERED, in_region(0), BLUE);
    // The operation, then a page and a coverage in its place, then the clock of a new introduction.
    room.run(5000);
    room.disconnect(HONEST, ALTERED);
    room.connect(HONEST, ALTERED);
    room.run(5000);

    assert_eq!(room.status(HONEST).notices, [Notice::FromTheFuture]);
    assert_eq!((room.get(HONEST, in_region(0)), room.peer(HONEST).replica.clock), (RED, 1));
    assert_is_writable(&mut room);
}

#[test]
fn the_greatest_time_that_is_taken_can_be_beaten() {
    let mut room = room(Access::Edit);
    room.peer(ALTERED).replica.clock = room.now(HONEST).lamport_time_max() - 1;
    room.set(ALTERED, in_region(0), BLUE);
    room.settle(&[HONEST, FRIEND, ALTERED]);
    assert_eq!(room.get(FRIEND, in_region(0)), BLUE);
    assert_is_writable(&mut room);
}
