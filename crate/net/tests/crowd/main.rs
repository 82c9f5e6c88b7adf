//! Rooms of up to 256, with 50 ms between any two.

#[path = "../support/app.rs"]
#[expect(dead_code, reason = "here peers take turns by the clock")]
mod app;
mod room;
mod workloads;

use cairn_sync::{Change, Map, Order, Peer, PeerId, Stream, Via};

use self::app::at;
use self::room::{Guest, Room};
use self::workloads::{build, crowd, halve, presence_rate, rush, spread};

fn builders(_: usize) -> Guest {
    Guest::default()
}

fn those(room: &Room, is_it: impl Fn(&Guest) -> bool) -> Vec<PeerId> {
    room.members.iter().filter(|(_, it)| is_it(&it.guest)).map(|(&id, _)| id).collect()
}

fn mean(values: impl Iterator<Item = u64>) -> f64 {
    let values: Vec<_> = values.collect();
    values.iter().sum::<u64>() as f64 / values.len() as f64
}

fn assert_none_ever_had_over_twelve(room: &Room) {
    let most = room.members.values().map(|it| it.connections_max).max();
    assert!(most <= Some(12), "{most:?}");
}

/// One test, since most of its time goes to filling the room. It first holds 256.
#[test]
fn two_hundred_build_run_about_and_lose_half() {
    let mut room = crowd(1, 256, builders);
    room.ids().into_iter().skip(200).for_each(|id| room.leave(id));
    room.run(10_000);
    let ids = room.ids();
    assert_none_ever_had_over_twelve(&room);
    for &id in &ids {
        let status = room.status(id);
        let indirect = status.peers.iter().filter(|it| it.via == Via::Indirect).count();
        assert!((8..=12).contains(&status.connections), "{}", status.connections);
        assert_eq!(indirect + status.connections, 199);
    }
    assert!(mean(ids.iter().map(|&id| room.routes(id).len() as u64)) < 9.0);

    let calls = room.calls_made;
    let spread = spread(&mut room, &ids[..20], 10);
    assert!(spread.percentile_ms(99) <= 400, "{:?}", spread.times_ms);
    assert!((1.0..=1.3).contains(&spread.receipts), "{}", spread.receipts);
    assert_eq!(room.calls_made, calls, "a settled room keeps its connections");

    let rate = presence_rate(&mut room);
    assert!((5000..=30_000).contains(&rate), "{rate} B/s");

    for go in [Room::vanish, Room::leave] {
        let ms = halve(&mut room, go);
        assert!(ms <= 5000, "{ms} ms");
    }
    assert_none_ever_had_over_twelve(&room);
}

#[test]
fn a_hundred_who_arrive_together_serve_each_other() {
    let copies = rush(1);
    assert!((1.0..=10.0).contains(&copies), "{copies}");
}

#[test]
fn nine_are_each_connected_to_each_even_on_phones() {
    let room = crowd(2, 9, |_| Guest { is_frail: true, ..Guest::default() });
    assert!(room.ids().into_iter().all(|id| room.routes(id).len() == 8));
    assert_eq!(room.calls_made, 36);
}

#[test]
fn a_crowd_that_dwindles_is_fully_connected_again() {
    let mut room = crowd(3, 30, builders);
    room.ids().into_iter().skip(6).for_each(|id| room.leave(id));
    room.run_until(5000, |room| room.ids().into_iter().all(|id| room.routes(id).len() == 5));
}

#[test]
fn the_nearest_are_seen_to_move_often_and_the_farthest_seldom() {
    let mut room = crowd(4, 60, builders);
    room.are_moving = true;
    room.run(3000);
    let us = room.owner;
    let places = |room: &mut Room| room.status(us).peers.iter().map(|it| it.feet).collect();
    let (mut last, mut moves): (Vec<_>, _) = (places(&mut room), [0; 59]);
    let here = room.peer(us).presence().unwrap().feet;
    let distance = |feet: &[f64; 3]| (feet[0] - here[0]).hypot(feet[2] - here[2]) as u64;
    let mut nearest: Vec<_> = (0..).zip(&last).map(|(at, feet)| (distance(feet), at)).collect();
    nearest.sort_unstable();
    for _ in 0..60 {
        room.run(50);
        let new = places(&mut room);
        (0..59).for_each(|at| moves[at] += u64::from(new[at] != last[at]));
        last = new;
    }
    let a_second = |some: &[(u64, usize)]| mean(some.iter().map(|it| moves[it.1])) / 3.0;
    assert!(a_second(&nearest[..4]) >= 7.0, "{}", a_second(&nearest[..4]));
    assert!((0.6..4.0).contains(&a_second(&nearest[40..])), "{}", a_second(&nearest[40..]));
}

