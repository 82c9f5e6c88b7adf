//! A viewer can send anything, and sign with any key but the room's.

use cairn_world::{Edit, Stamp, World, WriterId};

use super::{ALTERED, FRIEND, HONEST, room, say};
use crate::document::{Document, naming};
use crate::keys::{Purpose, SecretKey};
use crate::message::{Message, Part};
use crate::operation::{Body, Writer};
use crate::peer::neighbour;
use crate::record::Section;
use crate::replica::Coverage;
use crate::support::{Access, BLUE, Room, in_region};
use crate::{Notice, Player, encode};

fn own_key() -> SecretKey {
    SecretKey::new([9; 32])
}

fn own_writer() -> Writer {
    Writer::new([8; 32], &Player::new([8; 32]), &own_key())
}

fn graffiti() -> Vec<u8> {
    encode(&Body::Voxels(Edit::set(in_region(0), BLUE)))
}

/// Nothing that the honest peer holds or stores may change. Returns its notices.
fn assert_changes_nothing(attempt: impl FnOnce(&mut Room)) -> Vec<Notice> {
    let mut room = room(Access::View);
    let held = |room: &mut Room| {
        let replica = &mut room.peer(HONEST).replica;
        (replica.summary(), replica.history_mark(), replica.clock)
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
        let mut writer = own_writer();
        say(room, &Message::Certificate(writer.certificate.clone()));
        say(room, &Message::Operation(writer.sign(graffiti(), 9, 0)));
    });
}

#[test]
fn not_by_an_editors_certificate_with_its_own_key_put_in() {
    assert_is_refused(|room| {
        let mut writer = own_writer();
        let mut borrowed = room.peer(ALTERED).replica.log.certificates().next().unwrap().clone();
        borrowed.writer = writer.key.public();
        say(room, &Message::Certificate(borrowed));
        say(room, &Message::Operation(writer.sign(graffiti(), 9, 0)));
    });
}

#[test]
fn not_by_an_operation_in_an_editors_name() {
    assert_is_refused(|room| {
        let mut real = room.peer(ALTERED).replica.log.operations().next().unwrap().clone();
        let mut writer = own_writer();
        writer.id = real.writer();
        for _ in 0..2 {
            say(room, &Message::Operation(writer.sign(graffiti(), 9, 0)));
        }
        real.header.seq += 1;
        say(room, &Message::Operation(real));
    });
}

#[test]
fn not_by_a_page_or_a_document() {
    let mut world = World::new(cairn_world::Ground::VOID);
    world.apply(Stamp::new(9, WriterId(9)), &Edit::set(in_region(0), BLUE));
    let page = world.next_page(&mut world.regions().collect()).unwrap().encode();
    let mut document = Document::new();
    document.apply(9, &naming("Mine"));

    for part in [Part::Page { regions_sent: 1, bytes: page }, Part::Document(document.encode())] {
        let signature = own_key().sign(Purpose::Page, &part);
        assert_is_refused(|room| say(room, &Message::SnapshotPart { part, signature }));
    }
}

#[test]
fn not_by_the_end_of_a_snapshot() {
    for section in [None, Some(Section::State), Some(Section::History)] {
        assert_changes_nothing(|room| {
            let mut coverage = Coverage { clock: 99, ..Coverage::default() };
            coverage.vector.raise(WriterId(9), 99);
            // Even one that the write key did sign, for another snapshot.
            let write_key = room.link.write_key().unwrap();
            let signature = write_key.sign(Purpose::SnapshotEnd, &([0_u8; 32], &coverage));
            say(room, &Message::SnapshotEnd { coverage, seqs: Vec::new(), signature });
            let (id, now) = (room.tabs[ALTERED].id, room.now(HONEST));
            section.inspect(|&section| room.peer(HONEST).ask_for_snapshot(id, section, now));
        });
    }
}

#[test]
fn nobody_can_pass_for_another_writer() {
    for access in [Access::View, Access::Edit] {
        let mut room = room(access);
        let (honest, altered) = (room.tabs[HONEST].id, room.tabs[ALTERED].id);
        let writer = room.peer(FRIEND).editor.as_ref().unwrap().writer.certificate.writer;
        let peer = room.peer(ALTERED);
        let sessions = peer.neighbours[&honest].connection.sessions().unwrap();
        let key = peer.editor.as_ref().map_or_else(own_key, |editor| editor.write_key.clone());
        let signature = key.sign(Purpose::Introduce, &(sessions, writer, 0_u64));
        say(
            &mut room,
            &Message::Introduce { writer, clock: 0, by_room: signature, by_writer: signature },
        );
        room.run(1000);

        assert_eq!(room.status(HONEST).notices, [Notice::Refused]);
        let neighbour = neighbour::find(&mut room.peer(HONEST).neighbours, altered);
        assert_ne!(neighbour.editor, Some(writer.writer_id()));
    }
}
