//! A world moves to a new link by way of its file.

use cairn_room::{EditError, NamedPlace};
use cairn_sync::{Founding, Import, Player, Role};
use cairn_world::{Bounds, Edit, Voxel, WorldPos};

use crate::support::{Access, Room};

/// A room of two, of whom the second has imported a tab's world.
pub fn moved(old: &mut Room, tab: usize) -> Room {
    let mut import = Import::new(
        Some(Founding { founder: Player::new([1; 32]), secret: [2; 16] }),
        old.now(tab),
    );
    import.push(&old.export(tab).0).unwrap();
    while import.work().unwrap() {}
    let mut new = Room::new(1);
    new.link = import.link().unwrap().clone();
    new.age(old.ms);
    (0..2).for_each(|_| _ = new.add(Access::Edit));
    new.stores[1].commit(&import.take_records());
    import.finish().unwrap();
    new.open(1);
    new
}

#[test]
fn chat_places_claims_and_names_go_along() {
    let (mut old, at) = (Room::of_editors(1), WorldPos::new(0, 40, 0));
    let gate = NamedPlace { name: "Gate".into(), feet: [0.5; 3], look: Default::default() };
    let (now, me) = (old.now(0), old.me(0));
    me.set_player_name("Åsa", 0x3d9bf0, now);
    (0..300).for_each(|_| me.say("Welcome 🏡", now).unwrap());
    me.save_place(gate.clone(), now).unwrap();
    me.claim(Bounds::point(at), now).unwrap();
    let expected = (me.chat(999, now), vec![gate], me.claims());

    let mut new = moved(&mut old, 0);
    let me = new.me(1);
    assert_eq!((me.chat(999, now), me.places(), me.claims()), expected);
    let refusal = Err(EditError::Claimed("Åsa".into()));
    assert_eq!(me.edit(vec![Edit::set(at, Voxel::AIR)], now), refusal);
}

#[test]
fn the_mover_owns_the_new_room_and_the_sign_stands_only_in_the_old() {
    let mut old = Room::of_editors(2);
    old.connect(0, 1);
    old.write(1, |me, now| me.set_moved(true, now)).unwrap();
    old.settle(&[0, 1]);
    assert_eq!(old.me(0).mover(), Some(old.peer(1).player()));

    let mut new = moved(&mut old, 1);
    assert_eq!((new.peer(1).role(), new.me(1).mover()), (Ok(Role::Owner), None));
    old.write(0, |me, now| me.set_moved(false, now)).unwrap();
    assert_eq!(old.me(0).mover(), None);
}

#[test]
fn a_world_with_a_hole_in_its_history_moves_whole_and_still_knows_of_the_hole() {
    let mut old = Room::of_editors(2);
    old.build(0, 0..40);
    old.connect(0, 1);
    old.run_until(|room| room.peer(1).is_complete());
    old.close(0);

    let mut new = moved(&mut old, 1);
    new.connect(0, 1);
    new.run_until(|room| room.status(0).is_synced);
    assert_eq!((new.status(0).digest, new.status(0).history_missing), (old.status(1).digest, 40));
}
