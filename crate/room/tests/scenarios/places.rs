//! Named places last until they are deleted, and no longer.

use cairn_room::limits::PLACES_MAX;
use cairn_room::{EditError, NamedPlace};

use crate::support::Room;

fn save(room: &mut Room, tab: usize, name: &str, x: f64) -> Result<(), EditError> {
    let place = NamedPlace { name: name.into(), feet: [x, 0.0, 0.0], look: Default::default() };
    room.write(tab, |me, now| me.save_place(place, now))
}

fn delete(room: &mut Room, tab: usize, name: &str) -> Result<(), EditError> {
    room.write(tab, |me, now| me.delete_place(name, now))
}

#[test]
fn a_place_outlasts_any_number_of_deleted_ones() {
    let mut room = Room::of_editors(2);
    save(&mut room, 0, "Home", 1.0).unwrap();
    save(&mut room, 0, " Home ", 2.0).unwrap();
    for name in (0..1200).map(|number| number.to_string()) {
        save(&mut room, 0, &name, 0.0).and_then(|()| delete(&mut room, 0, &name)).unwrap();
    }
    room.connect(0, 1);
    room.settle(&[0, 1]);
    let places = room.me(1).places();
    assert_eq!((places.len(), &places[0].name[..], places[0].feet[0]), (1, "Home", 2.0));
    assert_eq!(delete(&mut room, 1, "7"), Err(EditError::NoSuchPlace("7".into())));
    assert_eq!(save(&mut room, 1, "Far", 1e9), Err(EditError::PlaceOutside));
}

#[test]
fn full_lists_made_apart_merge_whole() {
    let mut room = Room::of_editors(5);
    for tab in 0..5 {
        (0..PLACES_MAX).for_each(|n| save(&mut room, tab, &format!("{tab} {n}"), 0.0).unwrap());
        assert_eq!(save(&mut room, tab, "More", 0.0), Err(EditError::TooManyPlaces));
    }
    (1..5).for_each(|tab| room.connect(0, tab));
    room.settle(&[0, 1, 2, 3, 4]);
    room.open(1);
    assert_eq!(room.me(1).places().len(), 5 * PLACES_MAX);
    assert_eq!(save(&mut room, 0, "1 1", 5.0), Ok(()));

    for place in &room.me(0).places()[PLACES_MAX - 1..] {
        delete(&mut room, 0, &place.name).unwrap();
    }
    assert_eq!(save(&mut room, 0, "More", 0.0), Ok(()));
}

#[test]
fn the_spawn_point_is_found_in_any_letter_case_and_the_usual_one_comes_first() {
    let mut room = Room::of_editors(1);
    for (name, x, found) in
        [("Spawning", 1.0, None), ("SPAWN", 2.0, Some(2.0)), ("Spawn", 3.0, Some(3.0))]
    {
        save(&mut room, 0, name, x).unwrap();
        assert_eq!(room.me(0).spawn().map(|place| place.feet[0]), found);
    }
}
