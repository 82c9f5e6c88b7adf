//! What a room asks of a relay that works.

use cairn_net::{ServerState, SocketId};
use cairn_sync::{Link, PeerId, Role, Wanted};
use cairn_world::Ground;
use serde_json::{Value, json};

use crate::app::{at, player};
use crate::relay::Manner::*;
use crate::room::{HOUR, MINUTE, Room, SECOND, link};

#[test]
fn a_settled_room_sends_nothing() {
    for ids in [&[1][..], &[2, 3, 1]] {
        let mut room = Room::new(&[Good, Curt]).with(ids);
        assert!(room.is_whole());
        assert_eq!(room.run(HOUR), [0, 0]);
        assert_eq!((room.is_whole(), room.status(1).server), (true, ServerState::Online));
    }
}

#[test]
fn a_call_with_all_its_candidates_and_its_handshake_costs_about_ten_events() {
    // Before those come the connection, the subscription and the announcement.
    for (newcomer, events) in [(1, 9), (3, 10)] {
        let mut room = Room::new(&[Good]).with(&[2]);
        room.join(newcomer);
        assert_eq!((room.run(MINUTE), room.is_whole()), (vec![3 + events], true));
    }
}

#[test]
fn more_candidates_than_fit_in_an_event_all_arrive() {
    let mut room = Room::new(&[Good]);
    room.candidates = 40;
    assert!(room.with(&[1, 2]).is_whole());
}

#[test]
fn a_full_mesh_that_joins_at_once_makes_one_call_for_each_pair() {
    let mut room = Room::new(&[Good]);
    (1..=9).for_each(|id| room.join(id));
    room.run(30 * SECOND);
    assert_eq!((room.is_whole(), room.dials, room.run(MINUTE)), (true, 36, vec![0]));
}

#[test]
fn a_relay_can_read_neither_signals_nor_the_id_of_the_room() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let room = Room::new(&[Good]).with(&[1, 2]);
    let heard = &room.relays[0].heard;
    let contents = heard.iter().filter_map(|message| message[1]["content"].as_str());
    let bytes: Vec<u8> = contents.flat_map(|it| BASE64_STANDARD.decode(it).unwrap()).collect();
    assert!(bytes.len() > 3000 && !String::from_utf8_lossy(&bytes).contains("secret"));
    assert!(!json!(heard).to_string().contains(&link().room().to_string()));
}

#[test]
fn a_goodbye_spares_the_others_the_search_that_a_crash_costs() {
    let mut room = Room::new(&[Good]).with(&[1, 2, 3, 4]);
    room.leave(1);
    assert_eq!((room.run(SECOND), room.is_whole()), (vec![0], true));
    assert_eq!(room.run(MINUTE), [0]);

    room.crash(4);
    assert_eq!((room.run(10 * MINUTE), room.is_whole()), (vec![2], true));
}

#[test]
fn a_reconnection_is_announced_and_neighbours_do_not_answer() {
    let mut room = Room::new(&[Good]).with(&[1, 2]);
    room.run(10 * MINUTE);
    room.cut(SocketId::Nostr(0));
    assert_eq!(room.status(1).nostr_trouble, None, "relays close idle sockets all the time");
    assert_eq!((room.run(MINUTE), room.dials), (vec![2 * 3], 1));
}

#[test]
fn peers_find_each_other_again_after_the_network_was_gone() {
    let mut room = Room::new(&[Good]).with(&[1, 2]);
    // The sockets look open all the while.
    (room.has_udp, room.relays[0].manner) = (false, Mute);
    room.run(20 * MINUTE);
    assert_eq!((room.is_whole(), room.status(1).server), (false, ServerState::Unreachable));
    (room.has_udp, room.relays[0].manner) = (true, Good);
    room.run(MINUTE);
    assert_eq!((room.is_whole(), room.run(10 * MINUTE)), (true, vec![0]));
}

#[test]
fn nonsense_and_altered_events_are_ignored() {
    let mut room = Room::new(&[Good]).with(&[1, 2]);
    let mut forged = room.relays[0].heard[1][1].clone();
    forged["pubkey"] = "ab".repeat(32).into();
    let nonsense =
        [json!(7), json!([]), json!(["EVENT"]), json!(["EVENT", "c", { "pubkey": "é" }])];
    let rest: [Value; 3] =
        [json!(["EVENT", "c", forged]), json!(["NOTICE", "Welcome!"]), json!(["EOSE", "c"])];
    nonsense.iter().chain(&rest).for_each(|message| room.tell(2, SocketId::Nostr(0), message));
    assert_eq!((room.run(MINUTE), room.is_whole()), (vec![0], true));
    assert_eq!(room.status(2).server, ServerState::Online);
}

#[test]
fn a_peer_of_another_version_is_reported_and_answered() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let mut room = Room::new(&[Good]).with(&[1]);
    let mut theirs = room.relays[0].heard[1][1].clone();
    theirs["pubkey"] = "ab".repeat(32).into();
    theirs["content"] = BASE64_STANDARD.encode([99; 40]).into();
    (0..50).for_each(|_| room.tell(1, SocketId::Nostr(0), &json!(["EVENT", "c", theirs])));
    assert_eq!((room.run(10 * SECOND), room.status(1).other_version), (vec![4], Some(99)));
    assert_eq!((room.run(MINUTE), room.status(1).other_version), (vec![0], None));
}

fn owned() -> Room {
    let mut room = Room::new(&[Good]);
    room.join_by(1, &Link::found(&player(PeerId(1)), [7; 16], Ground::VOID));
    room.run(2 * SECOND);
    room
}

#[test]
fn a_viewer_whom_nobody_may_call_costs_one_handshake() {
    let mut room = owned();
    let link = room.peer(1).link(Wanted::Shared { is_view: true }, at(2 * SECOND)).unwrap();
    room.join_by(2, &link);
    room.run(10 * SECOND);
    assert_eq!((room.status(2).shielded, room.run(HOUR), room.dials), (1, vec![0], 0));
}

#[test]
fn a_long_roll_comes_in_events_that_any_relay_takes() {
    let mut room = owned();
    let mut invite = || {
        let wanted =
            Wanted::Invitation { role: Role::Builder, name: "A friend".into(), is_once: true };
        room.peer(1).link(wanted, at(2 * SECOND)).unwrap()
    };
    let link = (0..60).map(|_| invite()).last().unwrap();
    room.join_by(2, &link);
    room.run(10 * SECOND);
    assert_eq!((room.is_whole(), room.run(MINUTE)), (true, vec![0]));
}

#[test]
fn forty_make_one_room_of_few_calls_and_then_fall_silent() {
    for pause_ms in [0, 4 * SECOND] {
        let mut room = Room::new(&[Good]);
        for id in 1..=40 {
            room.join(id);
            room.run(pause_ms);
        }
        room.run(MINUTE);
        assert!(room.is_one_crowd());
        room.run(2 * MINUTE);
        assert!(room.dials < 40 * 12, "{} calls", room.dials);
        assert_eq!(room.run(MINUTE), [0]);

        (1..=20).for_each(|id| room.crash(id));
        room.run(MINUTE);
        assert!(room.is_one_crowd());
    }
}
