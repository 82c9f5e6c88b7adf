//! Nobody can pass for another, or for more than they are.

use super::{ALTERED, FRIEND, HONEST, room, say};
use crate::crowd::trees::Lead;
use crate::identity::keys::Purpose;
use crate::members::gate::Word;
use crate::presence::badge::{Badge, Bearer, Persona};
use crate::presence::feed::{Entrance, Sighting};
use crate::support::{Access, RED, Room, in_region};
use crate::wire::message::Message;
use crate::{Notice, PeerId, Presence, Waiting, Wanted};

fn players(room: &mut Room) -> Vec<(PeerId, crate::PlayerId, String)> {
    room.status(HONEST).peers.into_iter().map(|it| (it.id, it.player, it.name)).collect()
}

#[test]
fn not_with_anothers_certificate() {
    let mut room = room(Access::View);
    let (honest, altered) = (room.tabs[HONEST].id, room.tabs[ALTERED].id);
    let certificate = Box::new(room.peer(FRIEND).identity.certificate().clone());
    room.disconnect(HONEST, ALTERED);
    room.connect(HONEST, ALTERED);
    // It does the handshake, and says nothing of its own accord.
    room.tabs[ALTERED].frozen_until_ms = u64::MAX;
    let mut has_lied = false;
    for _ in 0..100 {
        room.step();
        let now = room.now(ALTERED);
        let peer = room.tabs[ALTERED].peer_mut().unwrap();
        while peer.connections.receive(honest, &mut peer.notices, now) {}
        let binding = peer.connections.binding(honest);
        let signature = peer.identity.sign(Purpose::Introduce, &(binding, altered));
        while let Some(transmit) = peer.poll_transmit(now) {
            room.network.send(altered, transmit, now.ms, &mut room.random);
        }
        if binding.is_some() && !std::mem::replace(&mut has_lied, true) {
            let (certificate, heads) = (certificate.clone(), Vec::new());
            say(
                &mut room,
                &Message::Gate(Word::Introduce { certificate, signature, heads, acts: 0 }),
            );
            say(&mut room, &Message::Gate(Word::Welcome(true)));
        }
    }
    let status = room.status(HONEST);
    assert_eq!((status.notices, status.connections), (vec![Notice::Refused], 1));
}

/// Has the altered peer offer a way to the friend, and then pass on a badge as theirs.
fn pass_on(room: &mut Room, badge: Badge, presence: &Presence, number: u64) {
    let certificate = room.peer(FRIEND).identity.certificate().clone();
    let writer = certificate.writer_id();
    say(room, &Message::Leads(vec![(writer, Lead::Offers(2))]));
    room.run(1000);
    let sighting = Some(Sighting::new(writer, number, presence));
    let entrance = Entrance { badge, certificate: Some(certificate), sighting };
    say(room, &Message::Entrance(Box::new(entrance)));
    room.run(200);
}

#[test]
fn not_in_a_presence_of_its_own_or_one_that_it_passes_on() {
    let mut room = room(Access::View);
    room.disconnect(HONEST, FRIEND);
    room.stand(ALTERED, in_region(0));
    let (altered, friend) = (room.tabs[ALTERED].id, room.peer(FRIEND).player());
    let peer = room.peer(ALTERED);
    let (own, presence) =
        (peer.player(), Presence { player: friend, ..peer.presence().unwrap().clone() });
    peer.set_presence(presence.clone());

    let persona = Some(Persona::of(&presence));
    let badge = peer.signed_badge(Bearer { peer: PeerId(99), serial: 9, persona });
    pass_on(&mut room, badge, &presence, 9);
    assert_eq!(players(&mut room), [(altered, own, "Player 2".into())]);
}

#[test]
fn not_under_the_id_of_another_peer() {
    let mut room = room(Access::Edit);
    room.stand(FRIEND, in_region(0));
    room.run_until(|room| !players(room).is_empty());
    let (before, presence) = (players(&mut room), room.peer(FRIEND).presence().unwrap().clone());

    let (peer, persona) = (room.peer(ALTERED), Some(Persona::of(&presence)));
    let badge = peer.signed_badge(Bearer { peer: before[0].0, serial: 9, persona });
    let sighting = Some(Sighting::new(peer.run_id(), 9, &presence));
    for certificate in [None, Some(peer.identity.certificate().clone())] {
        let entrance = Entrance { badge: badge.clone(), certificate, sighting };
        say(&mut room, &Message::Entrance(Box::new(entrance)));
    }
    room.run(1000);
    assert_eq!(players(&mut room), before);
}

