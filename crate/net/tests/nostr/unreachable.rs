//! Peers that meet, and that no call connects.

use cairn_net::SocketId;

use crate::relay::Manner::Good;
use crate::room::{HOUR, MINUTE, Room, SECOND};

fn without_udp() -> Room {
    let mut room = Room::new(&[Good]);
    room.has_udp = false;
    room
}

#[test]
fn both_are_told_what_would_help_and_the_calls_stop() {
    let mut room = without_udp().with(&[1, 2]);
    room.run(10 * SECOND);
    for _ in 0..60 {
        for status in [room.status(1), room.status(2)] {
            assert_eq!(status.unreachable, 1);
            assert!(status.route_advice.unwrap().contains("Try another network"));
        }
        room.run(10 * SECOND);
    }
    assert_eq!((room.dials, room.run(HOUR)), (4, vec![0]));
}

#[test]
fn without_stun_that_is_the_advice() {
    let mut room = without_udp();
    room.places.stun.clear();
    assert!(room.with(&[1, 2]).status(1).route_advice.unwrap().contains("--stun"));
}

#[test]
fn another_network_gets_another_call() {
    let mut room = without_udp().with(&[1, 2]);
    room.run(6 * MINUTE);
    room.has_udp = true;
    room.cut(SocketId::Nostr(0));
    room.run(5 * SECOND);
    assert_eq!((room.is_whole(), room.dials), (true, 5));
}

#[test]
fn one_who_vanishes_as_soon_as_met_is_forgotten() {
    for (stayer, visitor) in [(1, 2), (2, 1)] {
        let mut room = without_udp().with(&[stayer]);
        room.join(visitor);
        while room.status(stayer).connecting == 0 {
            room.run(200);
        }
        room.crash(visitor);
        room.run(45 * SECOND);
        assert_eq!((room.is_whole(), room.run(HOUR)), (true, vec![0]));
    }
}
