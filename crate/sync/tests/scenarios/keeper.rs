//! A keeper holds all of the history in its store, and none of it in memory.

use cairn_sync::{Keeping, Section};

use crate::support::{Access, DAY_MS, RED, Room, STEP_MS, edits, history_replays, in_region};

fn paint(room: &mut Room, tab: usize) {
    (0..2000).for_each(|edit| room.set(tab, in_region(edit % 10), RED));
}

#[test]
fn with_either_link_it_serves_a_newcomer_all_of_it_years_later() {
    for access in [Access::Edit, Access::View] {
        let mut room = Room::of_editors(2);
        let keeper = room.add_keeper(access);
        paint(&mut room, 0);
        room.connect(0, keeper);
        room.settle(&[0, keeper]);
        room.close(0);
        room.age(2000 * DAY_MS);
        for _ in 0..2 {
            room.run(15_000);
            let log = room.peer(keeper).log();
            assert_eq!((log.count(), log.operations().count()), (2000, 0));
            room.open(keeper);
        }
        room.connect(keeper, 1);
        room.settle(&[keeper, 1]);
        assert!(edits(room.peer(1)).count() == 2000 && history_replays(room.peer(1)));
        assert_eq!(room.exported_operations(keeper), (2000, None));
    }
}

#[test]
fn it_fetches_what_it_first_got_folded() {
    let mut room = Room::of_editors(2);
    let keeper = room.add_keeper(Access::Edit);
    paint(&mut room, 0);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.fold_to(1, Keeping::Latest(0));
    room.connect(1, keeper);
    room.settle(&[1, keeper]);
    assert_eq!(room.exported_operations(keeper), (0, Some(2000)));

    room.connect(0, keeper);
    room.run_until(|room| room.load(keeper).log().count() == 2000);
    assert_eq!(room.exported_operations(keeper), (2000, None));
}

#[test]
fn an_operation_that_rots_in_its_store_is_fetched_again() {
    let mut room = Room::of_editors(1);
    let keeper = room.add_keeper(Access::Edit);
    paint(&mut room, 0);
    room.connect(0, keeper);
    room.settle(&[0, keeper]);
    let (key, _) = room.stores[keeper].section(Section::History).last().unwrap();
    room.stores[keeper].records.get_mut(&key).unwrap()[20] ^= 1;
    assert_eq!(room.exported_operations(keeper), (1999, Some(1)));
    room.settle(&[0, keeper]);
    assert_eq!(room.exported_operations(keeper), (2000, None));
}

#[test]
fn it_passes_an_edit_on_as_quickly_as_a_browser_does() {
    let [by_browser, by_keeper] = [Room::add, Room::add_keeper].map(|add| {
        let mut room = Room::of_editors(2);
        let between = add(&mut room, Access::Edit);
        room.connect(0, between);
        room.connect(between, 1);
        room.settle(&[0, between, 1]);
        room.run(5000);
        room.set(0, in_region(0), RED);
        room.run_until(|room| room.get(1, in_region(0)) == RED)
    });
    assert_eq!((by_browser, by_keeper), (3 * STEP_MS, 3 * STEP_MS));
}
