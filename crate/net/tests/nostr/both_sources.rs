//! A room that names a signaling server and relays.

use cairn_net::{ServerState, SocketId};

use crate::relay::Manner::{self, Dead, Good};
use crate::room::{MINUTE, Room};

fn with_server(manner: Manner) -> Room {
    let mut room = Room::new(&[manner]);
    room.places.server = Some("ws://server/".into());
    room
}

#[test]
fn a_peer_met_in_both_places_is_called_once() {
    let mut room = with_server(Good);
    (1..=3).for_each(|id| room.join(id));
    room.run(MINUTE);
    assert_eq!((room.is_whole(), room.dials, room.run(MINUTE)), (true, 3, vec![0]));
}

#[test]
fn either_source_is_enough() {
    let room = with_server(Dead).with(&[1, 2]);
    assert_eq!((room.is_whole(), room.status(1).nostr_trouble), (true, None));

    let mut room = with_server(Good).with(&[1, 2]);
    room.has_server = false;
    room.cut(SocketId::Server);
    let room = room.with(&[3]);
    assert_eq!((room.is_whole(), room.dials), (true, 3));
    assert_eq!(room.status(3).server, ServerState::Online);
}

#[test]
fn those_who_met_at_the_server_find_each_other_again_without_it() {
    let mut room = with_server(Good).with(&[1, 2]);
    (room.has_server, room.has_udp) = (false, false);
    room.cut(SocketId::Server);
    room.run(MINUTE / 3);
    assert!(!room.is_whole());
    room.has_udp = true;
    room.run(MINUTE);
    assert!(room.is_whole());
}
