//! Relays that are dead, slow or repeat themselves.

use cairn_net::{ServerState, SocketId};

use crate::relay::Manner::*;
use crate::room::{HOUR, MINUTE, Room, SECOND};

#[test]
fn one_working_relay_is_enough_and_the_others_cost_it_little() {
    let blocked = "blocked: no";
    let bad = [Dead, Mute, Swallowing, Slow(9000), Repeating, Refusing(blocked), Closing(blocked)];
    let mut room = Room::new(&[&bad[..], &[Good]].concat()).with(&[2, 1, 3]);
    assert!(room.is_whole());
    room.run(MINUTE);
    assert_eq!((room.run(10 * MINUTE)[bad.len()], room.dials, room.is_whole()), (0, 3, true));
    assert_eq!((room.status(1).server, room.status(1).nostr_trouble), (ServerState::Online, None));
}

#[test]
fn a_slow_relay_will_do_alone() {
    let mut room = Room::new(&[Slow(6000)]).with(&[1, 2]);
    room.run(90 * SECOND);
    assert_eq!((room.is_whole(), room.dials), (true, 1));
}

#[test]
fn dead_relays_are_reported_and_tried_ever_more_rarely() {
    let mut room = Room::new(&[Dead, Dead]).with(&[1]);
    let status = room.status(1);
    assert_eq!(status.server, ServerState::Unreachable);
    assert!(status.nostr_trouble.unwrap().contains("No Nostr relay answers"));
    assert!((80..=125).contains(&room.run(HOUR)[0]));

    room.relays[1].manner = Good;
    assert!(room.run(HOUR)[0] <= 7, "another works, so this one can wait");
    assert_eq!(room.status(1).nostr_trouble, None);
}

#[test]
fn a_relay_that_keeps_hanging_up_is_not_hammered() {
    let mut room = Room::new(&[Good]).with(&[1]);
    for _ in 0..600 {
        room.cut(SocketId::Nostr(0));
        room.run(SECOND);
    }
    assert!((10..30).contains(&room.relays[0].connections), "{}", room.relays[0].connections);
}

#[test]
fn replays_raise_no_ghosts_and_cost_other_relays_nothing() {
    let mut room = Room::new(&[Repeating, Good]);
    for id in 1..=20 {
        room = room.with(&[id]);
        room.crash(id);
    }
    room.run(10 * MINUTE);
    room.join(30);
    for _ in 0..5 {
        assert!(room.run(SECOND)[1] <= 3 && room.is_whole());
    }
    let greetings = room.relays[0].heard.len() - 21 * 2;
    assert!(greetings <= 20 * 19 / 2 + 4, "{greetings}");
    assert_eq!((room.run(10 * MINUTE), room.dials), (vec![0, 0], 0));
}

#[test]
fn old_announcements_are_hardly_answered_and_real_ones_still_are() {
    let mut room = Room::new(&[Repeating]);
    for id in 1..=20 {
        room = room.with(&[id]);
        room.crash(id);
        room.run(3 * MINUTE);
    }
    room.join(30);
    assert_eq!(room.run(5 * SECOND), [3 + 4]);
    assert!(room.with(&[31]).is_whole());
}
