//! A peer that offers the shortest way to a writer, and passes nothing on.

use super::say;
use crate::crowd::trees::{Lead, Trees};
use crate::support::{RED, Room, in_region};
use crate::wire::message::Message;

#[test]
fn delays_edits_and_presence_but_hides_neither() {
    among(5);
}

#[test]
fn nor_in_a_crowd_where_peers_compare_less() {
    among(12);
}

fn among(count: usize) {
    let (reader, author, hoarder) = (0, 1, 2);
    let mut room = Room::of_editors(count);
    for (a, b) in [(reader, hoarder), (reader, 3), (3, 4), (4, author)] {
        room.connect(a, b);
    }
    (5..count).for_each(|bystander| room.connect(3, bystander));
    room.stand(author, in_region(0));
    room.settle(&Vec::from_iter(0..count));
    let (writer, hoarder_id) = (room.peer(author).run_id(), room.tabs[hoarder].id);
    // It forgets all the time who follows it.
    let hoard = |room: &mut Room, for_ms: u64| {
        for _ in 0..for_ms / 20 {
            let ours = room.peer(hoarder).run_id();
            let peer = room.peer(hoarder);
            peer.trees = Trees::new(ours);
            room.run(20);
        }
    };
    hoard(&mut room, 100);
    say(&mut room, &Message::Leads(vec![(writer, Lead::Offers(0))]));
    hoard(&mut room, 3500);
    assert_eq!(room.peer(reader).trees.upstream(writer), Some(hoarder_id));
    assert_eq!(room.peer(reader).trees.is_crowd(), count > 9);

    room.set(author, in_region(1), RED);
    hoard(&mut room, 2000);
    assert_eq!(room.peer(reader).world().get(in_region(1)), RED);

    hoard(&mut room, 2000);
    room.stand(author, in_region(2));
    hoard(&mut room, 500);
    let seen = room.status(reader).peers.into_iter().map(|it| it.feet).collect::<Vec<_>>();
    assert_eq!(seen, [room.peer(author).presence().unwrap().feet]);
}
