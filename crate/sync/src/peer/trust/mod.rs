//! Strangers and altered peers, against an honest one.

mod clock;
mod flood;
mod hoarder;
mod invalid;
mod outcast;
mod posing;
mod stranger;
mod trial;
mod viewer;
mod wavering;

use crate::encode;
use crate::support::{Access, RED, Room, in_region};
use crate::wire::message::Message;

const HONEST: usize = 0;
const FRIEND: usize = 1;
const ALTERED: usize = 2;

/// Three peers at rest, with one red voxel. The other two are connected to the honest one.
fn room(altered: Access) -> Room {
    let mut room = Room::of_editors(2);
    room.add(altered);
    room.set(HONEST, in_region(0), RED);
    room.connect(HONEST, FRIEND);
    room.connect(HONEST, ALTERED);
    room.settle(&[HONEST, FRIEND, ALTERED]);
    room
}

/// Has the altered peer send a message to the honest one.
fn say(room: &mut Room, message: &Message) {
    let honest = room.tabs[HONEST].id;
    room.peer(ALTERED).send_unchecked(honest, &encode(message));
}
