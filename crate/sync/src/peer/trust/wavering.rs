//! A peer that leaves the way to a player and comes back to it, before its neighbour has noticed.

use crate::Presence;
use crate::support::{Room, STEP_MS, in_region};

#[test]
fn still_learns_a_new_name() {
    let (reader, between, author) = (0, 1, 2);
    for after_ms in (0..500).step_by(STEP_MS as usize) {
        let mut room = Room::of_editors(3);
        room.connect(reader, between);
        room.connect(between, author);
        room.stand(author, in_region(0));
        room.run(3000);
        room.network.conditions.delay_ms = 150;
        let old = room.peer(author).presence().unwrap().clone();
        room.peer(author).set_presence(Presence { name: "New".into(), ..old });
        room.run(after_ms);

        let (writer, now) = (room.peer(author).run_id(), room.now(reader));
        room.peer(reader).trees.shun(writer, now);
        room.tabs[between].frozen_until_ms = room.ms + 1500;
        room.run(5000);
        assert_eq!(room.status(reader).peers[0].name, "New", "after {after_ms} ms");
    }
}