#[test]
fn not_by_being_the_first_to_use_the_id_of_one_who_is_far_away() {
    let mut room = room(Access::Edit);
    let (reader, friend) = (room.add(Access::Edit), room.tabs[FRIEND].id);
    room.disconnect(HONEST, ALTERED);
    // The altered peer's second self takes the friend's id, and is heard of first.
    let impostor = room.add(Access::Edit);
    room.connect(reader, ALTERED);
    room.connect(ALTERED, impostor);
    room.stand(impostor, in_region(1));
    room.run_until(|room| room.status(reader).peers.len() == 1);
    let peer = room.peer(impostor);
    let presence = peer.presence().unwrap().clone();
    let badge = peer.signed_badge(Bearer {
        peer: friend,
        serial: 9,
        persona: Some(Persona::of(&presence)),
    });
    let (certificate, sighting) = (
        Some(peer.identity.certificate().clone()),
        Some(Sighting::new(peer.run_id(), 1 << 40, &presence)),
    );
    let (entrance, to) = (
        Message::Entrance(Box::new(Entrance { badge, certificate, sighting })),
        room.tabs[reader].id,
    );
    room.peer(ALTERED).send_unchecked(to, &crate::encode(&entrance));
    room.run(200);
    assert_eq!(room.status(reader).peers[0].id, friend);

    room.stand(FRIEND, in_region(0));
    room.connect(reader, HONEST);
    let player = room.peer(FRIEND).player();
    room.run(3000);
    let shown: Vec<_> = room.status(reader).peers.into_iter().map(|it| it.player).collect();
    assert!(shown.len() == 2 && shown.contains(&player), "{shown:?}");
}

#[test]
fn not_by_putting_a_sighting_of_one_player_under_the_badge_of_another() {
    let mut room = room(Access::Edit);
    let (reader, second_self) = (room.add(Access::Edit), room.add(Access::Edit));
    room.connect(reader, HONEST);
    room.connect(ALTERED, second_self);
    room.stand(FRIEND, in_region(0));
    room.stand(second_self, in_region(1));
    room.run_until(|room| room.status(reader).peers.len() == 2);

    let friend = room.tabs[FRIEND].id;
    let peer = room.peer(second_self);
    let elsewhere = peer.presence().unwrap().clone();
    let badge = peer.signed_badge(Bearer { peer: peer.id(), serial: 0, persona: None });
    let certificate = Some(peer.identity.certificate().clone());
    let sighting = Some(Sighting::new(room.peer(FRIEND).run_id(), u64::MAX, &elsewhere));
    let entrance = Message::Entrance(Box::new(Entrance { badge, certificate, sighting }));
    // Once a player is overdue, a sighting is taken whatever its number.
    room.tabs[second_self].frozen_until_ms = u64::MAX;
    for _ in 0..80 {
        say(&mut room, &entrance);
        room.run(100);
        let seen = room.status(reader).peers.into_iter().find(|it| it.id == friend).unwrap();
        assert_ne!(seen.feet, elsewhere.feet);
    }
}

#[test]
fn a_badge_with_an_endless_name_is_not_kept() {
    let mut room = room(Access::View);
    room.stand(ALTERED, in_region(0));
    room.run_until(|room| !players(room).is_empty());
    let (before, peer) = (players(&mut room), room.peer(ALTERED));
    let persona = Some(Persona { name: "x".repeat(100_000), since_unix_ms: 0, colour: 0 });
    let badge = peer.signed_badge(Bearer { peer: peer.id(), serial: 9, persona });
    let entrance = Entrance { badge, certificate: None, sighting: None };
    say(&mut room, &Message::Entrance(Box::new(entrance)));
    room.run(2000);
    assert_eq!(players(&mut room), before);
}

#[test]
fn not_by_renaming_a_presence_that_it_passes_on() {
    let mut room = room(Access::Edit);
    room.disconnect(HONEST, FRIEND);
    room.connect(ALTERED, FRIEND);
    room.stand(FRIEND, in_region(0));
    room.run_until(|room| !players(room).is_empty());
    let (before, presence) = (players(&mut room), room.peer(FRIEND).presence().unwrap().clone());

    let bearer = Bearer { peer: before[0].0, serial: 9, persona: Some(Persona::of(&presence)) };
    let mut badge = room.peer(FRIEND).signed_badge(bearer);
    badge.bearer.persona.as_mut().unwrap().name = "Rude".into();
    pass_on(&mut room, badge, &presence, u64::MAX);
    assert_eq!(players(&mut room), before);
}

#[test]
fn a_viewer_cannot_say_that_an_owned_world_is_whole() {
    let mut room = Room::owned(0);
    let view_link = room.link_from(0, Wanted::Shared { is_view: true }).unwrap();
    let viewer = room.add_by(&view_link);
    room.connect(0, viewer);
    room.settle(&[0, viewer]);
    room.disconnect(0, viewer);
    room.set(0, in_region(0), RED);

    let newcomer = room.add(Access::Edit);
    room.connect(viewer, newcomer);
    room.run(10_000);
    let status = room.status(newcomer);
    assert_eq!((status.connections, status.waiting), (1, Some(Waiting::Editor)));
    assert!(!status.is_complete);
}