#[test]
fn phones_carry_little() {
    let mut room = crowd(5, 48, |it| Guest { is_frail: it % 2 == 0, ..Guest::default() });
    let (frail, sturdy) = (those(&room, |it| it.is_frail), those(&room, |it| !it.is_frail));
    assert!(frail.iter().all(|&id| room.routes(id).len() <= 6));
    room.members.values_mut().for_each(|it| it.bytes_sent = 0);
    room.are_moving = true;
    let spread = spread(&mut room, &sturdy[..10], 5);
    assert!(spread.percentile_ms(99) <= 400, "{:?}", spread.times_ms);
    let sent = |ids: &[PeerId]| mean(ids.iter().map(|id| room.members[id].bytes_sent));
    assert!(3.0 * sent(&frail) < sent(&sturdy), "{} and {}", sent(&frail), sent(&sturdy));
}

#[test]
fn a_class_that_has_only_phones_is_one_room() {
    let mut room = crowd(6, 48, |_| Guest { is_frail: true, ..Guest::default() });
    let ids = room.ids();
    let spread = spread(&mut room, &ids[..10], 5);
    assert!(spread.percentile_ms(99) <= 400, "{:?}", spread.times_ms);
}

#[test]
fn a_far_newcomer_is_soon_seen_by_all() {
    let phone = Guest { is_frail: true, ..Guest::default() };
    let mut room = crowd(6, 48, |_| phone);
    let mut arrive = |_| {
        room.run(1300);
        let id = room.join(phone);
        let seers = |room: &Room| {
            room.peers().filter(|it| it.others().any(|(other, _)| other == id)).count()
        };
        room.run_until(10_000, |room| seers(room) > 0);
        room.run_until(10_000, |room| seers(room) == room.members.len() - 1)
    };
    let times_ms: Vec<_> = (0..8).map(&mut arrive).collect();
    assert!(times_ms.iter().all(|&ms| ms <= 2500), "{times_ms:?}");
}

#[test]
fn tabs_of_one_browser_share_their_connections() {
    let mut room = crowd(7, 30, builders);
    let beside = Guest { beside: Some(room.owner), ..Guest::default() };
    let tabs = [room.fill(3, |_| beside), vec![room.owner]].concat();
    room.run(10_000);
    assert!(room.is_whole());
    let outside: usize = tabs.iter().map(|&id| room.routes(id).len()).sum();
    assert!((8..=12).contains(&outside), "{outside}");
}

#[test]
fn calls_are_preferred_and_those_who_can_make_none_still_belong() {
    let mut room = crowd(8, 40, |it| Guest { is_walled: it % 10 == 0, ..Guest::default() });
    // By now the relayed connections have been swapped, and that must have ended.
    let calls_made = room.calls_made;
    let routes = |room: &Room| room.ids().into_iter().map(|id| room.routes(id)).collect::<Vec<_>>();
    let settled = routes(&room);
    room.run(30_000);
    assert!(routes(&room) == settled, "{} more calls were made", room.calls_made - calls_made);
    for id in those(&room, |it| !it.is_walled) {
        let calls = room.routes(id).iter().filter(|it| it.1 == Via::WebRtc).count();
        assert!(calls >= 6, "{:?}", room.routes(id));
    }
    let walled = those(&room, |it| it.is_walled);
    let spread = spread(&mut room, &walled, 5);
    assert!(spread.percentile_ms(99) <= 400, "{:?}", spread.times_ms);
    assert_none_ever_had_over_twelve(&room);
}

#[test]
fn one_who_uses_only_the_relay_gets_as_many_neighbours() {
    let mut room = crowd(8, 20, builders);
    let id = room.join(Guest { is_relay_only: true, ..Guest::default() });
    room.run_until(5000, |room| room.status(id).connections >= 8);
    assert!(room.routes(id).iter().all(|it| it.1 == Via::Relay));
}

#[test]
fn an_audience_gets_the_world_and_the_builders_still_chat() {
    let mut room = Room::new(9);
    let owner = room.owner;
    build(&mut room, owner);
    room.fill(60, |it| Guest { is_viewer: it % 20 != 19, ..Guest::default() });
    room.run_until(15_000, |room| room.is_whole());
    room.run(10_000);

    let builders = those(&room, |it| !it.is_viewer);
    let spread = spread(&mut room, &builders, 5);
    assert!(spread.percentile_ms(99) <= 400, "{:?}", spread.times_ms);

    let (now, line) =
        (at(room.now_ms), Change { map: Map::Chat, key: 1, value: vec![1], after: None });
    room.peer(owner).set(line, now).unwrap();
    room.run(400);
    let source = cairn_sync::Source { stream: Stream::Chat, writer: room.peer(owner).run_id() };
    let readers = |room: &Room| -> Vec<_> {
        room.peers().filter(|it| it.seq_reached(source) > 0).map(|it| it.id()).collect()
    };
    assert_eq!(readers(&room), builders);
    room.run(5000);
    assert_eq!(readers(&room), builders);
    assert_none_ever_had_over_twelve(&room);
}

