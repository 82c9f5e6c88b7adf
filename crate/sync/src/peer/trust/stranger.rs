//! Without the link there is nothing to be had, by asking or by listening.

use crate::support::{Access, Room, in_region};
use crate::{Entropy, Link, PeerId, Sealer, encode};

#[test]
fn a_wrong_key_gets_nothing_and_gives_nothing() {
    let mut room = Room::of_editors(1);
    room.link = Link::new([8; 16], room.link.ground());
    let stranger = room.add(Access::Edit);
    room.peer(stranger).declare_complete();
    for tab in [0, stranger] {
        room.stand(tab, in_region(0));
        room.build(tab, tab as i32..tab as i32 + 1);
    }
    room.network.tap = Some(Vec::new());
    room.connect(0, stranger);
    room.run(40_000);

    for tab in [0, stranger] {
        let status = room.status(tab);
        assert_eq!((status.voxels, status.peers), (1024, vec![]));
    }
    const GREETING_BYTES: usize = 45;
    assert!(room.network.tap.unwrap().iter().all(|frame| frame.len() == GREETING_BYTES));
}

#[test]
fn frames_show_no_secret_and_no_world() {
    let mut room = Room::of_editors(2);
    room.network.tap = Some(Vec::new());
    room.stand(0, in_region(0));
    room.rename(0, "Hidden Valley");
    room.build(0, 0..1);
    room.connect(0, 1);
    room.settle(&[0, 1]);

    let mut secrets = vec![
        b"Hidden Valley".to_vec(),
        b"Player 0".to_vec(),
        encode(&room.link),
        encode(&room.link.to_view()),
        room.link.room_key().to_vec(),
        room.status(0).digest.to_le_bytes().to_vec(),
    ];
    secrets.extend(room.stores[1].records.values().filter(|bytes| bytes.len() > 100).cloned());
    let frames = room.network.tap.unwrap();
    let (sealer, ids) = (Sealer::new(&room.link, &mut Entropy::new([0; 32])), [0, 1].map(PeerId));
    let routes = [(ids[0], ids[1]), (ids[1], ids[0])].map(|route| encode(&route));
    let opened =
        frames.iter().flat_map(|it| routes.iter().flat_map(|route| sealer.open(route, it)));
    let longest = opened.map(|greeting| greeting.len()).max();
    assert_eq!(longest, Some(67), "the link opens the greetings of a recording, and no more");
    let frames = frames.concat();
    let seen: std::collections::BTreeSet<_> = frames.windows(8).collect();
    assert!(frames.len() > 8000, "the world and its history have passed");
    assert!(secrets.iter().flat_map(|secret| secret.windows(8)).all(|part| !seen.contains(part)));
}

#[test]
fn a_frame_opens_only_unchanged_and_on_its_own_route() {
    let mut room = super::room(Access::View);
    let ids = [0, 1, 2].map(|tab| room.tabs[tab].id);
    let link = room.link.clone();
    let frame = room.peer(1).frame_around(ids[0], &[0, 0]);
    let sealer = Sealer::new(&link, &mut Entropy::new([0; 32]));
    assert!(sealer.open(&encode(&(ids[1], ids[0])), &frame).is_ok());
    for route in [(ids[0], ids[1]), (ids[2], ids[0]), (ids[1], ids[2])] {
        assert!(sealer.open(&encode(&route), &frame).is_err());
    }
    for at in 0..frame.len() {
        let mut changed = frame.clone();
        changed[at] ^= 1;
        assert!(sealer.open(&encode(&(ids[1], ids[0])), &changed).is_err());
    }
}
