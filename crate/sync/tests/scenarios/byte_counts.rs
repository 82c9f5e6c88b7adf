//! What joining and resting cost, framing included.

use crate::support::{RED, Room, in_region};

/// Returns the bytes that tab 1 has received by the time it has all that tab 0 has.
fn join(room: &mut Room) -> usize {
    room.network.traffic.clear();
    room.stand(0, in_region(0));
    room.stand(1, in_region(0));
    for tab in [0, 1] {
        room.write(tab, |peer, now| peer.set_player_name("Visitor", 0, now));
    }
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.network.bytes_to(1)
}

#[test]
fn an_untouched_world_costs_under_2_kb() {
    let mut room = Room::of_editors(2);
    let bytes = join(&mut room);
    println!("an untouched world: {bytes} bytes");
    assert!(bytes <= 2000, "{bytes} bytes");
}

#[test]
fn a_rejoin_after_ten_edits_costs_under_4_kb_in_a_large_and_old_world() {
    let mut room = Room::of_editors(2);
    room.build(0, 0..200);
    for writer in 0..1000 {
        room.set_as_stranger(0, in_region(1000 + writer), RED);
    }
    join(&mut room);
    room.close(1);
    (0..10).for_each(|edit| room.set(0, in_region(edit * 20), RED));
    room.edges.clear();
    room.open(1);

    let bytes = join(&mut room);
    println!("a rejoin: {bytes} bytes");
    assert!(bytes <= 4000, "{bytes} bytes");
}

#[test]
fn an_idle_connection_costs_under_1_kb_a_second() {
    let mut room = Room::of_editors(2);
    join(&mut room);
    room.network.traffic.clear();
    room.run(10_000);
    let bytes = (room.network.bytes_to(0) + room.network.bytes_to(1)) / 10;
    println!("at rest: {bytes} bytes a second, both ways together");
    assert!(bytes <= 1000, "{bytes} bytes");
}
