//! Players can be told apart, and keep their names when they have left.

use std::collections::BTreeSet;

use cairn_room::PlayerName;

use crate::support::{RED, Room, in_region};

#[test]
fn a_name_is_kept_once_its_player_has_written_and_follows_their_changes() {
    let mut room = Room::of_editors(2);
    let player = room.me(1).peer.player();
    room.connect(0, 1);
    room.write(1, |me, now| me.set_player_name("Åsa", 1, now));
    room.settle(&[0, 1]);
    assert_eq!(room.me(0).player_name(player), None);

    room.set(1, in_region(0), RED);
    room.settle(&[0, 1]);
    assert_eq!(room.me(0).player_name(player), Some(PlayerName { name: "Åsa".into(), colour: 1 }));

    room.write(1, |me, now| me.set_player_name("小林", 2, now));
    room.settle(&[0, 1]);
    room.close(1);
    assert_eq!(
        room.load(0).player_name(player),
        Some(PlayerName { name: "小林".into(), colour: 2 })
    );
}

#[test]
fn namesakes_get_other_names_and_colours_and_everyone_sees_the_same() {
    let (mut room, tabs) = (Room::of_editors(4), [0, 1, 2, 3]);
    let players = tabs.map(|tab| room.peer(tab).player());
    // Apart, so that nobody knew that the name was taken.
    for (tab, name) in [(2, "Ada"), (0, "Ada"), (1, " ADA"), (3, "A\u{200b}da")] {
        room.write(tab, |me, now| me.set_player_name(name, 0xff0000, now));
        room.set(tab, in_region(0), RED);
        room.run(100);
    }
    (1..4).for_each(|tab| room.connect(0, tab));
    room.settle(&tabs);

    let seen = tabs.map(|tab| players.map(|player| room.me(tab).player_name(player).unwrap()));
    assert!(seen.iter().all(|names| *names == seen[0]), "{seen:?}");
    assert_eq!(seen[0][2], PlayerName { name: "Ada".into(), colour: 0xff0000 });
    assert_eq!(seen[0][0].name, format!("Ada #{}", &cairn_sync::id_text(players[0].0)[..4]));
    assert_eq!(seen[0].iter().filter(|it| it.name.contains(" #")).count(), 3);
    assert_eq!(seen[0].iter().map(|it| it.colour).collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn a_name_outlasts_any_number_of_later_players() {
    let mut room = Room::of_editors(1);
    room.write(0, |me, now| me.set_player_name("First", 1, now));
    room.set(0, in_region(0), RED);
    for number in 0..1100 {
        room.write_as_stranger(0, |me, now| {
            me.set_player_name(&format!("Visitor {number}"), 1, now);
            me.say("Hello", now).unwrap();
        });
    }
    let (first, later) = (room.peer(0).player(), room.add(crate::support::Access::View));
    room.connect(0, later);
    room.settle(&[0, later]);
    assert_eq!(room.me(later).player_name(first).unwrap().name, "First");
    assert_eq!(room.me(later).other_players().len(), 1101);
}
