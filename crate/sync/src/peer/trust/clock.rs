//! No time makes a voxel unwritable, or moves an honest clock.

use cairn_world::Edit;

use super::{ALTERED, FRIEND, HONEST, room};
use crate::support::{Access, BLUE, RED, Room, in_region};
use crate::wire::operation::Body;
use crate::{Notice, encode};

fn write_at(room: &mut Room, time: u64) {
    let (body, now) = (encode(&Body::Voxels(Edit::set(in_region(0), BLUE))), room.now(ALTERED));
    room.peer(ALTERED).signed_operation(&body, time, now);
}

fn assert_is_writable(room: &mut Room) {
    for tab in [HONEST, FRIEND] {
        let colour = room.random.colour();
        room.set(tab, in_region(0), colour);
        room.run(1000);
        assert_eq!([HONEST, FRIEND].map(|tab| room.get(tab, in_region(0))), [colour; 2]);
        let now = room.now(tab);
        assert_eq!(room.peer(tab).begin_action(now).unwrap().time, now.unix_ms);
    }
}

#[test]
fn the_greatest_time_is_held_back_by_every_way_in() {
    let mut room = room(Access::Edit);
    write_at(&mut room, u64::MAX);
    // The operation, then a page and a coverage in its place, then all again on a new connection.
    room.run(5000);
    room.disconnect(HONEST, ALTERED);
    room.connect(HONEST, ALTERED);
    room.run(5000);

    assert_eq!(room.status(HONEST).notices, [Notice::FromTheFuture]);
    assert_eq!(room.get(HONEST, in_region(0)), RED);
    assert_is_writable(&mut room);
}

#[test]
fn the_greatest_time_that_is_taken_can_be_beaten() {
    let mut room = room(Access::Edit);
    let time = room.now(HONEST).time_max();
    write_at(&mut room, time);
    room.settle(&[HONEST, FRIEND, ALTERED]);
    assert_eq!(room.get(FRIEND, in_region(0)), BLUE);
    assert_is_writable(&mut room);
}