#[test]
fn a_hundred_viewers_of_one_builder_all_get_the_world() {
    let mut room = Room::new(12);
    let owner = room.owner;
    build(&mut room, owner);
    room.fill(100, |_| Guest { is_viewer: true, ..Guest::default() });
    room.run_until(15_000, |room| room.is_whole());
    assert_none_ever_had_over_twelve(&room);
}

#[test]
fn those_who_are_not_let_in_displace_nobody() {
    let mut room = crowd(13, 12, builders);
    let (owner, members, now) = (room.owner, room.ids(), at(room.now_ms));
    for invitation in room.peer(owner).roll().invitations() {
        room.peer(owner).govern(Order::Close(invitation.id), now).unwrap();
    }
    room.run(2000);
    let routes = |room: &Room| members.iter().map(|&id| room.routes(id)).collect::<Vec<_>>();
    let before = routes(&room);
    room.fill(40, builders);
    room.run(30_000);
    assert_eq!(routes(&room), before);
}

#[test]
fn two_crowds_that_were_apart_become_one() {
    let mut room = crowd(10, 40, builders);
    let ids = room.ids();
    room.cut_off.extend(&ids[..20]);
    room.run(60_000);
    assert!(room.peers().all(|it| it.others().count() == 19));
    [ids[0], ids[39]].into_iter().for_each(|id| build(&mut room, id));

    room.mend();
    room.run_until(20_000, |room| {
        room.is_whole() && room.ids().into_iter().all(|id| room.status(id).voxels == 2)
    });
    room.run(30_000);
    assert!(room.is_whole());
}

#[test]
fn one_who_is_removed_is_gone_for_all_and_gets_nothing_more() {
    let mut room = crowd(11, 30, builders);
    let owner = room.owner;
    let is_apart = |id: &PeerId| *id != owner && room.routes(owner).iter().all(|it| it.0 != *id);
    let outcast = room.ids().into_iter().find(is_apart).unwrap();
    let (player, now) = (room.peer(outcast).player(), at(room.now_ms));
    room.peer(owner).govern(Order::Assign(player, None), now).unwrap();
    room.run(2000);
    build(&mut room, owner);
    room.run(30_000);

    for id in room.ids() {
        let status = room.status(id);
        let expected = if id == outcast { (0, 0, false) } else { (28, 1, true) };
        assert_eq!((status.peers.len(), status.voxels, status.role.is_ok()), expected);
    }
}

#[test]
fn a_newcomer_on_a_very_slow_line_gets_in() {
    for delay_ms in [2300, 3200, 4000] {
        let mut room = crowd(14, 20, builders);
        let id = room.join(Guest { delay_ms, ..Guest::default() });
        room.run_until(15 * delay_ms, |room| {
            assert_eq!(
                room.members[&id].mesh.status(room.now_ms).unreachable,
                0,
                "there is a relay"
            );
            let sees_it = |peer: &&Peer| peer.others().any(|it| it.0 == id);
            room.peers().filter(sees_it).count() == 20 && room.peer(id).is_complete()
        });
    }
}

#[test]
fn an_audience_that_is_barred_leaves_room_for_a_builder() {
    let mut room = Room::new(15);
    room.has_relay = false;
    room.join(Guest::default());
    room.fill(140, |_| Guest { is_viewer: true, ..Guest::default() });
    room.run(10_000);
    let friend = room.join(Guest::default());
    room.run_until(10_000, |room| room.peer(friend).others().count() == 2);
}

#[test]
fn lists_and_names_come_right_after_machines_have_stalled() {
    let mut room = crowd(16, 30, builders);
    for round in 0..8 {
        room.stall_ms_max = 2500;
        for (id, member) in &mut room.members {
            member.name = format!("{} in {round}", id.0);
        }
        room.run(5000);
        room.stall_ms_max = 0;
        room.run_until(20_000, |room| {
            let mut shown = room.peers().flat_map(|it| it.others());
            room.is_whole() && shown.all(|(id, it)| it.name == room.members[&id].name)
        });
    }
}
