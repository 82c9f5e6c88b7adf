//! A snapshot comes nearest first, and outlives its sender.

use crate::support::{Room, in_region};

const REGIONS: i32 = 80;

/// Tabs 0 and 1 have a large world, and tab 2 has yet to join over a slow network.
fn room() -> Room {
    let mut room = Room::of_editors(3);
    room.build(0, 0..REGIONS);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.network.conditions.bytes_per_ms = 100;
    room.network.traffic.clear();
    room
}

fn held(room: &mut Room) -> Vec<i32> {
    let world = room.peer(2).world();
    (0..REGIONS).filter(|&region| world.is_written(in_region(region).region())).collect()
}

fn assert_spreads_from(room: &mut Room, centre: i32) {
    room.connect(0, 2);
    let mut counts = Vec::new();
    room.run_until(|room| {
        let held = held(room);
        let reach = held.iter().map(|region| (region - centre).abs()).max().unwrap_or(0);
        assert!((0..REGIONS).all(|other| (other - centre).abs() >= reach || held.contains(&other)));
        if let Some(progress) = room.status(2).progress {
            assert_eq!((progress.done, progress.total), (held.len() as u32, REGIONS as u32));
        }
        counts.push(held.len());
        room.status(2).is_complete
    });
    counts.dedup();
    assert!(counts.len() > 10 && counts.last() == Some(&(REGIONS as usize)), "{counts:?}");
}

#[test]
fn pages_come_nearest_to_the_joiner_first() {
    let mut room = room();
    room.stand(0, in_region(0));
    room.stand(2, in_region(50));
    assert_spreads_from(&mut room, 50);
}

#[test]
fn a_newcomer_without_a_place_gets_those_nearest_to_the_sender() {
    let mut room = room();
    room.stand(0, in_region(20));
    assert_spreads_from(&mut room, 20);
}

#[test]
fn another_peer_resumes_it_at_the_cost_of_what_is_missing() {
    let mut room = room();
    room.connect(0, 2);
    room.run_until(|room| held(room).len() >= 60);
    let page = room.peer(0).world().next_page(&mut vec![in_region(0).region()]);
    let bytes_a_region = page.unwrap().encode().len();
    room.close(0);
    room.run(1000);
    assert!(!room.status(2).is_complete);

    let missing = REGIONS as usize - held(&mut room).len();
    room.network.traffic.clear();
    room.connect(1, 2);
    room.run_until(|room| room.status(2).is_complete);
    let bytes = room.network.bytes_to(2);
    // Signatures, frames and the handshake add a little.
    assert!(bytes <= missing * bytes_a_region * 105 / 100, "{bytes} bytes for {missing} regions");
    assert_eq!(room.status(2).digest, room.status(1).digest);
}
