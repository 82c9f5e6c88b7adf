//! A viewer can send anything, and sign with any key but the room's.

use cairn_world::{Edit, Stamp, World, WriterId, decode_exactly};

use super::{ALTERED, FRIEND, HONEST, room, say};
use crate::identity::certificate::{Certificate, Vouch, Warrant};
use crate::identity::keys::{Purpose, SecretKey};
use crate::replica::Coverage;
use crate::replica::document::{Document, naming};
use crate::support::{Access, BLUE, Room, in_region};
use crate::wire::message::{Message, Part, SnapshotEnd};
use crate::wire::operation::{Body, Header};
use crate::{Notice, Operation, Player, Section, Seen, Source, Stream, encode};

fn own_key() -> SecretKey {
    SecretKey::new([9; 32])
}

/// Sends an edit that the viewer has signed with the key of its run, as any writer's.
fn say_graffiti(room: &mut Room, writer: WriterId, seq: u64) {
    let stamp = Stamp::new(room.now(ALTERED).unix_ms, writer);
    let header = Header { stamp, stream: Stream::World, seq, unix_ms: 0 };
    let body = encode(&Body::Voxels(Edit::set(in_region(0), BLUE)));
    let operation = Operation::sign(header, Seen::default(), body, &room.peer(ALTERED).identity);
    say(room, &Message::Operation(operation));
}

/// Nothing that the honest peer holds or stores may change. Returns its notices.
fn assert_changes_nothing(attempt: impl FnOnce(&mut Room)) -> Vec<Notice> {
    let mut room = room(Access::View);
    let held = |room: &mut Room| {
        let replica = room.peer(HONEST).holdings.replica_mut();
        (replica.summary(), replica.history_mark(), replica.time_max())
    };
    let before = (held(&mut room), room.stores[HONEST].records.clone());
    attempt(&mut room);
    room.run(2000);
    assert_eq!((held(&mut room), room.stores[HONEST].records.clone()), before);
    room.status(HONEST).notices
}

fn assert_is_refused(attempt: impl FnOnce(&mut Room)) {
    assert_eq!(assert_changes_nothing(attempt), [Notice::Refused]);
}

#[test]
fn not_by_a_certificate_of_its_own() {
    assert_is_refused(|room| {
        let key = room.peer(ALTERED).identity.public_key();
        let (vouch, mark) =
            (room.peer(ALTERED).identity.certificate().vouch, room.link.verifier().mark());
        say(room, &Message::Certificate(vouch.by_write_key(&own_key(), mark)));
        say(room, &Message::Certificate(Certificate { vouch, warrant: Warrant::None }));
        say_graffiti(room, key.writer_id(), 1);
    });
}

#[test]
fn not_by_an_editors_certificate_with_its_own_key_put_in() {
    assert_is_refused(|room| {
        let key = room.peer(ALTERED).identity.public_key();
        let mut borrowed = room.peer(ALTERED).log().certificates().next().unwrap().clone();
        borrowed.vouch.writer = key;
        say(room, &Message::Certificate(borrowed));
        say_graffiti(room, key.writer_id(), 1);
    });
}

#[test]
fn not_by_an_operation_in_an_editors_name() {
    assert_is_refused(|room| {
        let real = room.peer(ALTERED).log().operations().next().unwrap().clone();
        (1..=2).for_each(|seq| say_graffiti(room, real.stamp().writer, seq));
        let bytes = encode(&real);
        let (header, rest) = postcard::take_from_bytes::<Header>(&bytes).unwrap();
        let moved = [&encode(&Header { seq: 2, ..header }), rest].concat();
        say(room, &Message::Operation(decode_exactly(&moved).unwrap()));
    });
}

#[test]
fn not_by_a_page_or_a_document() {
    let mut world = World::new(cairn_world::Ground::VOID);
    world.apply(Stamp::new(9, WriterId(9)), &Edit::set(in_region(0), BLUE));
    let page = world.next_page(&mut world.regions().collect()).unwrap().encode();
    let mut document = Document::new();
    document.apply(9, &naming("Mine"));

    let document = Part::Document(document.encode().remove(0));
    for part in [Part::Page { regions_sent: 1, bytes: page }, document] {
        assert_is_refused(|room| {
            let signature = room.peer(ALTERED).identity.sign(Purpose::Page, &part);
            say(room, &Message::SnapshotPart { part, signature });
        });
    }
}

#[test]
fn not_by_the_end_of_a_snapshot() {
    for section in [None, Some(Section::State), Some(Section::History)] {
        assert_changes_nothing(|room| {
            let mut coverage = Coverage::default();
            coverage.vector.raise(Source::world(WriterId(9)), 99);
            // Even one that an editor did sign, for another snapshot.
            let editor = &room.peer(FRIEND).identity;
            let signature = editor.sign(Purpose::SnapshotEnd, &([0_u8; 32], &coverage));
            let end = SnapshotEnd { coverage, seqs: Vec::new(), signature };
            say(room, &Message::SnapshotEnd(end));
            let (id, now) = (room.tabs[ALTERED].id, room.now(HONEST));
            let (parts, mut context) = room.peer(HONEST).parts(now);
            section
                .inspect(|&section| parts.replication.ask_for_snapshot(id, section, &mut context));
        });
    }
}

#[test]
fn an_operation_that_was_signed_for_another_room_is_refused_under_any_certificate() {
    let mut room = room(Access::Edit);
    let link = crate::Link::new([8; 16], room.link.ground());
    let mut elsewhere = crate::Peer::new(crate::PeerId(9), &link, &Player::new([8; 32]), [8; 32]);
    let body = encode(&Body::Voxels(Edit::set(in_region(1), BLUE)));
    let operation = elsewhere.signed_operation(&body, 1, room.now(ALTERED));
    let key = elsewhere.identity.public_key();
    let (mark, write_key) = (room.link.verifier().mark(), room.link.write_key().unwrap());
    let certificate = Vouch::new(key, &Player::new([8; 32]), mark).by_write_key(&write_key, mark);
    say(&mut room, &Message::Certificate(certificate));
    say(&mut room, &Message::Operation(operation));
    room.run(1000);
    assert_eq!(
        (room.status(HONEST).notices, room.status(HONEST).voxels),
        (vec![Notice::Refused], 1)
    );
}
