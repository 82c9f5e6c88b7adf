//! Relays that say no.

use cairn_net::ServerState;

use crate::relay::Manner::*;
use crate::room::{HOUR, MINUTE, Room, SECOND};

#[test]
fn each_kind_of_refusal_is_reported_and_backed_off_from() {
    for (manner, words) in [
        (Refusing("blocked: pay first"), "blocked: pay first"),
        (Refusing("rate-limited: wait"), "rate-limited: wait"),
        (Noticing("not today"), "not today"),
        (Closing("auth-required: who?"), "auth-required: who?"),
    ] {
        let mut room = Room::new(&[manner]).with(&[1]);
        let (first, second) = (room.run(HOUR)[0], room.run(HOUR)[0]);
        assert!(first <= 20 && (4..=12).contains(&second), "{words}: {first}, then {second}");
        assert_eq!(room.refusal(1), Some(words));
        assert!(room.status(1).nostr_trouble.unwrap().contains("refuse Cairn's messages"));

        room.relays[0].manner = Good;
        room.run(15 * MINUTE);
        assert_eq!((room.status(1).server, room.refusal(1)), (ServerState::Online, None));
    }
}

#[test]
fn a_refusing_relay_is_left_alone_while_another_works() {
    let mut room = Room::new(&[Refusing("blocked: no"), Good]).with(&[1]);
    room.run(2 * HOUR);
    assert!(room.run(3 * HOUR)[0] <= 3);
}

#[test]
fn what_a_rate_limit_refused_is_sent_again_later() {
    let mut room = Room::new(&[Limiting(2 * SECOND)]).with(&[2, 1, 3]);
    let [load] = room.run(MINUTE)[..] else { panic!("there is one relay") };
    assert!(room.is_whole() && load < 75, "{load}");
    assert_eq!((room.run(10 * MINUTE), room.status(3).server), (vec![0], ServerState::Online));
}

#[test]
fn a_wrong_clock_gets_a_message_and_setting_it_is_enough() {
    let mut room = Room::new(&[Good, Dead]).with(&[1]);
    room.join(2);
    room.set_clock_ahead(2, HOUR);
    room.run(SECOND);
    assert!(room.status(2).nostr_trouble.unwrap().contains("clock looks wrong"));
    room.run(30 * MINUTE);
    assert_eq!((room.is_whole(), room.status(1).nostr_trouble), (false, None));

    room.set_clock_ahead(2, 0);
    room.run(4 * SECOND);
    assert_eq!((room.is_whole(), room.status(2).nostr_trouble), (true, None));
}

#[test]
fn events_that_waited_with_the_wrong_time_are_dropped_when_the_clock_is_set() {
    let mut room = Room::new(&[Good]);
    room.join(2);
    room.set_clock_ahead(2, HOUR);
    room.run(SECOND);
    let mut room = room.with(&[1]);
    room.set_clock_ahead(2, 0);
    room.run(3 * SECOND);
    assert_eq!((room.is_whole(), room.status(2).nostr_trouble), (true, None));
}

#[test]
fn a_clock_that_the_relay_puts_up_with_does_no_harm() {
    let mut room = Room::new(&[Good]).with(&[1]);
    room.join(2);
    room.set_clock_ahead(2, 10 * MINUTE);
    assert!(room.with(&[3]).is_whole());
}
