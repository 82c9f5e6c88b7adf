//! One peer that sends too much, or too little, holds up nobody else.

use cairn_world::WriterId;

use super::{ALTERED, FRIEND, HONEST, room, say};
use crate::connection::channel::Lane;
use crate::limits::{INBOX_FRAMES_MAX, STALL_MS, WINDOW_BYTES_MAX};
use crate::replica::Coverage;
use crate::replica::document::naming;
use crate::support::{Access, BLUE, Room, in_region};
use crate::wire::message::{Message, Part, SnapshotRequest};
use crate::wire::operation::Body;
use crate::{Notice, Section, Source, encode};

/// Steps the room, with the altered peer taking requests and answering none.
fn step_unhelpfully(room: &mut Room) {
    room.tabs[ALTERED].frozen_until_ms = u64::MAX;
    room.step();
    let (honest, now) = (room.tabs[HONEST].id, room.now(ALTERED));
    let peer = room.tabs[ALTERED].peer_mut().unwrap();
    while peer.receive_from(honest, now) {}
    let (parts, mut context) = peer.parts(now);
    parts.replication.tempt(honest, &mut context);
    while let Some(transmit) = peer.poll_transmit(now) {
        room.network.send(peer.id(), transmit, now.ms, &mut room.random);
    }
}

#[test]
fn a_flood_of_frames_delays_neither_edits_nor_checkpoints() {
    let mut room = room(Access::View);
    let (honest, altered) = (room.tabs[HONEST].id, room.tabs[ALTERED].id);
    let greeting = room.peer(ALTERED).frame_around(honest, &[0, 0]);
    let flood = |room: &mut Room| {
        let peer = room.peer(HONEST);
        (0..2 * INBOX_FRAMES_MAX).for_each(|_| peer.handle_frame(altered, greeting.clone()));
    };
    room.set(FRIEND, in_region(1), BLUE);
    room.stores[HONEST].wipe();
    let took_ms = room.run_until(|room| {
        flood(room);
        room.get(HONEST, in_region(1)) == BLUE
    });
    assert!(took_ms <= 60, "{took_ms} ms");
    room.run_until(|room| {
        flood(room);
        room.status(HONEST).is_saved
    });
    assert_eq!(room.status(HONEST).notices, [Notice::Flooded]);
}

#[test]
fn a_flood_of_requests_queues_no_more_than_one_answer() {
    let mut room = room(Access::View);
    room.build(HONEST, 0..100);
    room.settle(&[HONEST, FRIEND, ALTERED]);
    room.network.conditions.bytes_per_ms = 100;
    let altered = room.tabs[ALTERED].id;
    for round in 0..100 {
        for _ in 0..20 {
            let request = SnapshotRequest {
                can_wait: false,
                nonce: [0; 16],
                is_of_history: false,
                near: None,
                have: Default::default(),
            };
            say(&mut room, &Message::WantSnapshot(request));
            say(&mut room, &Message::Compare(vec![]));
        }
        room.set(FRIEND, in_region(-1 - round), BLUE);
        room.run(100);
        assert_eq!(room.get(HONEST, in_region(-1 - round)), BLUE);
        let queued = |lane| room.peer(HONEST).connections.queued_bytes(altered, lane);
        assert!([Lane::Live, Lane::Bulk].map(queued).iter().sum::<usize>() < WINDOW_BYTES_MAX);
    }
}

#[test]
fn an_endless_snapshot_does_not_keep_us_from_fetching_elsewhere() {
    let mut room = room(Access::Edit);
    let (bait, now) = (Body::Document(naming("Bait")), room.now(ALTERED));
    let unlogged = room.load(ALTERED).signed_operation(&encode(&bait), 1, now);
    room.peer(ALTERED).holdings.replica_mut().apply(&unlogged, Some(&bait));
    let altered = room.tabs[ALTERED].id;
    while !room.peer(HONEST).replication.is_asking_for_snapshot(altered) {
        step_unhelpfully(&mut room);
    }
    // The friend does not push it, so it must be fetched.
    room.set_as_stranger(FRIEND, in_region(1), BLUE);
    for _ in 0..(STALL_MS + 1000) / crate::support::STEP_MS {
        let nothing = room.peer(ALTERED).signed_part(Part::Document(vec![0]));
        say(&mut room, &Message::SnapshotStart { regions: 1, from: Default::default() });
        say(&mut room, &nothing);
        step_unhelpfully(&mut room);
    }
    assert_eq!(room.get(HONEST, in_region(1)), BLUE);
}

#[test]
fn unanswered_requests_do_not_keep_history_from_us() {
    let mut room = room(Access::View);
    let vector = [(Source::world(WriterId(9)), 9)].into_iter().collect();
    room.peer(ALTERED).holdings.adopt(Section::State, Coverage { vector, is_complete: true });
    room.disconnect(HONEST, FRIEND);
    room.build(FRIEND, 1..60);
    room.connect(HONEST, FRIEND);
    let step_until = |room: &mut Room, is_done: fn(u64) -> bool| {
        let deadline_ms = room.ms + 20_000;
        while !is_done(room.status(HONEST).history_missing) {
            assert!(room.ms < deadline_ms);
            step_unhelpfully(room);
        }
    };
    step_until(&mut room, |missing| missing > 0);
    // With the friend away, only the altered peer can be asked.
    room.disconnect(HONEST, FRIEND);
    (0..250).for_each(|_| step_unhelpfully(&mut room));
    room.connect(HONEST, FRIEND);
    step_until(&mut room, |missing| missing == 0);
}
